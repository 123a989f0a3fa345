// SPDX-License-Identifier: Apache-2.0
#pragma once

// Vectors of 32-bit or 64-bit words, on whichever instruction set there is.

#include <Kohort/backend/simd/avx2.hpp>
#include <Kohort/backend/simd/avx512.hpp>
#include <Kohort/backend/simd/neon.hpp>

#ifdef KOHORT_IMPL_HAS_SIMD
namespace Kohort::inline KOHORT_MODE::Impl::inline KOHORT_IMPL_SIMD {

template <class Vector>
Vector lanes_in(unsigned mask, Vector words) {
  return lanes_first(mask, words);
}

/// `least` and `most` take any words. `lesser` and `greater` are quicker, but take only those from
/// `floor` to `padding`, or those that `for_network` gives. That keeps the order of words within
/// `reach` of `middle`, and puts none after `padding`.
template <int Bytes>
struct SimdWords;

template <>
struct SimdWords<4> {
  using Word = std::int32_t;
  using Vector = Simd32;
  static constexpr int lanes = sizeof(Vector) / sizeof(Word);
  static constexpr bool takes_any = true;
  static constexpr Word padding = INT32_MAX;
  static constexpr std::uint64_t reach = UINT64_MAX;

  static Vector numbers() { return narrow_lane_numbers; }
  static Vector load(const void* from) { return simd_load(from); }
  static Vector least(Vector a, Vector b) { return lesser(a, b); }
  static Vector most(Vector a, Vector b) { return greater(a, b); }
  static Vector for_network(Vector words, Word) { return words; }
  static Vector from_network(Vector words, Word) { return words; }
};

/// AVX2 and NEON have no minimum of 64-bit integers, and AVX-512's has half the throughput of that
/// of doubles.
template <>
struct SimdWords<8> {
  using Word = long long;
  using Vector = Simd64;
  static constexpr int lanes = sizeof(Vector) / sizeof(Word);
  static constexpr bool takes_any = false;
  /// The bits of the least normal double, and of the greatest finite one.
  static constexpr Word floor = Word{1} << 52U;
  static constexpr Word padding = (Word{0x7ff} << 52U) - 1;
  static constexpr std::uint64_t reach = padding - floor;

  static Vector numbers() { return wide_lane_numbers; }
  static Vector load(const void* from) { return reinterpret_cast<Vector>(simd_load(from)); }
  static Vector least(Vector a, Vector b) { return where(less_mask(a, b), a, b); }
  static Vector most(Vector a, Vector b) { return where(less_mask(a, b), b, a); }

  static Vector for_network(Vector words, Word middle) {
    words -= middle;
    const Vector is_negative = less_mask(words, Vector{});
    return ((words ^ is_negative) + floor) | (words & INT64_MIN);
  }
  static Vector from_network(Vector words, Word middle) {
    return wrapping_sum(((words & INT64_MAX) - floor) ^ less_mask(words, Vector{}), middle);
  }
};

/// Sorting in vectors as narrow as NEON's is kept to where a radix sort's counters cost most.
inline constexpr int longest_simd_sort = sizeof(Simd32) > 16 ? INT32_MAX : 512;

}  // namespace Kohort::inline KOHORT_MODE::Impl::inline KOHORT_IMPL_SIMD
#endif
