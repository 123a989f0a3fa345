// SPDX-License-Identifier: Apache-2.0
#pragma once

// The operations of vector.hpp with NEON. Compilers' built-in functions for it differ, but their
// assembly does not.

#include <Kohort/backend/simd/lane_orders.hpp>

#if KOHORT_IMPL_SIMD_BYTES == 16
namespace Kohort::inline KOHORT_MODE::Impl::inline KOHORT_IMPL_SIMD {

inline Simd32 lesser(Simd32 a, Simd32 b) { return a < b ? a : b; }
inline Simd32 greater(Simd32 a, Simd32 b) { return a > b ? a : b; }

inline Simd64 lesser(Simd64 a, Simd64 b) {
  Simd64 least;
  asm("fmin %0.2d, %1.2d, %2.2d" : "=w"(least) : "w"(a), "w"(b));
  return least;
}
inline Simd64 greater(Simd64 a, Simd64 b) {
  Simd64 most;
  asm("fmax %0.2d, %1.2d, %2.2d" : "=w"(most) : "w"(a), "w"(b));
  return most;
}

inline unsigned sum_of_lanes(Simd32 words) {
  Simd32 sum;
  asm("addv %s0, %1.4s" : "=w"(sum) : "w"(words));
  return sum[0];
}

inline unsigned lanes_below(Simd32 words, Simd32 bounds) {
  return sum_of_lanes((words < bounds) & Simd32{1, 2, 4, 8});
}
inline unsigned lanes_below(Simd64 words, Simd64 bounds) {
  return sum_of_lanes(reinterpret_cast<Simd32>(words < bounds) & Simd32{1, 0, 2, 0});
}

template <class Vector>
Vector lanes_first(unsigned mask, Vector words) {
  constexpr int lanes = sizeof(words) / sizeof(words[0]);
  const auto order = simd_load(part_orders<lanes, std::uint8_t>.of[mask]);
  Vector moved;
  asm("tbl %0.16b, {%1.16b}, %2.16b" : "=w"(moved) : "w"(words), "w"(order));
  return moved;
}

}  // namespace Kohort::inline KOHORT_MODE::Impl::inline KOHORT_IMPL_SIMD
#endif
