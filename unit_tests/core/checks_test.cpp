// SPDX-License-Identifier: Apache-2.0
// Mistakes that checked mode reports. This file shares a program with unchecked ones.

#ifndef KOHORT_ENABLE_CHECKS
#define KOHORT_ENABLE_CHECKS
#endif

#include <Kohort/append.hpp>
#include <Kohort/keyed.hpp>
#include <Kohort/load.hpp>
#include <Kohort/scratch_copy.hpp>
#include <Kohort/store.hpp>

#include "support/death.hpp"
#include "support/spaces.hpp"

namespace {
using namespace Support;
using Kohort::Span;

using Plan = Kohort::Plan<MainSpace, Kohort::Exchange<int>, Kohort::Append<int>,
                          Kohort::DeviceShape<2, 4>, Kohort::HostShape<1, 8>>;

enum class Fault {
  none,
  beyond_tile,
  beyond_source,
  beyond_destination,
  rank,
  key,
  counts,
  scratch_ldg,
  copy_overlap,
  counter_overlap,
  other_targets
};

struct Commit {
  Fault fault;
  View<int> data;
  Kohort::ScratchArray<int> array;

  KOKKOS_FUNCTION void operator()(const Plan::member_type& member) const {
    const auto team = Plan::team(member);
    const auto own = array.view(member);
    const auto tile = Kohort::load(team, data, Span{0, 2});
    if (fault == Fault::beyond_tile) Kohort::load(team, data, Span{0, 9});
    if (fault == Fault::beyond_source) Kohort::load(team, data, Span{-3, 8});
    if (fault == Fault::beyond_destination) Kohort::store(team, tile, data, Span{11, 2});
    if (fault == Fault::rank) Kohort::scatter(team, tile, tile);
    if (fault == Fault::key) Kohort::keyed_inc(team, tile, data);
    if (fault == Fault::counts) Kohort::keyed_add(team, tile, team.tile<int>(3), data);
    if (fault == Fault::scratch_ldg) data(0) = Kohort::ldg(own.data());
    if (fault == Fault::copy_overlap) Kohort::copy_to_scratch(member, own, Span{1, 2}, own);
    if (fault == Fault::counter_overlap) Kohort::append(team, tile, IsOdd{}, data, &data(11));
    if (fault == Fault::other_targets) {
      Kohort::Experimental::atomic_add_many(
          Kokkos::Array<int*, 2>{&data(2), &data(3 + team.rank())}, Kokkos::Array<int, 2>{1, 1});
    }
    if (team.rank() == 0) data(11) = tile[0];
  }
};

int commit(Fault fault) {
  const Output<int> data(std::vector<int>(12, 12));
  const Kohort::ScratchArray<int> array(4);
  launch(Plan::league_policy(MainSpace(), 1, array), Commit{fault, data.view(), array});
  return data.read()[11];
}

TEST(Checks, CorrectCodeRuns) { EXPECT_EQ(commit(Fault::none), 12); }

TEST(ChecksDeathTest, CountsBeyondTheTileOrTheView) {
  KOHORT_EXPECT_ABORT(commit(Fault::beyond_tile), "a count of 9 does not fit a tile of 8");
  KOHORT_EXPECT_ABORT(commit(Fault::beyond_source),
                      "8 items from offset -3 do not fit a View of 12");
  KOHORT_EXPECT_ABORT(commit(Fault::beyond_destination), "2 items from offset 11 do not fit");
  KOHORT_EXPECT_ABORT(commit(Fault::counts), "have counts 2 and 3");
}

TEST(ChecksDeathTest, RanksAndKeysOutOfRange) {
  KOHORT_EXPECT_ABORT(commit(Fault::rank), "rank 12 is outside a tile of 8");
  KOHORT_EXPECT_ABORT(commit(Fault::key), "offset 12 do not fit a View of 12");
}

TEST(ChecksDeathTest, Overlaps) {
  KOHORT_EXPECT_ABORT(commit(Fault::copy_overlap), "the source and the destination overlap");
  KOHORT_EXPECT_ABORT(commit(Fault::counter_overlap), "the output and the counter overlap");
}

TEST(ChecksDeathTest, FaultsThatOnlySubgroupHardwareHas) {
  if (Backend<MainSpace>::width == 1) GTEST_SKIP() << "both are harmless on the portable back end";
#ifndef KOKKOS_ENABLE_SYCL  // Its `ldg` is a plain load.
  KOHORT_EXPECT_ABORT(commit(Fault::scratch_ldg), "this address is scratch");
#endif
  KOHORT_EXPECT_ABORT(commit(Fault::other_targets), "agree on target 0 but not on target 1");
}

}  // namespace
