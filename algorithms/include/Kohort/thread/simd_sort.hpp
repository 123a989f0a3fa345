// SPDX-License-Identifier: Apache-2.0
#pragma once

// One CPU thread's sort of 32-bit keys in vectors: quicksort between two buffers, down to stretches
// that a network finishes. It sorts only where equal keys are identical, so it passes for stable.

#include <Kohort/common/pairs.hpp>
#include <Kohort/impl/cursor.hpp>
#include <Kohort/thread/simd_network.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

#ifdef KOHORT_IMPL_HAS_SIMD
template <class Order, class Key>
class SimdSort {
  /// The buffers hold words in place of keys for a while.
  using Slot = std::int32_t __attribute__((may_alias));

 public:
  /// Samples give the pivots down to `patience` times the depth that even splits would need.
  SimdSort(Key* keys, Key* spare, int patience = 2)
      : m_buffers{reinterpret_cast<Slot*>(keys), reinterpret_cast<Slot*>(spare)},
        m_patience(patience) {}

  /// Sorts at least a vector of keys by their low `bits`, and leaves them in the spare if `moves`.
  /// False, with the keys untouched, if keys that differ might be equal.
  bool sort(int count, int bits, bool moves) const {
    Simd32 least = Simd32{} + INT32_MAX, most = Simd32{} + INT32_MIN, minus_zeros = {};
    for (int left = count; left > 0; left -= simd_lanes) {
      const int at = std::min(count - left, count - simd_lanes);
      const Simd32 keys = simd_load(m_buffers[0] + at), words = encode(keys);
      simd_store(m_buffers[1] + at, words);
      least = lesser(least, words);
      most = greater(most, words);
      if constexpr (KeyTraits<Key>::is_real) minus_zeros |= keys == INT32_MIN;
    }
    const int guesses = m_patience * highest_bit(static_cast<std::uint32_t>(count));
    Part all{0, count, 1, INT32_MAX, INT32_MIN, guesses};
    for (int lane = 0; lane < simd_lanes; ++lane) {
      all.least = smaller<std::int32_t>(all.least, least[lane]);
      all.most = larger<std::int32_t>(all.most, most[lane]);
    }
    const auto varying = static_cast<std::uint32_t>(all.least ^ all.most);
    if (true_lanes(minus_zeros) != 0 || varying > low_bits<std::uint32_t>(bits)) return false;
    sort(all, m_buffers[moves ? 1 : 0]);
    return true;
  }

 private:
  static constexpr int most_rows = 2 * simd_lanes;
  static constexpr std::int32_t flips =
      (std::is_unsigned_v<Key> ? INT32_MIN : 0) ^ (std::is_same_v<Order, Descending> ? -1 : 0);

  /// Between a floating-point number's sign and magnitude, and two's complement, either way.
  static Simd32 recode_sign(Simd32 words) {
    if constexpr (KeyTraits<Key>::is_real) {
      return where(words < 0, -(words & INT32_MAX) | INT32_MIN, words);
    } else {
      return words;
    }
  }

  /// Signed words that sort as the keys do.
  static Simd32 encode(Simd32 keys) { return recode_sign(keys) ^ flips; }
  static Simd32 decode(Simd32 words) { return recode_sign(words ^ flips); }

  struct Part {
    int first, count, buffer;
    std::int32_t least, most;
    /// Pivots come from samples this many more times. Then they halve the range, which ends within
    /// 32 splits whatever the words.
    int guesses;
  };

