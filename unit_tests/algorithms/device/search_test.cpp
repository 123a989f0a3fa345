// SPDX-License-Identifier: Apache-2.0
// Counts, searches, differences and merges of whole Views.

#include <Kohort/device/adjacent_difference.hpp>
#include <Kohort/device/bounds.hpp>
#include <Kohort/device/find.hpp>
#include <Kohort/device/merge.hpp>
#include <Kohort/device/min_max.hpp>

#include "support/whole_views.hpp"

namespace {

using namespace Support;

template <class T>
std::vector<int> some_lengths() {
  return whole_lengths(sizeof(T) == 4 ? 4096 : 512, long_length(8 * sizeof(T), 40000));
}

/// Items with an even first byte, but for an odd one at each of `places`.
template <class T>
std::vector<T> odd_at(int length, const std::vector<int>& places) {
  std::vector<T> items(length, T(2));
  for (const int place : places) items[place] = T(3);
  return items;
}

/// Items that `Coarse` takes, in its order.
template <class T>
std::vector<T> coarsely_sorted(int length) {
  const auto items = marked_items<T>(length);
  return gathered(items, stable_order(items, Coarse{}));
}

KOHORT_TEST_SUITE(WholeSearch, FewWholeCases);

TYPED_TEST(WholeSearch, CountsAndFindsTheFirst) {
  using T = typename TypeParam::T;
  Kohort::Workspace workspace(busy_instance<typename TypeParam::Space>());
  const Result result;
  for (const int length : some_lengths<T>()) {
    std::vector<std::vector<int>> cases{{}};
    if (length != 0)
      cases = {{}, {0}, {length - 1}, random_ints(5, 0, length - 1), indices(length)};
    for (const auto& places : cases) {
      const auto items = odd_at<T>(length, places);
      const Input<T> in(items, random_int(0, 1));
      Kohort::find_if(workspace, result.view(), in.view(), IsOdd{});
      EXPECT_EQ(result.read(), std::find_if(items.begin(), items.end(), IsOdd{}) - items.begin());
      Kohort::count_if(workspace, result.view(), in.view(), IsOdd{});
      EXPECT_EQ(result.read(), std::count_if(items.begin(), items.end(), IsOdd{}));
    }
  }
}

struct CountsItsCalls {
  std::int64_t* calls;

  KOKKOS_FUNCTION bool operator()(std::uint8_t item) const {
    Kokkos::atomic_inc(calls);
    return item != 0;
  }
};

TEST(WholeFind, StopsEarly) {
  // A GPU has millions of items under way at a time.
  const int length = 1 << 26;
  const Kokkos::View<std::uint8_t*, MemorySpace> items("items", length);
  Kokkos::deep_copy(Kokkos::subview(items, std::pair(5000, length)), 1);
  const Output<std::int64_t> calls(std::vector<std::int64_t>{0});
  const auto found = Kohort::find_if(busy_instance(), items, CountsItsCalls{calls.data()});
  EXPECT_EQ(index_of(found, items), 5000);
  EXPECT_LT(calls.read()[0], length / 2);
}

TYPED_TEST(WholeSearch, SeesOneItemOutOfOrder) {
  using T = typename TypeParam::T;
  const auto space = busy_instance<typename TypeParam::Space>();
  for (const int length : some_lengths<T>()) {
    EXPECT_TRUE(Kohort::is_sorted(space, Input<T>(coarsely_sorted<T>(length)).view(), Coarse{}));
    for (const int place : {1, 64, 256, 4096, 4097, length - 1}) {
      if (place < 1 || place >= length) continue;
      std::vector<T> items(length, T(3));
      std::fill(items.begin() + place, items.end(), T(1));
      EXPECT_FALSE(Kohort::is_sorted(space, Input<T>(items).view(), Coarse{})) << place;
    }
  }
}

TYPED_TEST(WholeSearch, FindsTheFirstSmallestAndTheLastLargest) {
  using T = typename TypeParam::T;
  for (const int length : some_lengths<T>()) {
    const auto items = marked_items<T>(length);
    const Input<T> in(items);
    const auto found =
        Kohort::minmax_element(busy_instance<typename TypeParam::Space>(), in.view(), Coarse{});
    const auto expected = std::minmax_element(items.begin(), items.end(), Coarse{});
    EXPECT_EQ(index_of(found.first, in.view()), expected.first - items.begin()) << length;
    EXPECT_EQ(index_of(found.second, in.view()), expected.second - items.begin()) << length;
  }
}

TEST(WholeExtremes, SkipNans) {
  std::vector<float> items(20000, std::nanf(""));
  Kohort::Workspace workspace(busy_instance());
  using Indices = Kokkos::pair<std::int64_t, std::int64_t>;
  const Kokkos::View<Indices, MemorySpace> result("result");
  const auto extremes = [&] {
    Kohort::minmax_element(workspace, result, Input<float>(items).view());
    return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), result)();
  };
  EXPECT_TRUE(extremes() == Indices(0, 0));
  items[70] = items[19000] = 2;
  items[9000] = items[9001] = -1;
  EXPECT_TRUE(extremes() == Indices(9000, 19000));
}

