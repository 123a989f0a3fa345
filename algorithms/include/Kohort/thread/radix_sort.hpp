// SPDX-License-Identifier: Apache-2.0
#pragma once

// One thread's radix sort, a byte at a time.

#include <Kohort/thread/simd_index_sort.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// One thread's passes over `count` pairs.
template <class Order, class Key>
class SerialPasses {
  static constexpr int digit_bits = 8;
  static constexpr int digits = 1 << digit_bits;

 public:
  KOHORT_IMPL_FUNCTION SerialPasses(int count, const BitRange& bits)
      : m_count(count), m_bits(bits) {}

  KOHORT_IMPL_FUNCTION int size() const {
    return divide_up(m_bits.last - m_bits.first, digit_bits);
  }

  /// Counts the digits of a pass and of the one below.
  template <class Data>
  KOHORT_IMPL_FUNCTION void count_two(const Data data, int pass) {
    const Digit<Order> high = digit(pass);
    const Digit<Order> low = digit(larger(pass - 1, 0));
    unsigned* highs = m_counts[pass + 1];
    unsigned* lows = m_counts[pass];
    for (int value = 0; value < digits; ++value) highs[value] = lows[value] = 0;
    const std::int64_t count = m_count;
    KOHORT_IMPL_LONG_LOOP
    for (std::int64_t i = 0; i < count; ++i) {
      const Key key = data.keys[i];
      ++highs[high(key)];
      ++lows[low(key)];
    }
  }

  /// The chance that two of the keys have the same digit in a pass that is counted.
  KOHORT_IMPL_FUNCTION float chance_of_tie(int pass) const {
    std::uint64_t pairs = 0;
    for (const unsigned here : m_counts[pass + 1]) pairs += std::uint64_t{here} * here;
    return static_cast<float>(pairs - m_count) / m_count / (m_count - 1);
  }

  /// Makes a pass that is counted. False, and nothing moves, if all keys have one digit.
  template <class To, class From>
  KOHORT_IMPL_FUNCTION bool deal(const To to, const From from, int pass) {
    const Digit<Order> of = digit(pass);
    const std::int64_t count = m_count;
    unsigned* next = m_counts[pass + 1];
    if (next[of(static_cast<Key>(from.keys[0]))] == count) return false;
    for (unsigned value = 0, start = 0; value < digits; ++value) {
      const unsigned here = next[value];
      next[value] = start;
      start += here;
    }
    KOHORT_IMPL_LONG_LOOP
    for (std::int64_t i = 0; i < count; ++i) {
      const Key key = from.keys[i];
      const std::int64_t place = next[of(key)]++;
      to.keys[place] = key;
      if constexpr (has_values<decltype(to.values)>) to.values[place] = from.values[i];
    }
    return true;
  }

 private:
  KOHORT_IMPL_FUNCTION Digit<Order> digit(int pass) const {
    return {m_bits, m_bits.first + pass * digit_bits, digit_bits};
  }

  int m_count;
  BitRange m_bits;
  /// Row 0 takes the counts of the pass below the first.
  unsigned m_counts[sizeof(Key) + 1][digits];
};

/// Sorts `count` pairs stably, through a `spare` of the same length, and says whether they end
/// there. It deals by only as many high bytes as should leave few ties, and settles those by
/// insertion. If they prove many, it starts over with all bytes.
template <class Order, class Key, class Data, class Spare>
KOHORT_IMPL_FUNCTION bool serial_radix_passes(const Data& data, const Spare& spare, int count,
                                              const BitRange& bits) {
  if (count < 2 || bits.first == bits.last) return false;
  SerialPasses<Order, Key> passes(count, bits);
  bool in_spare = false;
  for (float few_ties = 0.25F;; few_ties = -1) {
    int lowest = passes.size();
    for (auto ties = static_cast<float>(count); lowest > 0 && ties > few_ties;) {
      if ((passes.size() - lowest--) % 2 == 0)
        in_spare ? passes.count_two(spare, lowest) : passes.count_two(data, lowest);
      if (lowest != 0) ties *= passes.chance_of_tie(lowest);
    }
    for (int pass = lowest; pass < passes.size(); ++pass) {
      if (in_spare ? passes.deal(data, spare, pass) : passes.deal(spare, data, pass))
        in_spare = !in_spare;
    }
    if (lowest == 0 || (in_spare ? settle<Order, Key>(spare, count, bits)
                                 : settle<Order, Key>(data, count, bits))) {
      return in_spare;
    }
  }
}

/// Sorts stably in vectors if the CPU and the data allow it, and says whether it did.
template <class Order, class Key, class Data, class Spare>
KOHORT_IMPL_FUNCTION bool try_vectors(const Data& data, const Spare& spare, int count,
                                      const BitRange& bits, bool moves) {
  return try_simd_sort<Order, Key>(data, spare, count, bits, moves) ||
         try_simd_index_sort<Order, Key>(data, spare, count, bits, moves);
}

/// A stable sort that ends in `data` or, if the pairs are to move, in `spare`.
template <class Order, class Key, class Data, class Spare>
KOHORT_IMPL_FUNCTION void serial_radix_sort(const Data& data, const Spare& spare, int count,
                                            const BitRange& bits, bool moves = false) {
  if (try_vectors<Order, Key>(data, spare, count, bits, moves) ||
      serial_radix_passes<Order, Key>(data, spare, count, bits) == moves) {
    return;
  }
  moves ? copy_pairs(spare, data, 0, count) : copy_pairs(data, spare, 0, count);
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
