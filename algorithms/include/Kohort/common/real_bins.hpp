// SPDX-License-Identifier: Apache-2.0
#pragma once

// Equal bins in floating point: a quick guess at a sample's bin that knows when it is right.
//
// It estimates the nearest edge, and then asks on which side of that edge the sample lies. Below, u
// is the unit roundoff of `Real` and M the larger size of the bounds. The error bounds count every
// rounding, so they hold whether or not the compiler fuses a product with a sum.

#include <Kohort/common/numbers.hpp>
#include <Kohort/impl/bits.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

struct BinGuess {
  /// The bin, or -1 for none.
  int bin;
  /// The nearest edge, or nearly so.
  int edge;
  bool is_sure;
};

template <class Real>
class RealBins {
  using Bits = UnsignedFor<Real>;
  /// 1 / u. `Real` holds every integer up to this.
  static constexpr std::int64_t whole = std::int64_t{1} << std::numeric_limits<Real>::digits;
  static constexpr double least = std::numeric_limits<Real>::min();
  static constexpr double most = std::numeric_limits<Real>::max();

 public:
  RealBins() = default;

  /// It is never sure if a bin is under 64 uM wide, or if it could overflow or underflow.
  template <class Bound>
  KOHORT_IMPL_FUNCTION RealBins(int bins, Bound given_low, Bound given_high) {
    const auto low = static_cast<double>(given_low);
    const auto high = static_cast<double>(given_high);
    const double size = larger(-low, high);
    if (!(size >= least * whole && size <= most / 16 / bins)) return;
    const double width = (high - low) / bins;
    const double slack = 16 * size / whole;
    if (width < 4 * slack) return;
    m_low = static_cast<Real>(low);
    m_first = -m_low;
    m_scale = static_cast<Real>(1 / width);
    m_step = static_cast<Real>(-width);
    m_factor = 1;
    m_slack = m_slack_for_integers = m_slack_for_reals = static_cast<Real>(slack);
    if (at_most(low, given_low) && at_most(given_low, low) && at_most(high, given_high) &&
        at_most(given_high, high)) {
      seek_exact_edges(bins, low, high, size);
    }
  }

  template <class Sample>
  KOHORT_IMPL_FUNCTION BinGuess guess(Sample sample, int bins) const {
    // Adding this rounds to an integer, which the low bits then hold.
    constexpr auto rounder = static_cast<Real>(0.75 * whole);
    const auto x = static_cast<Real>(sample);
    // Between the bounds the estimate is off by 14 uM (x and low 1 each, their difference 2, the
    // scale 8, the product 2), which is under a quarter of a bin. It never falls as x rises, so
    // beyond the bounds `edge` is that of the nearer bound, or else out of range, as for a NaN.
    const Bits edge =
        Kokkos::bit_cast<Bits>((x - m_low) * m_scale + rounder) - Kokkos::bit_cast<Bits>(rounder);
    // Near an edge this is off by 11 uM (x and low 1 each, the steps 6, their product 2, the sum
    // 1), which is under the slack. With exact edges and an exact x, only the result is rounded.
    const auto k = static_cast<Real>(static_cast<int>(edge));
    const Real past = Kokkos::fma(x, m_factor, k * m_step + m_first);
    const Bits bin = edge - (Kokkos::bit_cast<Bits>(past) >> (8 * sizeof(Bits) - 1));
    const Real slack = is_integer<Sample>
                           ? m_slack_for_integers
                           : (sizeof(Sample) <= sizeof(Real) ? m_slack_for_reals : m_slack);
    return {bin < static_cast<Bits>(bins) ? static_cast<int>(bin) : -1, static_cast<int>(edge),
            Kokkos::abs(past) >= slack};
  }

  /// Whether a guess at a sample between the bounds gives an edge of its bin.
  KOHORT_IMPL_FUNCTION bool finds_edges() const { return m_factor != 0; }

 private:
  /// Bounds of few digits, such as whole ones, are a and b times a power of two. If (b - a) / bins
  /// is step / factor in lowest terms, edge k times the factor is a * factor + k * step of that
  /// unit. `Real` computes those without rounding if they are small enough.
  KOHORT_IMPL_FUNCTION void seek_exact_edges(int bins, double low, double high, double size) {
    constexpr std::uint64_t exponent = std::uint64_t{0x7ff} << 52U;
    double unit =
        Kokkos::bit_cast<double>(Kokkos::bit_cast<std::uint64_t>(size) & exponent) * 0x1p-52;
    auto a = static_cast<std::int64_t>(low / unit);
    auto b = static_cast<std::int64_t>(high / unit);
    if (static_cast<double>(a) * unit != low || static_cast<double>(b) * unit != high) return;
    const int zeros = lowest_bit(static_cast<std::uint64_t>(a | b));
    a >>= zeros;
    b >>= zeros;
    unit *= static_cast<double>(std::int64_t{1} << zeros);
    const int common = gcd(bins, static_cast<int>((b - a) % bins));
    const int factor = bins / common;
    if (larger(larger(-a, b), b - a) > whole / factor) return;
    const std::int64_t step = (a - b) / common;
    m_first = static_cast<Real>(static_cast<double>(-a * factor) * unit);
    m_step = static_cast<Real>(static_cast<double>(step) * unit);
    m_factor = static_cast<Real>(factor);
    m_slack *= m_factor;
    m_slack_for_reals = 0;
    // An integer that is rounded is then beyond the bounds, both before and after.
    m_slack_for_integers = size < static_cast<double>(whole) ? 0 : m_slack;
  }

  Real m_low = 0;
  Real m_scale = 0;
  /// Edge k lies at -(m_first + k * m_step) / m_factor. With these signs, a sample on an exact edge
  /// is past it by +0, even if it is -0. The zeros make every guess unsure.
  Real m_first = 0;
  Real m_step = 0;
  Real m_factor = 0;
  /// A guess is sure this far past an edge or short of it. The last two are for samples that lose
  /// nothing as a `Real`, and are 0 if the edges are exact.
  Real m_slack = 1;
  Real m_slack_for_reals = 1;
  Real m_slack_for_integers = 1;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
