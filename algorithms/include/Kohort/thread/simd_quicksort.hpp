// SPDX-License-Identifier: Apache-2.0
#pragma once

// Quicksort of signed words in vectors, down to stretches that a network finishes. Long parts are
// split in place. Others go back and forth to a buffer on the stack, which stays in the first
// cache.

#include <Kohort/thread/simd_network.hpp>
#include <Kohort/thread/simd_split.hpp>

#ifdef KOHORT_IMPL_HAS_SIMD
namespace Kohort::inline KOHORT_MODE::Impl {

/// Words from `least` to `most` that are still to be sorted. They are accessed only as vectors and
/// bytes, so their memory may be that of any keys.
template <class Words>
class SimdPart {
  using Word = typename Words::Word;
  using Vector = typename Words::Vector;
  using Split = SimdSplit<Words>;
  static constexpr int lanes = Words::lanes;

 public:
  /// Turns `count` sorted words, at least a vector, into keys.
  using Decode = void (*)(const Word* from, int count, Word* to);

  SimdPart() = default;
  /// Samples give the pivots down to `patience` times the depth that even splits would need. Then
  /// pivots halve the range, which ends within as many splits as a word has bits.
  SimdPart(Word* words, int count, Word least, Word most, Decode decode, int patience)
      : m_words(words),
        m_result(words),
        m_decode(decode),
        m_count(count),
        m_guesses(patience * highest_bit(static_cast<std::uint32_t>(count))),
        m_least(least),
        m_most(most) {}

  int count() const { return m_count; }

  /// Gives away the lower words of a long part, and none of another.
  SimdPart take_lower() { return m_count > buffered && m_least < m_most ? split() : SimdPart(); }

  // NOLINTNEXTLINE(misc-no-recursion): bounded by the guesses and the bits
  void sort() {
    while (m_least < m_most && (m_count > most_rows * lanes || (m_count >= lanes && !in_reach()))) {
      if (m_other == nullptr && m_count <= buffered) return sort_with_buffer();
      split().sort();
    }
    if (m_count < lanes) {
      finish_few();
    } else if (m_least == m_most) {
      m_decode(m_words, m_count, m_result);
    } else if (m_count > most_rows / 2 * lanes) {
      by_network<most_rows>();
    } else if (m_count > most_rows / 4 * lanes) {
      by_network<most_rows / 2>();
    } else {
      by_network<most_rows / 4>();
    }
  }

 private:
  static constexpr int most_rows = 16;
  /// Longer parts split faster in place.
  static constexpr int buffered = 4096 / sizeof(Word);
  static_assert(buffered >= Split::least_in_place);

  /// Below `most`, if `least` is.
  Word middle() const { return (m_least & m_most) + ((m_least ^ m_most) >> 1); }
  bool in_reach() const { return static_cast<std::uint64_t>(m_most) - middle() <= Words::reach; }

  // NOLINTNEXTLINE(misc-no-recursion): once
  __attribute__((noinline)) void sort_with_buffer() const {
    alignas(Vector) Word buffer[buffered];
    SimdPart part = *this;
    part.m_other = buffer;
    part.sort();
  }

  /// Keeps the high words, and returns the low ones.
  __attribute__((always_inline)) SimdPart split() {
    const Word pivot =
        m_guesses-- > 0 && in_reach() ? std::min<Word>(rough_median(), m_most - 1) : middle();
    const int lows = m_other == nullptr ? Split::in_place(m_words, m_count, pivot)
                                        : Split::copying(m_words, m_count, pivot, m_other);
    if (m_other != nullptr) std::swap(m_words, m_other);
    SimdPart low = *this;
    low.m_count = lows;
    low.m_most = pivot;
    if (m_other != nullptr) m_other += lows;
    m_words += lows;
    m_result += lows;
    m_count -= lows;
    m_least = pivot + 1;
    return low;
  }

  Word rough_median() const {
    const auto sample = [&](int quarter) {
      return Words::for_network(Words::load(m_words + m_count / 4 * quarter), middle());
    };
    const Vector a = sample(1), b = sample(2);
    SimdNetwork<Words, 1> medians{{greater(lesser(a, b), lesser(greater(a, b), sample(3)))}};
    medians.sort();
    return Words::from_network(medians.rows[0], middle())[lanes / 2];
  }

  /// Sorts less than a vector of words.
  void finish_few() const {
    if (m_count == 0) return;
    Word few[lanes] = {};
    std::memcpy(few, m_words, m_count * sizeof(Word));
    for (int next = 1; next < m_count; ++next) {
      for (int i = next; i > 0 && few[i] < few[i - 1]; --i) std::swap(few[i], few[i - 1]);
    }
    m_decode(few, lanes, few);
    std::memcpy(m_result, few, m_count * sizeof(Word));
  }

  /// Sorts at least a vector of words. Rows beyond the end read its last vector again.
  template <int Rows>
  __attribute__((flatten, noinline)) void by_network() const {
    SimdNetwork<Words, Rows> network;
    const auto load = [&, count = m_count, from = m_words](const auto& recode) {
      each_row<Rows>([&](int row) {
        const int start = std::min(row * lanes, count - lanes);
        const Vector words = recode(Words::load(from + start));
        // A larger network is not taken unless it is over half full.
        network.rows[row] =
            row < (Rows > most_rows / 4 ? Rows / 2 : 1)
                ? words
                : where(less_mask(Words::numbers(), Vector{} + (row * lanes - start)),
                        Vector{} + Words::padding, words);
      });
    };
    const auto restore = [&](const auto& recode) {
      each_row<Rows>([&](int row) { network.rows[row] = recode(network.rows[row]); });
    };
    if constexpr (Words::takes_any) {
      load([](Vector words) { return words; });
      network.sort();
    } else {
      // Most parts are so narrow that a shift brings them among the positive doubles.
      const bool shifts = static_cast<std::uint64_t>(m_most) - m_least <= Words::reach;
      const Word least = m_least, centre = middle();
      shifts ? load([&](Vector words) { return words - least + Words::floor; })
             : load([&](Vector words) { return Words::for_network(words, centre); });
      network.sort();
      // Padding must not overflow on its way back.
      shifts ? restore([&](Vector words) { return wrapping_sum(words - Words::floor, least); })
             : restore([&](Vector words) { return Words::from_network(words, centre); });
    }
    alignas(Vector) Word sorted[Rows * lanes];
    network.write(sorted);
    m_decode(sorted, m_count, m_result);
  }

  Word* m_words = nullptr;
  /// Room for as many, or null.
  Word* m_other = nullptr;
  Word* m_result = nullptr;
  Decode m_decode = nullptr;
  int m_count = 0;
  int m_guesses = 0;
  Word m_least = 0;
  Word m_most = 0;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
#endif
