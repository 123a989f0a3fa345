// SPDX-License-Identifier: Apache-2.0
#pragma once

// The order in which radix sorts put keys.

#include <Kohort/impl/bits.hpp>
#include <Kohort/impl/fail.hpp>
#include <Kohort/operators.hpp>
#include <Kokkos_BitManipulation.hpp>

namespace Kohort::inline KOHORT_MODE {

/// The bits of a key from `first` up to but not including `last`; bit 0 is the lowest. The bits of
/// a signed or floating-point key are those of an unsigned integer that sorts the same way.
struct BitRange {
  int first;
  int last;
};

namespace Impl {

struct Ascending {};
struct Descending {};

template <class Key>
concept RadixKey = (std::is_integral_v<Key> && sizeof(Key) <= 8) || is_one_of<Key, float, double>;

/// Whether a radix sort gives the order of `Compare`.
template <class Key, class Compare>
inline constexpr bool has_radix_order = RadixKey<Key>&& is_one_of<Compare, Less, Greater>;

template <class Compare>
using RadixOrderOf = std::conditional_t<std::is_same_v<Compare, Greater>, Descending, Ascending>;

template <class Key>
KOHORT_FUNCTION constexpr BitRange all_bits() {
  return {0, 8 * sizeof(Key)};
}

template <class Key>
KOHORT_FUNCTION bool fits(const BitRange& bits) {
  return 0 <= bits.first && bits.first <= bits.last && bits.last <= all_bits<Key>().last;
}

template <class Key>
KOHORT_FUNCTION void require_fit(const BitRange& bits) {
  if (!fits<Key>(bits)) {
    fail("Kohort: bits {} to {} are no range in a key of {} bits", bits.first, bits.last,
         all_bits<Key>().last);
  }
}

template <class Key>
using RadixBits = std::conditional_t<sizeof(Key) <= 4, std::uint32_t, std::uint64_t>;

/// An unsigned integer that sorts as `key` does. The two zeros of a floating-point type are equal,
/// and NaNs lie beyond the infinity of their sign.
template <class Order, class Key>
KOHORT_FUNCTION RadixBits<Key> ordered_bits(Key key) {
  using Bits = RadixBits<Key>;
  constexpr Bits sign = Bits{1} << (8 * sizeof(Key) - 1);
  Bits bits = 0;
  if constexpr (std::is_floating_point_v<Key>) {
    bits = Kokkos::bit_cast<Bits>(key);
    bits = (bits & sign) != 0 ? 0 - bits : bits | sign;
  } else {
    bits = static_cast<Bits>(key) ^ (std::is_signed_v<Key> ? sign : 0);
  }
  return std::is_same_v<Order, Descending> ? ~bits : bits;
}

/// Extracts one digit of keys.
template <class Order>
struct Digit {
  int shift;
  unsigned mask;

  /// Up to `most` bits from `first` on, within `bits`.
  KOHORT_FUNCTION Digit(const BitRange& bits, int first, int most)
      : shift(first), mask(low_bits<unsigned>(smaller(most, bits.last - first))) {}

  template <class Key>
  KOHORT_FUNCTION unsigned operator()(Key key) const {
    return static_cast<unsigned>(ordered_bits<Order>(key) >> shift) & mask;
  }
};

/// Stands for the values of a sort that has keys alone.
struct NoValues {};

template <class Values>
inline constexpr bool has_values = !std::is_same_v<std::remove_cv_t<Values>, NoValues>;

}  // namespace Impl
}  // namespace Kohort::inline KOHORT_MODE
