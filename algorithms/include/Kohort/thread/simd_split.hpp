// SPDX-License-Identifier: Apache-2.0
#pragma once

// Splitting words around a pivot, a vector at a time. Each vector is ordered with its low words
// first, and written at both ends of the gap between the low words and the high ones.

#include <Kohort/backend/simd/words.hpp>
#include <Kohort/impl/bits.hpp>

#ifdef KOHORT_IMPL_HAS_SIMD
namespace Kohort::inline KOHORT_MODE::Impl {

/// Both splits put the words up to the pivot first, and count them.
template <class Words>
class SimdSplit {
  using Word = typename Words::Word;
  using Vector = typename Words::Vector;
  static constexpr int lanes = Words::lanes;
  /// The vectors that a split in place reads from one side at a time.
  static constexpr int rows = 8;
  static constexpr int block = rows * lanes;

 public:
  static constexpr int least_in_place = 2 * block;

  /// Needs at least a vector of words.
  static int copying(const Word* from, int count, Word pivot, Word* to) {
    const Vector bound = Vector{} + (pivot + 1);
    // The odd words come first. The lanes beyond them pass for low ones, and are overwritten.
    const int odd = count % lanes;
    const unsigned beyond = low_bits<unsigned>(lanes) & ~low_bits<unsigned>(odd);
    Word* gap = to;
    deal(Words::load(from), lanes_below(Words::load(from), bound) | beyond, gap, count);
    gap -= lanes - odd;
    KOHORT_IMPL_LONG_LOOP
    for (std::ptrdiff_t left = count - odd; left != 0; left -= lanes) {
      const Vector words = Words::load(from + count - left);
      deal(words, lanes_below(words, bound), gap, left);
    }
    return static_cast<int>(gap - to);
  }

  /// A block from each end waits aside. Reading from the side with less room then leaves room for a
  /// block at both.
  __attribute__((flatten, noinline)) static int in_place(Word* words, int count, Word pivot) {
    const Vector bound = Vector{} + (pivot + 1);
    alignas(Vector) Word aside[3 * block];
    const auto set_aside = [&](int place, const Word* from) {
      for (int i = 0; i < block; i += lanes) simd_store(aside + place + i, Words::load(from + i));
    };
    const Word* first = words + block;
    const Word* last = words + count - block;
    set_aside(0, words);
    set_aside(block, last);
    Word* gap = words;
    std::ptrdiff_t left = count;
    for (; left >= 3 * block; left -= block) {
      const bool from_front = first - gap <= block;
      const Word* from = from_front ? std::exchange(first, first + block) : (last -= block);
      if (left > 16 * block) {
        const Word* later = from_front ? from + 4 * block : from - 4 * block;
        for (int i = 0; i < block; i += cache_line / sizeof(Word))
          host_prefetch_for_write(later + i);
      }
      [&]<int... Row>(std::integer_sequence<int, Row...>) {
        const Vector held[] = {Words::load(from + Row * lanes)...};
        (deal(held[Row], lanes_below(held[Row], bound), gap, left - Row * lanes), ...);
      }
      (std::make_integer_sequence<int, rows>{});
    }
    set_aside(2 * block, first);
    return static_cast<int>(gap - words) + copying(aside, static_cast<int>(left), pivot, gap);
  }

 private:
  static void deal(Vector words, unsigned lows, Word*& gap, std::ptrdiff_t gap_length) {
    const Vector dealt = lanes_first(lows, words);
    simd_store(gap, dealt);
    simd_store(gap + gap_length - lanes, dealt);
    gap += __builtin_popcountll(lows);
  }
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
#endif
