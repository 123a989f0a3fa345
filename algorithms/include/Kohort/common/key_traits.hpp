// SPDX-License-Identifier: Apache-2.0
#pragma once

// What the sorts know about a key and its comparator.

#include <Kohort/impl/bits.hpp>
#include <Kohort/operators.hpp>
#include <Kokkos_BitManipulation.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

struct Ascending {};
struct Descending {};
template <class Compare>
struct NansLast;
template <class Order>
struct ByOrderedBits;

template <class Key, class Compare = Less>
struct KeyTraits {
  static constexpr bool is_integer = std::is_integral_v<Key>;
  /// It has NaNs, and two zeros that are equal.
  static constexpr bool is_real = is_one_of<Key, float, double>;
  /// A number under `<` or `>`.
  static constexpr bool is_plain = std::is_arithmetic_v<Key> && is_one_of<Compare, Less, Greater>;
  /// Equal keys cannot be told apart, so that any sort of keys alone passes for stable.
  static constexpr bool ties_are_identical = is_plain && is_integer;
  /// A radix sort gives the comparator's order.
  static constexpr bool has_radix_order = is_plain && (is_integer || is_real) && sizeof(Key) <= 8;
  /// The comparator answers alike for the same keys. If not, only one of two lanes that may trade
  /// keys asks it.
  static constexpr bool answers_alike =
      is_plain || is_one_of<Compare, NansLast<Less>, NansLast<Greater>>;
  /// The comparator is a strict weak order on all keys.
  static constexpr bool is_sure_order =
      ties_are_identical || is_one_of<Compare, NansLast<Less>, NansLast<Greater>,
                                      ByOrderedBits<Ascending>, ByOrderedBits<Descending>>;
};

template <class Key, class Compare>
inline constexpr bool has_radix_order = KeyTraits<Key, Compare>::has_radix_order;
template <class Key, class Compare>
inline constexpr bool answers_alike = KeyTraits<Key, Compare>::answers_alike;
template <class Key>
concept RadixKey = has_radix_order<Key, Less>;

template <class Compare>
using RadixOrderOf = std::conditional_t<std::is_same_v<Compare, Greater>, Descending, Ascending>;
template <class Key>
using RadixBits = std::conditional_t<sizeof(Key) <= 4, std::uint32_t, std::uint64_t>;

/// A number that precedes no other, under a comparator that `answers_alike`.
template <class Key, class Compare>
KOHORT_IMPL_FUNCTION Key last_key() {
  namespace Limits = Kokkos::Experimental;
  constexpr bool descends = std::is_same_v<Compare, Greater>;
  if constexpr (is_one_of<Compare, NansLast<Less>, NansLast<Greater>>) {
    return Limits::quiet_NaN_v<Key>;
  } else if constexpr (std::is_floating_point_v<Key>) {
    return descends ? -Limits::infinity_v<Key> : Limits::infinity_v<Key>;
  } else {
    return descends ? Limits::finite_min_v<Key> : Limits::finite_max_v<Key>;
  }
}

/// An unsigned integer that sorts as `key` does. The two zeros of a floating-point type are equal,
/// and NaNs lie beyond the infinity of their sign.
template <class Order, class Key>
KOHORT_IMPL_FUNCTION RadixBits<Key> ordered_bits(Key key) {
  using Bits = RadixBits<Key>;
  constexpr Bits sign = Bits{1} << (8 * sizeof(Key) - 1);
  Bits bits = 0;
  if constexpr (KeyTraits<Key>::is_real) {
    bits = Kokkos::bit_cast<Bits>(key);
    bits = (bits & sign) != 0 ? 0 - bits : bits | sign;
  } else {
    bits = static_cast<Bits>(key) ^ (std::is_signed_v<Key> ? sign : 0);
  }
  return std::is_same_v<Order, Descending> ? ~bits : bits;
}

/// The key with these `ordered_bits`. Of the two zeros it is +0.
template <class Order, class Key>
KOHORT_IMPL_FUNCTION Key key_with_bits(RadixBits<Key> bits) {
  using Bits = RadixBits<Key>;
  constexpr Bits sign = Bits{1} << (8 * sizeof(Key) - 1);
  if constexpr (std::is_same_v<Order, Descending>) bits = ~bits;
  if constexpr (KeyTraits<Key>::is_real) {
    return Kokkos::bit_cast<Key>((bits & sign) != 0 ? bits ^ sign : 0 - bits);
  } else {
    return static_cast<Key>((bits ^ (std::is_signed_v<Key> ? sign : 0)) &
                            low_bits<Bits>(8 * sizeof(Key)));
  }
}

template <class Real>
KOHORT_IMPL_FUNCTION bool is_minus_zero(Real key) {
  return Kokkos::bit_cast<RadixBits<Real>>(key) == RadixBits<Real>{1} << (8 * sizeof(Real) - 1);
}

/// An unsigned integer that compares as the key sorts, in all its bits.
template <class Order, class Key>
KOHORT_IMPL_FUNCTION RadixBits<Key> comparable_bits(Key key) {
  return ordered_bits<Order>(key) & low_bits<RadixBits<Key>>(8 * sizeof(Key));
}

/// Compares numbers as a radix sort orders them, which gives NaNs a place.
template <class Order>
struct ByOrderedBits {
  template <class Key>
  KOHORT_IMPL_FUNCTION bool operator()(Key a, Key b) const {
    return comparable_bits<Order>(a) < comparable_bits<Order>(b);
  }
};

/// `Less` or `Greater` with NaNs after all numbers. It takes one more instruction, and spares a
/// team the barriers that check a merge's seams.
template <class Compare>
struct NansLast {
  KOHORT_IMPL_FUNCTION bool operator()(float a, float b) const {
    return !(std::is_same_v<Compare, Less> ? a >= b : a <= b) & (a == a);
  }
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