TYPED_TEST(WholeSearch, CombinesEachItemWithTheOneBefore) {
  using T = typename TypeParam::T;
  for (const int length : some_lengths<T>()) {
    auto items = random_items<T>(length);
    const Input<T> in(items);
    const Output<T> out(length + 1, 1);
    const auto end = Kohort::adjacent_difference(busy_instance<typename TypeParam::Space>(),
                                                 in.view(), out.view(), Compose{});
    std::adjacent_difference(items.begin(), items.end(), items.begin(), Compose{});
    EXPECT_EQ(index_of(end, out.view()), length);
    EXPECT_TRUE(same(out.read(), padded(items, length + 1)));
  }
}

TEST(WholeDifferences, OfUnsignedItemsMayFall) {
  const Output<unsigned> in(std::vector<unsigned>{5, 2, 4000000000});
  const Output<std::int64_t> out(3);
  Kohort::adjacent_difference(busy_instance(), in.view(), out.view());
  EXPECT_TRUE(same(out.read(), {5, -3, 3999999998}));
}

/// Takes its arguments only in the order that an upper bound must use.
struct ValueThenItem {
  KOKKOS_FUNCTION bool operator()(const Bytes24& value, int item) const {
    return static_cast<int>(value.parts[0]) < item;
  }
};

TEST(WholeBounds, AreThoseOfTheStandard) {
  for (const int length : {0, 1, 2, 7, 1900, 1901, 1902, 3803, 50000}) {
    for (const int count : {0, 1, 1025, 17000}) {
      auto items = random_ints(length, 1, length % 2 == 0 ? length + 1 : 40);
      std::sort(items.begin(), items.end());
      auto values = random_ints(count, 0, length == 0 ? 1 : items.back() + 1);
      // Rising values are first sought near the last ones. Some lie far from those.
      std::sort(values.begin() + count / 4, values.end());
      for (int i = 1000; i < count; i += 1001) values[i] += random_int(-1, 1) * (length / 30 + 1);
      for (int& value : values) value = std::max(value, 0);
      std::vector<std::uint16_t> lower;
      std::vector<std::uint16_t> upper;
      for (const int value : values) {
        lower.push_back(std::lower_bound(items.begin(), items.end(), value) - items.begin());
        upper.push_back(std::upper_bound(items.begin(), items.end(), value) - items.begin());
      }
      const Input<int> sorted(items);
      const Output<std::uint16_t> out(count);
      const auto end = Kohort::lower_bound(busy_instance(), sorted.view(),
                                           Input<int>(values).view(), out.view());
      EXPECT_EQ(index_of(end, out.view()), count);
      EXPECT_TRUE(same(out.read(), lower)) << length;
      Kohort::upper_bound(busy_instance(), sorted.view(),
                          Input<Bytes24>(converted<Bytes24>(values)).view(), out.view(),
                          ValueThenItem{});
      EXPECT_TRUE(same(out.read(), upper)) << length;
    }
  }
}

TEST(WholeBounds, RefuseANarrowOutput) {
  const Input<int> sorted(indices(65536));
  const Output<std::uint16_t> out(1);
  EXPECT_TRUE(throws_with(
      [&] {
        Kohort::lower_bound(busy_instance(), sorted.view(), Input<int>({0}).view(), out.view());
      },
      "must hold 65536, but its type ends at 65535"));
}

TYPED_TEST(WholeSearch, MergesValuesWithTheirKeys) {
  using T = typename TypeParam::T;
  for (const int a_count : {0, 1, 3000, 9000}) {
    for (const int b_count : {0, 2, 5000}) {
      const auto a = coarsely_sorted<T>(a_count);
      const auto b = coarsely_sorted<T>(b_count);
      auto both = a;
      both.insert(both.end(), b.begin(), b.end());
      const auto order = stable_order(both, Coarse{});
      const auto all = indices(both.size());
      const Input<int> a_values({all.begin(), all.begin() + a_count}, 1);
      const Input<int> b_values({all.begin() + a_count, all.end()}, 2);
      const Output<T> keys(both.size());
      const Output<int> values(both.size());
      const auto ends = Kohort::merge_by_key(
          busy_instance<typename TypeParam::Space>(), Input<T>(a).view(), a_values.view(),
          Input<T>(b).view(), b_values.view(), keys.view(), values.view(), Coarse{});
      EXPECT_EQ(index_of(ends.second, values.view()), a_count + b_count);
      EXPECT_TRUE(same(keys.read(), gathered(both, order)));
      EXPECT_TRUE(same(values.read(), order));
    }
  }
}

}  // namespace
