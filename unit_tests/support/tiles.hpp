// SPDX-License-Identifier: Apache-2.0
#pragma once

// Running a piece of work on each tile of a sequence.

#include <Kohort/load.hpp>
#include <Kohort/store.hpp>

#include "spaces.hpp"

namespace Support {

/// Runs shorter than the items per thread wherever they divide, so that tiles have several rows.
template <class Case>
using Runs = Kohort::SubgroupStriped<Case::Shape::items % 4 == 0 ? Case::Shape::items / 4 : 1>;

/// One team calls `work(team, span)` twice on one tile of `count` items, with no barrier between.
/// The second span follows the first, so each buffer holds two rounds.
template <class Plan, class Work>
struct TwoRounds {
  Work work;
  int count;

  KOKKOS_FUNCTION void operator()(const typename Plan::member_type& member) const {
    const auto team = Plan::team(member);
    KOHORT_IMPL_NO_UNROLL
    for (int round = 0; round < 2; ++round)
      work(team, Kohort::Span{std::int64_t{round} * count, count}, round);
  }
};

template <class Plan, class Work>
void run_two_rounds(const typename Plan::execution_space& space, int count, const Work& work) {
  launch(Plan::league_policy(space, 1), TwoRounds<Plan, Work>{work, count});
}

/// Calls `check(space, count)` for full tiles on every instance, and for partial ones.
template <class Plan, class Check>
void for_tile_counts(const Check& check) {
  using Space = typename Plan::execution_space;
  constexpr int size = Plan::tile_size;
  const auto traced = [&](const Space& space, int count) {
    SCOPED_TRACE(testing::Message() << count << " of " << size << " items");
    check(space, count);
  };
  for (const Space& space : instances<Space>()) traced(space, size);
  for (const int count : {0, 1, size - 1, random_int(0, size), random_int(0, size / 8)}) {
    traced(any_instance<Space>(), count);
  }
}

/// Round `round` of a buffer of two.
template <class T>
std::vector<T> round_of(const std::vector<T>& both, int round) {
  const auto count = static_cast<std::ptrdiff_t>(both.size() / 2);
  return {both.begin() + round * count, both.begin() + (round + 1) * count};
}

}  // namespace Support
