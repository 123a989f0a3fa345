// SPDX-License-Identifier: Apache-2.0
#pragma once

// Loops that compilers do not vectorise by themselves.

#include <Kohort/backend/simd/vector.hpp>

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

/// Whether `host_pack` has vectors for items of this type.
template <class T>
inline constexpr bool packs_in_vectors =
#ifdef KOHORT_IMPL_HAS_SIMD
    std::is_trivially_copyable_v<T> && (sizeof(T) == 4 || sizeof(T) == 8);
#else
    false;
#endif

/// Copies the items that pass `test(i)` to `to`, in order, and counts them. `to` has room for all,
/// and may be `items` or lie before it.
template <class T, class Test>
int host_pack(const T* items, int count, T* to, const Test& test) {
  std::ptrdiff_t kept = 0;
  int done = 0;
#ifdef KOHORT_IMPL_HAS_SIMD
  if constexpr (packs_in_vectors<T>) {
    constexpr int lanes = sizeof(Simd32) / sizeof(T), least = 4 * lanes, most = 256;
    while (count - done >= least) {
      const int size = std::min((count - done) & -least, +most);
      // The tests, on their own, vectorise.
      alignas(Simd32) std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t> passes[most];
      for (int i = 0; i < size; ++i) passes[i] = test(done + i) ? -1 : 0;
      const T* from = items + done;
      for (std::ptrdiff_t first = 0; first < size; first += least) {
        for (std::ptrdiff_t i = first; i < first + least; i += lanes) {
          const unsigned mask = true_lanes(simd_load(passes + i));
          simd_store(to + kept, lanes_first(mask, simd_load(from + i)));
          kept += __builtin_popcountll(mask) / (sizeof(T) / 4);
        }
      }
      done += size;
    }
  }
#endif
  for (; done < count; ++done) {
    const bool passes = test(done);
    to[kept] = items[done];
    kept += passes ? 1 : 0;
  }
  return static_cast<int>(kept);
}

/// Removes `value` from `count` words, keeping the others in order, and returns how many are left.
/// A CPU that cannot do this in vectors removes none, and no CPU removes any of the last few.
inline int host_drop_value([[maybe_unused]] std::uint32_t* words, int count,
                           [[maybe_unused]] std::uint32_t value) {
#ifdef KOHORT_IMPL_HAS_SIMD
  const std::uint32_t* from = words;
  std::uint32_t* to = words;
  KOHORT_IMPL_LONG_LOOP
  for (; count >= simd_lanes; count -= simd_lanes, from += simd_lanes) {
    const Simd32 own = simd_load(from);
    const unsigned others = true_lanes(own == static_cast<std::int32_t>(value)) ^ 0xffU;
    simd_store(to, lanes_first(others, own));
    to += __builtin_popcountll(others);
  }
  for (; count > 0; --count) *to++ = *from++;
  return static_cast<int>(to - words);
#else
  return count;
#endif
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
