// SPDX-License-Identifier: Apache-2.0
// How a CPU's workers pass prefixes from block to block, in a chain and two blocks at a time.

#if !defined(KOHORT_TEST_EMULATOR) && !defined(KOHORT_TEST_DEVICE)
#include <Kohort/device/by_key.hpp>
#include <Kohort/device/scan.hpp>
#include <Kohort/device/segmented_scan.hpp>
#include <Kohort/device/select.hpp>
#include <numeric>

#include "support/whole_views.hpp"

namespace {

using namespace Support;
namespace Impl = Kohort::Impl;

/// Neither commutative nor associative, so only one order of additions gives its result.
struct Fold {
  std::uint64_t operator()(std::uint64_t a, std::uint64_t b) const { return a * 31 + b; }
};
using Blocks = Impl::Blocks<MainSpace, std::uint64_t, Fold>;
using Sum = Blocks::Sum;

class CpuBlocks : public testing::Test {
 protected:
  void SetUp() override {
    if (workers == 1) GTEST_SKIP() << "one worker takes all items as one block";
  }

  Blocks of_one_item(int count) const { return {context, count, KOHORT_TUNED_CPU_SCAN_BYTES, 0}; }

  MainSpace exec;
  Impl::Context<MainSpace> context{exec, nullptr, "test", nullptr};
  int workers = exec.concurrency();
  /// Ints for several blocks a worker, and a short one.
  int length = 3 * workers * (KOHORT_TUNED_CPU_SCAN_BYTES / 4) + 77;
};

TEST_F(CpuBlocks, AddTotalsFromTheLeftAndKeepTheirSlots) {
  constexpr int most = Impl::BlockTotals<std::uint64_t, Fold>::most;
  for (const int count : {workers, 2 * workers, 2 * workers + 1, most, most + 1, 3 * most + 5}) {
    const Blocks blocks = of_one_item(count);
    std::vector<std::int64_t> in_slot(blocks.slots(), -1);
    std::vector<std::uint64_t> prefixes(count);
    const auto summarize = [&](int slot, const Impl::Stretch& block) {
      EXPECT_EQ(std::exchange(in_slot.at(slot), block.begin), -1);
      return Sum(block.begin + 1);
    };
    const auto finish = [&](int slot, const Impl::Block& block, const Sum& prefix) {
      EXPECT_EQ(std::exchange(in_slot.at(slot), -1), block.begin);
      prefixes[block.begin] += prefix.value();
      return prefix;
    };
    const Sum total = blocks.run(Sum(5), Fold{}, summarize, finish);
    std::uint64_t expected = 5;
    for (int i = 0; i < count; ++i)
      ASSERT_EQ(prefixes[i], std::exchange(expected, Fold{}(expected, i + 1)))
          << i << " of " << count;
    EXPECT_EQ(total.value(), expected);
  }
}

TEST_F(CpuBlocks, HoldTwoAtATimeOnlyIfThereAreEnough) {
  EXPECT_EQ(of_one_item(2 * workers).slots(), workers);
  EXPECT_EQ(of_one_item(2 * workers + 1).slots(), 2 * workers);
}

TEST_F(CpuBlocks, TakeTheRoomOfOneWhenBuffered) {
  for (const int count : {length / 4, length / 2, length}) {
    const Blocks whole(context, count, 4);
    const Blocks blocks = whole.for_buffers();
    EXPECT_EQ(blocks.slots() * blocks.block(), workers * whole.block()) << count;
  }
}

TEST_F(CpuBlocks, ScanInPlace) {
  auto items = random_ints(length, 0, 9);
  const Output<int> sums(items);
  Kohort::inclusive_scan(exec, sums.view(), sums.view());
  std::partial_sum(items.begin(), items.end(), items.begin());
  EXPECT_TRUE(same(sums.read(), items));
}

TEST_F(CpuBlocks, ScanRowsAndRuns) {
  const auto items = random_ints(length, 0, 9);
  const std::vector<int> offsets{0, 3, length / 2, length / 2 + 1, length - 100, length};
  std::vector<int> keys(length);
  auto expected = items;
  for (std::size_t row = 0; row + 1 < offsets.size(); ++row) {
    std::fill(keys.begin() + offsets[row], keys.begin() + offsets[row + 1], row);
    const auto first = expected.begin() + offsets[row];
    std::partial_sum(first, expected.begin() + offsets[row + 1], first);
  }
  const Output<int> of_rows(length);
  const Output<int> of_runs(length);
  const Input<int> in(items);
  Kohort::segmented_inclusive_scan(exec, Input<int>(offsets).view(), in.view(), of_rows.view());
  Kohort::inclusive_scan_by_key(exec, Input<int>(keys).view(), in.view(), of_runs.view());
  EXPECT_TRUE(same(of_rows.read(), expected));
  EXPECT_TRUE(same(of_runs.read(), expected));
}

TEST_F(CpuBlocks, SelectInPlace) {
  for (const int distinct : {0, length / 2, length - 1}) {
    auto items = random_ints(length, 0, 2);
    std::iota(items.begin(), items.begin() + distinct, 3);
    const Output<int> kept(items);
    const auto count = Kohort::unique(exec, kept.view()) - Kokkos::Experimental::begin(kept.view());
    items.erase(std::unique(items.begin(), items.end()), items.end());
    auto found = kept.read();
    found.resize(count);
    EXPECT_TRUE(same(found, items));
  }
}

}  // namespace
#endif
