// SPDX-License-Identifier: Apache-2.0
#pragma once

// Small integer helpers.

#include <Kohort/backend/config.hpp>
#include <Kokkos_BitManipulation.hpp>
#include <cstdint>

namespace Kohort::inline KOHORT_MODE::Impl {

/// 2^64 over the golden ratio: an odd factor that spreads bits well.
inline constexpr std::uint64_t golden_factor = 0x9e3779b97f4a7c15U;

/// The lowest `count` bits, for a count from 0 to the width of `Mask`.
template <class Mask>
KOHORT_IMPL_FUNCTION constexpr Mask low_bits(int count) {
  return count >= static_cast<int>(8 * sizeof(Mask)) ? ~Mask{0} : (Mask{1} << count) - 1;
}

template <class Mask>
KOHORT_IMPL_FUNCTION int count_bits(Mask mask) {
  return Kokkos::Experimental::popcount_builtin(mask);
}

/// The mask must not be empty.
template <class Mask>
KOHORT_IMPL_FUNCTION int lowest_bit(Mask mask) {
  return Kokkos::Experimental::countr_zero_builtin(mask);
}

/// The mask must not be empty.
template <class Mask>
KOHORT_IMPL_FUNCTION int highest_bit(Mask mask) {
  return static_cast<int>(8 * sizeof(Mask)) - 1 - Kokkos::Experimental::countl_zero_builtin(mask);
}

template <class T>
KOHORT_IMPL_FUNCTION constexpr T divide_up(T count, std::type_identity_t<T> step) {
  return count / step + (count % step != 0 ? 1 : 0);
}

template <class T>
KOHORT_IMPL_FUNCTION constexpr T round_up(T count, std::type_identity_t<T> step) {
  return divide_up(count, step) * step;
}

// These take values, as device code cannot bind a reference to a static constexpr member.

template <class T>
KOHORT_IMPL_FUNCTION constexpr T smaller(T a, std::type_identity_t<T> b) {
  return b < a ? b : a;
}

template <class T>
KOHORT_IMPL_FUNCTION constexpr T larger(T a, std::type_identity_t<T> b) {
  return a < b ? b : a;
}

template <std::size_t... Sizes>
inline constexpr std::size_t largest = [] {
  std::size_t most = 0;
  ((most = larger(most, Sizes)), ...);
  return most;
}();

/// `clamp_count` by comparisons of 32 bits. AMD's GPUs order 64 bits only in vector registers, and
/// would keep two for each constant that the result is later compared with.
KOHORT_IMPL_FUNCTION constexpr int clamp_count_by_halves(std::int64_t count, int most) {
  const auto high = static_cast<int>(count >> 32);
  const auto low = static_cast<unsigned>(high != 0 ? ~(high >> 31) : count);
  return static_cast<int>(smaller(low, static_cast<unsigned>(most)));
}

/// `count` limited to the range from 0 to `most`, which is not negative. Keep the order of the two
/// steps: for sm_90, ptxas 13.0 can invert a comparison of `max(min(count, most), 0)` with `most`.
template <class T>
KOHORT_IMPL_FUNCTION constexpr int clamp_count(T count, int most) {
#ifdef __HIP_DEVICE_COMPILE__
  if constexpr (std::is_same_v<T, std::int64_t>) return clamp_count_by_halves(count, most);
#endif
  return static_cast<int>(smaller<T>(larger<T>(count, 0), most));
}

KOHORT_IMPL_FUNCTION constexpr int gcd(int a, int b) {
  while (b != 0) {
    const int rest = a % b;
    a = b;
    b = rest;
  }
  return a;
}

KOHORT_IMPL_FUNCTION constexpr int lcm(int a, int b) { return a / gcd(a, b) * b; }

/// The largest odd number that does not exceed `value`, and at least 1.
KOHORT_IMPL_FUNCTION constexpr int odd_floor(std::size_t value) {
  return value == 0 ? 1 : static_cast<int>((value - 1) | 1U);
}

/// The largest power of two that does not exceed `value`, and at least 1.
KOHORT_IMPL_FUNCTION constexpr int floor_power_of_two(std::size_t value) {
  int power = 1;
  while (2 * static_cast<std::size_t>(power) <= value) power *= 2;
  return power;
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
