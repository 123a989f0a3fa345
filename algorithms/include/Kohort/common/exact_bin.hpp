// SPDX-License-Identifier: Apache-2.0
#pragma once

// Equal bins by long arithmetic, for the few samples that floating point leaves in doubt.

#include <Kohort/common/numbers.hpp>
#include <Kohort/impl/bits.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// A binary search for the last edge k with bins * sample - (bins - k) * low - k * high >= 0. It
/// sums that 30 bits at a time from the top, and rounds nothing: a term is only scaled by powers of
/// two, without underflow, and split at its point.
///
/// The array, the loops and `volatile` keep its state in memory. On a GPU, each register that it
/// takes is lost to the caller's hot loop.
template <class Sample, class Bound>
class EdgeSearch {
  using Real = std::conditional_t<is_integer<Sample> || is_integer<Bound>,
                                  decltype(0.0 * Sample() * Bound()), decltype(Sample() * Bound())>;
  /// An integer takes a term for each 32 bits.
  template <class T>
  static constexpr int terms_of = is_integer<T> ? sizeof(T) / 4 : 1;
  static constexpr int low_at = terms_of<Sample>;
  static constexpr int high_at = low_at + terms_of<Bound>;
  static constexpr int terms = high_at + terms_of<Bound>;
  static constexpr int base = 1 << 30;

  struct Term {
    Real value;
    /// What is yet to be summed, as a fraction of the last place.
    Real rest;
    int first_place;
    int weight;
  };

 public:
  /// The sample's bin is known to be from `first` to `last`.
  KOHORT_IMPL_FUNCTION EdgeSearch(Sample sample, int bins, Bound low, Bound high, int first,
                                  int last)
      : m_bins(bins), m_first(first), m_last(last) {
    set(0, sample);
    set(low_at, low);
    set(high_at, high);
  }

  KOHORT_IMPL_FUNCTION int run() {
    KOHORT_IMPL_NO_UNROLL
    while (m_first < m_last) {
      if (is_negative(begin_sum())) {
        m_last = middle() - 1;
      } else {
        m_first = middle();
      }
    }
    return m_first;
  }

 private:
  template <class T>
  KOHORT_IMPL_FUNCTION void set(int at, T value) {
    if constexpr (is_integer<T>) {
      for (int i = 1; i < terms_of<T>; ++i) {
        const T part = value & (static_cast<T>(UINT32_MAX) << 32 * (i - 1));
        m_terms[at + i].value = static_cast<Real>(part);
        value -= part;
      }
    }
    m_terms[at].value = static_cast<Real>(value);
  }

  KOHORT_IMPL_FUNCTION int middle() const { return m_last - ((m_last - m_first) >> 1); }

  /// Sets up the sum for the middle edge, and returns its first place.
  KOHORT_IMPL_FUNCTION int begin_sum() {
    int place = 0;
    KOHORT_IMPL_NO_UNROLL
    for (int i = 0; i < terms; ++i) {
      Term& term = m_terms[i];
      term.weight = i < low_at ? m_bins : (i < high_at ? middle() - m_bins : -middle());
      term.rest = term.value;
      KOHORT_IMPL_NO_UNROLL
      for (term.first_place = 0; term.rest >= 1 || term.rest <= -1; ++term.first_place) {
        term.rest *= Real(1) / base;
      }
      place = larger(place, term.first_place);
    }
    return place;
  }

  /// What is left of each number is under 1 of the last place, and the sizes of their weights add
  /// up to under 2^32. So a sum beyond 2^32 settles the sign, and one within it leaves room for the
  /// next digits.
  KOHORT_IMPL_FUNCTION bool is_negative(int place) {
    std::int64_t sum = 0;
    KOHORT_IMPL_NO_UNROLL
    for (int spent = 0; spent < terms && sum >> 32 == sum >> 63; --place) {
      spent = 0;
      sum *= base;
      KOHORT_IMPL_NO_UNROLL
      for (int i = 0; i < terms; ++i) {
        Term& term = m_terms[i];
        if (term.rest == 0) {
          ++spent;
        } else if (term.first_place >= place) {
          const Real scaled = term.rest * base;
          const auto digit = static_cast<int>(scaled);
          term.rest = scaled - static_cast<Real>(digit);
          sum += std::int64_t{digit} * term.weight;
        }
      }
    }
    return sum < 0;
  }

  Term m_terms[terms];
  volatile int m_bins;
  volatile int m_first;
  volatile int m_last;
};

/// The sample's bin, or -1. If it has one, `edge` is an edge of that bin, or -1 to search them all.
template <class Sample, class Bound>
KOHORT_IMPL_COLD_FUNCTION int exact_bin(Sample sample, int bins, Bound low, Bound high, int edge) {
  if (!at_most(low, sample) || at_most(high, sample)) return -1;
  // Data is often full of zeros, and a range often has its middle there.
  if (sample == 0 && low == -high) return bins / 2;
  const int last = edge < 0 || edge == bins ? bins - 1 : edge;
  return EdgeSearch(sample, bins, low, high, larger(edge - 1, 0), last).run();
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
