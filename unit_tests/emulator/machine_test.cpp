// SPDX-License-Identifier: Apache-2.0
// The emulator itself: its schedules, and the faults that it reports.

#include <Kohort/impl/items.hpp>
#include <algorithm>
#include <set>

#include "support/death.hpp"
#include "support/spaces.hpp"

namespace {
using namespace Support;
using Emulator::Order;
using Emulator::Place;
using Lanes = Kohort::Impl::EmulatedLanes;
using Kernel = std::function<void(const Place&)>;

void run(const Kernel& kernel, const Emulator::Settings& settings = {}, int teams = 1) {
  Emulator::run({8, teams, 12, {32, 0}}, settings, kernel);
}

testing::AssertionResult fails(const Kernel& kernel, const std::string& message) {
  return throws_with([&] { run(kernel); }, message);
}

TEST(Emulator, RunsLanesInTheOrderAsked) {
  const auto order_of = [](Order order, std::uint64_t seed) {
    std::vector<int> seen;
    run([&](const Place& at) { seen.push_back(at.team * 12 + at.thread); }, {order, seed}, 2);
    return seen;
  };
  const auto forward = order_of(Order::forward, 0);
  EXPECT_EQ(forward.size(), 24U);
  EXPECT_TRUE(std::is_sorted(forward.begin(), forward.end()));
  EXPECT_EQ(order_of(Order::reverse, 0), std::vector<int>(forward.rbegin(), forward.rend()));
  EXPECT_EQ(order_of(Order::random, 1), order_of(Order::random, 1));
  EXPECT_NE(order_of(Order::random, 1), order_of(Order::random, 2));
  EXPECT_TRUE(same_in_any_order(order_of(Order::random, 1), forward));
}

TEST(Emulator, InterleavesResidentTeams) {
  bool ready = false;
  const Kernel wait_for_next = [&](const Place& at) {
    if (at.team == 1) ready = true;
    while (!ready) Emulator::pause();
  };
  run(wait_for_next, {Order::forward, 0, 2}, 2);
  ready = false;
  EXPECT_TRUE(throws_with([&] { run(wait_for_next, {}, 2); }, "thread 0 (lane 0): deadlock"));
}

TEST(Emulator, PoisonsScratchAndGuardsItsEnd) {
  run([](const Place& at) { EXPECT_EQ(at.scratch[0][31], '\xa5'); });
  EXPECT_TRUE(fails([](const Place& at) { at.scratch[0][32] = 1; }, "past the end of scratch"));
}

TEST(Emulator, ActivatesArbitrarySubsetsOnRequest) {
  std::set<std::uint64_t> masks;
  const Kernel record = [&](const Place& at) {
    if (at.thread < 8 && at.thread != 2) masks.insert(Lanes::active_lanes());
  };
  run(record);
  EXPECT_EQ(masks, std::set<std::uint64_t>{0xfb});
  run(record, {Order::random, 1, 1, true}, 20);
  EXPECT_GT(masks.size(), 10U);
}

TEST(Emulator, ReportsABarrierThatNotAllReach) {
  EXPECT_TRUE(fails(
      [](const Place& at) {
        if (at.thread != 9) Emulator::barrier();
      },
      "thread 9 (lane 1): ended without reaching the barrier"));
}

TEST(Emulator, ReportsMasksThatDoNotMatchTheirCallers) {
  EXPECT_TRUE(fails([](const Place&) { Lanes::sync(0xff); }, "thread 8 (lane 0): mask 0xff names"));
  EXPECT_TRUE(fails([](const Place&) { Lanes::sync(1); }, "(lane 1): mask 0x1 leaves out"));
  EXPECT_TRUE(fails(
      [](const Place& at) {
        if (at.thread == 1) Lanes::sync(3);
      },
      "(lane 1): mask 0x3 does not match its callers"));
  EXPECT_TRUE(fails(
      [](const Place& at) {
        if (at.thread == 0) Lanes::sync(3);
        if (at.thread == 1) Lanes::ballot(3, true);
      },
      "make different calls"));
}

TEST(Emulator, ReportsAShuffleFromAnAbsentLane) {
  EXPECT_TRUE(fails(
      [](const Place& at) {
        if (at.thread < 2) Lanes::shuffle(3, 1, 5);
      },
      "(lane 0): shuffle from absent lane 5"));
}

TEST(Emulator, ReportsAMisalignedWideAccess) {
  alignas(16) const int data[8] = {};
  int items[4];
  EXPECT_TRUE(fails(
      [&](const Place&) {
        Kohort::Impl::read_words<Lanes, Kohort::Impl::Cache::normal, 16, 4>(items, data + 1);
      },
      "(lane 0): a misaligned access of 16 bytes"));
}

}  // namespace
