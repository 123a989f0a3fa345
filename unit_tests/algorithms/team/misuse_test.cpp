// SPDX-License-Identifier: Apache-2.0
// Mistakes that the algorithms report; overlaps, in checked mode only.

#ifndef KOHORT_ENABLE_CHECKS
#define KOHORT_ENABLE_CHECKS
#endif

#include <Kohort.hpp>

#include "support/death.hpp"
#include "support/spaces.hpp"

namespace {
using namespace Support;

enum class Fault {
  none,
  short_output,
  short_selection,
  overlap,
  bin,
  buffer,
  sort_scratch,
  reversed
};

struct Commit {
  Fault fault;
  int* data;

  KOKKOS_FUNCTION void operator()(const Member<MainSpace>& member) const {
    const View<int> a(data, 8), b(data + 8, 8), few(data + 8, 3), shifted(data + 1, 8);
    Kohort::inclusive_scan(
        member, a, fault == Fault::short_output ? few : (fault == Fault::overlap ? shifted : b));
    if (fault == Fault::short_selection) Kohort::copy_if(member, a, few, IsOdd{});
    if (fault == Fault::bin) Kohort::histogram(member, a, few);
    if (fault == Fault::buffer) Kohort::copy(Kohort::with_team_buffer(member, few), a, b);
    if (fault == Fault::sort_scratch) Kohort::stable_sort_team(member, a, few);
    if (fault == Fault::reversed) Kohort::copy(member, data + 5, data, b);
  }
};

int commit(Fault fault) {
  const Output<int> data(std::vector<int>(16, 7));
  launch(team_policy(MainSpace(), 1, {1}), Commit{fault, data.data()});
  return data.read()[15];
}

TEST(TeamMisuse, CorrectCodeRuns) { EXPECT_EQ(commit(Fault::none), 56); }

TEST(TeamMisuseDeathTest, EachMistakeIsNamedWithItsFigures) {
  KOHORT_EXPECT_ABORT(commit(Fault::short_output), "needs a View of 8 items, but it has 3");
  KOHORT_EXPECT_ABORT(commit(Fault::short_selection), "needs a View of 8 items, but it has 3");
  KOHORT_EXPECT_ABORT(commit(Fault::overlap), "input and output overlap");
  KOHORT_EXPECT_ABORT(commit(Fault::bin), "bin 7 is not among 3 bins");
  KOHORT_EXPECT_ABORT(commit(Fault::buffer), "has 12 contiguous bytes, but 2112 are needed");
  KOHORT_EXPECT_ABORT(commit(Fault::sort_scratch),
                      "has 12 contiguous bytes, but " +
                          std::to_string(Kohort::stable_sort_scratch_size<int>(8)) + " are needed");
  KOHORT_EXPECT_ABORT(commit(Fault::reversed), "ends 5 items before it begins");
}

}  // namespace
