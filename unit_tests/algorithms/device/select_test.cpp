// SPDX-License-Identifier: Apache-2.0
#include <Kohort/device/by_key.hpp>

#include "support/whole_views.hpp"

namespace {

using namespace Support;

template <class Space, class T>
std::vector<int> select_lengths() {
  return whole_lengths(
      Kohort::Impl::ScratchTileShape<Backend<Space>, sizeof(T), std::int64_t, 31>::size,
      long_length(sizeof(T), 100000));
}

template <class T>
std::vector<T> first_of(std::vector<T> items, std::int64_t count) {
  items.erase(items.begin() + count, items.end());
  return items;
}

template <class T>
std::vector<T> items_in_runs(int length, int longest) {
  return gathered(random_items<T>(64), random_runs(length, 64, longest));
}

KOHORT_TEST_SUITE(WholeSelect, WholeCases);

TYPED_TEST(WholeSelect, PartitionsInOrderInAndOutOfPlace) {
  using T = typename TypeParam::T;
  using Space = typename TypeParam::Space;
  for (const int length : select_lengths<Space, T>()) {
    SCOPED_TRACE(length);
    const auto items = items_in_runs<T>(length, random_int(0, 1) == 0 ? 1 : 20000);
    std::vector<T> odd;
    std::vector<T> even;
    std::partition_copy(items.begin(), items.end(), back_inserter(odd), back_inserter(even),
                        IsOdd{});
    const Output<T> in(items, random_int(0, 1));
    const Output<T> passed(odd.size());
    const Output<T> failed(length + 1);
    const auto ends = Kohort::partition_copy(busy_instance<Space>(), in.view(), passed.view(),
                                             failed.view(), IsOdd{});
    EXPECT_EQ(index_of(ends.first, passed.view()), std::ssize(odd));
    EXPECT_EQ(index_of(ends.second, failed.view()), std::ssize(even));
    EXPECT_TRUE(same(passed.read(), odd));
    EXPECT_TRUE(same(failed.read(), padded(even, length + 1)));

    const Output<T> again(odd.size());
    Kohort::partition_copy(busy_instance<Space>(), in.view(), again.view(), in.view(), IsOdd{});
    EXPECT_TRUE(same(again.read(), odd));
    EXPECT_TRUE(same(first_of(in.read(), std::ssize(even)), even));
  }
}

TYPED_TEST(WholeSelect, DropsRepeatsInAndOutOfPlace) {
  using T = typename TypeParam::T;
  using Space = typename TypeParam::Space;
  for (const int length : select_lengths<Space, T>()) {
    SCOPED_TRACE(length);
    auto items = items_in_runs<T>(length, 3);
    const Output<T> own(items);
    const Output<T> out(length);
    items.erase(std::unique(items.begin(), items.end()), items.end());
    EXPECT_EQ(
        index_of(Kohort::unique_copy(busy_instance<Space>(), own.view(), out.view()), out.view()),
        std::ssize(items));
    EXPECT_TRUE(same(out.read(), padded(items, length)));
    EXPECT_EQ(index_of(Kohort::unique(busy_instance<Space>(), own.view()), own.view()),
              std::ssize(items));
    EXPECT_TRUE(same(first_of(own.read(), std::ssize(items)), items));
  }
}

TEST(WholeSelection, CompactsPairsAndLeavesDistinctItemsInPlace) {
  const int length = long_length(sizeof(int), 100000);
  for (const int repeats : {2, 1}) {
    auto items = indices(length);
    for (int& item : items) item /= repeats;
    const Output<int> own(items);
    EXPECT_EQ(index_of(Kohort::unique(busy_instance(), own.view()), own.view()), length / repeats);
    EXPECT_TRUE(same(first_of(own.read(), length / repeats), indices(length / repeats)));
  }
}

TEST(WholeSelection, RemovesFromAStridedView) {
  const Output<int> own(indices(3 * 30000));
  EXPECT_EQ(index_of(Kohort::remove_if(busy_instance(), own.every(3), IsOdd{}), own.every(3)),
            15000);
  const auto after = own.read();
  for (int i = 0; i < 3 * 15000; ++i) ASSERT_EQ(after[i], i % 3 == 0 ? 2 * i : i);
}

TEST(WholeSelection, IntoTheItemsBeforeItsInputIsRight) {
  const int length = long_length(sizeof(int), 100000) & -2;
  const Output<int> own(indices(length));
  int* first = own.data();
  EXPECT_EQ(Kohort::copy_if(busy_instance(), first + 1, first + length, first, IsOdd{}) - first,
            length / 2);
  const auto after = own.read();
  for (int i = 0; i < length / 2; ++i) ASSERT_EQ(after[i], 2 * i + 1);

  const Output<int> lengths(length);
  EXPECT_TRUE(throws_with(
      [&] {
        Kohort::run_length_encode(busy_instance(), first + 1, first + 9, first, lengths.view());
      },
      "overlaps the keys"));
}

#ifndef KOHORT_TEST_DEVICE
bool is_even(int item) { return item % 2 == 0; }

TEST(WholeSelection, TakesStandardIteratorsAndPlainFunctions) {
  const int length = long_length(sizeof(int), 50000) & -2;
  auto items = indices(length);
  auto backwards = items;
  EXPECT_EQ(Kohort::remove_if(busy_instance(), items.begin(), items.end(), is_even) - items.begin(),
            length / 2);
  EXPECT_EQ(Kohort::remove_if(busy_instance(), backwards.rbegin(), backwards.rend(), is_even) -
                backwards.rbegin(),
            length / 2);
  for (int i = 0; i < length / 2; ++i) {
    ASSERT_EQ(items[i], 2 * i + 1);
    ASSERT_EQ(backwards[length / 2 + i], 2 * i + 1);
  }
}
#endif

TEST(WholeSelection, NeverOverrunsAShortOutput) {
  const Input<int> in(indices(60000));
  for (const int room : {0, 1, 12345, 29999}) {
    const Output<int> out(room);
    EXPECT_TRUE(
        throws_with([&] { Kohort::copy_if(busy_instance(), in.view(), out.view(), IsOdd{}); },
                    "has " + std::to_string(room) + " items, but 30000 are needed"));
    auto expected = indices(room);
    for (int& item : expected) item = 2 * item + 1;
    EXPECT_TRUE(same(out.read(), expected));

    Kohort::Workspace workspace(busy_instance());
    const Result count;
    Kohort::copy_if(workspace, count.view(), in.view(), out.view(), IsOdd{});
    EXPECT_EQ(count.read(), 30000);
    const Output<int> lengths(room);
    Kohort::run_length_encode(workspace, count.view(), in.view(), out.view(), lengths.view());
    EXPECT_EQ(count.read(), 60000);
    EXPECT_TRUE(same(out.read(), indices(room)));
    EXPECT_TRUE(same(lengths.read(), std::vector<int>(room, 1)));
  }
}

template <class T>
struct Runs {
  Runs(const std::vector<int>& all_keys, const std::vector<T>& values, const T& initial) {
    for (std::size_t i = 0; i < all_keys.size(); ++i) {
      if (i == 0 || all_keys[i] != all_keys[i - 1]) {
        keys.push_back(all_keys[i]);
        lengths.push_back(1);
        totals.push_back(values[i]);
        exclusive.push_back(initial);
      } else {
        exclusive.push_back(Compose{}(initial, totals.back()));
        totals.back() = Compose{}(totals.back(), values[i]);
        ++lengths.back();
      }
      inclusive.push_back(totals.back());
    }
  }