  void sort(Part part, Slot* result) const {
    while (part.count > most_rows * simd_lanes && part.least < part.most) {
      const Slot* from = m_buffers[part.buffer] + part.first;
      const std::int32_t pivot =
          part.guesses-- > 0
              ? std::min(rough_median(from, part.count), part.most - 1)
              : static_cast<std::int32_t>((std::int64_t{part.least} + part.most) >> 1);
      part.buffer = 1 - part.buffer;
      Part low = part;
      low.count = split(from, part.count, pivot, m_buffers[part.buffer] + part.first);
      low.most = pivot;
      sort(low, result);
      part.first += low.count;
      part.count -= low.count;
      part.least = pivot + 1;
    }
    const Slot* from = m_buffers[part.buffer] + part.first;
    Slot* to = result + part.first;
    if (part.least == part.most) {
      const std::int32_t word = decode(Simd32{} + part.least)[0];
      for (int i = 0; i < part.count; ++i) to[i] = word;
    } else if (part.count >= simd_lanes) {
      finish(from, part.count, to);
    } else if (part.count > 0) {
      Slot few[simd_lanes];
      for (int i = 0; i < simd_lanes; ++i) few[i] = i < part.count ? from[i] : INT32_MAX;
      finish(few, simd_lanes, few);
      for (int i = 0; i < part.count; ++i) to[i] = few[i];
    }
  }

  static std::int32_t rough_median(const Slot* words, int count) {
    const int quarter = count / 4;
    const Simd32 a = simd_load(words + quarter), b = simd_load(words + 2 * quarter);
    SimdNetwork<1> medians{
        {greater(lesser(a, b), lesser(greater(a, b), simd_load(words + 3 * quarter)))}};
    medians.sort();
    return medians.rows[0][simd_lanes / 2];
  }

  /// Copies the words up to `pivot` to the front of `to` and the others to its back, and counts the
  /// first. Each vector is written at both ends of the gap between them, which holds whole vectors.
  static int split(const Slot* from, int count, std::int32_t pivot, Slot* to) {
    const Simd32 bound = Simd32{} + (pivot + 1);
    // The odd words come first. The lanes beyond them pass for low ones, and are overwritten.
    const int odd = count % simd_lanes;
    Slot* gap = to;
    const auto deal = [&](Simd32 words, Simd32 is_low, std::ptrdiff_t gap_length) {
      const unsigned lows = true_lanes(is_low);
      const Simd32 dealt = lanes_first(lows, words);
      simd_store(gap, dealt);
      simd_store(gap + gap_length - simd_lanes, dealt);
      gap += __builtin_popcountll(lows);
    };
    deal(simd_load(from), (simd_load(from) < bound) | (lane_numbers >= odd), count);
    gap -= simd_lanes - odd;
    KOHORT_IMPL_LONG_LOOP
    for (std::ptrdiff_t left = count - odd; left != 0; left -= simd_lanes) {
      const Simd32 words = simd_load(from + count - left);
      deal(words, words < bound, left);
    }
    return static_cast<int>(gap - to);
  }

  /// Sorts at least one vector of words.
  static void finish(const Slot* from, int count, Slot* to) {
    2 * count > most_rows* simd_lanes ? by_network<most_rows>(from, count, to)
                                      : by_network<most_rows / 2>(from, count, to);
  }

  /// Rows beyond the end read its last vector again.
  template <int Rows>
  __attribute__((flatten, noinline)) static void by_network(const Slot* from, int count, Slot* to) {
    const auto start = [&](int row) { return std::min(row * simd_lanes, count - simd_lanes); };
    SimdNetwork<Rows> network;
    for (int row = 0; row < Rows; ++row) {
      const Simd32 words = simd_load(from + start(row));
      network.rows[row] =
          where(lane_numbers < row * simd_lanes - start(row), Simd32{} + INT32_MAX, words);
    }
    network.sort();
    alignas(Simd32) std::int32_t sorted[Rows * simd_lanes];
    network.write(sorted);
    for (int row = 0; row * simd_lanes < count; ++row)
      simd_store(to + start(row), decode(simd_load(sorted + start(row))));
  }

  Slot* m_buffers[2];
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
  if constexpr (sizeof(Key) == 4 && !has_values<decltype(data.values)>) {
    const auto keys = cursor<PortableBackend<false>>(data.keys);
    const auto room = cursor<PortableBackend<false>>(spare.keys);
    if constexpr (Holds<decltype(keys), Key> && Holds<decltype(room), Key>) {
      return count >= simd_lanes && bits.first == 0 && keys.contiguous() && room.contiguous() &&
             SimdSort<Order, Key>(keys.first, room.first).sort(count, bits.last, moves);
    }
  }
#endif
  return false;
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
