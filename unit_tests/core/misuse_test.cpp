// SPDX-License-Identifier: Apache-2.0
// Mistakes that every build reports.

#include <Kohort/exchange.hpp>
#include <Kohort/load.hpp>
#include <Kohort/scratch_copy.hpp>

#include "support/death.hpp"
#include "support/spaces.hpp"

namespace {
using namespace Support;
using Space = MainSpace;

template <class Plan>
struct TakeTeam {
  KOKKOS_FUNCTION void operator()(const typename Plan::member_type& member) const {
    Plan::team(member).barrier();
  }
};

TEST(MisuseDeathTest, AWrongTeamSizeIsNamed) {
  using Plan = Kohort::Plan<Space, Kohort::Shape<12, 2>>;
  KOHORT_EXPECT_ABORT(launch(team_policy(Space(), 1, {1}), TakeTeam<Plan>{}),
                      "the shape has 12 threads but the team has 1 ");
}

TEST(MisuseDeathTest, AWrongVectorLengthIsNamed) {
  if (!Backend<Space>::is_gpu) GTEST_SKIP() << "a CPU has no vector lanes";
  using Plan = Kohort::Plan<Space, Kohort::Shape<12, 2>>;
  KOHORT_EXPECT_ABORT(launch(team_policy(Space(), 1, {12, 4}), TakeTeam<Plan>{}),
                      Backend<Space>::sees_vector_lanes ? "the team has 48 .team size 12"
                                                        : "need a policy with vector length 1");
}

struct CopyIntoArray {
  Kohort::ScratchArray<int> array;
  View<const int> in;

  KOKKOS_FUNCTION void operator()(const Member<Space>& member) const {
    Kohort::copy_to_scratch(member, in, array.view(member));
  }
};

TEST(MisuseDeathTest, TooLittleScratchIsNamed) {
  auto policy = team_policy(Space(), 1, {1});
  policy.set_scratch_size(0, Kokkos::PerTeam(64));
  KOHORT_EXPECT_ABORT(launch(policy, CopyIntoArray{Kohort::ScratchArray<int>(1000000), {}}),
                      "4000016 bytes of level-0 scratch are needed but [0-9]+ are left");
}

TEST(MisuseDeathTest, ACopyThatDoesNotFitIsNamed) {
  const Kohort::ScratchArray<int> array(2);
  const Input<int> in({1, 2, 3});
  KOHORT_EXPECT_ABORT(launch(Kohort::with_scratch(team_policy(Space(), 1, {1}), array),
                             CopyIntoArray{array, in.view()}),
                      "3 items do not fit a View of 2");
}

struct LoadTooMuch {
  using Plan = Kohort::Plan<Space, Kohort::Shape<1, 2>>;
  const int* in;

  KOKKOS_FUNCTION void operator()(const Plan::member_type& member) const {
    Kohort::load(Plan::team(member), in, Kohort::Span{0, 3});
  }
};

TEST(MisuseDeathTest, ASpanLongerThanTheTileIsNamed) {
  const Input<int> in({1, 2, 3});
  KOHORT_EXPECT_ABORT(launch(LoadTooMuch::Plan::policy(Space(), 1), LoadTooMuch{in.data()}),
                      "a count of 3 does not fit a tile of 2");
}

TEST(Misuse, APolicyThatCannotRunThrowsWithTheFigures) {
  using Plan = Kohort::Plan<Space>;
  EXPECT_TRUE(throws_with([] { Plan::policy(Space(), -4); }, "the length is -4"));
  EXPECT_TRUE(throws_with([] { Plan::league_policy(Space(), 1LL << 31); }, "2147483648 teams"));
  EXPECT_TRUE(throws_with([] { Kohort::ScratchArray<int>(-1); }, "cannot hold -1 items"));
  EXPECT_TRUE(throws_with([] { Plan::policy(Space(), 1, Kohort::ScratchArray<char>(1 << 20)); },
                          "1048592 bytes of level-0 scratch per team exceed the limit"));
  if (!Backend<Space>::is_gpu) {
    using Large = Kohort::Plan<Space, Kohort::Shape<256, 1>>;
    EXPECT_TRUE(throws_with([] { Large::policy(Space(), 1); }, "the shape has 256 threads"));
  }
}

}  // namespace
