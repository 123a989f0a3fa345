// SPDX-License-Identifier: Apache-2.0
#pragma once

// One CPU thread's sort of 32-bit or 64-bit keys in vectors: quicksort between two buffers, down to
// stretches that a network finishes. It sorts only where equal keys are identical, so it passes for
// stable.

#include <Kohort/common/pairs.hpp>
#include <Kohort/impl/cursor.hpp>
#include <Kohort/thread/simd_network.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

#ifdef KOHORT_IMPL_HAS_SIMD
template <class Order, class Key, class Words = SimdWords<sizeof(Key)>>
class SimdSort {
  using Word = typename Words::Word;
  using Vector = typename Words::Vector;
  using Bits = RadixBits<Key>;

 public:
  static constexpr int lanes = Words::lanes;

  /// Samples give the pivots down to `patience` times the depth that even splits would need.
  SimdSort(Key* keys, Key* spare, int patience = 2)
      : m_buffers{keys, spare}, m_patience(patience) {}

  /// Sorts at least a vector of keys by their low `bits`, and leaves them in the spare if `moves`.
  /// False, with the keys untouched, if keys that differ might be equal.
  bool sort(int count, int bits, bool moves) const {
    Vector least = Vector{} + highest, most = Vector{} + lowest, minus_zeros = {};
    for (int left = count; left > 0; left -= lanes) {
      const int at = std::min(count - left, count - lanes);
      const Vector keys = Words::load(m_buffers[0] + at), words = encode(keys);
      simd_store(m_buffers[1] + at, words);
      least = Words::least(least, words);
      most = Words::most(most, words);
      if constexpr (KeyTraits<Key>::is_real) minus_zeros |= keys == lowest;
    }
    const int guesses = m_patience * highest_bit(static_cast<std::uint32_t>(count));
    Part all{0, count, 1, highest, lowest, guesses};
    for (int lane = 0; lane < lanes; ++lane) {
      all.least = smaller<Word>(all.least, least[lane]);
      all.most = larger<Word>(all.most, most[lane]);
    }
    const auto varying = static_cast<Bits>(all.least ^ all.most);
    if (lanes_below(minus_zeros, Vector{}) != 0 || varying > low_bits<Bits>(bits)) return false;
    sort(all, m_buffers[moves ? 1 : 0]);
    return true;
  }

 private:
  static constexpr int most_rows = 16;
  static constexpr Word lowest = std::numeric_limits<Word>::min();
  static constexpr Word highest = std::numeric_limits<Word>::max();
  static constexpr Word flips =
      (std::is_unsigned_v<Key> ? lowest : 0) ^ (std::is_same_v<Order, Descending> ? -1 : 0);

  /// Between a floating-point number's sign and magnitude, and two's complement, either way.
  static Vector recode_sign(Vector words) {
    if constexpr (KeyTraits<Key>::is_real) {
      return where(words < 0, -(words & highest) | lowest, words);
    } else {
      return words;
    }
  }

  /// Signed words that sort as the keys do. The buffers hold them in place of keys for a while.
  static Vector encode(Vector keys) { return recode_sign(keys) ^ flips; }
  static Vector decode(Vector words) { return recode_sign(words ^ flips); }

  struct Part {
    int first, count, buffer;
    Word least, most;
    /// Pivots come from samples this many more times. Then they halve the range, which ends within
    /// as many splits as a word has bits.
    int guesses;

    /// Below `most`, if `least` is.
    Word middle() const { return (least & most) + ((least ^ most) >> 1); }
    bool is_in_reach() const { return static_cast<std::uint64_t>(most) - middle() <= Words::reach; }
  };

  void sort(Part part, Key* result) const {
    while (part.least < part.most &&
           (part.count > most_rows * lanes || (part.count >= lanes && !part.is_in_reach()))) {
      const Key* from = m_buffers[part.buffer] + part.first;
      const Word pivot = part.guesses-- > 0 && part.is_in_reach()
                             ? std::min<Word>(rough_median(from, part), part.most - 1)
                             : part.middle();
      part.buffer = 1 - part.buffer;
      Part low = part;
      low.count = split(from, part.count, pivot, m_buffers[part.buffer] + part.first);
      low.most = pivot;
      sort(low, result);
      part.first += low.count;
      part.count -= low.count;
      part.least = pivot + 1;
    }
    const Key* from = m_buffers[part.buffer] + part.first;
    Key* to = result + part.first;
    if (part.count < lanes) {
      finish_few(from, part.count, to);
    } else if (part.least == part.most) {
      const Vector keys = decode(Vector{} + part.least);
      for (int at = 0; at < part.count; at += lanes)
        simd_store(to + std::min(at, part.count - lanes), keys);
    } else if (2 * part.count > most_rows * lanes) {
      by_network<most_rows>(from, part.count, part.middle(), to);
    } else {
      by_network<most_rows / 2>(from, part.count, part.middle(), to);
    }
  }

