// SPDX-License-Identifier: Apache-2.0
// Tile kernels that must use wide, read-only loads and keep their items in registers.

#include <Kohort.hpp>

using Exec = Kokkos::DefaultExecutionSpace;

template <class T>
void process(Kokkos::View<const T*> in, Kokkos::View<T*> out, Kokkos::View<int*> counts) {
  using Plan =
      Kohort::Plan<Exec, Kohort::Load<T, Kohort::Blocked>, Kohort::Scan<T>, Kohort::Append<T>>;
  Kokkos::parallel_for(
      Plan::policy(Exec(), in.size()), KOKKOS_LAMBDA(const typename Plan::member_type& member) {
        const auto team = Plan::team(member);
        const auto span = team.span(in.size());
        auto tile = Kohort::load<Kohort::Blocked, Kohort::ReadOnly>(team, in, span);
        Kohort::atomic_inc(&counts(static_cast<int>(tile[0])));
        Kohort::append(
            team, tile, [](T item) { return item > 1; }, out, counts.data());
        Kohort::exclusive_scan(team, tile, 0);
        Kohort::store(team, tile, out, span);
      });
}

template void process<int>(Kokkos::View<const int*>, Kokkos::View<int*>, Kokkos::View<int*>);
template void process<double>(Kokkos::View<const double*>, Kokkos::View<double*>,
                              Kokkos::View<int*>);
