// SPDX-License-Identifier: Apache-2.0
#pragma once

// Tables for `lanes_first`.

#include <Kohort/backend/simd/vector.hpp>

#ifdef KOHORT_IMPL_HAS_SIMD
namespace Kohort::inline KOHORT_MODE::Impl::inline KOHORT_IMPL_SIMD {

/// For each mask of eight lanes, the numbers of its lanes and then of the others, four bits each
/// from the lowest.
struct LaneOrders {
  std::int32_t of[256] = {};

  constexpr LaneOrders() {
    for (int mask = 0; mask < 256; ++mask) {
      for (int i = 15; i >= 0; --i) {
        if ((mask >> i % 8 & 1) != i / 8) of[mask] = of[mask] << 4 | i % 8;
      }
    }
  }
};
inline constexpr LaneOrders lane_orders;

/// The same for fewer lanes, as a vector of the numbers of their `Part`s.
template <int Lanes, class Part>
struct PartOrders {
  static constexpr int parts = sizeof(Simd32) / sizeof(Part);
  alignas(Simd32) Part of[1 << Lanes][parts] = {};

  constexpr PartOrders() {
    constexpr int each = parts / Lanes;
    for (int mask = 0; mask < 1 << Lanes; ++mask) {
      for (int part = 0; part < parts; ++part) {
        const int lane = lane_orders.of[mask] >> 4 * (part / each) & 7;
        of[mask][part] = static_cast<Part>(lane * each + part % each);
      }
    }
  }
};
template <int Lanes, class Part>
inline constexpr PartOrders<Lanes, Part> part_orders;

}  // namespace Kohort::inline KOHORT_MODE::Impl::inline KOHORT_IMPL_SIMD
#endif
