// SPDX-License-Identifier: Apache-2.0
#pragma once

// On CPUs: listing the items that pass a test, with no branch on any one's fate.

#include <Kohort/backend/config.hpp>
#include <bit>
#include <cstdint>
#include <cstring>

namespace Kohort::inline KOHORT_MODE::Impl {

/// For each byte, the numbers of its set bits, a byte each from the lowest.
struct BitLists {
  std::uint64_t of[256] = {};
  std::uint8_t sizes[256] = {};

  constexpr BitLists() {
    for (unsigned mask = 1; mask < 256; ++mask) {
      of[mask] = of[mask & (mask - 1)] << 8U | static_cast<unsigned>(std::countr_zero(mask));
      sizes[mask] = static_cast<std::uint8_t>(std::popcount(mask));
    }
  }
};
inline constexpr BitLists bit_lists;

class Passing {
 public:
  static constexpr int most = 256;
  /// Fewer items than this are listed one by one.
  static constexpr int least = 64;

  /// Calls `test(i)` once for each i below `count`, in order.
  KOHORT_IMPL_TAKES_HOST_FUNCTIONS
  template <class Test>
  KOHORT_IMPL_FUNCTION Passing(int count, const Test& test) {
    int done = 0;
    int found = 0;
    KOKKOS_IF_ON_HOST((if (std::endian::native == std::endian::little && count >= least) {
      // The tests, on their own, vectorise; with GCC 12 only if their results are not narrowed.
      int results[most];
      std::uint8_t flags[most];
      done = count & -32;
      for (int i = 0; i < done; ++i) results[i] = test(i) ? 1 : 0;
      for (int i = 0; i < done; ++i) flags[i] = static_cast<std::uint8_t>(results[i]);
      found = list_groups(flags, done);
    }))
    for (; done < count; ++done) {
      m_indices[found] = static_cast<std::uint8_t>(done);
      found += test(done) ? 1 : 0;
    }
    m_size = found;
  }

  /// For a multiple of eight items, where `mask(i)` has a bit for each of the eight from i on.
  template <class Mask>
  Passing(const Mask& mask, int count) {
    std::size_t found = 0;
    std::uint64_t first = 0;
    KOHORT_IMPL_LONG_LOOP
    for (int i = 0; i < count; i += group, first += group * ones) {
      const unsigned passed = mask(i);
      const std::uint64_t indices = bit_lists.of[passed] + first;
      std::memcpy(m_indices + found, &indices, group);
      found += bit_lists.sizes[passed];
    }
    m_size = static_cast<int>(found);
  }

  KOHORT_IMPL_FUNCTION int size() const { return m_size; }
  KOHORT_IMPL_FUNCTION int operator[](int rank) const { return m_indices[rank]; }

 private:
  static constexpr int group = sizeof(std::uint64_t);
  static constexpr std::uint64_t ones = 0x0101010101010101;

  int list_groups(const std::uint8_t* flags, int count) {
    constexpr std::uint64_t gather = 0x0102040810204080;
    std::uint64_t found = 0;
    std::uint64_t first = 0;
    KOHORT_IMPL_LONG_LOOP
    for (int i = 0; i < count; i += group, first += group * ones) {
      std::uint64_t word = 0;
      std::memcpy(&word, flags + i, group);
      // In a product's top byte, `gather` leaves the flags as bits and `ones` leaves their sum.
      const std::uint64_t indices = bit_lists.of[word * gather >> 56U] + first;
      std::memcpy(m_indices + found, &indices, group);
      found += word * ones >> 56U;
    }
    return static_cast<int>(found);
  }

  std::uint8_t m_indices[most];
  int m_size;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
