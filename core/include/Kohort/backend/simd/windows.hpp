// SPDX-License-Identifier: Apache-2.0
#pragma once

// Work on eight neighbouring items at once, which takes the place of a loop over a short run. A CPU
// mispredicts the end of nearly every such loop.

#include <Kohort/backend/host_memory.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

inline constexpr int window_items = 8;

#ifdef KOHORT_IMPL_HAS_SSE2
template <class T>
inline constexpr bool finds_breaks = std::is_integral_v<T> && sizeof(T) == 4;
template <class T>
inline constexpr bool sums_windows = std::is_same_v<T, double> || std::is_same_v<T, float> ||
                                     (std::is_integral_v<T> && (sizeof(T) == 4 || sizeof(T) == 8));

inline __m128i load_vector(const void* address) {
  return _mm_loadu_si128(static_cast<const __m128i*>(address));
}

/// A bit for each of a window's integers that differs from the one before it.
template <class T>
unsigned window_breaks(const T* items) {
  const auto repeats = [&](const T* four) {
    return _mm_cmpeq_epi32(load_vector(four), load_vector(four - 1));
  };
  const __m128i both = _mm_packs_epi32(repeats(items), repeats(items + 4));
  return ~static_cast<unsigned>(_mm_movemask_epi8(_mm_packs_epi16(both, both))) & 0xffU;
}

template <class T>
__m128i add_vectors(__m128i a, __m128i b) {
  if constexpr (std::is_same_v<T, double>) {
    return _mm_castpd_si128(_mm_add_pd(_mm_castsi128_pd(a), _mm_castsi128_pd(b)));
  } else if constexpr (std::is_same_v<T, float>) {
    return _mm_castps_si128(_mm_add_ps(_mm_castsi128_ps(a), _mm_castsi128_ps(b)));
  } else {
    return sizeof(T) == 8 ? _mm_add_epi64(a, b) : _mm_add_epi32(a, b);
  }
}

/// The sum of a window's first `count` items. The others must exist, and may hold anything.
template <class T>
T window_sum(const T* items, int count) {
  alignas(cache_line) static constexpr std::int64_t ones_then_zeros[2 * window_items] = {
      -1, -1, -1, -1, -1, -1, -1, -1};
  const char* masks =
      reinterpret_cast<const char*>(ones_then_zeros + window_items) - count * sizeof(T);
  const auto part = [&](int i) {
    return _mm_and_si128(load_vector(items + i * 16 / sizeof(T)), load_vector(masks + i * 16));
  };
  __m128i sum = add_vectors<T>(part(0), part(1));
  if constexpr (sizeof(T) == 8) sum = add_vectors<T>(sum, add_vectors<T>(part(2), part(3)));
  sum = add_vectors<T>(sum, _mm_unpackhi_epi64(sum, sum));
  if constexpr (sizeof(T) == 4) sum = add_vectors<T>(sum, _mm_srli_epi64(sum, 32));
  T first;
  std::memcpy(&first, &sum, sizeof(T));
  return first;
}
#else
template <class T>
inline constexpr bool finds_breaks = false;
template <class T>
inline constexpr bool sums_windows = false;
template <class T>
unsigned window_breaks(const T* items);
template <class T>
T window_sum(const T* items, int count);
#endif

}  // namespace Kohort::inline KOHORT_MODE::Impl
