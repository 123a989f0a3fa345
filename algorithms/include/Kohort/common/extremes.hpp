// SPDX-License-Identifier: Apache-2.0
#pragma once

// The first smallest and the last largest item, as one reduction.

#include <Kohort/located.hpp>
#include <cstdint>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class T>
struct Extremes {
  Located<T, std::int64_t> smallest;
  Located<T, std::int64_t> largest;

  KOHORT_IMPL_FUNCTION Extremes(const Located<T, std::int64_t>& low,
                                const Located<T, std::int64_t>& high)
      : smallest(low), largest(high) {}
  KOHORT_IMPL_FUNCTION explicit Extremes(const Located<T, std::int64_t>& item)
      : Extremes(item, item) {}
};

template <class T>
inline constexpr bool parts_move_as_bytes<Extremes<T>> = moves_as_bytes<T>;

template <class T>
KOHORT_IMPL_FUNCTION Extremes<T> moved_by(const Extremes<T>& found, std::int64_t distance) {
  return {moved_by(found.smallest, distance), moved_by(found.largest, distance)};
}

template <class Compare>
struct PickExtremes {
  static constexpr bool is_commutative = true;
  PickSmaller<Compare> low;
  PickSmaller<Reversed<Compare>, true> high;

  template <class T>
  KOHORT_IMPL_FUNCTION Extremes<T> operator()(const Extremes<T>& a, const Extremes<T>& b) const {
    return {low(a.smallest, b.smallest), high(a.largest, b.largest)};
  }

  template <class T>
  KOHORT_IMPL_FUNCTION void add_in_order(Extremes<T>& best, const Extremes<T>& later) const {
    if (KOHORT_IMPL_RARELY(low.is_skipped(best.smallest.value))) {
      if (!low.is_skipped(later.smallest.value)) best = later;
      return;
    }
    low.improve(best.smallest, later.smallest);
    high.improve(best.largest, later.largest);
  }

  /// Whether a later number is sure to change nothing.
  template <class T>
    requires(std::is_arithmetic_v<T>)
  KOHORT_IMPL_FUNCTION bool ignores(const Extremes<T>& best,
                                    const Located<T, std::int64_t>& later) const {
    const bool is_lower = low.compare(later.value, best.smallest.value);
    const bool is_below_largest = low.compare(later.value, best.largest.value);
    return !is_lower && is_below_largest;
  }
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
