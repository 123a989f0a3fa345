// SPDX-License-Identifier: Apache-2.0
#include <Kohort/tile/impl/checked_counting.hpp>
#include <algorithm>
#include <numeric>

#include "support/spaces.hpp"

namespace {
using namespace Support;

constexpr int width = Backend<MainSpace>::width;

/// Each team is one subgroup, whose lanes count at `choices` among counters of its own.
struct Count {
  using Plan = Kohort::Plan<MainSpace, Kohort::Shape<width, 1>>;
  const int* choices;
  unsigned* counters;
  int* ranks;
  int* verdicts;

  KOKKOS_FUNCTION void operator()(const Plan::member_type& member) const {
    const auto group = Plan::team(member).subgroup();
    const int first = member.league_rank() * width;
    const int own = first + group.lane();
    Kohort::Impl::CheckedCounting counting(group);
    ranks[own] = counting.take(counters + first + choices[own]);
    verdicts[own] = counting.was_in_order() ? 1 : 0;
  }
};

/// The lanes of each set share a counter, and each other lane has its own.
void check(const std::vector<std::vector<int>>& sets, unsigned start) {
  std::vector<int> choices;
  for (const auto& lanes : sets) {
    const std::size_t first = choices.size();
    for (int lane = 0; lane < width; ++lane) choices.push_back(lane);
    for (const int lane : lanes) choices[first + lane] = lanes.front();
  }
  for (const auto& space : instances<MainSpace>()) {
    const Input<int> in(choices);
    const Output<unsigned> counters(std::vector<unsigned>(choices.size(), start));
    const Output<int> ranks(choices.size());
    const Output<int> verdicts(choices.size());
    launch(Count::Plan::league_policy(space, static_cast<int>(sets.size())),
           Count{in.data(), counters.data(), ranks.data(), verdicts.data()});
    const auto all_ranks = ranks.read();
    const auto all_verdicts = verdicts.read();
    for (std::size_t team = 0; team < sets.size(); ++team) {
      SCOPED_TRACE(testing::PrintToString(sets[team]));
      std::vector<int> served;
      for (const int lane : sets[team]) served.push_back(all_ranks[team * width + lane]);
      std::vector<int> in_order(served.size());
      std::iota(in_order.begin(), in_order.end(), 0);
      ASSERT_TRUE(std::is_permutation(served.begin(), served.end(), in_order.begin()));
      const bool passed = all_verdicts[team * width] != 0;
      if (passed || served.size() <= 5) {
        ASSERT_EQ(passed, served == in_order);
      }
    }
  }
}

class CheckedCounting : public testing::Test {
  void SetUp() override {
    if (width == 1 || width > 32) GTEST_SKIP() << "It is for subgroups of 2 to 32 lanes.";
  }
};

TEST_F(CheckedCounting, JudgesEveryPairOfLanes) {
  std::vector<std::vector<int>> sets;
  for (int low = 0; low < width; ++low) {
    for (int high = low + 1; high < width; ++high) sets.push_back({low, high});
  }
  check(sets, 0);
}

TEST_F(CheckedCounting, JudgesEveryRunOfLanesAsTheWeightsWrap) {
  std::vector<std::vector<int>> sets;
  for (int low = 0; low < width; ++low) {
    std::vector<int> lanes;
    for (int lane = low; lane < width; ++lane) {
      lanes.push_back(lane);
      sets.push_back(lanes);
    }
  }
  check(sets, ~0U << 11);
}

}  // namespace
