// SPDX-License-Identifier: Apache-2.0
#pragma once

// Loops that compilers do not vectorise by themselves.

#include <Kohort/backend/simd/words.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// Writes the running sums, from `sum` on, of a multiple of four integers among the first `count`.
/// Returns how many, and advances `sum`.
template <bool Inclusive, class T>
int host_running_sums([[maybe_unused]] const T* items, [[maybe_unused]] int count,
                      [[maybe_unused]] T* sums, [[maybe_unused]] T& sum) {
  int done = 0;
#ifdef KOHORT_IMPL_HAS_SSE2
  if constexpr (std::is_integral_v<T> && sizeof(T) == 4) {
    // AVX2's shifts across lanes take two instructions each, as many as two narrow vectors need.
#if KOHORT_IMPL_SIMD_BYTES == 64
    Simd32 before = Simd32{} + static_cast<std::int32_t>(sum);
    for (; done + 16 <= count; done += 16) {
      Simd32 through = simd_load(items + done);
      through = wrapping_sum(through, shuffle<ShiftUp<1>>(Simd32{}, through));
      through = wrapping_sum(through, shuffle<ShiftUp<2>>(Simd32{}, through));
      through = wrapping_sum(through, shuffle<ShiftUp<4>>(Simd32{}, through));
      through = wrapping_sum(through, shuffle<ShiftUp<8>>(Simd32{}, through));
      const Simd32 own = shuffle<ShiftUp<Inclusive ? 0 : 1>>(Simd32{}, through);
      simd_store(sums + done, wrapping_sum(before, own));
      before = wrapping_sum(before, shuffle<LastWord>(through, through));
    }
    sum = static_cast<T>(before[0]);
#endif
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
    std::is_trivially_copyable_v<T> && (sizeof(T) == 4 || sizeof(T) == 8) &&
    sizeof(Simd32) >= 4 * sizeof(T);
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
    using Words = SimdWords<sizeof(T)>;
    constexpr int lanes = Words::lanes, least = 4 * lanes, most = 256;
    while (count - done >= least) {
      const int size = std::min((count - done) & -least, +most);
      // The tests, on their own, vectorise.
      alignas(Simd32) typename Words::Word passes[most];
      for (int i = 0; i < size; ++i) passes[i] = test(done + i) ? -1 : 0;
      const T* from = items + done;
      for (std::ptrdiff_t first = 0; first < size; first += least) {
        for (std::ptrdiff_t i = first; i < first + least; i += lanes) {
          const unsigned mask = lanes_below(Words::load(passes + i), typename Words::Vector{});
          simd_store(to + kept, lanes_in(mask, Words::load(from + i)));
          kept += __builtin_popcountll(mask);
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

/// Whether all of `Count` words are below `bound`, which is from 1 to INT32_MAX. False without
/// vectors.
template <int Count>
bool host_all_below([[maybe_unused]] const std::uint32_t* words, [[maybe_unused]] int bound) {
#ifdef KOHORT_IMPL_HAS_SIMD
  constexpr int lanes = SimdWords<4>::lanes;
  static_assert(Count % lanes == 0);
  // With the sign flipped, signed words are in the order of unsigned ones.
  Simd32 most = Simd32{} + INT32_MIN;
  KOHORT_IMPL_LONG_LOOP
  for (int i = 0; i < Count; i += lanes) most = greater(most, simd_load(words + i) ^ INT32_MIN);
  return lanes_below(Simd32{} + ((bound - 1) ^ INT32_MIN), most) == 0;
#else
  return false;
#endif
}

/// Copies the `count` words at `from` that are not `value` to `to`, which may be `from`, and counts
/// them. It keeps the last few whatever they are. Without vectors it keeps all.
inline int host_drop_value(const std::uint32_t* from, int count,
                           [[maybe_unused]] std::uint32_t value, std::uint32_t* to) {
  std::uint32_t* const first = to;
#ifdef KOHORT_IMPL_HAS_SIMD
  constexpr int lanes = SimdWords<4>::lanes;
  KOHORT_IMPL_LONG_LOOP
  for (; count >= lanes; count -= lanes, from += lanes) {
    const Simd32 own = simd_load(from);
    // Only equal words have no bit but the sign.
    const unsigned others =
        lanes_below(Simd32{} + INT32_MIN, own ^ (static_cast<std::int32_t>(value) ^ INT32_MIN));
    simd_store(to, lanes_in(others, own));
    to += __builtin_popcountll(others);
  }
#endif
  for (; count > 0; --count) *to++ = *from++;
  return static_cast<int>(to - first);
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