  std::vector<int> keys, lengths;
  std::vector<T> totals, inclusive, exclusive;
};

KOHORT_TEST_SUITE(WholeByKey, FewWholeCases);

TYPED_TEST(WholeByKey, ReducesAndScansEachRunInOrder) {
  using T = typename TypeParam::T;
  using Space = typename TypeParam::Space;
  using Tiles = Kohort::Impl::ScratchTileShape<Backend<Space>, 4 + sizeof(T),
                                               Kohort::Impl::RunSummary<T>, 31>;
  const Kohort::EqualTo equal;
  for (const int longest_run : {3, 200000}) {
    for (const int length : whole_lengths(Tiles::size, long_length(4 + sizeof(T), 100000))) {
      SCOPED_TRACE(length);
      const auto keys = random_runs(length, 1000, longest_run);
      const auto values = random_items<T>(length);
      const T initial = random_items<T>(1)[0];
      const Runs<T> runs(keys, values, initial);
      const Input<int> key_in(keys, random_int(0, 1));
      const Output<T> in(values);
      const Output<int> keys_out(length);
      const Output<T> out(length);
      const auto ends = Kohort::reduce_by_key(busy_instance<Space>(), key_in.view(), in.view(),
                                              keys_out.view(), out.view(), equal, Compose{});
      EXPECT_EQ(index_of(ends.first, keys_out.view()), std::ssize(runs.keys));
      EXPECT_EQ(index_of(ends.second, out.view()), std::ssize(runs.keys));
      EXPECT_TRUE(same(keys_out.read(), padded(runs.keys, length)));
      EXPECT_TRUE(same(out.read(), padded(runs.totals, length)));

      Kohort::inclusive_scan_by_key(busy_instance<Space>(), key_in.view(), in.view(), out.view(),
                                    equal, Compose{});
      EXPECT_TRUE(same(out.read(), runs.inclusive));
      Kohort::exclusive_scan_by_key(busy_instance<Space>(), key_in.view(), in.view(), in.view(),
                                    initial, equal, Compose{});
      EXPECT_TRUE(same(in.read(), runs.exclusive));
    }
  }
}

TEST(WholeRunLengths, CountEachRun) {
  const auto keys = random_runs(100000, 1000, 9000);
  const Runs<unsigned> runs(keys, converted<unsigned>(keys), 0);
  const Input<int> in(keys);
  const Output<int> keys_out(runs.keys.size());
  const Output<int> lengths(runs.keys.size());
  Kohort::run_length_encode(busy_instance(), in.view(), keys_out.view(), lengths.view());
  EXPECT_TRUE(same(keys_out.read(), runs.keys));
  EXPECT_TRUE(same(lengths.read(), runs.lengths));
}

}  // namespace
