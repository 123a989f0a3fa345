// SPDX-License-Identifier: Apache-2.0
#include <Kohort/device/segmented_reduce.hpp>
#include <Kohort/device/segmented_sort.hpp>

#include "support/whole_views.hpp"

namespace {

using namespace Support;

/// Mixes of rows over `count` items, some of which leave items out at either end.
std::vector<std::vector<int>> row_mixes(int count) {
  std::vector<int> gaps(20000, 7);
  gaps.push_back(count / 2);
  gaps.resize(30000, count / 2);
  gaps.push_back(count);
  return {{},
          {3},
          {0, count},
          gaps,
          even_offsets(count / 512, 512),
          even_offsets(count / 513, 513),
          even_offsets(count / 150, 150),
          even_offsets(count / 3, 3),
          mixed_offsets(0, count),
          mixed_offsets(1000, count)};
}

template <class Key, class Order>
std::vector<int> order_within_rows(const std::vector<Key>& keys, const std::vector<int>& offsets,
                                   const Order& order) {
  auto all = indices(keys.size());
  const std::function<bool(int, int)> less = [&](int a, int b) { return order(keys[a], keys[b]); };
  for (std::size_t row = 1; row < offsets.size(); ++row) {
    std::stable_sort(all.begin() + offsets[row - 1], all.begin() + offsets[row], less);
  }
  return all;
}

template <class Space, class Key, class Value, class Compare>
void expect_sorted_rows(const std::vector<Key>& keys, const Compare& compare) {
  const auto values = random_items<Value>(keys.size());
  for (const auto& offsets : row_mixes(static_cast<int>(keys.size()))) {
    SCOPED_TRACE(offsets.size());
    const Output<Key> own(keys, 1);
    const Output<Value> moved(values);
    Kohort::segmented_sort_by_key(busy_instance<Space>(), Input<int>(offsets).view(), own.view(),
                                  moved.view(), compare);
    const auto expected = order_within_rows(keys, offsets, compare);
    EXPECT_TRUE(same(own.read(), gathered(keys, expected)));
    EXPECT_TRUE(same(moved.read(), gathered(values, expected)));
  }
}

KOHORT_TEST_SUITE(WholeRows, FewWholeCases);

TYPED_TEST(WholeRows, SortStablyAndCompareOnlyItems) {
  using T = typename TypeParam::T;
  expect_sorted_rows<typename TypeParam::Space, T, T>(marked_items<T>(long_length(128, 10000)),
                                                      Coarse{});
}

TEST(WholeRowSort, OrdersNumbers) {
  expect_sorted_rows<MainSpace, short, std::uint64_t>(
      converted<short>(random_ints(long_length(64, 10000), -300, 300)), Kohort::Greater{});
}

TEST(WholeRowSort, RanksTheRowsOfAShortView) {
  for (const int count : rank_sort_lengths(1)) {
    const auto keys = converted<short>(random_ints(count, -30, 30));
    const auto values = random_items<std::uint64_t>(count);
    // As many rows as a team checks, and one more.
    auto most = mixed_offsets(7, count);
    most.resize(4097, most.back());
    auto more = most;
    more.push_back(count);
    // Rows that each lie in one team, and the same with one that is too long for that.
    std::vector<int> within{2};
    while (within.back() + 128 < count)
      within.push_back(within.back() + (within.size() % 3 == 1 ? 128 : random_int(0, 128)));
    auto beyond = within;
    beyond[0] = 1;
    for (const auto& offsets : {most, more, within, beyond, std::vector{5, count - 5}}) {
      const Output<short> own(keys);
      const Output<std::uint64_t> moved(values);
      Kohort::segmented_sort_by_key(wide_instance(), Input<int>(offsets).view(), own.view(),
                                    moved.view(), Kohort::Greater{});
      const auto expected = order_within_rows(keys, offsets, std::greater<>());
      EXPECT_TRUE(same(own.read(), gathered(keys, expected))) << count;
      EXPECT_TRUE(same(moved.read(), gathered(values, expected))) << count;
    }
  }
}

TEST(WholeRowSort, GivesTinyRowsAThreadEach) {
  const int rows = std::max(busy_instance().concurrency(), 4097);
  // A few rows may be longer than registers hold, but not many and not far longer.
  const std::pair<int, int> exceptions[] = {{0, 0}, {4, 17}, {4, 48}, {1, 49}, {rows / 100, 17}};
  for (const auto& [longer, length] : exceptions) {
    std::vector<int> offsets{3};
    for (int row = 0; row < rows; ++row)
      offsets.push_back(offsets.back() +
                        (row < longer ? length : random_int(0, row % 512 < 64 ? 16 : 7)));
    const auto keys = converted<short>(random_ints(offsets.back() + 2, -3, 3));
    const auto values = random_items<std::uint64_t>(keys.size());
    const Output<short> own(keys);
    const Output<std::uint64_t> moved(values);
    Kohort::segmented_sort_by_key(busy_instance(), Input<int>(offsets).view(), own.view(),
                                  moved.view(), Kohort::Greater{});
    const auto expected = order_within_rows(keys, offsets, std::greater<>());
    EXPECT_TRUE(same(own.read(), gathered(keys, expected))) << length;
    EXPECT_TRUE(same(moved.read(), gathered(values, expected))) << length;
  }
}

TEST(WholeRowSort, GivesNansAPlaceAndKeepsZerosInOrder) {
  const float nan = std::nanf("");
  const Output<float> keys(std::vector<float>{nan, 0.0F, -0.0F, -1, -nan, 0.0F, 2, 1});
  Kohort::segmented_sort(busy_instance(), Input<std::size_t>({0, 6, 8}).view(), keys.view());
  EXPECT_TRUE(same(keys.read(), {-nan, -1, 0.0F, -0.0F, 0.0F, nan, 1, 2}));
}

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

TYPED_TEST(WholeRows, ReduceInOrder) {
  for (const int count : {2500, long_length(32, 50000)})
    expect_reduced_rows<typename TypeParam::Space, typename TypeParam::T>(count);
}

TEST(WholeRowSums, AreFormedInTheOutputsType) {
  const Input<std::uint8_t> in(std::vector<std::uint8_t>(40000, 200));
  const Output<double> sums(3);
  Kohort::segmented_reduce(busy_instance(), Input<int>({0, 2, 2, 40000}).view(), in.view(),
                           sums.view());
  EXPECT_TRUE(same(sums.read(), {400, 0, 200 * 39998}));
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

// One row is as long as a tiny one may be, or longer. Items outside the rows raise their mean.
TEST(WholeRowSums, GiveTinyRowsAThreadEach) {
  const int rows = long_length(16, 7000) | 1;
  for (const auto& [longest, place] :
       {std::pair{32, rows - 1}, {33, 0}, {33, rows - 1}, {9000, rows / 2}}) {
    std::vector<int> offsets{3};
    for (int row = 0; row < rows; ++row)
      offsets.push_back(offsets.back() + (row == place ? longest : random_int(0, 9)));
    const auto items = random_items<std::uint8_t>(8 * rows + 1);
    std::vector<double> expected(rows);
    for (int row = 0; row < rows; ++row)
      expected[row] = std::accumulate(&items[offsets[row]], &items[offsets[row + 1]], 0.0);
    const Input<std::uint8_t> in(items);
    for (const int count : {8 * rows, 8 * rows + 1}) {
      const Output<double> sums(rows);
      Kohort::segmented_reduce(busy_instance(), Input<int>(offsets).view(),
                               Kokkos::subview(in.view(), std::pair(0, count)), sums.view());
      EXPECT_TRUE(same(sums.read(), expected)) << longest << " at " << place << " of " << count;
    }
  }
}

TEST(WholeRowOffsets, ThatAreBadAreReportedAndChangeNothing) {
  const auto keys = random_items<short>(5000);
  const auto values = random_items<std::uint64_t>(5000);
  auto many = indices(4500);
  auto early = many, late = many;
  many[4498] = 0;
  early[0] = -1;
  std::fill(late.begin() + 3000, late.end(), 5001);
  const std::vector<std::pair<std::vector<int>, int>> cases{
      {many, 4497},
      {early, 0},
      {late, 2999},
      {{-1, 9, 5000}, 0},
      {{0, 9, 5001}, 1},
      {{0, 5000, 0, 5000, 0, 5000, 0, 5000, 0, 5000}, 1},
      {{0, 9, INT32_MAX, 4000}, 1},
      {{4000, 9, 20}, 0},
      {{0, 9, INT32_MIN, 20}, 1}};
  for (const auto& [offsets, row] : cases) {
    const Input<int> starts(offsets);
    const Output<short> own(keys);
    const Output<std::uint64_t> moved(values);
    const std::string message =
        "row " + std::to_string(row) + " of the offsets runs backwards or outside the 5000 items";
    EXPECT_TRUE(throws_with(
        [&] {
          Kohort::segmented_sort_by_key(wide_instance(), starts.view(), own.view(), moved.view(),
                                        Kohort::Greater{});
        },
        message));
    EXPECT_TRUE(same(own.read(), keys));
    EXPECT_TRUE(same(moved.read(), values));

    EXPECT_TRUE(throws_with(
        [&] {
          Kohort::segmented_sort_by_key(wide_instance(), starts.view(),
                                        View<short>(own.data(), 900),
                                        View<std::uint64_t>(moved.data(), 900), Kohort::Greater{});
        },
        "outside the 900 items"));
    EXPECT_TRUE(same(own.read(), keys));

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
