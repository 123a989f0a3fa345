// SPDX-License-Identifier: Apache-2.0
#pragma once

// Vectors of eight 32-bit words, on CPUs with AVX2. They use the compilers' built-in functions, as
// immintrin.h would add a third to the time to compile a file.

#include <Kohort/backend/host_memory.hpp>

#if defined(KOHORT_IMPL_HAS_SSE2) && defined(__AVX2__) && defined(__has_builtin)
#if __has_builtin(__builtin_shufflevector) && __has_builtin(__builtin_ia32_permvarsi256)
#define KOHORT_IMPL_HAS_SIMD
#endif
#endif

#ifdef KOHORT_IMPL_HAS_SIMD
namespace Kohort::inline KOHORT_MODE::Impl {

/// Operators work lane by lane, and a comparison leaves -1 where it holds.
using Simd32 = std::int32_t __attribute__((vector_size(32)));
inline constexpr int simd_lanes = sizeof(Simd32) / sizeof(std::int32_t);
inline constexpr Simd32 lane_numbers = {0, 1, 2, 3, 4, 5, 6, 7};

/// GCC splits a memcpy of this size in two.
struct __attribute__((packed, may_alias)) UnalignedSimd {
  Simd32 words;
};
inline Simd32 simd_load(const void* from) { return static_cast<const UnalignedSimd*>(from)->words; }
inline void simd_store(void* to, Simd32 words) { static_cast<UnalignedSimd*>(to)->words = words; }

/// `comparison ? a : b`, which older nvcc does not know on vectors.
inline Simd32 where(Simd32 comparison, Simd32 a, Simd32 b) {
  return (comparison & a) | (~comparison & b);
}

#ifndef __clang__
inline Simd32 lesser(Simd32 a, Simd32 b) { return __builtin_ia32_pminsd256(a, b); }
inline Simd32 greater(Simd32 a, Simd32 b) { return __builtin_ia32_pmaxsd256(a, b); }
#else
inline Simd32 lesser(Simd32 a, Simd32 b) { return __builtin_elementwise_min(a, b); }
inline Simd32 greater(Simd32 a, Simd32 b) { return __builtin_elementwise_max(a, b); }
#endif

template <int Lanes, int Bit, int FlipA, int FlipB, int Lane>
inline constexpr int picked_lane = (Lane & Bit) == 0 ? Lane ^ FlipA : Lanes + (Lane ^ FlipB);

/// Each lane takes a word of `a` or, if its number has `Bit`, of `b`. The word is that of the lane
/// whose number differs from its own in the bits `FlipA` or `FlipB`.
template <int Bit, int FlipA = 0, int FlipB = FlipA>
Simd32 pick(Simd32 a, Simd32 b) {
#define KOHORT_IMPL_FROM(lane) picked_lane<simd_lanes, Bit, FlipA, FlipB, lane>
  return __builtin_shufflevector(a, b, KOHORT_IMPL_FROM(0), KOHORT_IMPL_FROM(1),
                                 KOHORT_IMPL_FROM(2), KOHORT_IMPL_FROM(3), KOHORT_IMPL_FROM(4),
                                 KOHORT_IMPL_FROM(5), KOHORT_IMPL_FROM(6), KOHORT_IMPL_FROM(7));
#undef KOHORT_IMPL_FROM
}

/// A bit for each lane in which a comparison holds.
inline unsigned true_lanes(Simd32 comparison) {
  using Floats = float __attribute__((vector_size(32)));
  return __builtin_ia32_movmskps256(reinterpret_cast<Floats>(comparison));
}

inline unsigned lanes_below(Simd32 words, Simd32 bounds) { return true_lanes(words < bounds); }

/// For each mask, the numbers of its lanes and then of the others, four bits each from the lowest.
struct LaneOrders {
  std::int32_t of[1 << simd_lanes] = {};

  constexpr LaneOrders() {
    for (int mask = 0; mask < 1 << simd_lanes; ++mask) {
      for (int i = 2 * simd_lanes - 1; i >= 0; --i) {
        const int lane = i % simd_lanes;
        if ((mask >> lane & 1) != i / simd_lanes) of[mask] = of[mask] << 4 | lane;
      }
    }
  }
};
inline constexpr LaneOrders lane_orders;

/// The lanes in `mask`, followed by the others. Both keep their order.
inline Simd32 lanes_first(unsigned mask, Simd32 words) {
  return __builtin_ia32_permvarsi256(words, (Simd32{} + lane_orders.of[mask]) >> 4 * lane_numbers);
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
#endif
