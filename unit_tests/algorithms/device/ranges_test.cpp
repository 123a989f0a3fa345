// SPDX-License-Identifier: Apache-2.0
// Scans of rows, and copies of many ranges.

#include <Kohort/device/batched_copy.hpp>
#include <Kohort/device/segmented_scan.hpp>

#include "support/whole_views.hpp"

namespace {

using namespace Support;

// The emulated card of the second case takes several passes.
#ifdef KOHORT_TEST_EMULATOR
using RangeCases =
    testing::Types<WholeCase<Gpu<32>, std::uint32_t>,
                   WholeCase<Emulator::Space<8, Emulator::architecture_index("unknown")>, Bytes24>>;
#else
using RangeCases = FewWholeCases;
#endif
template <class Case>
using WholeRanges = Typed<Case>;
TYPED_TEST_SUITE(WholeRanges, RangeCases, );

/// Mixes of rows over `count` items, some of which leave whole tiles out at either end.
std::vector<std::vector<int>> scanned_rows(int count) {
  std::vector<int> gaps(200000, 7);
  gaps.insert(gaps.end(), {8, 100, 100, count / 2});
  gaps.resize(200100, count / 2);
  gaps.push_back(count);
  gaps.push_back(count);
  return {{},
          {3},
          {5, 5},
          {0, count},
          {count / 2, count / 2 + 3},
          gaps,
          even_offsets(count, 1),
          even_offsets(count / 512, 512),
          mixed_offsets(0, count),
          mixed_offsets(count / 3, count * 2 / 3)};
}

template <class Space, class T>
void expect_scanned_rows(int count, const std::vector<std::vector<int>>& mixes) {
  const auto items = random_items<T>(count);
  const T initial = random_items<T>(1)[0];
  for (const auto& offsets : mixes) {
    SCOPED_TRACE(offsets.size());
    auto inclusive = items;
    auto exclusive = items;
    auto started = items;
    for (std::size_t row = 1; row < offsets.size(); ++row) {
      for (int i = offsets[row - 1]; i < offsets[row]; ++i) {
        const bool is_head = i == offsets[row - 1];
        if (!is_head) inclusive[i] = Compose{}(inclusive[i - 1], items[i]);
        exclusive[i] = is_head ? initial : started[i - 1];
        started[i] = Compose{}(exclusive[i], items[i]);
      }
    }
    const Input<int> starts(offsets);
    const Output<T> in(items);
    const Output<T> out(items, 1);
    Kohort::segmented_inclusive_scan(busy_instance<Space>(), starts.view(), in.view(), out.view(),
                                     Compose{});
    EXPECT_TRUE(same(out.read(), inclusive));
    Kohort::segmented_inclusive_scan(busy_instance<Space>(), starts.view(), in.view(), out.view(),
                                     Compose{}, initial);
    EXPECT_TRUE(same(out.read(), started));
    Kohort::segmented_exclusive_scan(busy_instance<Space>(), starts.view(), in.view(), in.view(),
                                     initial, Compose{});
    EXPECT_TRUE(same(in.read(), exclusive));
  }
}

TYPED_TEST(WholeRanges, ScanEachRowInOrder) {
  using T = typename TypeParam::T;
  const int longest_by_rows = 256 * (1024 / sizeof(T));
  for (const int count : {2500, std::max(long_length(4 * sizeof(T), 0), longest_by_rows + 1)})
    expect_scanned_rows<typename TypeParam::Space, T>(count, scanned_rows(count));
}

// A GPU gives each of a few rows its own subgroups, unless it finds one too long for them.
TYPED_TEST(WholeRanges, ScanFewRowsEachByItself) {
  using T = typename TypeParam::T;
  const int longest = 256 * (1024 / sizeof(T));
  std::vector<std::vector<int>> mixes;
  for (const int length : {longest, longest + 1})
    mixes.push_back({1, 1, 2, 35, 300, 300 + length, 400 + length, 400 + length, 433 + length});
  for (const int rows : {40, 700, 1025}) mixes.push_back(even_offsets(rows, longest / rows));
  expect_scanned_rows<typename TypeParam::Space, T>(longest + 500, mixes);
}

TYPED_TEST(WholeRanges, ScanNothingIfARowIsBad) {
  using T = typename TypeParam::T;
  const auto space = busy_instance<typename TypeParam::Space>();
  const std::vector<std::pair<std::vector<int>, int>> cases{{{-1, 9, 20000}, 0},
                                                            {{0, 9, 20001}, 1},
                                                            {{0, 20000, 0, 20000}, 1},
                                                            {{0, 9, INT32_MIN, 20}, 1}};
  const auto items = random_items<T>(20000);
  const Output<T> own(items);
  for (const auto& bad : cases) {
    EXPECT_TRUE(throws_with(
        [&] {
          Kohort::segmented_inclusive_scan(space, Input<int>(bad.first).view(), own.view(),
                                           own.view(), Compose{});
        },
        "row " + std::to_string(bad.second) +
            " of the offsets runs backwards or outside the 20000"));
    EXPECT_TRUE(same(own.read(), items));
  }
}

/// Copies ranges of these lengths, in a random order and with gaps, to consecutive places.
template <class Space, class T>
void expect_copies(const std::vector<int>& lengths) {
  const auto ranges = static_cast<int>(lengths.size());
  std::vector<int> froms(ranges);
  int count = 0;
  for (const int range : random_permutation(ranges)) {
    froms[range] = lengths[range] == 0 ? -1 : count;
    count += lengths[range] + random_int(0, 2);
  }
  const auto items = random_items<T>(count);
  std::vector<int> tos;
  std::vector<T> expected;
  for (int range = 0; range < ranges; ++range) {
    // Half of the ranges are aligned alike on both sides.
    while (range % 2 == 0 && lengths[range] > 0 && expected.size() % 16 != froms[range] % 16U)
      expected.push_back(poison<T>());
    tos.push_back(static_cast<int>(expected.size()));
    for (int i = 0; i < lengths[range]; ++i) expected.push_back(items[froms[range] + i]);
  }
  const Output<T> out(expected.size());
  Kohort::batched_copy(busy_instance<Space>(), Input<T>(items).view(), out.view(),
                       Input<int>(froms).view(), Input<int>(tos).view(),
                       Input<int>(lengths).view());
  EXPECT_TRUE(same(out.read(), expected)) << ranges << " ranges";
}

TYPED_TEST(WholeRanges, CopyAnyMixOfLengths) {
  auto mixed = mixed_offsets(0, 100000);
  std::adjacent_difference(mixed.begin(), mixed.end(), mixed.begin());
  std::vector<int> sparse(30000, 0);
  sparse[255] = sparse[256] = 9001;
  sparse.back() = 1;
  for (const auto& lengths : std::vector<std::vector<int>>{{},
                                                           {0},
                                                           {1},
                                                           {100003},
                                                           mixed,
                                                           sparse,
                                                           random_ints(10000, 0, 3),
                                                           random_ints(3000, 0, 16),
                                                           random_ints(3000, 0, 17),
                                                           random_ints(900, 10, 32),
                                                           random_ints(600, 30, 64),
                                                           random_ints(300, 100, 256),
                                                           random_ints(300, 100, 257),
                                                           random_ints(30, 2000, 6000)}) {
    expect_copies<typename TypeParam::Space, typename TypeParam::T>(lengths);
  }
}

TEST(BatchedCopy, ShiftsBytesThatAreAlignedDifferently) {
  expect_copies<MainSpace, char>(random_ints(40, 2040, 2100));
}

TEST(BatchedCopy, WorksWithinOneViewAndReportsRangesThatDoNotFit) {
  using Index = std::int64_t;
  const Output<char> items(std::vector<char>{1, 2, 3, 4, 5, 6});
  Kohort::Workspace workspace(busy_instance());
  const Result fault;
  const auto copy = [&](Index from, Index to, Index length) {
    Kohort::batched_copy(workspace, fault.view(), items.view(), items.view(),
                         Input<Index>({0, from}).view(), Input<Index>({3, to}).view(),
                         Input<Index>({1, length}).view());
    return fault.read();
  };
  EXPECT_EQ(copy(-1, 4, 1), 1);
  EXPECT_EQ(copy(1, -1, 1), 1);
  EXPECT_EQ(copy(1, 4, -1), 1);
  EXPECT_EQ(copy(5, 1, 2), 1);
  EXPECT_EQ(copy(1, 5, 2), 1);
  EXPECT_EQ(copy(INT64_MAX, 1, INT64_MAX), 1);
  EXPECT_TRUE(same(items.read(), {1, 2, 3, 4, 5, 6}));
  EXPECT_EQ(copy(1, 4, 2), -1);
  EXPECT_TRUE(same(items.read(), {1, 2, 3, 1, 2, 3}));
  const Input<Index> four({4});
  EXPECT_TRUE(throws_with(
      [&] {
        Kohort::batched_copy(busy_instance(), items.view(), items.view(), four.view(), four.view(),
                             four.view());
      },
      "range 0 has a negative length, or lies outside the 6 items of the input or outside the 6 of "
      "the output"));
}

}  // namespace
