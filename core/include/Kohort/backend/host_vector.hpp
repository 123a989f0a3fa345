// SPDX-License-Identifier: Apache-2.0
#pragma once

// Loops that compilers do not vectorise by themselves.

#include <Kohort/backend/host_memory.hpp>

#if defined(KOHORT_IMPL_HAS_SSE2) && defined(__AVX2__)
#include <immintrin.h>

#include <array>
#define KOHORT_IMPL_HAS_AVX2
#endif

namespace Kohort::inline KOHORT_MODE::Impl {

/// Writes the running sums, from `sum` on, of a multiple of four integers among the first `count`.
/// Returns how many, and advances `sum`.
template <bool Inclusive, class T>
int host_running_sums([[maybe_unused]] const T* items, [[maybe_unused]] int count,
                      [[maybe_unused]] T* sums, [[maybe_unused]] T& sum) {
  int done = 0;
#ifdef KOHORT_IMPL_HAS_SSE2
  if constexpr (std::is_integral_v<T> && sizeof(T) == 4) {
    __m128i carry = _mm_set1_epi32(static_cast<int>(sum));
    for (; done + 4 <= count; done += 4) {
      const __m128i own = _mm_loadu_si128(reinterpret_cast<const __m128i*>(items + done));
      __m128i through = _mm_add_epi32(own, _mm_slli_si128(own, 4));
      through = _mm_add_epi32(through, _mm_slli_si128(through, 8));
      _mm_storeu_si128(reinterpret_cast<__m128i*>(sums + done),
                       _mm_add_epi32(carry, Inclusive ? through : _mm_sub_epi32(through, own)));
      carry = _mm_add_epi32(carry, _mm_shuffle_epi32(through, 0xff));
    }
    sum = static_cast<T>(_mm_cvtsi128_si32(carry));
  }
#endif
  return done;
}

/// Removes `value` from `count` words, keeping the others in order, and returns how many are left.
/// A CPU that cannot do this in vectors removes none, and no CPU removes any of the last few.
inline int host_drop_value([[maybe_unused]] std::uint32_t* words, int count,
                           [[maybe_unused]] std::uint32_t value) {
#ifdef KOHORT_IMPL_HAS_AVX2
  constexpr int lanes = 8;
  // For each mask of dropped lanes, the other lanes' numbers, a byte each.
  static constexpr auto others = [] {
    std::array<std::uint64_t, 1 << lanes> table{};
    for (unsigned mask = 0; mask < table.size(); ++mask) {
      for (int lane = lanes - 1; lane >= 0; --lane) {
        if ((mask >> lane & 1U) == 0) table[mask] = table[mask] << 8U | static_cast<unsigned>(lane);
      }
    }
    return table;
  }();
  const __m256i dropped = _mm256_set1_epi32(static_cast<int>(value));
  const std::uint32_t* from = words;
  std::uint32_t* to = words;
  for (; count >= lanes; count -= lanes, from += lanes) {
    const __m256i own = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(from));
    const int mask = _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpeq_epi32(own, dropped)));
    const __m256i order =
        _mm256_cvtepu8_epi32(_mm_loadl_epi64(reinterpret_cast<const __m128i*>(&others[mask])));
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(to), _mm256_permutevar8x32_epi32(own, order));
    to += lanes - __builtin_popcount(mask);
  }
  for (; count > 0; --count) *to++ = *from++;
  return static_cast<int>(to - words);
#else
  return count;
#endif
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
