// SPDX-License-Identifier: Apache-2.0
#include <Kohort/device/segmented_sort.hpp>

#include "support/rows.hpp"

namespace {

using namespace Support;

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

template <class Value, class Space, class Key, class Compare>
void expect_sorted_rows(const Space& space, const std::vector<int>& offsets,
                        const std::vector<Key>& keys, const Compare& compare) {
  SCOPED_TRACE(std::to_string(offsets.size()) + " offsets, " + std::to_string(keys.size()) +
               " keys");
  const auto values = random_items<Value>(keys.size());
  const Output<Key> own(keys, 1);
  const Output<Value> moved(values);
  Kohort::segmented_sort_by_key(space, Input<int>(offsets).view(), own.view(), moved.view(),
                                compare);
  const auto expected = order_within_rows(keys, offsets, compare);
  EXPECT_TRUE(same(own.read(), gathered(keys, expected)));
  EXPECT_TRUE(same(moved.read(), gathered(values, expected)));
}

/// Rows on both sides of each length that takes more lanes or more items to a lane, alone in their
/// batch and mixed. Empty ones make them too many to get a team each.
std::vector<int> rows_of_each_class() {
  std::vector<int> offsets{3};
  for (int length = 1; length <= 512; length *= 2) {
    for (const int own : {length, length + 1}) {
      for (int row = 0; row < 2 + 64 / length; ++row) offsets.push_back(offsets.back() + own);
      offsets.resize(offsets.size() + 64, offsets.back());
    }
  }
  for (int row = 0; row < 100; ++row)
    offsets.push_back(offsets.back() + random_int(0, 1 << random_int(0, 8)));
  offsets.resize(4200, offsets.back());
  return offsets;
}

KOHORT_TEST_SUITE(WholeRowsOfItems, FewWholeCases);

TYPED_TEST(WholeRowsOfItems, SortStablyAndCompareOnlyItems) {
  using T = typename TypeParam::T;
  const int count = long_length(128, 10000);
  const auto keys = marked_items<T>(count);
  for (const auto& offsets : row_mixes(count))
    expect_sorted_rows<T>(busy_instance<typename TypeParam::Space>(), offsets, keys, Coarse{});
}

// Rows of no tile, one and several, and then about as many as get a team each.
TYPED_TEST(WholeRowsOfItems, GetATeamEachIfFew) {
  using T = typename TypeParam::T;
  const auto space = wide_instance<typename TypeParam::Space>();
  const auto keys = marked_items<T>(20000);
  expect_sorted_rows<T>(space, {2, 2, 3, 700, 14000, 14001, 19999}, keys, Coarse{});
  expect_sorted_rows<T>(space, {6000, 6009}, keys, Coarse{});
  const int wave = std::min(space.concurrency() / 512, 4000);
  for (const int rows : {std::max(wave - 20, 1), wave + 1})
    expect_sorted_rows<T>(space, even_offsets(rows, 5), keys, Coarse{});
}

KOHORT_TEST_SUITE(WholeRowsOfNumbers, FewSpaces);

TYPED_TEST(WholeRowsOfNumbers, Sort) {
  const int count = long_length(64, 10000);
  const auto keys = converted<short>(random_ints(count, -300, 300));
  for (const auto& offsets : row_mixes(count))
    expect_sorted_rows<std::uint64_t>(busy_instance<TypeParam>(), offsets, keys, Kohort::Greater{});
}

// Only narrow subgroups do that.
TYPED_TEST(WholeRowsOfNumbers, GetAThreadEachIfTiny) {
  const int rows = std::max(busy_instance().concurrency(), 4097);
  // A few rows may be longer than registers hold, but not many and not far longer.
  const std::pair<int, int> exceptions[] = {{0, 0}, {4, 17}, {4, 48}, {1, 49}, {rows / 100, 17}};
  for (const auto& [longer, length] : exceptions) {
    std::vector<int> offsets{3};
    for (int row = 0; row < rows; ++row)
      offsets.push_back(offsets.back() +
                        (row < longer ? length : random_int(0, row % 512 < 64 ? 16 : 7)));
    const auto keys = converted<short>(random_ints(offsets.back() + 2, -3, 3));
    expect_sorted_rows<std::uint64_t>(busy_instance<TypeParam>(), offsets, keys, Kohort::Greater{});
  }
}

TEST(WholeRowSort, MovesLargeValuesWithNumbers) {
  const auto offsets = rows_of_each_class();
  expect_sorted_rows<Bytes16>(busy_instance(), offsets, random_ints(offsets.back(), -9, 9),
                              Kohort::Less{});
}

TEST(WholeRowSort, SortsIntegersAlone) {
  const auto offsets = rows_of_each_class();
  auto keys = random_items<int>(offsets.back() + 2);
  for (int& key : keys) key = key % 16 == 0 ? (key < 0 ? INT32_MIN : INT32_MAX) : key;
  const Output<int> own(keys);
  Kohort::segmented_sort(busy_instance(), Input<int>(offsets).view(), own.view(),
                         Kohort::Greater{});
  EXPECT_TRUE(same(own.read(), gathered(keys, order_within_rows(keys, offsets, std::greater<>()))));
}

// The highest bits leave no ties, or runs of ties that exchanges settle, or ones that they do not.
// The bits below tell these apart within one further round, or only in the last.
TEST(WholeRowSort, OrdersKeysThatTieInTheirHighestBits) {
  const auto offsets = rows_of_each_class();
  for (const int run : {1, 2, 4, 100}) {
    std::vector<double> keys(offsets.back());
    double high = 0;
    for (int i = 0; i < offsets.back(); ++i) {
      if (i % run == 0) high = random_int(-1000000, 1000000);
      keys[i] = high + std::ldexp(random_int(0, 3), random_int(0, 1) == 0 ? -15 : -32);
      if (random_int(0, 60) == 0) keys[i] = random_int(0, 1) == 0 ? 0.0 : -0.0;
    }
    expect_sorted_rows<int>(busy_instance(), offsets, keys, Kohort::Less{});
  }
}

// A tile of reals is sorted as integers unless it has a -0, as only the second row does.
TEST(WholeRowSort, OrdersLongRowsOfReals) {
  auto keys = converted<double>(random_ints(9000, -40, 40));
  for (int i = 0; i < 9000; i += 97) keys[i] = i % 2 == 0 ? -HUGE_VAL : 0x1p-1070;
  for (int i = 4000; i < 4100; i += 3) keys[i] = -0.0;
  std::vector<int> offsets{0, 4000, 4700, 9000};
  expect_sorted_rows<int>(wide_instance(), offsets, keys, Kohort::Less{});
  offsets.resize(4200, 9000);
  expect_sorted_rows<int>(busy_instance(), offsets, keys, Kohort::Less{});
}

TEST(WholeRowSort, GivesNansAPlaceInLongRows) {
  const float nan = std::nanf("");
  auto keys = converted<float>(random_ints(700, -40, 40));
  auto expected = keys;
  std::sort(expected.begin(), expected.end(), std::greater<>());
  expected.insert(expected.begin(), nan);
  expected.push_back(-nan);
  keys.insert(keys.begin() + 99, {-nan, nan});
  const Output<float> own(keys);
  Kohort::segmented_sort(wide_instance(), Input<int>({0, 702}).view(), own.view(),
                         Kohort::Greater{});
  EXPECT_TRUE(same(own.read(), expected));
}

TEST(WholeRowSort, SortsStridedNumbers) {
  const auto offsets = rows_of_each_class();
  const auto both = converted<float>(random_ints(2 * offsets.back(), -99999, 99999));
  std::vector<float> keys(offsets.back());
  for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = both[2 * i];
  const auto sorted = gathered(keys, order_within_rows(keys, offsets, std::less<>()));
  auto expected = both;
  for (std::size_t i = 0; i < keys.size(); ++i) expected[2 * i] = sorted[i];
  const Output<float> own(both);
  Kohort::segmented_sort(busy_instance(), Input<int>(offsets).view(), own.every(2));
  EXPECT_TRUE(same(own.read(), expected));
}

TEST(WholeRowSort, RanksTheRowsOfAShortView) {
  for (const int count : rank_sort_lengths(1)) {
    const auto keys = converted<short>(random_ints(count, -30, 30));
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
    for (const auto& offsets : {most, more, within, beyond, std::vector{5, count - 5}})
      expect_sorted_rows<std::uint64_t>(wide_instance(), offsets, keys, Kohort::Greater{});
  }
  // From some mean on, and up to a tile, the rows get a team each instead.
  const auto keys = converted<short>(random_ints(3072, -30, 30));
  for (const int rows : {32, 31, 2, 1})
    expect_sorted_rows<std::uint64_t>(wide_instance(), even_offsets(rows, 3072 / rows), keys,
                                      Kohort::Greater{});
}

TEST(WholeRowSort, GivesNansAPlaceAndKeepsZerosInOrder) {
  const float nan = std::nanf("");
  for (const int rows : {2, 4200}) {
    std::vector<std::size_t> offsets{0, 6};
    offsets.resize(rows + 1, 8);
    const Output<float> keys(std::vector<float>{nan, 0.0F, -0.0F, -1, -nan, 0.0F, 2, 1});
    Kohort::segmented_sort(busy_instance(), Input<std::size_t>(offsets).view(), keys.view());
    EXPECT_TRUE(same(keys.read(), {-nan, -1, 0.0F, -0.0F, 0.0F, nan, 1, 2}));
  }
}

TEST(WholeRowSort, ReportsBadRowsAndChangesNothing) {
  const auto keys = random_items<short>(5000);
  const auto values = random_items<std::uint64_t>(5000);
  for (const auto& [offsets, row] : bad_rows()) {
    const Input<int> starts(offsets);
    const Output<short> own(keys);
    const Output<std::uint64_t> moved(values);
    const std::string message =
        "row " + std::to_string(row) + " of the offsets runs backwards or outside the 5000 items";
    for (const auto& space : {wide_instance(), busy_instance()}) {
      EXPECT_TRUE(throws_with(
          [&] {
            Kohort::segmented_sort_by_key(space, starts.view(), own.view(), moved.view(),
                                          Kohort::Greater{});
          },
          message));
    }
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
  }
}

}  // namespace