  static Word rough_median(const Key* words, const Part& part) {
    const auto sample = [&](int quarter) {
      return Words::for_network(Words::load(words + part.count / 4 * quarter), part.middle());
    };
    const Vector a = sample(1), b = sample(2);
    SimdNetwork<Words, 1> medians{{greater(lesser(a, b), lesser(greater(a, b), sample(3)))}};
    medians.sort();
    return Words::from_network(medians.rows[0], part.middle())[lanes / 2];
  }

  /// Copies the words up to `pivot` to the front of `to` and the others to its back, and counts the
  /// first. Each vector is written at both ends of the gap between them, which holds whole vectors.
  static int split(const Key* from, int count, Word pivot, Key* to) {
    const Vector bound = Vector{} + (pivot + 1);
    // The odd words come first. The lanes beyond them pass for low ones, and are overwritten.
    const int odd = count % lanes;
    Key* gap = to;
    const auto deal = [&](Vector words, unsigned lows, std::ptrdiff_t gap_length) {
      const Vector dealt = lanes_first(lows, words);
      simd_store(gap, dealt);
      simd_store(gap + gap_length - lanes, dealt);
      gap += __builtin_popcountll(lows);
    };
    const unsigned beyond = low_bits<unsigned>(lanes) & ~low_bits<unsigned>(odd);
    deal(Words::load(from), lanes_below(Words::load(from), bound) | beyond, count);
    gap -= lanes - odd;
    KOHORT_IMPL_LONG_LOOP
    for (std::ptrdiff_t left = count - odd; left != 0; left -= lanes) {
      const Vector words = Words::load(from + count - left);
      deal(words, lanes_below(words, bound), left);
    }
    return static_cast<int>(gap - to);
  }

  /// Sorts less than a vector of words.
  static void finish_few(const Key* from, int count, Key* to) {
    Word few[lanes] = {};
    std::memcpy(few, from, count * sizeof(Key));
    for (int next = 1; next < count; ++next) {
      for (int i = next; i > 0 && few[i] < few[i - 1]; --i) std::swap(few[i], few[i - 1]);
    }
    simd_store(few, decode(Words::load(few)));
    std::memcpy(to, few, count * sizeof(Key));
  }

  /// Sorts at least a vector of words. Rows beyond the end read its last vector again.
  template <int Rows>
  __attribute__((flatten, noinline)) static void by_network(const Key* from, int count, Word middle,
                                                            Key* to) {
    const auto start = [&](int row) { return std::min(row * lanes, count - lanes); };
    SimdNetwork<Words, Rows> network;
    for (int row = 0; row < Rows; ++row) {
      const Vector words = Words::for_network(Words::load(from + start(row)), middle);
      network.rows[row] =
          where(Words::numbers() < row * lanes - start(row), Vector{} + Words::padding, words);
    }
    network.sort();
    alignas(Vector) Word sorted[Rows * lanes];
    network.write(sorted);
    for (int row = 0; row * lanes < count; ++row) {
      simd_store(to + start(row),
                 decode(Words::from_network(Words::load(sorted + start(row)), middle)));
    }
  }

  Key* m_buffers[2];
  int m_patience;
};
#endif

/// Sorts by SimdSort if the CPU and the data allow it, and says whether it did.
template <class Order, class Key, class Data, class Spare>
KOHORT_IMPL_FUNCTION bool try_simd_sort([[maybe_unused]] const Data& data,
                                        [[maybe_unused]] const Spare& spare,
                                        [[maybe_unused]] int count,
                                        [[maybe_unused]] const BitRange& bits,
                                        [[maybe_unused]] bool moves) {
#ifdef KOHORT_IMPL_HAS_SIMD
  if constexpr (sizeof(Key) >= 4 && !has_values<decltype(data.values)>) {
    const auto keys = cursor<PortableBackend<false>>(data.keys);
    const auto room = cursor<PortableBackend<false>>(spare.keys);
    if constexpr (Holds<decltype(keys), Key> && Holds<decltype(room), Key>) {
      return count >= SimdSort<Order, Key>::lanes && bits.first == 0 && keys.contiguous() &&
             room.contiguous() &&
             SimdSort<Order, Key>(keys.first, room.first).sort(count, bits.last, moves);
    }
  }
#endif
  return false;
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
