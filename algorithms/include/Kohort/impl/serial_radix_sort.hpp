// SPDX-License-Identifier: Apache-2.0
#pragma once

// One thread's radix sort, a byte at a time.

#include <Kohort/radix_order.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// The items of a tile, cursor or pointer of values, or NoValues.
template <class Values>
struct ValueOf {
  using type = typename Values::value_type;
};

template <class T>
struct ValueOf<T*> {
  using type = T;
};

template <>
struct ValueOf<NoValues> {
  using type = NoValues;
};

/// Keys with their values, which may be NoValues, behind subscripts.
template <class Keys, class Values>
struct Pairs {
  Keys keys;
  Values values;

  template <class Other, class Index>
  KOHORT_FUNCTION void copy_from(Index to, const Other& other, Index from) const {
    keys[to] = other.keys[from];
    if constexpr (has_values<Values>) values[to] = other.values[from];
  }
};

template <class Keys, class Values>
KOHORT_FUNCTION Pairs<Keys, Values> pairs(const Keys& keys, const Values& values) {
  return {keys, values};
}

/// Sorts `count` pairs stably, through a `spare` of the same length, and says whether they end
/// there. Skips bytes that all keys share.
template <class Order, class Key, class Data, class Spare>
KOHORT_FUNCTION bool serial_radix_passes(const Data& data, const Spare& spare, int count,
                                         const BitRange bits) {
  constexpr int digit_bits = 8;
  constexpr int most_passes = sizeof(Key);
  constexpr unsigned last_digit = (1U << digit_bits) - 1;
  if (count < 2 || bits.first == bits.last) return false;
  const int passes = divide_up(bits.last - bits.first, digit_bits);
  const auto range = low_bits<RadixBits<Key>>(bits.last - bits.first);

  unsigned counts[most_passes][last_digit + 1] = {};
  for (int i = 0; i < count; ++i) {
    const RadixBits<Key> own = ordered_bits<Order, Key>(data.keys[i]) >> bits.first & range;
    for (int pass = 0; pass < most_passes; ++pass) {
      if (pass < passes) ++counts[pass][own >> (pass * digit_bits) & last_digit];
    }
  }

  bool in_spare = false;
  for (int pass = 0; pass < smaller(passes, most_passes); ++pass) {
    unsigned* next = counts[pass];
    const Digit<Order> digit(bits, bits.first + pass * digit_bits, digit_bits);
    if (next[digit(static_cast<Key>(data.keys[0]))] == static_cast<unsigned>(count)) continue;
    for (unsigned value = 0, start = 0; value <= last_digit; ++value) {
      const unsigned here = next[value];
      next[value] = start;
      start += here;
    }
    const auto deal = [count, next, digit](const auto to, const auto from) {
      KOHORT_LONG_LOOP
      for (std::int64_t i = 0; i < count; ++i) {
        const Key key = from.keys[i];
        const std::int64_t place = next[digit(key)]++;
        to.keys[place] = key;
        if constexpr (has_values<decltype(to.values)>) to.values[place] = from.values[i];
      }
    };
    in_spare ? deal(data, spare) : deal(spare, data);
    in_spare = !in_spare;
  }
  return in_spare;
}

/// The same, ending in `data`.
template <class Order, class Key, class Data, class Spare>
KOHORT_FUNCTION void serial_radix_sort(const Data& data, const Spare& spare, int count,
                                       const BitRange& bits) {
  if (serial_radix_passes<Order, Key>(data, spare, count, bits)) {
    for (int i = 0; i < count; ++i) data.copy_from(i, spare, i);
  }
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
