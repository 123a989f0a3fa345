// SPDX-License-Identifier: Apache-2.0
#pragma once

// A sorting network on a few vectors of words. The order runs down each lane and then across them,
// so that all but a few of its steps compare whole vectors and need no shuffle.

#include <Kohort/backend/simd/words.hpp>
#include <utility>

#ifdef KOHORT_IMPL_HAS_SIMD
namespace Kohort::inline KOHORT_MODE::Impl {

/// Calls `visit(row)` for each row, with constants that keep the rows in registers.
template <int Rows, class Visit>
void each_row(const Visit& visit) {
  [&]<int... Row>(std::integer_sequence<int, Row...>) { (visit(Row), ...); }
  (std::make_integer_sequence<int, Rows>{});
}

/// `Rows` is a power of two.
template <class Words, int Rows>
class SimdNetwork {
  using Vector = typename Words::Vector;
  static constexpr int lanes = Words::lanes;

 public:
  Vector rows[Rows];

  void sort() {
    sort_down<0, Rows>();
    merge_across<1>();
  }

  /// Writes the words in their order.
  void write(typename Words::Word* to) {
    if constexpr (Rows >= lanes) {
      transpose<1>();
      for (int row = 0; row < Rows; ++row)
        simd_store(to + row % lanes * Rows + row / lanes * lanes, rows[row]);
    } else {
      interleave<Rows>();
      for (int row = 0; row < Rows; ++row) simd_store(to + row * lanes, rows[row]);
    }
  }

 private:
  template <int Bits>
  static Vector flip(Vector words) {
    return shuffle<Blend<0, Bits>>(words, words);
  }

  void order(int low, int high) {
    const Vector least = lesser(rows[low], rows[high]);
    rows[high] = greater(rows[low], rows[high]);
    rows[low] = least;
  }

  /// Batcher's odd-even merge sort of `Count` rows, in each lane.
  template <int First, int Count>
  void sort_down() {
    if constexpr (Count > 1) {
      sort_down<First, Count / 2>();
      sort_down<First + Count / 2, Count / 2>();
      merge_down<First, Count, 1>();
    }
  }

  template <int First, int Count, int Step>
  void merge_down() {
    if constexpr (Count == 2) {
      order(First, First + Step);
    } else {
      merge_down<First, Count / 2, 2 * Step>();
      merge_down<First + Step, Count / 2, 2 * Step>();
      for (int i = 1; i + 1 < Count; i += 2) order(First + i * Step, First + (i + 1) * Step);
    }
  }

  /// A bitonic merge of pairs of sorted runs, of `Width` lanes each, and then of wider ones.
  template <int Width>
  void merge_across() {
    constexpr int mirror = 2 * Width - 1;
    for (int row = 0; 2 * row < Rows; ++row) {
      const Vector other = flip<mirror>(rows[Rows - 1 - row]);
      const Vector low = lesser(rows[row], other), high = greater(rows[row], other);
      rows[Rows - 1 - row] = flip<mirror>(shuffle<Blend<Width>>(high, low));
      rows[row] = shuffle<Blend<Width>>(low, high);
    }
    halve_across<Width / 2>();
    halve_down<0, Rows>();
    if constexpr (2 * Width < lanes) merge_across<2 * Width>();
  }

  template <int Distance>
  void halve_across() {
    if constexpr (Distance > 0) {
      for (Vector& row : rows) {
        const Vector other = flip<Distance>(row);
        row = shuffle<Blend<Distance>>(lesser(row, other), greater(row, other));
      }
      halve_across<Distance / 2>();
    }
  }

  template <int First, int Count>
  void halve_down() {
    if constexpr (Count > 1) {
      for (int row = First; row < First + Count / 2; ++row) order(row, row + Count / 2);
      halve_down<First, Count / 2>();
      halve_down<First + Count / 2, Count / 2>();
    }
  }

  /// Swaps the bits of each word's row number with those of its lane number, from `Bit` up.
  template <int Bit>
  void transpose() {
    for (int pair = 0; pair < Rows / 2; ++pair) {
      const int row = pair / Bit * 2 * Bit + pair % Bit;
      const Vector low = rows[row], high = rows[row + Bit];
      rows[row] = shuffle<Blend<Bit, 0, Bit>>(low, high);
      rows[row + Bit] = shuffle<Blend<Bit, Bit, 0>>(low, high);
    }
    if constexpr (2 * Bit < lanes) transpose<2 * Bit>();
  }

  /// Each step rotates the bits of a word's row and lane by one place.
  template <int Left>
  void interleave() {
    if constexpr (Left > 1) {
      const SimdNetwork old = *this;
      for (int row = 0; row < Rows / 2; ++row) {
        rows[2 * row] = shuffle<Interleave<0>>(old.rows[row], old.rows[row + Rows / 2]);
        rows[2 * row + 1] = shuffle<Interleave<1>>(old.rows[row], old.rows[row + Rows / 2]);
      }
      interleave<Left / 2>();
    }
  }
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
#endif
