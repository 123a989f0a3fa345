// SPDX-License-Identifier: Apache-2.0
// Streaming accesses and floating-point atomics, which AMD's GPUs have instructions for.

#include <Kohort.hpp>

using Exec = Kokkos::DefaultExecutionSpace;

template <class T>
void process(Kokkos::View<const T*> in, Kokkos::View<T*> out, Kokkos::View<T*> sums) {
  using Plan = Kohort::Plan<Exec, Kohort::Load<T>, Kohort::Store<T>>;
  Kokkos::parallel_for(
      Plan::policy(Exec(), in.size()), KOKKOS_LAMBDA(const typename Plan::member_type& member) {
        const auto team = Plan::team(member);
        const auto span = team.span(in.size());
        const auto tile = Kohort::load<Kohort::Streaming>(team, in, span);
        Kohort::atomic_add(&sums(static_cast<int>(tile[0])), tile[1]);
        Kohort::store<Kohort::Streaming>(team, tile, out, span);
      });
}

template void process(Kokkos::View<const float*>, Kokkos::View<float*>, Kokkos::View<float*>);
template void process(Kokkos::View<const double*>, Kokkos::View<double*>, Kokkos::View<double*>);
