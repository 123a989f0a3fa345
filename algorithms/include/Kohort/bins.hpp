// SPDX-License-Identifier: Apache-2.0
#pragma once

// Turning samples into the bin indices that histograms count.

#include <Kohort/common/exact_bin.hpp>
#include <Kohort/common/integer_bins.hpp>
#include <Kohort/common/real_bins.hpp>
#include <Kohort/impl/fail.hpp>
#include <Kohort/thread/search.hpp>

namespace Kohort::inline KOHORT_MODE {

/// The bin of an item that a histogram leaves out.
inline constexpr int no_bin = -1;

namespace Impl {
template <class Bin>
KOHORT_IMPL_FUNCTION bool is_no_bin(Bin bin) {
  return std::numeric_limits<Bin>::is_signed && bin == static_cast<Bin>(no_bin);
}
}  // namespace Impl

/// `bins` bins of equal width from `low` up to but not including `high`, which are finite. The bin
/// of x is floor(bins * (x - low) / (high - low)) with nothing rounded, whatever the types of x and
/// the bounds. Other samples, and NaNs, get `no_bin`. Construct it once, outside a loop.
template <class T>
class EvenBins {
  using Bound = decltype(Impl::as_number(std::declval<T>()));

 public:
  /// Aborts unless there is a bin, and the bounds are finite with `low < high`. Host code or any
  /// thread may call it.
  KOHORT_IMPL_FUNCTION EvenBins(int bins, T low, T high)
      : m_bins(bins), m_low(Impl::as_number(low)), m_high(Impl::as_number(high)) {
    if (m_low * 0 != 0 || m_high * 0 != 0) {
      KOHORT_IMPL_FAIL("Kohort::EvenBins needs finite bounds, not infinities or NaNs");
    }
    if (bins < 1 || !(m_low < m_high)) {
      KOHORT_IMPL_FAIL(
          "Kohort::EvenBins needs at least one bin, not {}, and a low bound under the high", bins);
    }
    if constexpr (Impl::is_integer<Bound>) m_integers = {bins, m_low, m_high};
    m_floats = {bins, m_low, m_high};
    m_doubles = {bins, m_low, m_high};
  }

  /// The number of bins.
  KOHORT_IMPL_FUNCTION int bins() const { return m_bins; }

  /// The sample's bin, or `no_bin`.
  template <class Sample>
  KOHORT_IMPL_FUNCTION int operator()(const Sample& sample) const {
    const auto x = Impl::as_number(sample);
    if constexpr (Impl::is_integer<Bound> && Impl::is_integer<decltype(+x)>) {
      return m_integers.bin(x, m_bins);
    } else {
      if constexpr (sizeof(x) <= sizeof(float)) {
        const auto guess = m_floats.guess(x, m_bins);
        if (!KOHORT_IMPL_RARELY(!guess.is_sure)) return guess.bin;
      }
      const auto guess = m_doubles.guess(x, m_bins);
      if (!KOHORT_IMPL_RARELY(!guess.is_sure)) return guess.bin;
      return Impl::exact_bin(x, m_bins, m_low, m_high, m_doubles.finds_edges() ? guess.edge : -1);
    }
  }

  /// @internal The first guess at a real sample's bin, which has no branch.
  template <class Sample>
    requires(std::is_same_v<Sample, float> || std::is_same_v<Sample, double>)
  KOHORT_IMPL_FUNCTION Impl::BinGuess impl_guess(Sample sample)
  const {
    if constexpr (sizeof(Sample) == sizeof(float)) {
      return m_floats.guess(sample, m_bins);
    } else {
      return m_doubles.guess(sample, m_bins);
    }
  }

 private:
  int m_bins;
  Bound m_low;
  Bound m_high;
  Impl::IntegerBins<std::conditional_t<Impl::is_integer<Bound>, Bound, int>> m_integers;
  Impl::RealBins<float> m_floats;
  Impl::RealBins<double> m_doubles;
};

/// Bin i runs from `edges(i)` up to but not including `edges(i + 1)`, for a rank-1 View of edges
/// that never fall, in memory that the histogram can read. Other samples, and NaNs, get `no_bin`.
/// Numbers of different types are compared exactly. A NaN edge counts as above every sample.
template <class Edges>
class EdgeBins {
 public:
  /// Keeps the View, and does not check its order. Aborts unless it has 2 to 2^31 - 1 edges. Host
  /// code or any thread may call it.
  KOHORT_IMPL_FUNCTION explicit EdgeBins(const Edges& edges) : m_edges(edges) {
    if (edges.extent(0) < 2 || edges.extent(0) > INT32_MAX) {
      KOHORT_IMPL_FAIL("Kohort::EdgeBins needs from 2 to 2^31 - 1 edges, not {}",
                       static_cast<std::int64_t>(edges.extent(0)));
    }
  }

  /// The number of bins: one fewer than the edges.
  KOHORT_IMPL_FUNCTION int bins() const { return static_cast<int>(m_edges.extent(0)) - 1; }

  /// The sample's bin, or `no_bin`.
  template <class T>
  KOHORT_IMPL_FUNCTION int operator()(const T& sample) const {
    const int passed = Impl::partition_point(
        0, bins() + 1, [&](int i) { return Impl::at_most(m_edges(i), sample); });
    return passed > bins() ? no_bin : passed - 1;
  }

 private:
  Edges m_edges;
};

namespace Impl {
/// Whether a function gives only `no_bin` and the bins below its `bins()`.
template <class BinOf>
inline constexpr bool stays_in_bins = false;
template <class T>
inline constexpr bool stays_in_bins<EvenBins<T>> = true;
template <class Edges>
inline constexpr bool stays_in_bins<EdgeBins<Edges>> = true;
}  // namespace Impl

}  // namespace Kohort::inline KOHORT_MODE
