// SPDX-License-Identifier: Apache-2.0
#pragma once

// Vectors of eight 32-bit words, on CPUs with AVX2. They use the compilers' built-in functions, as
// immintrin.h would add a third to the time to compile a file.

#include <Kohort/backend/host_memory.hpp>

#if defined(KOHORT_IMPL_HAS_SSE2) && defined(__AVX2__) && defined(__has_builtin)
#if __has_builtin(__builtin_shufflevector) && __has_builtin(__builtin_ia32_permvarsi256)
#define KOHORT_IMPL_HAS_WORDS
#endif
#endif

#ifdef KOHORT_IMPL_HAS_WORDS
namespace Kohort::inline KOHORT_MODE::Impl {

/// Operators work lane by lane, and a comparison leaves -1 where it holds.
using Words = std::int32_t __attribute__((vector_size(32)));
inline constexpr int word_lanes = sizeof(Words) / sizeof(std::int32_t);
inline constexpr Words lane_numbers = {0, 1, 2, 3, 4, 5, 6, 7};

/// GCC splits a memcpy of this size in two.
struct __attribute__((packed, may_alias)) WordsAnywhere {
  Words words;
};
inline Words load_words(const void* from) { return static_cast<const WordsAnywhere*>(from)->words; }
inline void store_words(void* to, Words words) { static_cast<WordsAnywhere*>(to)->words = words; }

inline Words lesser(Words a, Words b) { return a < b ? a : b; }
inline Words greater(Words a, Words b) { return a < b ? b : a; }

/// Each lane takes a word of `a` or, if its number has `Bit`, of `b`. The word is that of the lane
/// whose number differs from its own in the bits `FlipA` or `FlipB`.
template <int Bit, int FlipA = 0, int FlipB = FlipA>
Words pick(Words a, Words b) {
#define KOHORT_IMPL_FROM(lane) ((lane & Bit) == 0 ? lane ^ FlipA : word_lanes + (lane ^ FlipB))
  return __builtin_shufflevector(a, b, KOHORT_IMPL_FROM(0), KOHORT_IMPL_FROM(1),
                                 KOHORT_IMPL_FROM(2), KOHORT_IMPL_FROM(3), KOHORT_IMPL_FROM(4),
                                 KOHORT_IMPL_FROM(5), KOHORT_IMPL_FROM(6), KOHORT_IMPL_FROM(7));
#undef KOHORT_IMPL_FROM
}

/// A bit for each lane in which a comparison holds.
inline unsigned true_lanes(Words comparison) {
  using Floats = float __attribute__((vector_size(32)));
  return __builtin_ia32_movmskps256(reinterpret_cast<Floats>(comparison));
}

/// For each mask, the numbers of its lanes and then of the others, four bits each from the lowest.
struct LaneOrders {
  std::int32_t of[1 << word_lanes] = {};

  constexpr LaneOrders() {
    for (int mask = 0; mask < 1 << word_lanes; ++mask) {
      for (int i = 2 * word_lanes - 1; i >= 0; --i) {
        const int lane = i % word_lanes;
        if ((mask >> lane & 1) != i / word_lanes) of[mask] = of[mask] << 4 | lane;
      }
    }
  }
};
inline constexpr LaneOrders lane_orders;

/// The lanes in `mask`, followed by the others. Both keep their order.
inline Words lanes_first(unsigned mask, Words words) {
  return __builtin_ia32_permvarsi256(words, (Words{} + lane_orders.of[mask]) >> 4 * lane_numbers);
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
#endif
