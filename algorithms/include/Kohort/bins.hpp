// SPDX-License-Identifier: Apache-2.0
#pragma once

// Turning samples into the bin indices that histograms count.

#include <Kohort/impl/bits.hpp>
#include <Kohort/impl/fail.hpp>
#include <Kohort/impl/search.hpp>

namespace Kohort::inline KOHORT_MODE {

/// The bin of an item that a histogram leaves out.
inline constexpr int no_bin = -1;

namespace Impl {
template <class Bin>
KOHORT_FUNCTION bool is_no_bin(Bin bin) {
  return std::is_signed_v<Bin> && static_cast<std::int64_t>(bin) == no_bin;
}

/// `a <= b`, also for a signed and an unsigned integer.
template <class A, class B>
KOHORT_FUNCTION bool at_most(const A& a, const B& b) {
  if constexpr (std::is_integral_v<A> && std::is_integral_v<B> &&
                std::is_signed_v<A> != std::is_signed_v<B>) {
    if ((a > A(0)) != (b > B(0))) return b > B(0);
    if (a > A(0)) return static_cast<std::uint64_t>(a) <= static_cast<std::uint64_t>(b);
    return static_cast<std::int64_t>(a) <= static_cast<std::int64_t>(b);
  } else {
    return a <= b;
  }
}
}  // namespace Impl

/// `bins` bins of equal width from `low` up to but not including `high`. Other samples, and NaNs,
/// get `no_bin`. Integers are binned exactly between integer bounds.
template <class T>
class EvenBins {
 public:
  KOHORT_FUNCTION EvenBins(int bins, T low, T high) : m_bins(bins), m_low(low), m_high(high) {
    if (bins < 1 || !(low < high)) {
      Impl::fail("Kohort::EvenBins needs at least one bin, not {}, and a low bound under the high",
                 bins);
    }
  }

  KOHORT_FUNCTION int bins() const { return m_bins; }

  template <class Sample>
  KOHORT_FUNCTION int operator()(const Sample& given) const {
    constexpr bool exact = std::is_integral_v<T> && std::is_integral_v<Sample>;
    const auto sample = static_cast<std::conditional_t<exact, T, double>>(given);
    if constexpr (exact) {
      // An integer that the bounds' type cannot hold lies beyond them.
      if (static_cast<Sample>(sample) != given || (sample > T(0)) != (given > Sample(0)))
        return no_bin;
    }
    if (!(m_low <= sample && sample < m_high)) return no_bin;
    if constexpr (exact) {
      __extension__ using Wide =
          std::conditional_t<sizeof(T) <= 4, std::uint64_t, unsigned __int128>;
      const auto above_low = [&](T value) {
        return Wide{static_cast<std::uint64_t>(value) - static_cast<std::uint64_t>(m_low)};
      };
      return static_cast<int>(above_low(sample) * static_cast<Wide>(m_bins) / above_low(m_high));
    } else {
      // Halves cannot overflow when they are subtracted.
      const double part = (0.5 * sample - 0.5 * m_low) / (0.5 * m_high - 0.5 * m_low);
      return Impl::smaller(static_cast<int>(part * m_bins), m_bins - 1);
    }
  }

 private:
  int m_bins;
  T m_low;
  T m_high;
};

/// Bin i runs from `edges(i)` up to but not including `edges(i + 1)`, for a rank-1 View of edges
/// that never fall, in memory that the histogram can read. Other samples, and NaNs, get `no_bin`.
template <class Edges>
class EdgeBins {
 public:
  KOHORT_FUNCTION explicit EdgeBins(const Edges& edges) : m_edges(edges) {
    if (edges.extent(0) < 2 || edges.extent(0) > INT32_MAX) {
      Impl::fail("Kohort::EdgeBins needs from 2 to 2^31 - 1 edges, not {}",
                 static_cast<std::int64_t>(edges.extent(0)));
    }
  }

  KOHORT_FUNCTION int bins() const { return static_cast<int>(m_edges.extent(0)) - 1; }

  template <class T>
  KOHORT_FUNCTION int operator()(const T& sample) const {
    const int passed = Impl::partition_point(
        0, bins() + 1, [&](int i) { return Impl::at_most(m_edges(i), sample); });
    return passed > bins() ? no_bin : passed - 1;
  }

 private:
  Edges m_edges;
};

}  // namespace Kohort::inline KOHORT_MODE
