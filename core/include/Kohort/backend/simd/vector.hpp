// SPDX-License-Identifier: Apache-2.0
#pragma once

// A CPU's widest vectors, and what compilers can do with them on any instruction set. Each set's
// own header adds these operations for each width of word:
//
//   lesser(a, b), greater(a, b)  lane by lane; 64-bit words count as normal, finite doubles
//   lanes_below(words, bounds)   a bit for each lane
//   lanes_first(mask, words)     the lanes in `mask` in their order, and then the others
//   lanes_in(mask, words)        the same without the others, where that is quicker
//
// They use built-in functions, as immintrin.h would add a third to the time to compile a file.

#include <Kohort/backend/host_memory.hpp>

#ifdef __has_builtin
#if !__has_builtin(__builtin_shufflevector)
#elif defined(KOHORT_IMPL_HAS_SSE2) && defined(__AVX512F__)
#define KOHORT_IMPL_SIMD_BYTES 64
#define KOHORT_IMPL_SIMD Avx512
#elif defined(KOHORT_IMPL_HAS_SSE2) && defined(__AVX2__)
#define KOHORT_IMPL_SIMD_BYTES 32
#define KOHORT_IMPL_SIMD Avx2
// No GPU compiler has been tried on this code for Arm.
#elif defined(__AARCH64EL__) && defined(__ARM_NEON) && !defined(__CUDACC__) && \
    !defined(__HIPCC__) && !defined(SYCL_LANGUAGE_VERSION)
#define KOHORT_IMPL_SIMD_BYTES 16
#define KOHORT_IMPL_SIMD Neon
#endif
#endif

#ifndef KOHORT_IMPL_SIMD
#define KOHORT_IMPL_SIMD_BYTES 0
#else
#define KOHORT_IMPL_HAS_SIMD

