// SPDX-License-Identifier: Apache-2.0
// Sorts, scans and selections in vectors. Buffers have no slack, so that the address sanitizer
// sees any access beyond them.

#include <gtest/gtest.h>

#include <Kohort/device/scan.hpp>
#include <Kohort/device/select.hpp>
#include <Kohort/device/sort.hpp>
#include <Kohort/team/select.hpp>
#include <Kohort/team/sort.hpp>
#include <bit>
#include <numeric>

#include "words.hpp"

// Only a compiler's pass for the host has the vectors.
#ifdef KOHORT_IMPL_HAS_SIMD
namespace {

namespace Impl = Kohort::Impl;
using namespace Words;

/// Shapes that are hard on a quicksort, and the words that the sort pads with. None holds -0.0.
std::vector<Bits> shapes(int count) {
  std::vector<Bits> all;
  for (const auto mask : {~0U, 0U, 1U, 0xffU, 0xc0000003U}) all.push_back(random_bits(count, mask));
  all.resize(9, random_bits(count));
  for (int i = 0; i < count; ++i) {
    all[5][i] = i;
    all[6][i] = std::min(i, count - i);
    all[7][i] >>= all[7][i] % 32;
    all[8][i] = std::array{0U, ~0U, 0x7fffffffU, 0x80000001U}[all[8][i] % 4];
  }
  for (Bits& bits : all) std::replace(bits.begin(), bits.end(), 0x80000000U, 0x7f800000U);
  return all;
}

template <class To, class From>
std::vector<To> cast_all(const std::vector<From>& items) {
  std::vector<To> result;
  result.reserve(items.size());
  for (const From item : items) result.push_back(std::bit_cast<To>(item));
  return result;
}

template <class Order, class Key>
Bits stably_sorted(std::vector<Key> keys, Kohort::BitRange bits = {0, 32}) {
  const auto order = [&](Key key) {
    return (Impl::ordered_bits<Order>(key) & Impl::low_bits<std::uint32_t>(bits.last)) >>
           bits.first;
  };
  std::stable_sort(keys.begin(), keys.end(), [&](Key a, Key b) { return order(a) < order(b); });
  return cast_all<std::uint32_t>(keys);
}

constexpr int lanes = Impl::SimdWords<4>::lanes;

/// Returns the keys' bits in order, from the keys' own place or another.
template <class Order, class Word, class Key>
std::vector<Word> sorted_in_vectors(std::vector<Key> keys, int patience) {
  std::vector<Key> spare(keys.size());
  auto& result = random_bits(1, 1)[0] != 0 ? spare : keys;
  const auto count = static_cast<int>(keys.size());
  auto part = Impl::SimdKeys<Order, Key>::encode_all(keys.data(), count, 8 * sizeof(Key),
                                                     result.data(), patience);
  EXPECT_EQ(part.count(), count);
  part.sort();
  return cast_all<Word>(result);
}

template <class Order, class Key>
void sort_all_shapes(int count, int patience) {
  for (const Bits& bits : shapes(count)) {
    const auto keys = cast_all<Key>(bits);
    ASSERT_EQ((sorted_in_vectors<Order, std::uint32_t>(keys, patience)), stably_sorted<Order>(keys))
        << count;
  }
}

TEST(VectorSort, TakesEveryLength) {
  for (int count = lanes; count < 300; ++count) sort_all_shapes<Impl::Ascending, int>(count, 2);
}

// Parts of over 4 KiB are split in place, in blocks of eight vectors.
TEST(VectorSort, SplitsLongPartsInPlace) {
  for (int count = 1024; count < 1024 + 8 * lanes + 3; count += 3)
    sort_all_shapes<Impl::Ascending, int>(count, 2);
  sort_all_shapes<Impl::Descending, float>(30011, 2);
}

TEST(VectorSort, TakesEveryTypeInEitherOrder) {
  for (const int count : {17, 128, 131, 4099}) {
    sort_all_shapes<Impl::Descending, int>(count, 2);
    sort_all_shapes<Impl::Ascending, unsigned>(count, 2);
    sort_all_shapes<Impl::Descending, unsigned>(count, 2);
    sort_all_shapes<Impl::Ascending, float>(count, 2);
    sort_all_shapes<Impl::Descending, float>(count, 2);
  }
}

/// Words from all over the type, NaNs and subnormal numbers among them, or from a few places in it.
template <class Order, class Key>
void sort_wide_words(int count, int patience) {
  static std::mt19937_64 engine;
  constexpr std::uint64_t sign = std::uint64_t{1} << 63U;
  for (int shape = 0; shape < 6; ++shape) {
    std::vector<std::uint64_t> bits(count);
    for (auto& word : bits) {
      const std::uint64_t any = engine();
      const std::array<std::uint64_t, 4> ends{0, ~std::uint64_t{0}, sign - 1, sign + 1};
      word = std::array<std::uint64_t, 6>{
          any, any >> any % 64, any % 3, ends[any % 4], ends[any % 4] ^ any % 7 << 1U, 5}[shape];
    }
    auto keys = cast_all<Key>(bits);
    auto expected = keys;
    std::sort(expected.begin(), expected.end(), Impl::ByOrderedBits<Order>{});
    ASSERT_EQ((sorted_in_vectors<Order, std::uint64_t>(keys, patience)),
              cast_all<std::uint64_t>(expected))
        << count << " of shape " << shape;
  }
}

TEST(VectorSort, TakesWideKeys) {
  for (int count = 8; count < 300; ++count)
    sort_wide_words<Impl::Ascending, std::int64_t>(count, 2);
  for (const int count : {9, 64, 131, 512, 513, 9001}) {
    sort_wide_words<Impl::Descending, std::uint64_t>(count, 0);
    sort_wide_words<Impl::Ascending, double>(count, 2);
    sort_wide_words<Impl::Descending, double>(count, 2);
  }
}

TEST(VectorSort, EndsWithoutSamples) { sort_all_shapes<Impl::Ascending, int>(5003, 0); }

template <class Space>
Space with_threads(int threads) {
  if constexpr (std::is_constructible_v<Space, int>) {
    return Space(threads);
  } else {
    return Space();
  }
}

TEST(VectorSort, KeepsTheOrderOfZeros) {
  auto keys = cast_all<float>(random_bits(1000, 0x80000001U));
  const Bits expected = stably_sorted<Impl::Ascending>(keys);
  Kohort::sort(Host(), view_of(keys));
  EXPECT_EQ(cast_all<std::uint32_t>(keys), expected);
}

TEST(VectorSort, KeepsTheOrderOfKeysThatDifferOutsideTheBits) {
  for (const Kohort::BitRange bits : {Kohort::BitRange{0, 5}, {0, 31}, {3, 32}, {0, 32}}) {
    for (const auto mask : {0x1fU, 0x3fU, 0x8000001fU}) {
      Bits keys = random_bits(1000, mask);
      const Bits expected = stably_sorted<Impl::Ascending>(keys, bits);
      Kohort::sort(Host(), view_of(keys), bits);
      EXPECT_EQ(keys, expected);
    }
  }
}

TEST(VectorSort, FinishesTheBucketsOfALongView) {
  Bits keys = random_bits(300007);
  const Bits expected = stably_sorted<Impl::Ascending>(keys);
  Kohort::sort(Host(), view_of(keys));
  EXPECT_EQ(keys, expected);
}

TEST(VectorSort, IsSharedByAFewWorkers) {
  for (const int threads : {2, 3, 7}) {
    for (Bits keys : shapes(70001)) {
      const Bits expected = stably_sorted<Impl::Ascending>(keys);
      Kohort::sort(with_threads<Host>(threads), view_of(keys));
      ASSERT_EQ(keys, expected);
    }
  }
}

TEST(VectorSort, TakesATeamsLongRow) {
  using Policy = Kokkos::TeamPolicy<Host>;
  Bits keys = random_bits(50021);
  const Bits expected = stably_sorted<Impl::Descending>(keys);
  Kokkos::parallel_for(Policy(1, 1), [&](const Policy::member_type& member) {
    Kohort::sort_team(member, view_of(keys), Kohort::Greater{});
  });
  EXPECT_EQ(keys, expected);
}

template <class Key, class Compare>
void expect_stable_pairs(std::vector<Key> keys, const Compare& compare) {
  std::vector<int> places(keys.size());
  std::iota(places.begin(), places.end(), 0);
  auto expected = places;
  std::stable_sort(expected.begin(), expected.end(),
                   [&](int a, int b) { return compare(keys[a], keys[b]); });
  Kohort::sort_by_key(Host(), view_of(keys), view_of(places), compare);
  ASSERT_EQ(places, expected) << keys.size();
  ASSERT_TRUE(std::is_sorted(keys.begin(), keys.end(), compare));
}

TEST(VectorPairs, KeepTheOrderOfEqualKeys) {
  for (const int count : {lanes - 1, lanes, 33, 256, 257, 512, 513, 4096, 4097}) {
    for (const Bits& bits : shapes(count)) {
      expect_stable_pairs(bits, Kohort::Less{});
      std::vector<double> reals;
      for (const int word : cast_all<int>(bits)) reals.push_back(word == 1 ? -0.0 : word / 3.0);
      expect_stable_pairs(reals, Kohort::Greater{});
    }
  }
}

TEST(VectorPairs, SettleAFewTiesInTheHighBitsAndGiveUpOnMany) {
  constexpr int count = 500;
  for (const std::uint32_t high_bits : {0xffffff00U, 0xffc00000U, 0x80000000U}) {
    Bits keys = random_bits(count, high_bits | 0xffU), sorted(count);
    const bool is_done = Impl::simd_index_sort<Impl::Ascending, std::uint32_t>(
        Impl::pairs(sorted.data(), Impl::NoValues{}), Impl::pairs(keys.data(), Impl::NoValues{}),
        count, {0, 32});
    ASSERT_EQ(is_done, high_bits != 0x80000000U);
    ASSERT_TRUE(!is_done || sorted == stably_sorted<Impl::Ascending>(keys));
    expect_stable_pairs(keys, Kohort::Less{});
  }
}

template <class T>
void expect_scans(std::vector<T> items) {
  std::vector<T> sums(items.size()), expected(items.size());
  std::inclusive_scan(items.begin(), items.end(), expected.begin());
  Kohort::inclusive_scan(Host(), view_of(items), view_of(sums));
  ASSERT_EQ(sums, expected);
  std::exclusive_scan(items.begin(), items.end(), expected.begin(), T{7});
  Kohort::exclusive_scan(Host(), view_of(items), view_of(items), T{7});
  ASSERT_EQ(items, expected);
}

TEST(VectorScan, TakesEveryLengthAndWrapsAround) {
  for (int count = 0; count < 300; ++count) {
    expect_scans(random_bits(count));
    std::vector<int> steps;
    for (const std::uint32_t word : random_bits(count))
      steps.push_back(static_cast<int>(word % 99) - 50);
    expect_scans(steps);
  }
  expect_scans(random_bits(300007));
}

template <class T>
void pack_in_place(int count, std::uint32_t mask) {
  std::vector<T> items;
  for (const std::uint32_t word : random_bits(count)) items.push_back(word * T(0x9E3779B97F4A7C15));
  std::vector<T> expected = items;
  std::erase_if(expected, [&](T item) { return (item & mask) != 0; });
  items.resize(Impl::host_pack(items.data(), count, items.data(),
                               [&](int i) { return (items[i] & mask) == 0; }));
  ASSERT_EQ(items, expected);
}

TEST(VectorPack, TakesEveryLengthAndShare) {
  for (int count = 0; count < 600; ++count) {
    for (const auto mask : {0U, 1U, 7U, ~0U}) {
      pack_in_place<std::uint32_t>(count, mask);
      pack_in_place<std::uint64_t>(count, mask);
    }
  }
}

TEST(VectorPack, ComparesAcrossPiecesAndBlocks) {
  Bits items = random_bits(300007, 1);
  Bits expected = items;
  expected.erase(std::unique(expected.begin(), expected.end()), expected.end());
  const auto view = view_of(items);
  items.resize(Kohort::unique(Host(), view) - Kokkos::Experimental::begin(view));
  EXPECT_EQ(items, expected);
}

struct IsOdd {
  KOKKOS_FUNCTION bool operator()(std::uint32_t word) const { return word % 2 != 0; }
};

TEST(VectorPack, FillsATeamsOutputThatHasNoRoomToSpare) {
  using Policy = Kokkos::TeamPolicy<Host>;
  for (const int count : {31, 257, 5003}) {
    Bits items = random_bits(count), expected;
    std::copy_if(items.begin(), items.end(), std::back_inserter(expected), IsOdd{});
    Bits kept(expected.size());
    Kokkos::parallel_for(Policy(1, 1), [&](const Policy::member_type& member) {
      Kohort::copy_if(member, view_of(items), view_of(kept), IsOdd{});
    });
    EXPECT_EQ(kept, expected);
  }
}

// Both sides of the number of distinct keys up to which vectors count them, and a late newcomer.
template <class Key>
void expect_counted_keys() {
  for (const unsigned distinct : {1U, 4U, 5U, 8U, 9U, 16U, 17U, 20U, 21U, 32U, 33U}) {
    std::vector<Key> keys;
    for (const std::uint32_t bits : random_bits(300001))
      keys.push_back(static_cast<Key>(bits % distinct) * 1000 - 3000);
    keys[200000] = 77;
    keys[200001] = -77;
    auto expected = keys;
    std::sort(expected.begin(), expected.end());
    Kohort::sort(Host(), view_of(keys));
    EXPECT_EQ(keys, expected) << distinct;
  }
}

TEST(VectorSort, CountsFewDistinctKeys) {
  expect_counted_keys<std::int32_t>();
  expect_counted_keys<double>();
}

}  // namespace
#endif
