// SPDX-License-Identifier: Apache-2.0
#pragma once

// The operations of vector.hpp with AVX2.

#include <Kohort/backend/simd/lane_orders.hpp>

#if KOHORT_IMPL_SIMD_BYTES == 32
namespace Kohort::inline KOHORT_MODE::Impl::inline KOHORT_IMPL_SIMD {

#ifdef __clang__
inline Simd32 lesser(Simd32 a, Simd32 b) { return __builtin_elementwise_min(a, b); }
inline Simd32 greater(Simd32 a, Simd32 b) { return __builtin_elementwise_max(a, b); }
#else
inline Simd32 lesser(Simd32 a, Simd32 b) { return __builtin_ia32_pminsd256(a, b); }
inline Simd32 greater(Simd32 a, Simd32 b) { return __builtin_ia32_pmaxsd256(a, b); }
#endif

inline Simd64 lesser(Simd64 a, Simd64 b) {
  return reinterpret_cast<Simd64>(__builtin_ia32_minpd256(as_doubles(a), as_doubles(b)));
}
inline Simd64 greater(Simd64 a, Simd64 b) {
  return reinterpret_cast<Simd64>(__builtin_ia32_maxpd256(as_doubles(a), as_doubles(b)));
}

inline unsigned lanes_below(Simd32 words, Simd32 bounds) {
  using Floats = float __attribute__((vector_size(32)));
  return __builtin_ia32_movmskps256(reinterpret_cast<Floats>(words < bounds));
}
inline unsigned lanes_below(Simd64 words, Simd64 bounds) {
  return __builtin_ia32_movmskpd256(as_doubles(less_mask(words, bounds)));
}

inline Simd32 lanes_first(unsigned mask, Simd32 words) {
  return __builtin_ia32_permvarsi256(words,
                                     (Simd32{} + lane_orders.of[mask]) >> 4 * narrow_lane_numbers);
}
inline Simd64 lanes_first(unsigned mask, Simd64 words) {
  return reinterpret_cast<Simd64>(__builtin_ia32_permvarsi256(
      reinterpret_cast<Simd32>(words), simd_load(part_orders<4, std::int32_t>.of[mask])));
}

}  // namespace Kohort::inline KOHORT_MODE::Impl::inline KOHORT_IMPL_SIMD
#endif
