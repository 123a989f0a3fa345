// SPDX-License-Identifier: Apache-2.0
#pragma once

// Item types, operators and seeded random data.

#include <gtest/gtest.h>

#include <Kokkos_Core.hpp>
#include <bit>
#include <cstdint>
#include <cstring>
#include <vector>

namespace Support {

/// Trivially copyable, without padding and without a default constructor.
template <class Part, int Count, int Alignment = alignof(Part)>
struct alignas(Alignment) Record {
  static constexpr int count = Count;
  Part parts[Count];

  KOKKOS_FUNCTION explicit Record(Part value) {
    for (Part& part : parts) part = value;
  }

  KOKKOS_FUNCTION bool operator==(const Record& other) const {
    bool same = true;
    for (int i = 0; i < Count; ++i) same = same && parts[i] == other.parts[i];
    return same;
  }
};

using Bytes3 = Record<std::uint8_t, 3>;
using Bytes16 = Record<std::uint32_t, 4>;
using Bytes24 = Record<std::uint64_t, 3>;
using Overaligned = Record<std::uint64_t, 4, 32>;

/// An associative operator that is not commutative and loses nothing: the halves of each integer
/// are the odd slope and the offset of a linear map, and the maps compose.
struct Compose {
  template <class T>
  KOKKOS_FUNCTION T operator()(const T& first, const T& then) const {
    if constexpr (std::is_integral_v<T>) {
      constexpr int half = 4 * sizeof(T);
      constexpr std::uint64_t low = (std::uint64_t{1} << half) - 1;
      const std::uint64_t a = first;
      const std::uint64_t b = then;
      const std::uint64_t slope = (b >> half) | 1U;
      return static_cast<T>((((a >> half) | 1U) * slope) << half | (((a & low) * slope + b) & low));
    } else {
      T result = first;
      for (int i = 0; i < T::count; ++i) result.parts[i] = (*this)(first.parts[i], then.parts[i]);
      return result;
    }
  }
};

/// A selection that depends on an item's first byte.
struct IsOdd {
  template <class T>
  KOKKOS_FUNCTION bool operator()(const T& item) const {
    if constexpr (std::is_integral_v<T>) {
      return (item & 1) != 0;
    } else {
      return (item.parts[0] & 1) != 0;
    }
  }
};

/// The run's seed: KOHORT_TEST_SEED from the environment, or a fixed one. A failure prints it.
std::uint64_t seed();
/// The next number of a sequence that starts afresh, from the seed, with each test.
std::uint64_t random_bits();
/// From `low` to `high`, inclusive.
int random_int(int low, int high);
std::vector<int> random_ints(std::size_t count, int low, int high);
std::vector<int> random_permutation(int count);
/// Keys below `limit`, in runs of 1 to `longest`.
std::vector<int> random_runs(std::size_t count, int limit, int longest);
void fill_random(void* bytes, std::size_t count);

inline constexpr unsigned char poison_byte = 0xcd;

template <class T>
T poison() {
  T item(0);
  std::memset(static_cast<void*>(&item), poison_byte, sizeof(T));
  return item;
}

template <class T>
std::vector<T> random_items(std::size_t count) {
  std::vector<T> items(count, T(0));
  fill_random(items.data(), count * sizeof(T));
  return items;
}

template <class T>
std::vector<T> converted(const std::vector<int>& values) {
  return std::vector<T>(values.begin(), values.end());
}

testing::AssertionResult same_bytes(const void* actual, std::size_t actual_count,
                                    const void* expected, std::size_t expected_count,
                                    std::size_t item_bytes, bool any_order);

/// Compares bits, and names the first difference.
template <class T>
testing::AssertionResult same(const std::vector<T>& actual, const std::vector<T>& expected) {
  return same_bytes(actual.data(), actual.size(), expected.data(), expected.size(), sizeof(T),
                    false);
}

template <class T>
testing::AssertionResult same_in_any_order(const std::vector<T>& actual,
                                           const std::vector<T>& expected) {
  return same_bytes(actual.data(), actual.size(), expected.data(), expected.size(), sizeof(T),
                    true);
}

}  // namespace Support
