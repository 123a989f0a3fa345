// SPDX-License-Identifier: Apache-2.0
// Results too large for registers, which clang 21 can miscompile: see KOHORT_IMPL_CAPTURED.

#include <Kohort.hpp>

struct Large {
  double parts[9];
};

struct Last {
  static constexpr bool is_commutative = true;
  KOKKOS_FUNCTION Large operator()(const Large&, const Large& later) const { return later; }
};

using Plan = Kohort::Plan<Kokkos::HIP, Kohort::Shape<128, 2>, Kohort::Load<Large, Kohort::Blocked>,
                          Kohort::Exchange<Large>, Kohort::Reduce<Large>, Kohort::Scan<Large>>;

void process(Kokkos::View<Large*> data) {
  Kokkos::parallel_for(
      Plan::policy(Kokkos::HIP(), data.size()), KOKKOS_LAMBDA(const Plan::member_type& member) {
        const auto team = Plan::team(member);
        const auto span = team.span(data.size());
        auto tile = Kohort::load<Kohort::Blocked>(team, data, span);
        Kohort::exclusive_scan(team, tile, Kohort::reduce(team, tile, Large{}, Last{}), Last{});
        Kohort::store(team, Kohort::exchange<Kohort::Striped>(team, tile), data, span);
      });
}
