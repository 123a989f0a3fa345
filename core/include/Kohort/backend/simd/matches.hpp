// SPDX-License-Identifier: Apache-2.0
#pragma once

// Counting how often a few known values occur, by comparing whole vectors with each.

#include <Kohort/backend/simd/words.hpp>

#ifdef KOHORT_IMPL_HAS_SIMD
namespace Kohort::inline KOHORT_MODE::Impl::inline KOHORT_IMPL_SIMD {

/// Counts each of four `values` among `count` words of their size, which fill whole vectors.
template <class Word>
void count_matches(const void* words, int count, const Word (&values)[4], int (&counts)[4]) {
  using Words = SimdWords<sizeof(Word)>;
  using Vector = typename Words::Vector;
  Vector tallies[4] = {};
  for (int i = 0; i < count; i += Words::lanes) {
    const Vector own = Words::load(static_cast<const Word*>(words) + i);
    for (int k = 0; k < 4; ++k) {
#if KOHORT_IMPL_SIMD_BYTES == 64 && !defined(__NVCC__)
      tallies[k] = own == values[k] ? tallies[k] + 1 : tallies[k];  // One masked addition.
#else
      tallies[k] -= reinterpret_cast<Vector>(own == values[k]);
#endif
    }
  }
  for (int k = 0; k < 4; ++k) {
    Word sum = 0;
    for (int lane = 0; lane < Words::lanes; ++lane) sum += tallies[k][lane];
    counts[k] = static_cast<int>(sum);
  }
}

}  // namespace Kohort::inline KOHORT_MODE::Impl::inline KOHORT_IMPL_SIMD
#endif

namespace Kohort::inline KOHORT_MODE::Impl {

/// Only AVX-512 can pack bytes by a mask. Without that, sifting is no quicker than counting.
#if KOHORT_IMPL_SIMD_BYTES == 64 && defined(__AVX512BW__) && defined(__AVX512VBMI2__)
constexpr bool sifts_bytes = true;

/// Adds to `counts` how often each of the `values` occurs among `count` words, a multiple of 64,
/// and lists the others in `rest` in any order. Returns how many those are, or -1 if some word is
/// no byte. It calls `meanwhile(i)` before it reads the 64 words from i on.
template <int Values, class Meanwhile>
int host_sift_bytes(const std::uint32_t* words, int count, const std::uint8_t (&values)[Values],
                    int (&counts)[Values], std::uint8_t* rest, const Meanwhile& meanwhile) {
  using Bytes = char __attribute__((vector_size(64)));
  using Unsigned = std::uint32_t __attribute__((vector_size(64)));
  Bytes patterns[Values];
  for (int k = 0; k < Values; ++k) patterns[k] = Bytes{} + static_cast<char>(values[k]);
  Unsigned all{};
  int left = 0;
  for (int i = 0; i < count; i += 64) {
    meanwhile(i);
    Unsigned packed{};
    for (int j = 0; j < 4; ++j) {
      const auto own = reinterpret_cast<Unsigned>(simd_load(words + i + 16 * j));
      all |= own;
      packed |= own << 8 * j;
    }
    const auto bytes = reinterpret_cast<Bytes>(packed);
    std::uint64_t found = 0;
    for (int k = 0; k < Values; ++k) {
      const std::uint64_t same = __builtin_ia32_cmpb512_mask(bytes, patterns[k], 0, UINT64_MAX);
      counts[k] += __builtin_popcountll(same);
      found |= same;
    }
    simd_store(rest + left,
               reinterpret_cast<Simd32>(__builtin_ia32_compressqi512_mask(bytes, bytes, ~found)));
    left += __builtin_popcountll(~found);
  }
  return lanes_below(Simd32{}, reinterpret_cast<Simd32>(all >> 8)) == 0 ? left : -1;
}
#else
constexpr bool sifts_bytes = false;

template <class... Arguments>
int host_sift_bytes(const Arguments&...) {
  return -1;
}
#endif

}  // namespace Kohort::inline KOHORT_MODE::Impl
