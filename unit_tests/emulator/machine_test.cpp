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
  const Emulator::Settings starving{Order::forward, 0, 2, false, true};
  EXPECT_TRUE(throws_with([&] { run(wait_for_next, starving, 2); }, "thread 0 (lane 0): deadlock"));
}

TEST(Emulator, InLockstepALaneThatWaitsHoldsUpOnlyItsOwnSubgroup) {
  const auto wait_for = [](int writer, bool lockstep) {
    bool ready = false;
    run(
        [&](const Place& at) {
          if (at.thread == writer) ready = true;
          while (at.thread == 0 && !ready) Emulator::pause();
        },
        {Order::forward, 0, 1, false, false, lockstep});
  };
  wait_for(7, false);
  wait_for(8, true);
  EXPECT_TRUE(throws_with([&] { wait_for(7, true); }, "thread 0 (lane 0): deadlock"));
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
        Kohort::Impl::read_accesses<Lanes, Kohort::Impl::Cache::normal, 16, 4>(items, data + 1);
      },
      "(lane 0): a misaligned access of 16 bytes"));
}

using Wide = Kohort::Impl::Access<16>;

Wide* wide_scratch(const Place& at) { return reinterpret_cast<Wide*>(at.scratch[0]); }
bool is_poison(const Wide& bytes) { return bytes.parts[0] == 0xa5a5a5a5U; }

TEST(Emulator, CompletesACopyOnlyWhenItsOwnLaneAwaitsIt) {
  const Wide source{{1, 2, 3, 4}};
  run([&](const Place& at) {
    Wide* scratch = wide_scratch(at);
    if (at.thread == 0) {
      *scratch = source;
      Lanes::start_copy(scratch, &source);
    } else {
      Lanes::await_copies();
    }
    Emulator::barrier();
    if (at.thread != 0) return;
    EXPECT_TRUE(is_poison(*scratch));
    Lanes::await_copies();
    EXPECT_EQ(scratch->parts[3], 4U);
  });
  EXPECT_TRUE(fails([&](const Place& at) { Lanes::start_copy(wide_scratch(at), &source); },
                    "(lane 0): ended without awaiting its copies"));
}

TEST(Emulator, StoresInBulkWhatWasFencedAndOnlyAtTheEndOfTheLaunch) {
  Wide out{};
  // Thread 0 writes scratch at `w` and stores it at `s`. All fence at `f`, and all but one at `p`.
  const auto steps = [&](std::string_view program) -> Kernel {
    return [&out, program](const Place& at) {
      for (const char step : program) {
        if (step == '|') Emulator::barrier();
        if (step == 'f' || (step == 'p' && at.thread != 5)) Lanes::before_bulk_store();
        if (at.thread != 0) continue;
        if (step == 'w') *wide_scratch(at) = {{7}};
        if (step != 's') continue;
        Lanes::bulk_store(&out, wide_scratch(at), sizeof(out));
        EXPECT_TRUE(is_poison(out));
      }
    };
  };
  run(steps("wf|s"));
  EXPECT_EQ(out.parts[0], 7U);
  for (const char* program : {"w|s", "w|fs", "wp|s"}) {
    EXPECT_TRUE(fails(steps(program), "before every thread's fence and then a barrier")) << program;
  }
  EXPECT_TRUE(fails(steps("f|w|s"), "written after the fence"));
}

}  // namespace
