// SPDX-License-Identifier: Apache-2.0
#pragma once

// Equal bins for integer samples between integer bounds, exactly and without a division.

#include <Kohort/common/numbers.hpp>
#include <Kohort/impl/bits.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Bound>
class IntegerBins {
  using Distance = UnsignedFor<Bound>;

 public:
  IntegerBins() = default;

  KOHORT_IMPL_FUNCTION IntegerBins(int bins, Bound low, Bound high)
      : m_low(static_cast<Distance>(low)),
        m_span(static_cast<Distance>(high) - m_low),
        m_scale(bins / static_cast<double>(m_span)) {
    if (!is_narrow()) return;
    // Long division. The last digit cannot carry, as it is at most 2^32 (span - 1) / span.
    const auto span = static_cast<std::uint64_t>(m_span);
    const std::uint64_t first_rest = bins % span << 32U;
    const std::uint64_t second_rest = first_rest % span << 32U;
    m_ratio[0] = static_cast<std::uint32_t>(bins / span);
    m_ratio[1] = static_cast<std::uint32_t>(first_rest / span);
    m_ratio[2] = static_cast<std::uint32_t>((second_rest + span - 1) / span);
  }

  /// The sample's bin, or -1.
  template <class Sample>
  KOHORT_IMPL_FUNCTION int bin(Sample sample, int bins) const {
    // A sample that the bounds' type cannot hold lies beyond them. One below `low` wraps round to
    // a distance of at least the span.
    const auto x = static_cast<Bound>(sample);
    const bool fits = (static_cast<Sample>(x) == sample) & ((x > 0) == (sample > 0));
    const Distance distance = static_cast<Distance>(x) - m_low;
    const bool is_inside = fits & (distance < m_span);
    if (!is_narrow()) return is_inside ? wide_bin(distance, bins) : -1;
    // A mask, where a choice would keep GCC from using vectors.
    return narrow_bin(static_cast<std::uint32_t>(distance)) | (static_cast<int>(is_inside) - 1);
  }

 private:
  KOHORT_IMPL_FUNCTION bool is_narrow() const {
    return sizeof(Distance) == 4 || m_span - 1 <= UINT32_MAX;
  }

  /// The ratio is too large by under 2^-64, so the product is by under span / 2^64 <= 1 / span. The
  /// true product is a multiple of 1 / span, so both have the same floor.
  KOHORT_IMPL_FUNCTION int narrow_bin(std::uint32_t distance) const {
    // The products with the first and last digits do not overlap.
    const std::uint64_t ends =
        std::uint64_t{distance * m_ratio[0]} << 32U | std::uint64_t{distance} * m_ratio[2] >> 32U;
    return static_cast<int>((std::uint64_t{distance} * m_ratio[1] + ends) >> 32U);
  }

  /// The estimate is off by under 2^-19: a few roundings of a number under 2^31. If an edge is
  /// within a quarter of a bin, distance * bins - edge * span is under half a span in size, and so
  /// keeps its sign although the products wrap.
  KOHORT_IMPL_FUNCTION int wide_bin(Distance distance, int bins) const {
    const double estimate = static_cast<double>(distance) * m_scale;
    const auto edge = static_cast<int>(estimate + 0.25);
    const Distance past =
        distance * static_cast<unsigned>(bins) - m_span * static_cast<unsigned>(edge);
    const auto is_short = static_cast<int>(past >> (8 * sizeof(Distance) - 1));
    return larger(edge - is_short, static_cast<int>(estimate - 0.25));
  }

  Distance m_low = 0;
  Distance m_span = 0;
  /// bins / span, for a span over 2^32.
  double m_scale = 0;
  /// For a narrower one, the same rounded up: the whole part, then two 32-bit digits of fraction.
  std::uint32_t m_ratio[3] = {};
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
