// SPDX-License-Identifier: Apache-2.0
#pragma once

// Comparing numbers of different types exactly.

#include <Kohort/backend/config.hpp>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace Kohort::inline KOHORT_MODE::Impl {

// Under -std=c++20 the standard's traits leave out 128-bit numbers. These do not.

template <class T>
inline constexpr bool is_number = std::is_convertible_v<T, double> && !std::is_class_v<T> &&
                                  !std::is_union_v<T> && !std::is_enum_v<T>;

template <class T>
inline constexpr bool is_integer = (is_number<T> && std::numeric_limits<T>::is_integer);

__extension__ using Unsigned128 = unsigned __int128;

/// An unsigned integer of at least 32 bits that is as wide as `T`.
template <class T>
using UnsignedFor =
    std::conditional_t<sizeof(T) <= 4, std::uint32_t,
                       std::conditional_t<sizeof(T) <= 8, std::uint64_t, Unsigned128>>;

/// Whether an integer of any type is an index below `count`.
template <class Integer>
KOHORT_IMPL_FUNCTION bool is_below(Integer index, std::int64_t count) {
  static_assert(is_integer<Integer>, "Kohort: keys of bins and indices are integers");
  return static_cast<UnsignedFor<decltype(index + count)>>(index) <
         static_cast<std::uint64_t>(count);
}

template <class T>
inline constexpr bool is_half = (is_number<T> && !is_integer<T> && sizeof(T) == 2) ||
                                (std::is_class_v<T> &&
                                 (std::is_same_v<T, Kokkos::Experimental::half_t> ||
                                  std::is_same_v<T, Kokkos::Experimental::bhalf_t>));

/// The same value as a built-in number of at least 32 bits. A user's class counts as its `double`.
template <class T>
KOHORT_IMPL_FUNCTION auto as_number(const T& value) {
  if constexpr (is_half<T>) {
    return static_cast<float>(value);
  } else if constexpr (is_number<T>) {
    return +value;
  } else if constexpr (std::is_enum_v<T>) {
    return +static_cast<std::underlying_type_t<T>>(value);
  } else {
    return static_cast<double>(value);
  }
}

/// Whether `real`, which is some `Integer` rounded, was rounded up past the largest one.
template <class Integer, class Real>
KOHORT_IMPL_FUNCTION bool is_past_largest(Real real) {
  return real / 2 >= static_cast<Real>(Integer{1} << (std::numeric_limits<Integer>::digits - 1));
}

/// `a <= b`, without the loss that converting one number to the other's type can bring.
template <class A, class B>
KOHORT_IMPL_FUNCTION bool at_most(const A& a, const B& b) {
  if constexpr (is_half<A> && (is_number<B> || is_half<B>)) {
    return at_most(as_number(a), b);
  } else if constexpr (is_number<A> && is_half<B>) {
    return at_most(a, as_number(b));
  } else if constexpr (is_integer<A> && is_integer<B>) {
    if constexpr (std::numeric_limits<A>::is_signed && !std::numeric_limits<B>::is_signed) {
      if (a < 0) return true;
    } else if constexpr (!std::numeric_limits<A>::is_signed && std::numeric_limits<B>::is_signed) {
      if (b < 0) return false;
    }
    using Common = decltype(a + b);
    return static_cast<Common>(a) <= static_cast<Common>(b);
  } else if constexpr (is_integer<A> && is_number<B> && sizeof(A) >= sizeof(B)) {
    // Rounding keeps order, so only a tie needs a second look, and then both are whole.
    if (static_cast<B>(a) != b) return static_cast<B>(a) < b;
    return is_past_largest<A>(b) || a <= static_cast<A>(b);
  } else if constexpr (is_number<A> && is_integer<B> && sizeof(A) <= sizeof(B)) {
    if (a != static_cast<A>(b)) return a < static_cast<A>(b);
    return !is_past_largest<B>(a) && static_cast<B>(a) <= b;
  } else {
    return a <= b;
  }
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
