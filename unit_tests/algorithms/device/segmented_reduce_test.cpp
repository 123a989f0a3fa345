// SPDX-License-Identifier: Apache-2.0
#include <Kohort/device/segmented_reduce.hpp>

#include "support/rows.hpp"

namespace {

using namespace Support;

template <class Space, class T>
void expect_reduced_rows(int count) {
  const auto items = random_items<T>(count);
  const Input<T> in(items);
  const T initial = random_items<T>(1)[0];
  for (const auto& offsets : row_mixes(static_cast<int>(items.size()))) {
    SCOPED_TRACE(offsets.size());
    std::vector<T> expected;
    for (std::size_t row = 1; row < offsets.size(); ++row) {
      expected.push_back(std::accumulate(items.begin() + offsets[row - 1],
                                         items.begin() + offsets[row], initial, Compose{}));
    }
    const Output<T> out(offsets.size());
    Kohort::segmented_reduce(busy_instance<Space>(), Input<int>(offsets).view(), in.view(),
                             out.view(), initial, Compose{});
    EXPECT_TRUE(same(out.read(), padded(expected, offsets.size())));
  }
}

KOHORT_TEST_SUITE(WholeRows, FewWholeCases);

TYPED_TEST(WholeRows, ReduceInOrder) {
  for (const int count : {2500, long_length(32, 50000)})
    expect_reduced_rows<typename TypeParam::Space, typename TypeParam::T>(count);
}

TYPED_TEST(WholeRows, ReduceManyInOrder) {
  using T = typename TypeParam::T;
  constexpr int rows = 4100;
  constexpr int length = 19;
  const auto items = random_items<T>(rows * length);
  std::vector<T> expected(rows, items[0]);
  for (int i = 0; i < rows * length; ++i)
    expected[i / length] = Compose{}(expected[i / length], items[i]);
  const Output<T> out(rows);
  Kohort::segmented_reduce(busy_instance<typename TypeParam::Space>(),
                           Input<int>(even_offsets(rows, length)).view(), Input<T>(items).view(),
                           out.view(), items[0], Compose{});
  EXPECT_TRUE(same(out.read(), expected));
}

TEST(WholeRowSums, AreFormedInTheOutputsType) {
  const Input<std::uint8_t> in(std::vector<std::uint8_t>(40000, 200));
  const Output<double> sums(3);
  Kohort::segmented_reduce(busy_instance(), Input<int>({0, 2, 2, 40000}).view(), in.view(),
                           sums.view());
  EXPECT_TRUE(same(sums.read(), {400, 0, 200 * 39998}));
}

template <class Space, class Item>
void expect_sums_of_small_integers() {
  std::vector<int> offsets{0};
  for (int row = 0; row < 70; ++row) offsets.push_back(offsets.back() + 250 + row * row);
  for (const int length : {263, 264, 527, 528, 20000}) offsets.push_back(offsets.back() + length);
  const auto items = random_items<Item>(offsets.back());
  std::vector<Item> spaced(2 * items.size());
  for (std::size_t i = 0; i < items.size(); ++i) spaced[2 * i] = items[i];
  std::vector<std::int64_t> expected;
  for (std::size_t row = 1; row < offsets.size(); ++row) {
    expected.push_back(std::accumulate(items.begin() + offsets[row - 1],
                                       items.begin() + offsets[row], std::int64_t{0}));
  }
  const auto expect_from = [&](const auto& view) {
    const Output<std::int64_t> sums(expected.size());
    Kohort::segmented_reduce(busy_instance<Space>(), Input<int>(offsets).view(), view, sums.view());
    EXPECT_TRUE(same(sums.read(), expected));
  };
  expect_from(Output<Item>(items, 3).every(1));
  expect_from(Output<Item>(spaced).every(2));
}

// Long rows of these are read in wide accesses, with a few items before and after.
TYPED_TEST(WholeRows, SumSmallIntegersAtAnyAddress) {
  using Item = std::conditional_t<sizeof(typename TypeParam::T) == 4, std::int8_t, std::uint16_t>;
  expect_sums_of_small_integers<typename TypeParam::Space, Item>();
}

// Rows of each number of lanes, on both sides of the length at which they are cut into pieces, and
// as many as a team checks. Few rows get their own subgroups, by their mean, which items outside
// raise.
TEST(WholeRowSums, TakeRowsOfAnyLength) {
  std::vector<std::pair<int, int>> shapes{{4096, 2},  {4097, 2},  {9, 256},   {9, 257},  {512, 3},
                                          {513, 3},   {3, 9000},  {1024, 3},  {1025, 3}, {1025, 16},
                                          {1, 16384}, {1, 16385}, {1100, 130}};
  for (int length = 1; length < 400; length = length * 3 / 2 + 1) shapes.emplace_back(70, length);
  shapes.emplace_back(3, long_length(2, 10000));
  Kohort::Workspace workspace(busy_instance());
  for (const auto& [rows, length] : shapes) {
    const auto items = random_items<std::uint8_t>(rows * length + 16384);
    std::vector<double> expected(rows);
    for (int i = 0; i < rows * length; ++i) expected[i / length] += items[i];
    const Input<int> offsets(even_offsets(rows, length));
    const Input<std::uint8_t> in(items);
    for (const int outside : {0, 16384}) {
      const Output<double> sums(rows);
      const Result fault;
      Kohort::segmented_reduce(workspace, fault.view(), offsets.view(),
                               Kokkos::subview(in.view(), std::pair(0, rows * length + outside)),
                               sums.view());
      EXPECT_EQ(fault.read(), -1);
      EXPECT_TRUE(same(sums.read(), expected)) << rows << " rows of " << length;
    }
  }
}

// One row is as long as its subgroups may take, or longer. Then the others are shared out as well,
// and are cut into pieces from some length on.
TEST(WholeRowSums, ShareOutFewRowsIfOneIsLong) {
  for (const int longest : {16384, 16385}) {
    std::vector<int> offsets{1};
    for (const int length : {3, 0, 256, 257, longest, 1024, 1025, 1, 150, 2048, 2049})
      offsets.push_back(offsets.back() + length);
    const auto items = random_items<std::uint8_t>(offsets.back());
    std::vector<double> expected;
    for (std::size_t row = 1; row < offsets.size(); ++row) {
      expected.push_back(
          std::accumulate(items.begin() + offsets[row - 1], items.begin() + offsets[row], 0.0));
    }
    const Output<double> sums(expected.size());
    Kohort::segmented_reduce(busy_instance(), Input<int>(offsets).view(),
                             Input<std::uint8_t>(items).view(), sums.view());
    EXPECT_TRUE(same(sums.read(), expected)) << longest;
  }
}

// Rows begin and end on both sides of each distance from a share's edge that gets a piece of its
// own. Items outside the rows make the 4,096 shares that long.
TEST(WholeRowSums, CutRowsAtTheEdgesOfLongShares) {
  constexpr int share = 2100;
  const int reaches[] = {1, 1024, 1025, 2048, 2049, share, 3 * share + 7};
  std::vector<int> offsets{0};
  for (const int before : reaches) {
    for (const int after : reaches) {
      const auto row = static_cast<int>(offsets.size());
      const int edge = ((offsets.back() + row + before) / share + 1) * share - row;
      offsets.insert(offsets.end(), {edge - before, edge + after});
    }
  }
  auto items = random_items<std::uint64_t>(offsets.back());
  std::vector<std::uint64_t> expected;
  for (std::size_t row = 1; row < offsets.size(); ++row) {
    expected.push_back(std::accumulate(items.begin() + offsets[row - 1],
                                       items.begin() + offsets[row], items[0], Compose{}));
  }
  items.resize(4096 * share - expected.size());
  const Input<std::uint64_t> in(items);
  Kohort::Workspace workspace(busy_instance());
  for (int call = 0; call < 2; ++call) {
    const Output<std::uint64_t> out(expected.size());
    Kohort::segmented_reduce(workspace, Input<int>(offsets).view(), in.view(), out.view(), items[0],
                             Compose{});
    EXPECT_TRUE(same(out.read(), expected));
  }
}

// One of many rows is as long as those that are alike may be, or longer. Items outside the rows
// raise their mean.
TEST(WholeRowSums, TakeRowsThatAreAlikeInTurn) {
  const int rows = long_length(1024, 4100) | 1;
  for (const int mean : {5, 15, 16, 40, 130, 300}) {
    const int limit = std::max(2 * mean, 32);
    const auto items = random_items<std::uint8_t>(mean * rows);
    const Input<std::uint8_t> in(items);
    for (const auto& [longest, place] :
         {std::pair{limit, rows - 1}, {limit + 1, 0}, {9000, rows / 2}}) {
      std::vector<int> offsets{3};
      std::vector<double> expected;
      for (int row = 0; row < rows; ++row) {
        const int length = row == place ? longest : random_int(0, row % 8 == 0 ? mean : 4);
        offsets.push_back(offsets.back() + length);
        expected.push_back(std::accumulate(&items[offsets[row]], &items[offsets[row + 1]], 0.0));
      }
      const Output<double> sums(rows);
      Kohort::segmented_reduce(busy_instance(), Input<int>(offsets).view(), in.view(), sums.view());
      EXPECT_TRUE(same(sums.read(), expected)) << longest << " at " << place << ", mean " << mean;
    }
  }
}

// Rows that fill the device may be longer than a few others.
TEST(WholeRowSums, GiveSubgroupsRowsOfUpToTwiceTheMean) {
  constexpr int rows = 4096;
  constexpr int mean = 1100;
  const auto items = random_items<std::uint8_t>(rows * mean);
  const Input<std::uint8_t> in(items);
  for (const int longest : {2 * mean, 2 * mean + 1}) {
    auto offsets = even_offsets(rows, 2);
    offsets.back() += longest - 2;
    std::vector<double> expected(rows);
    for (int row = 0; row < rows; ++row)
      expected[row] = std::accumulate(&items[offsets[row]], &items[offsets[row + 1]], 0.0);
    const Output<double> sums(rows);
    Kohort::segmented_reduce(busy_instance(), Input<int>(offsets).view(), in.view(), sums.view());
    EXPECT_TRUE(same(sums.read(), expected)) << longest;
  }
}

TEST(WholeRowSums, ReportBadRowsAndWriteNothing) {
  for (const auto& [offsets, row] : bad_rows()) {
    const Input<int> starts(offsets);
    Kohort::Workspace workspace(busy_instance());
    const Result fault;
    const Output<double> sums(offsets.size());
    Kohort::segmented_reduce(workspace, fault.view(), starts.view(),
                             Input<std::uint8_t>(random_items<std::uint8_t>(5000)).view(),
                             sums.view());
    EXPECT_EQ(fault.read(), row);
    EXPECT_TRUE(same(sums.read(), padded<double>({}, offsets.size())));
  }
}

}  // namespace
