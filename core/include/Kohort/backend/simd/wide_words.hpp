// SPDX-License-Identifier: Apache-2.0
#pragma once

// Vectors of 64-bit words: four with AVX2, and eight with AVX-512.

#include <Kohort/backend/simd/vector.hpp>

#ifdef KOHORT_IMPL_HAS_SIMD
namespace Kohort::inline KOHORT_MODE::Impl {

#ifdef __AVX512F__
#define KOHORT_IMPL_WIDE_BYTES 64
#else
#define KOHORT_IMPL_WIDE_BYTES 32
#endif

using Simd64 = long long __attribute__((vector_size(KOHORT_IMPL_WIDE_BYTES)));
using SimdDoubles = double __attribute__((vector_size(KOHORT_IMPL_WIDE_BYTES)));

struct __attribute__((packed, may_alias)) UnalignedSimd64 {
  Simd64 words;
};
inline void simd_store(void* to, Simd64 words) { static_cast<UnalignedSimd64*>(to)->words = words; }

/// `a < b`, whose lanes older nvcc takes for `long` and does not convert.
inline Simd64 less_mask(Simd64 a, Simd64 b) { return reinterpret_cast<Simd64>(a < b); }

inline Simd64 where(Simd64 comparison, Simd64 a, Simd64 b) {
  return (comparison & a) | (~comparison & b);
}

/// `lesser` and `greater` take the words as doubles, which must be normal and finite. AVX2 has no
/// such instruction for integers, and AVX-512's has half the throughput.
inline SimdDoubles as_doubles(Simd64 words) { return reinterpret_cast<SimdDoubles>(words); }

#ifdef __AVX512F__

constexpr Simd64 wide_lane_numbers = {0, 1, 2, 3, 4, 5, 6, 7};

#ifdef __clang__
#define KOHORT_IMPL_EXTREME(which, a, b) __builtin_ia32_##which##pd512(a, b, 4)
#else
#define KOHORT_IMPL_EXTREME(which, a, b) __builtin_ia32_##which##pd512_mask(a, b, a, 0xff, 4)
#endif

template <int Bit, int FlipA = 0, int FlipB = FlipA>
Simd64 pick(Simd64 a, Simd64 b) {
#define KOHORT_IMPL_FROM(lane) picked_lane<8, Bit, FlipA, FlipB, lane>
  return __builtin_shufflevector(a, b, KOHORT_IMPL_FROM(0), KOHORT_IMPL_FROM(1),
                                 KOHORT_IMPL_FROM(2), KOHORT_IMPL_FROM(3), KOHORT_IMPL_FROM(4),
                                 KOHORT_IMPL_FROM(5), KOHORT_IMPL_FROM(6), KOHORT_IMPL_FROM(7));
#undef KOHORT_IMPL_FROM
}

inline unsigned lanes_below(Simd64 words, Simd64 bounds) {
  constexpr int less_than = 1;
  return __builtin_ia32_cmpq512_mask(words, bounds, less_than, 0xff);
}

inline Simd64 lanes_first(unsigned mask, Simd64 words) {
  const Simd64 order = (Simd64{} + lane_orders.of[mask]) >> 4 * wide_lane_numbers;
#ifdef __clang__
  return __builtin_ia32_permvardi512(words, order);
#else
  return __builtin_ia32_permvardi512_mask(words, order, words, 0xff);
#endif
}

#else

constexpr Simd64 wide_lane_numbers = {0, 1, 2, 3};

#define KOHORT_IMPL_EXTREME(which, a, b) __builtin_ia32_##which##pd256(a, b)

template <int Bit, int FlipA = 0, int FlipB = FlipA>
Simd64 pick(Simd64 a, Simd64 b) {
#define KOHORT_IMPL_FROM(lane) picked_lane<4, Bit, FlipA, FlipB, lane>
  return __builtin_shufflevector(a, b, KOHORT_IMPL_FROM(0), KOHORT_IMPL_FROM(1),
                                 KOHORT_IMPL_FROM(2), KOHORT_IMPL_FROM(3));
#undef KOHORT_IMPL_FROM
}

inline unsigned lanes_below(Simd64 words, Simd64 bounds) {
  return __builtin_ia32_movmskpd256(as_doubles(less_mask(words, bounds)));
}

/// For each mask, the halves of its lanes and then of the others.
struct HalfOrders {
  alignas(Simd32) std::int32_t of[16][8] = {};

