// SPDX-License-Identifier: Apache-2.0
#pragma once

// The operations of vector.hpp with AVX-512F.

#include <Kohort/backend/simd/lane_orders.hpp>

#if KOHORT_IMPL_SIMD_BYTES == 64
namespace Kohort::inline KOHORT_MODE::Impl::inline KOHORT_IMPL_SIMD {

#ifdef __clang__
inline Simd32 lesser(Simd32 a, Simd32 b) { return __builtin_elementwise_min(a, b); }
inline Simd32 greater(Simd32 a, Simd32 b) { return __builtin_elementwise_max(a, b); }
#define KOHORT_IMPL_EXTREME(which, a, b) __builtin_ia32_##which##pd512(a, b, 4)
#else
inline Simd32 lesser(Simd32 a, Simd32 b) { return __builtin_ia32_pminsd512_mask(a, b, a, 0xffff); }
inline Simd32 greater(Simd32 a, Simd32 b) { return __builtin_ia32_pmaxsd512_mask(a, b, a, 0xffff); }
#define KOHORT_IMPL_EXTREME(which, a, b) __builtin_ia32_##which##pd512_mask(a, b, a, 0xff, 4)
#endif

inline Simd64 lesser(Simd64 a, Simd64 b) {
  return reinterpret_cast<Simd64>(KOHORT_IMPL_EXTREME(min, as_doubles(a), as_doubles(b)));
}
inline Simd64 greater(Simd64 a, Simd64 b) {
  return reinterpret_cast<Simd64>(KOHORT_IMPL_EXTREME(max, as_doubles(a), as_doubles(b)));
}
#undef KOHORT_IMPL_EXTREME

inline constexpr int less_than_predicate = 1;

inline unsigned lanes_below(Simd32 words, Simd32 bounds) {
  return __builtin_ia32_cmpd512_mask(words, bounds, less_than_predicate, 0xffff);
}
inline unsigned lanes_below(Simd64 words, Simd64 bounds) {
  return __builtin_ia32_cmpq512_mask(words, bounds, less_than_predicate, 0xff);
}

inline Simd32 lanes_in(unsigned mask, Simd32 words) {
  return __builtin_ia32_compresssi512_mask(words, words, static_cast<std::uint16_t>(mask));
}

/// A table for sixteen lanes would fill the cache.
inline Simd32 lanes_first(unsigned mask, Simd32 words) {
  const Simd32 others = lanes_in(~mask, words);
  return __builtin_ia32_compresssi512_mask(words, shuffle<Blend<0, 15>>(others, others),
                                           static_cast<std::uint16_t>(mask));
}
inline Simd64 lanes_first(unsigned mask, Simd64 words) {
  const Simd64 order = (Simd64{} + lane_orders.of[mask]) >> 4 * wide_lane_numbers;
#ifdef __clang__
  return __builtin_ia32_permvardi512(words, order);
#else
  return __builtin_ia32_permvardi512_mask(words, order, words, 0xff);
#endif
}

}  // namespace Kohort::inline KOHORT_MODE::Impl::inline KOHORT_IMPL_SIMD
#endif
