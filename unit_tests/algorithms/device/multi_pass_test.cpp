// SPDX-License-Identifier: Apache-2.0
// The whole-View algorithms that have a path of several passes. On the emulator, a team that waited
// in it would starve the others.

#if defined(KOHORT_TEST_EMULATOR) || defined(KOHORT_TEST_DEVICE)
#ifndef KOHORT_FORCE_MULTI_PASS
#define KOHORT_FORCE_MULTI_PASS
#endif

#include <Kohort/device/by_key.hpp>
#include <Kohort/device/fused_scan.hpp>
#include <Kohort/device/scan.hpp>
#include <Kohort/device/segmented_reduce.hpp>
#include <Kohort/device/segmented_sort.hpp>
#include <Kohort/device/sort.hpp>

#include "support/whole_views.hpp"

namespace {

using namespace Support;
using Word = std::uint32_t;
using Space = Gpu<16>;

std::vector<int> some_lengths() { return {0, 1, 700, long_length(sizeof(Word), 60000) - 3}; }

template <class T>
std::vector<T> front(const Output<T>& items, std::size_t count) {
  auto all = items.read();
  all.resize(count);
  return all;
}

TEST(MultiPass, ScansInPlace) {
  for (const int length : some_lengths()) {
    auto items = random_items<Word>(length);
    const Output<Word> own(items);
    Kohort::inclusive_scan(busy_instance<Space>(), own.view(), own.view(), Compose{});
    std::partial_sum(items.begin(), items.end(), items.begin(), Compose{});
    EXPECT_TRUE(same(own.read(), items)) << length;
  }
}

/// Joins stretches of positions, each with its first in the high half and its end in the low one.
struct JoinNeighbours {
  int* gaps;