  constexpr HalfOrders() {
    for (int mask = 0; mask < 16; ++mask) {
      for (int half = 0; half < 8; ++half) {
        // With its upper four lanes set, an order of eight has those between the ones wanted.
        const int place = half / 2 + (half / 2 < __builtin_popcount(mask) ? 0 : 4);
        of[mask][half] = 2 * (lane_orders.of[mask | 0xf0] >> 4 * place & 7) + half % 2;
      }
    }
  }
};
inline constexpr HalfOrders half_orders;

inline Simd64 lanes_first(unsigned mask, Simd64 words) {
  return reinterpret_cast<Simd64>(__builtin_ia32_permvarsi256(reinterpret_cast<Simd32>(words),
                                                              simd_load(half_orders.of[mask])));
}

#endif

inline Simd64 lesser(Simd64 a, Simd64 b) {
  return reinterpret_cast<Simd64>(KOHORT_IMPL_EXTREME(min, as_doubles(a), as_doubles(b)));
}
inline Simd64 greater(Simd64 a, Simd64 b) {
  return reinterpret_cast<Simd64>(KOHORT_IMPL_EXTREME(max, as_doubles(a), as_doubles(b)));
}

#undef KOHORT_IMPL_EXTREME
#undef KOHORT_IMPL_WIDE_BYTES

/// What the vector sort knows of words of `Bytes`. A sorting network takes words as `for_network`
/// gives them, which keeps their order if all lie within `reach` of `middle`, and `padding` then
/// comes after them. The width is in the type, since a program's files may differ in it.
template <int Bytes, int VectorBytes = Bytes == 4 ? sizeof(Simd32) : sizeof(Simd64)>
struct SimdWords;

template <>
struct SimdWords<4> {
  using Word = std::int32_t;
  using Vector = Simd32;
  static constexpr int lanes = simd_lanes;
  static constexpr std::uint64_t reach = UINT64_MAX;
  static constexpr Word padding = INT32_MAX;

  static Vector numbers() { return lane_numbers; }
  static Vector load(const void* from) { return simd_load(from); }
  static Vector least(Vector a, Vector b) { return lesser(a, b); }
  static Vector most(Vector a, Vector b) { return greater(a, b); }
  static Vector for_network(Vector words, Word) { return words; }
  static Vector from_network(Vector words, Word) { return words; }
};

template <>
struct SimdWords<8> {
  using Word = long long;
  using Vector = Simd64;
  static constexpr int lanes = sizeof(Simd64) / sizeof(Word);
  /// The bits of the least normal double, and of the greatest finite one.
  static constexpr Word least_normal = Word{1} << 52U;
  static constexpr Word padding = (Word{0x7ff} << 52U) - 1;
  static constexpr std::uint64_t reach = padding - least_normal;

  static Vector numbers() { return wide_lane_numbers; }
  static Vector load(const void* from) { return static_cast<const UnalignedSimd64*>(from)->words; }
  static Vector least(Vector a, Vector b) { return where(less_mask(a, b), a, b); }
  static Vector most(Vector a, Vector b) { return where(less_mask(a, b), b, a); }

  static Vector for_network(Vector words, Word middle) {
    words -= middle;
    const Vector is_negative = less_mask(words, Vector{});
    return ((words ^ is_negative) + least_normal) | (words & INT64_MIN);
  }
  static Vector from_network(Vector words, Word middle) {
    return (((words & INT64_MAX) - least_normal) ^ less_mask(words, Vector{})) + middle;
  }
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
#endif