// A program's files may differ in their instruction set, so each has a namespace.
namespace Kohort::inline KOHORT_MODE::Impl::inline KOHORT_IMPL_SIMD {

/// Operators work lane by lane, and a comparison leaves -1 where it holds.
using Simd32 = std::int32_t __attribute__((vector_size(KOHORT_IMPL_SIMD_BYTES)));
using Simd64 = long long __attribute__((vector_size(KOHORT_IMPL_SIMD_BYTES)));
using SimdDoubles = double __attribute__((vector_size(KOHORT_IMPL_SIMD_BYTES)));

/// GCC splits a memcpy of this size in two.
struct __attribute__((packed, may_alias)) UnalignedSimd {
  Simd32 words;
};

inline Simd32 simd_load(const void* from) { return static_cast<const UnalignedSimd*>(from)->words; }
inline void simd_store(void* to, Simd32 words) { static_cast<UnalignedSimd*>(to)->words = words; }
inline void simd_store(void* to, Simd64 words) { simd_store(to, reinterpret_cast<Simd32>(words)); }

/// `a < b`, whose 64-bit lanes older nvcc takes for `long` and does not convert.
inline Simd64 less_mask(Simd64 a, Simd64 b) { return reinterpret_cast<Simd64>(a < b); }
inline Simd32 less_mask(Simd32 a, Simd32 b) { return a < b; }

/// `comparison ? a : b`, which older nvcc does not know on vectors.
template <class Vector>
Vector where(Vector comparison, Vector a, Vector b) {
  return (comparison & a) | (~comparison & b);
}

/// `words + more`, which may wrap around.
inline Simd64 wrapping_sum(Simd64 words, long long more) {
  using Unsigned = unsigned long long __attribute__((vector_size(KOHORT_IMPL_SIMD_BYTES)));
  return reinterpret_cast<Simd64>(reinterpret_cast<Unsigned>(words) +
                                  static_cast<unsigned long long>(more));
}
inline Simd32 wrapping_sum(Simd32 words, Simd32 more) {
  using Unsigned = unsigned __attribute__((vector_size(KOHORT_IMPL_SIMD_BYTES)));
  return reinterpret_cast<Simd32>(reinterpret_cast<Unsigned>(words) +
                                  reinterpret_cast<Unsigned>(more));
}

inline SimdDoubles as_doubles(Simd64 words) { return reinterpret_cast<SimdDoubles>(words); }

// Lists `of(0)`, `of(1)` and so on, for each lane.
#define KOHORT_IMPL_LANES_2(of) of(0), of(1)
#define KOHORT_IMPL_LANES_4(of) KOHORT_IMPL_LANES_2(of), of(2), of(3)
#define KOHORT_IMPL_LANES_8(of) KOHORT_IMPL_LANES_4(of), of(4), of(5), of(6), of(7)
#define KOHORT_IMPL_LANES_16(of) \
  KOHORT_IMPL_LANES_8(of), of(8), of(9), of(10), of(11), of(12), of(13), of(14), of(15)
#if KOHORT_IMPL_SIMD_BYTES == 64
#define KOHORT_IMPL_NARROW_LANES KOHORT_IMPL_LANES_16
#define KOHORT_IMPL_WIDE_LANES KOHORT_IMPL_LANES_8
#elif KOHORT_IMPL_SIMD_BYTES == 32
#define KOHORT_IMPL_NARROW_LANES KOHORT_IMPL_LANES_8
#define KOHORT_IMPL_WIDE_LANES KOHORT_IMPL_LANES_4
#else
#define KOHORT_IMPL_NARROW_LANES KOHORT_IMPL_LANES_4
#define KOHORT_IMPL_WIDE_LANES KOHORT_IMPL_LANES_2
#endif

inline constexpr Simd32 narrow_lane_numbers = {KOHORT_IMPL_NARROW_LANES()};
inline constexpr Simd64 wide_lane_numbers = {KOHORT_IMPL_WIDE_LANES()};

template <class Order, std::size_t WordBytes, int Lane>
inline constexpr int source_lane = Order::source(Lane, KOHORT_IMPL_SIMD_BYTES / WordBytes);

/// Each lane takes the word `Order::source(lane, lanes)` of those of `a` followed by those of `b`.
template <class Order>
Simd32 shuffle(Simd32 a, Simd32 b) {
#define KOHORT_IMPL_FROM(lane) source_lane<Order, 4, lane>
  return __builtin_shufflevector(a, b, KOHORT_IMPL_NARROW_LANES(KOHORT_IMPL_FROM));
#undef KOHORT_IMPL_FROM
}
template <class Order>
Simd64 shuffle(Simd64 a, Simd64 b) {
#define KOHORT_IMPL_FROM(lane) source_lane<Order, 8, lane>
  return __builtin_shufflevector(a, b, KOHORT_IMPL_WIDE_LANES(KOHORT_IMPL_FROM));
#undef KOHORT_IMPL_FROM
}

/// Each lane takes a word of `a` or, if its number has `Bit`, of `b`. The word is that of the lane
/// whose number differs from its own in the bits `FlipA` or `FlipB`.
template <int Bit, int FlipA = 0, int FlipB = FlipA>
struct Blend {
  static constexpr int source(int lane, int lanes) {
    return (lane & Bit) == 0 ? lane ^ FlipA : lanes + (lane ^ FlipB);
  }
};

/// The words of the lower or upper `Half` of `a` and of `b`, in turn.
template <int Half>
struct Interleave {
  static constexpr int source(int lane, int lanes) {
    return lane % 2 * lanes + Half * lanes / 2 + lane / 2;
  }
};

/// The last `Count` words of `a`, and then the first of `b`.
template <int Count>
struct ShiftUp {
  static constexpr int source(int lane, int lanes) { return lanes - Count + lane; }
};

/// The last word of `a`, in every lane.
struct LastWord {
  static constexpr int source(int, int lanes) { return lanes - 1; }
};

}  // namespace Kohort::inline KOHORT_MODE::Impl::inline KOHORT_IMPL_SIMD
#endif

namespace Kohort::inline KOHORT_MODE::Impl {

/// Whether halving keys in vectors eight times is quicker than dealing them by a byte.
constexpr bool halves_faster_than_deals = KOHORT_IMPL_SIMD_BYTES == 64;

}  // namespace Kohort::inline KOHORT_MODE::Impl
