// SPDX-License-Identifier: Apache-2.0
// Vector lanes that run a thread's code unseen, as under the portable back end on a GPU. The tests
// of team algorithms check results there; these check what results cannot show.

#include <Kohort/scratch_copy.hpp>
#include <Kohort/team/sort.hpp>

#include "support/death.hpp"
#include "support/spaces.hpp"

namespace {
using namespace Support;
using Space = Gpu<1>;
using Team = Member<Space>;

TEST(HiddenLanesDeathTest, SubgroupsAndTilesRefuseThem) {
  using Plan = Kohort::Plan<Space, Kohort::Shape<3, 2>>;
  const auto policy = team_policy(Space(), 1, {3, 4});
  const char* message = "need a policy with vector length 1";
  KOHORT_EXPECT_ABORT(launch(policy, [](const Team& team) { Kohort::subgroup(team); }), message);
  KOHORT_EXPECT_ABORT(launch(policy, [](const Team& team) { Plan::team(team); }), message);
}

struct CountedReads {
  int* reads;

  int operator[](std::int64_t i) const { return ++reads[i]; }
};

TEST(HiddenLanes, DoNotRepeatACopy) {
  const Kohort::ScratchArray<int> array(50);
  std::vector<int> reads(50);
  launch(Kohort::with_scratch(team_policy(Space(), 1, {3, 4}), array), [&](const Team& team) {
    Kohort::copy_to_scratch(team, CountedReads{reads.data()}, Kohort::Span{0, 50},
                            array.view(team));
  });
  EXPECT_TRUE(same(reads, std::vector<int>(50, 1)));
}

/// The comparisons that `sort(team, keys, compare)` makes. Every lane must see its result.
template <class Sort>
int comparisons(const Space& space, const TeamSize& size, std::vector<int> keys, const Sort& sort) {
  int calls = 0;
  int lanes_that_see = 0;
  launch(team_policy(space, 1, size), [&](const Team& team) {
    sort(team, View<int>(keys.data(), keys.size()), [&](int a, int b) {
      ++calls;
      return a < b;
    });
    if (std::is_sorted(keys.begin(), keys.end())) ++lanes_that_see;
  });
  EXPECT_EQ(lanes_that_see, size.team * size.vector);
  return calls;
}

// Here lanes run in turn, so a repeated swap does no harm. On a GPU it would be a race.
TEST(HiddenLanes, SeeASortButDoNotRepeatIt) {
  const auto keys = random_permutation(40);
  const auto by_thread = [](const auto&... given) { Kohort::sort_thread(given...); };
  const auto by_team = [](const auto&... given) { Kohort::sort_team(given...); };
  for (const Space& space : instances<Space>()) {
    EXPECT_EQ(comparisons(space, {1, 8}, keys, by_thread),
              comparisons(space, {1}, keys, by_thread));
    EXPECT_EQ(comparisons(space, {3, 4}, keys, by_team), comparisons(space, {3}, keys, by_team));
  }
}

}  // namespace
