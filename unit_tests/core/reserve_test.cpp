// SPDX-License-Identifier: Apache-2.0
#include <Kohort/reserve.hpp>

#include "support/spaces.hpp"

namespace {
using namespace Support;
using Kohort::Down;
using Kohort::Up;

KOHORT_TEST_SUITE(Reserve, TileCases);

constexpr int teams = 3;
constexpr int rounds = 2;

/// With `Each` above zero, threads with a nonzero amount take that many.
template <class Plan, class Counter, class Direction, bool WholeTeam, int Each>
struct Take {
  const int* amounts;
  Counter* counter;
  Counter* offsets;

  template <class Group>
  KOKKOS_FUNCTION Counter take(const Group& group, int amount) const {
    if constexpr (Each > 0) {
      return Kohort::reserve_if<Direction>(group, counter, amount != 0, Each);
    } else {
      return Kohort::reserve<Direction>(group, counter, amount);
    }
  }

  KOKKOS_FUNCTION void operator()(const typename Plan::member_type& member) const {
    const auto team = Plan::team(member);
    for (int round = 0; round < rounds; ++round) {
      const int i = (member.league_rank() * rounds + round) * team.size() + team.rank();
      if constexpr (WholeTeam) {
        offsets[i] = take(team, amounts[i]);
      } else {
        offsets[i] = take(Kohort::subgroup(member), amounts[i]);
      }
    }
  }
};

template <class Case, class Direction, bool WholeTeam, int Each, class Counter>
void check(Counter start) {
  using Space = typename Case::Space;
  using Plan = Kohort::Plan<Space, typename Case::Shape, Kohort::Reserve>;
  constexpr int count = teams * rounds * Plan::threads;
  constexpr int group = WholeTeam ? Plan::threads : Backend<Space>::width;
  for (const Space& space : instances<Space>()) {
    auto amounts = random_runs(count, 3, random_int(0, 1) == 0 ? 1 : 100);
    const Input<int> in(amounts);
    const Output<Counter> counter(std::vector{start});
    const Output<Counter> out(count);
    launch(Plan::league_policy(space, teams),
           Take<Plan, Counter, Direction, WholeTeam, Each>{in.data(), counter.data(), out.data()});

    const auto offsets = out.read();
    std::vector<Counter> taken;
    bool in_order = true;
    bool group_began = false;
    for (int i = 0; i < count; ++i) {
      if (i % Plan::threads % group == 0) group_began = false;
      if (amounts[i] == 0) continue;
      in_order = in_order && (!group_began || offsets[i] == taken.back() + 1);
      group_began = true;
      for (int j = 0; j < (Each > 0 ? Each : amounts[i]); ++j) taken.push_back(offsets[i] + j);
    }
    const auto total = static_cast<Counter>(taken.size());
    const Counter end = std::is_same_v<Direction, Up> ? start + total : start - total;
    std::vector<Counter> range(taken.size());
    for (Counter i = 0; i < total; ++i) range[i] = std::min(start, end) + i;
    EXPECT_TRUE(in_order);
    EXPECT_EQ(counter.read()[0], end);
    EXPECT_TRUE(same_in_any_order(taken, range));
#ifdef KOHORT_TEST_EMULATOR
    EXPECT_LE(Emulator::atomics_issued(), teams * rounds * ((Plan::threads + group - 1) / group));
#endif
  }
}

constexpr std::int64_t near_wrap = (std::int64_t{1} << 32) - 3;

TYPED_TEST(Reserve, SubgroupAmountsUp) { check<TypeParam, Up, false, 0>(near_wrap); }
TYPED_TEST(Reserve, SubgroupPredicateDown) { check<TypeParam, Down, false, 3>(100); }
TYPED_TEST(Reserve, TeamAmountsDown) { check<TypeParam, Down, true, 0>(near_wrap + 6); }
TYPED_TEST(Reserve, TeamPredicateUp) { check<TypeParam, Up, true, 2>(7U); }

TEST(ReserveSigned, AmountsThatCancelStillGetExactOffsets) {
  using Plan = Kohort::Plan<MainSpace, Kohort::Shape<odd_threads<MainSpace>, 1>, Kohort::Reserve>;
  std::vector<int> amounts(std::size_t{rounds} * Plan::threads);
  std::vector<std::int64_t> expected;
  std::int64_t next = near_wrap;
  for (std::size_t i = 0; i < amounts.size(); ++i) {
    amounts[i] = i % 3 == 0 ? 5 : i % 3 == 1 ? 0 : -5;
    expected.push_back(std::exchange(next, next + amounts[i]));
  }
  const Input<int> in(amounts);
  const Output<std::int64_t> counter(std::vector{near_wrap}), out(amounts.size());
  launch(Plan::league_policy(MainSpace(), 1),
         Take<Plan, std::int64_t, Up, true, 0>{in.data(), counter.data(), out.data()});
  EXPECT_TRUE(same(out.read(), expected));
  EXPECT_EQ(counter.read()[0], next);
}

}  // namespace
