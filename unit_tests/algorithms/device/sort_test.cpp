// SPDX-License-Identifier: Apache-2.0
#include <Kohort/device/merge.hpp>
#include <Kohort/device/sort.hpp>

#include "support/whole_views.hpp"

namespace {

using namespace Support;
using Kohort::BitRange;

#if defined(KOHORT_TEST_EMULATOR) || defined(KOHORT_TEST_DEVICE)
using Narrow = Gpu<8>;
using OneLane = Gpu<1>;
#else
using Narrow = MainSpace;
using OneLane = Single;
#endif

template <class Value>
std::vector<Value> labels(std::size_t count) {
  std::vector<Value> values;
  for (std::size_t i = 0; i < count; ++i) values.push_back(Value(i));
  return values;
}

/// `order` is the oracle's comparator, and `options` follow the Views in the call.
template <class Value, class Space, class Key, class Order, class... Options>
void expect_stable_on(const Space& space, const std::vector<Key>& keys, const Order& order,
                      const Options&... options) {
  SCOPED_TRACE(keys.size());
  const auto expected = stable_order(keys, order);
  const Output<Key> own(keys, random_int(0, 1));
  if constexpr (std::is_void_v<Value>) {
    Kohort::sort(space, own.view(), options...);
  } else {
    const auto values = labels<Value>(keys.size());
    const Output<Value> moved(values);
    Kohort::sort_by_key(space, own.view(), moved.view(), options...);
    EXPECT_TRUE(same(moved.read(), gathered(values, expected)));
  }
  EXPECT_TRUE(same(own.read(), gathered(keys, expected)));
}

template <class Value, class Space, class... Rest>
void expect_stable(const Rest&... rest) {
  expect_stable_on<Value>(busy_instance<Space>(), rest...);
}

int long_sort() { return long_length(24, 20000); }

/// The keys that one team of a GPU sorts in each pass.
constexpr int int_tile =
    Kohort::Impl::SweepShape<Backend<MainSpace>, Kohort::Impl::Pairs<int*, int*>>::size;

TEST(WholeRadixSort, OrdersKeysAndPairs) {
  for (const int length :
       {0, 1, 2, 300, 4096, 4097, int_tile - 1, int_tile, int_tile + 1, long_sort()}) {
    const auto keys = random_items<int>(length);
    expect_stable<void, MainSpace>(keys, std::less<>());
    expect_stable<int, MainSpace>(keys, std::less<>());
  }
}

TEST(WholeRadixSort, RanksShortViewsInOneToFourLevels) {
  for (const int length : rank_sort_lengths(4))
    expect_stable_on<int>(wide_instance(), random_ints(length, -length / 4, length / 4),
                          std::less<>());
  const auto low_bits_less = [](int a, int b) { return (a & 0x78) < (b & 0x78); };
  for (const int length : rank_sort_lengths(1))
    expect_stable_on<int>(wide_instance(), random_items<int>(length), low_bits_less,
                          BitRange{3, 7});
}

TEST(WholeRadixSort, TakesShortTilesWhileAMultiprocessorHasTwo) {
  using Tiles = Kohort::Impl::SweepShape<Backend<MainSpace>, Kohort::Impl::Pairs<int*, int*>, true>;
  const auto space = wide_instance();
  const int resident = Backend<MainSpace>::architecture.resident_threads;
  const int most = (2 * space.concurrency() + resident - 1) / resident * Tiles::size;
  Kohort::Workspace workspace(space);
  std::size_t needed = SIZE_MAX;
  for (const int length : {most + 1, most, most - 1}) {
    const auto keys = random_ints(length, 0, 60000);
    const Output<int> own(keys);
    const Output<int> places(indices(length));
    Kohort::sort_by_key(workspace, own.view(), places.view());
    Kokkos::fence();
    EXPECT_TRUE(same(places.read(), stable_order(keys, std::less<>())));
    if (needed == SIZE_MAX) needed = workspace.needed();
    EXPECT_EQ(workspace.needed(), needed);
  }
}

// A few long runs of ties in the high bits escape the sample. Many make the sort take every pass.
TEST(WholeRadixSort, SettlesTiesInTheHighBits) {
  for (const int runs : {0, 1, 4, 60}) {
    auto keys = random_items<int>(long_sort());
    const auto places = random_permutation(long_sort());
    for (int i = 0; i < runs * 100; ++i) {
      // The first run begins the output, and the second crosses the end of the first window.
      const int run = i / 100;
      const auto high =
          static_cast<std::uint32_t>(run * (2016 * 0x1p32 - 9e6 * 20000) / long_sort());
      keys[places[i]] = static_cast<int>((high ^ 0x80000000U) & ~0xffU) | random_int(0, 50);
    }
    expect_stable<int, MainSpace>(keys, std::less<>());
  }
  auto reals = converted<double>(random_items<int>(long_sort() / 2));
  for (int i = 1; i < std::ssize(reals); i += 3) reals[i] = reals[i - 1] + random_int(-1, 1) * 1e-4;
  expect_stable<Bytes24, Narrow>(reals, std::greater<>(), Kohort::Greater{});
  expect_stable<void, OneLane>(random_items<std::uint64_t>(long_sort()), std::less<>(),
                               BitRange{0, 64});
}

// Runs of every length up to 40 lie at random places, and longer ones begin and end the output.
TEST(WholeRadixSort, SettlesRunsOfAnyLengthInLongKeys) {
  auto keys = random_items<std::uint64_t>(long_sort());
  const auto places = random_permutation(long_sort());
  int next = 0;
  const auto add_run = [&](std::uint64_t high, int length) {
    for (int i = 0; i < length; ++i) keys[places[next++]] = high ^ random_int(0, 30);
  };
  for (int length = 2; length <= 40; ++length) add_run(random_bits(), length);
  add_run(0, 45);
  add_run(~std::uint64_t{0}, 70);
  expect_stable<int, MainSpace>(keys, std::less<>());
}

TEST(WholeRadixSort, NoticesOneKeyOutOfOrder) {
  const int length = long_sort() - 2;
  for (const int at : {0, 1, 3, 4, 128, 512, 16384, length - 1}) {
    auto keys = indices(length);
    if (at != 0) std::swap(keys[at - 1], keys[at]);
    expect_stable<int, MainSpace>(keys, std::less<>());
  }
}

#ifdef KOHORT_TEST_EMULATOR
// Teams that keep in step find nothing but the others' own counts, all the way to the first tile.
TEST(WholeRadixSort, LooksBackPastManyTiles) {
  constexpr int tiles = 12;
  const auto keys = random_ints(tiles * int_tile, 0, 255);
  const Output<int> own(keys);
  Kohort::sort(MainSpace({Emulator::Order::forward, 0, tiles}), own.view());
  EXPECT_TRUE(same(own.read(), gathered(keys, stable_order(keys, std::less<>()))));
}
#endif

TEST(WholeRadixSort, SkipsBytesThatAllKeysShare) {
  for (const unsigned varying : {0U, 0x1U, 0xff00U, 0x80ff00ffU, 0x00030100U}) {
    auto keys = random_items<int>(long_sort());
    for (int& key : keys) key = static_cast<int>((key & varying) | (0x12345678U & ~varying));
    expect_stable<int, MainSpace>(keys, std::less<>());
  }
}

TEST(WholeRadixSort, SplitsSkewedKeysAgain) {
  auto keys = random_items<int>(long_length(8, 10000));
  for (int& key : keys) key >>= random_int(0, 3) * 9;
  expect_stable<int, MainSpace>(keys, std::less<>());
}

TEST(WholeRadixSort, KeepsEveryPayloadOfTheLargestKey) {
  for (const int length : {100, 9000}) {
    std::vector<int> keys(length, INT32_MAX);
    keys[length / 2] = -1;
    expect_stable<int, MainSpace>(keys, std::less<>());
  }
}

TEST(WholeRadixSort, KeepsZerosInOrderAndMovesLargeValues) {
  std::vector<double> keys;
  for (const int value : random_ints(long_sort() / 2, -9, 9))
    keys.push_back(value == 1 ? -0.0 : value / 3.0);
  keys[1] = HUGE_VAL;
  keys[2] = -HUGE_VAL;
  expect_stable<Bytes24, Narrow>(keys, std::greater<>(), Kohort::Greater{});
  expect_stable<Bytes24, Narrow>(std::vector<double>{0.0, -0.0, 0.0}, std::greater<>(),
                                 Kohort::Greater{});
}

TEST(WholeRadixSort, UsesOnlyTheBitsGiven) {
  using Key = std::uint64_t;
  for (const int length : {500, long_sort()}) {
    const auto keys = random_items<Key>(length);
    expect_stable<void, OneLane>(
        keys, [](Key a, Key b) { return a >> 32U < b >> 32U; }, BitRange{32, 64});
    expect_stable<void, OneLane>(
        keys, [](Key a, Key b) { return (a & 0x3ff8U) < (b & 0x3ff8U); }, BitRange{3, 14});
    expect_stable<void, OneLane>(
        keys, [](Key, Key) { return false; }, BitRange{9, 9});
  }
}

struct LowWord {
  KOKKOS_FUNCTION int operator()(const Bytes24& item) const {
    return static_cast<int>(item.parts[0]) | 0x3c;
  }
};

TEST(WholeRadixSort, WorksOutTheSmallKeysOfLargeItemsInEachPass) {
  const auto order = Kohort::order_by(LowWord{}, Kohort::Greater{});
  for (const int length : {0, 1, 100, 250, long_sort()})
    expect_stable<void, MainSpace>(random_items<Bytes24>(length), order, order);
}

TEST(WholeRadixSort, SortsShortKeysInOneTileOrSeveral) {
  for (const int length : {77, 2560, 2561, 5120, 5121})
    expect_stable<void, MainSpace>(random_items<std::int8_t>(length), std::less<>());
}

TEST(WholeRadixSort, SortsAStridedViewOfBytesAndAnIndexRange) {
  auto items = random_items<std::int8_t>(2 * 20000);
  const Output<std::int8_t> own(items);
  Kohort::sort(busy_instance(), own.every(2), 5, 19000);
  std::vector<std::int8_t> part;
  for (int i = 5; i < 19000; ++i) part.push_back(items[2 * i]);
  std::sort(part.begin(), part.end());
  for (int i = 5; i < 19000; ++i) items[2 * i] = part[i - 5];
  EXPECT_TRUE(same(own.read(), items));
}

KOHORT_TEST_SUITE(WholeMergeSort, FewWholeCases);

TYPED_TEST(WholeMergeSort, IsStableAndComparesOnlyItems) {
  using T = typename TypeParam::T;
  constexpr int tile = Kohort::Impl::MergeShape<Backend<typename TypeParam::Space>, T, int>::size;
  for (const int length : whole_lengths(tile, long_length(64, 5 * tile))) {
    expect_stable<int, typename TypeParam::Space>(marked_items<T>(length), Coarse{}, Coarse{});
  }
}

TYPED_TEST(WholeMergeSort, RanksShortViews) {
  for (const int length : rank_sort_lengths(3)) {
    expect_stable_on<int>(wide_instance<typename TypeParam::Space>(),
                          marked_items<typename TypeParam::T>(length), Coarse{}, Coarse{});
  }
}

struct CountingProbes {
  int point;
  int* probes;