  KOKKOS_FUNCTION std::uint64_t operator()(std::uint64_t a, std::uint64_t b) const {
    if (static_cast<Word>(a) != b >> 32U) Kokkos::atomic_inc(gaps);
    return a >> 32U << 32U | static_cast<Word>(b);
  }
};

TEST(MultiPass, GivesTheOperatorOnlyNeighbours) {
  std::vector<std::uint64_t> items(long_length(sizeof(std::uint64_t), 15000));
  for (std::uint64_t i = 0; i < items.size(); ++i) items[i] = (i + 1) << 32U | (i + 2);
  const Output<std::uint64_t> own(items);
  const Output<int> gaps(std::vector{0});
  Kohort::exclusive_scan(busy_instance<Space>(), own.view(), own.view(), std::uint64_t{1},
                         JoinNeighbours{gaps.data()});
  EXPECT_EQ(own.read().back(), items.size());
  EXPECT_EQ(gaps.read()[0], 0);
}

TEST(MultiPass, TakesNoSpareCopyForAnEmptyOutput) {
  const std::vector<Word> even(some_lengths().back(), 2);
  Kohort::Workspace workspace(busy_instance<Space>());
  const Result count;
  Kohort::copy_if(workspace, count.view(), Input<Word>(even).view(), Output<Word>(0).view(),
                  IsOdd{});
  EXPECT_EQ(count.read(), 0);
  EXPECT_LT(workspace.needed(), even.size());
}

TEST(MultiPass, SelectsInAndOutOfPlace) {
  for (const int length : some_lengths()) {
    SCOPED_TRACE(length);
    const auto items = converted<Word>(random_runs(length, 64, 3));
    std::vector<Word> odd;
    std::vector<Word> even;
    std::partition_copy(items.begin(), items.end(), back_inserter(odd), back_inserter(even),
                        IsOdd{});
    const Output<Word> own(items);
    const Output<Word> passed(odd.size());
    const Output<Word> failed(even.size());
    Kohort::partition_copy(busy_instance<Space>(), own.view(), passed.view(), failed.view(),
                           IsOdd{});
    EXPECT_TRUE(same(passed.read(), odd));
    EXPECT_TRUE(same(failed.read(), even));

    const Output<Word> again(odd.size());
    Kohort::partition_copy(busy_instance<Space>(), own.view(), again.view(), own.view(), IsOdd{});
    EXPECT_TRUE(same(again.read(), odd));
    EXPECT_TRUE(same(front(own, even.size()), even));

    auto heads = items;
    heads.erase(std::unique(heads.begin(), heads.end()), heads.end());
    const Output<Word> runs(items);
    const Output<Word> copies(heads.size());
    Kohort::unique_copy(busy_instance<Space>(), runs.view(), copies.view());
    EXPECT_TRUE(same(copies.read(), heads));
    EXPECT_EQ(index_of(Kohort::unique(busy_instance<Space>(), runs.view()), runs.view()),
              std::ssize(heads));
    EXPECT_TRUE(same(front(runs, heads.size()), heads));
  }
}

TEST(MultiPass, ReducesRunsAndRows) {
  const auto items = random_items<Word>(some_lengths().back());
  auto offsets = mixed_offsets(0, static_cast<int>(items.size()) - 1);
  offsets.erase(std::unique(offsets.begin(), offsets.end()), offsets.end());
  offsets.push_back(static_cast<int>(items.size()));
  std::vector<int> keys;
  std::vector<Word> totals;
  for (std::size_t row = 1; row < offsets.size(); ++row) {
    keys.resize(offsets[row], static_cast<int>(row - 1));
    totals.push_back(
        std::accumulate(items.data() + offsets[row - 1], items.data() + offsets[row], Word{0}));
  }
  const Input<Word> in(items);
  const Output<int> rows(totals.size());
  const Output<Word> by_key(totals.size());
  Kohort::reduce_by_key(busy_instance<Space>(), Input<int>(keys).view(), in.view(), rows.view(),
                        by_key.view());
  EXPECT_TRUE(same(rows.read(), indices(totals.size())));
  EXPECT_TRUE(same(by_key.read(), totals));

  const Output<Word> by_row(totals.size());
  const auto reduce_rows = [&] {
    Kohort::segmented_reduce(busy_instance<Space>(), Input<int>(offsets).view(), in.view(),
                             by_row.view());
  };
  reduce_rows();
  ++offsets.back();
  EXPECT_TRUE(throws_with(reduce_rows, "runs backwards or outside"));
  EXPECT_TRUE(same(by_row.read(), totals));
}

TEST(MultiPass, SortsStablyByRadix) {
  // Enough for several tiles to a bundle. All keys agree in their second byte.
#ifdef KOHORT_TEST_DEVICE
  auto keys = random_items<Word>(15000001);
#else
  auto keys = random_items<Word>(long_length(sizeof(Word), 33000));
#endif
  for (Word& key : keys) key &= 0xf3ff00ffU;
  const Output<Word> own(keys);
  const Output<int> order(indices(keys.size()));
  Kohort::sort_by_key(busy_instance<Space>(), own.view(), order.view());
  const auto found = order.read();
  EXPECT_TRUE(same(own.read(), gathered(keys, found)));
  EXPECT_EQ(std::adjacent_find(
                found.begin(), found.end(),
                [&](int a, int b) { return std::pair(keys[a], a) >= std::pair(keys[b], b); }),
            found.end());
}

TEST(MultiPass, SortsLongRows) {
  auto items = marked_items<Word>(long_length(64, 30000));
  const int length = static_cast<int>(items.size());
  const std::vector few{3, 9, 5000, length - 1};
  auto many = few;
  many.resize(2200, length);
  for (const std::vector<int>& offsets : {std::vector{0, length}, few, many}) {
    const Output<Word> own(items);
    Kohort::segmented_sort(offsets == few ? wide_instance<Space>() : busy_instance<Space>(),
                           Input<int>(offsets).view(), own.view(), Coarse{});
    auto rows = items;
    for (std::size_t i = 1; i < offsets.size(); ++i)
      std::stable_sort(rows.begin() + offsets[i - 1], rows.begin() + offsets[i], Coarse{});
    EXPECT_TRUE(same(own.read(), rows));
  }
}

/// Writes the number of items before each tile, by way of a ScratchArray.
struct CountBefore {
  using Plan = Kohort::Plan<Space, Kohort::Shape<64, 1>, Kohort::TilePrefix<int>>;
  int* starts;
  Kohort::ScratchArray<int> held{1000};

  KOKKOS_FUNCTION void operator()(const Plan::team_type& team, const Kohort::Span& span,
                                  Kohort::RunningPrefix<Space, int>& prefix) const {
    const auto scratch = held.view(team.member());
    const int before = prefix.advance(team, span.count);
    if (team.rank() == 0) scratch(0) = before;
    team.barrier();
    if (team.rank() == 1) starts[span.offset / Plan::tile_size] = scratch(0);
  }
};

TEST(MultiPass, RunsAFusedKernelOnceOnEachTile) {
  const Output<int> starts(200);
  const CountBefore body{starts.data()};
  EXPECT_EQ(Kohort::fused_scan<CountBefore::Plan>(busy_instance<Space>(), 200 * 64 - 1, 0,
                                                  Kohort::Plus{}, body, body.held),
            200 * 64 - 1);
  EXPECT_TRUE(same(starts.read(), even_offsets(199, 64)));
}

}  // namespace
#endif