  KOKKOS_FUNCTION bool operator()(int i) const {
    ++probes[i];
    return i < point;
  }
};

TEST(SearchInParts, FindsEveryPointAndProbesOnlyTheRange) {
  for (int high = 1; high < 90; ++high) {
    for (int point = 1; point <= high; ++point) {
      std::vector<int> probes(high + 1);
      const CountingProbes before{point, probes.data()};
      ASSERT_EQ((Kohort::Impl::partition_point<int, 4>(1, high, before)), point) << high;
      ASSERT_EQ(probes.front() + probes.back(), 0) << high;
    }
  }
}

TYPED_TEST(WholeMergeSort, MergeTakesTiesFromTheFirstInput) {
  using T = typename TypeParam::T;
  const auto sorted = [](int length) {
    std::vector<T> ranked[32], items;
    for (const T& item : marked_items<T>(length)) ranked[Coarse::rank(item)].push_back(item);
    for (const auto& ties : ranked) items.insert(items.end(), ties.begin(), ties.end());
    return items;
  };
  const std::pair<int, int> lengths[] = {{0, 0},
                                         {0, 7},
                                         {9000, 0},
                                         {1, 20000},
                                         {13001, 9002},
                                         {2 * long_length(sizeof(T) / 4, 10000), 7000},
                                         {long_length(64, 40000), long_length(64, 50000)}};
  for (const auto& [first, second] : lengths) {
    const auto a = sorted(first);
    const auto b = sorted(second);
    std::vector<T> expected;
    std::merge(a.begin(), a.end(), b.begin(), b.end(), back_inserter(expected), Coarse{});
    const Output<T> out(first + second + 1);
    const auto end = Kohort::merge(busy_instance<typename TypeParam::Space>(),
                                   Input<T>(a, 1).view(), Input<T>(b).view(), out.view(), Coarse{});
    EXPECT_EQ(index_of(end, out.view()), first + second);
    EXPECT_TRUE(same(out.read(), padded(expected, first + second + 1)));
  }
}

TEST(WholeMerge, TakesSignedKeysOfSixteenBits) {
  auto a = random_items<std::int16_t>(long_length(4, 13000));
  auto b = random_items<std::int16_t>(long_length(4, 9001));
  std::sort(a.begin(), a.end());
  std::sort(b.begin(), b.end());
  std::vector<std::int16_t> expected;
  std::merge(a.begin(), a.end(), b.begin(), b.end(), back_inserter(expected));
  const Output<std::int16_t> out(expected.size());
  Kohort::merge(busy_instance(), Input<std::int16_t>(a, 1).view(), Input<std::int16_t>(b).view(),
                out.view());
  EXPECT_TRUE(same(out.read(), expected));
}

}  // namespace
