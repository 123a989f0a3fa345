// SPDX-License-Identifier: Apache-2.0
#pragma once

// The keys and values of a whole-View sort, and their spare copy.

#include <Kohort/device/impl/context.hpp>
#include <Kohort/impl/serial_sort.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// `Data` are Pairs of cursors on memory.
template <class Data>
struct SortTypes {
  using Key = typename decltype(Data::keys)::value_type;
  using Value = typename ValueOf<decltype(Data::values)>::type;
  static constexpr bool with_values = has_values<Value>;
  static constexpr std::size_t bytes = sizeof(Key) + (with_values ? sizeof(Value) : 0);
};

template <class Keys, class Values>
KOHORT_FUNCTION Pairs<Keys, Values> operator+(const Pairs<Keys, Values>& data,
                                              std::int64_t offset) {
  if constexpr (has_values<Values>) {
    return {data.keys + offset, data.values + offset};
  } else {
    return {data.keys + offset, {}};
  }
}

/// Room for `count` pairs. It has the data's own type, so that the two can change places at run
/// time.
template <class Data>
Data take_spare(Arena& arena, std::int64_t count) {
  using Types = SortTypes<Data>;
  Data spare{{arena.take<typename Types::Key>(count), 1}, {}};
  if constexpr (Types::with_values) spare.values = {arena.take<typename Types::Value>(count), 1};
  return spare;
}

/// An unsigned integer that compares as the key sorts, in all its bits.
template <class Order, class Key>
KOHORT_FUNCTION RadixBits<Key> comparable_bits(Key key) {
  return ordered_bits<Order>(key) & low_bits<RadixBits<Key>>(8 * sizeof(Key));
}

/// Compares floating-point keys as a radix sort orders them, which gives NaNs a place.
template <class Order>
struct ByOrderedBits {
  template <class Key>
  KOHORT_FUNCTION bool operator()(Key a, Key b) const {
    return ordered_bits<Order>(a) < ordered_bits<Order>(b);
  }
};

/// The comparator with which a merge gives the same order as `sort`.
template <class Key, class Compare>
auto merging_order(const Compare& compare) {
  if constexpr (has_radix_order<Key, Compare> && std::is_floating_point_v<Key>) {
    return ByOrderedBits<RadixOrderOf<Compare>>{};
  } else {
    return compare;
  }
}

/// The bits in which the ordered form of a key differs from that of `reference`.
template <class Key>
KOHORT_FUNCTION RadixBits<Key> differing_bits(Key key, Key reference) {
  return ordered_bits<Ascending>(key) ^ ordered_bits<Ascending>(reference);
}

template <class Call, class Keys, class Values>
auto sortable(const Call& call, const Keys& keys, const Values& values) {
  const auto key_in = call.input("keys", keys);
  static_assert(decltype(key_in.cursor)::in_memory,
                "Kohort's sorts take Views without the Atomic trait");
  if constexpr (has_values<Values>) {
    const auto value_in = call.companion("values", values, key_in);
    static_assert(decltype(value_in.cursor)::in_memory,
                  "Kohort's sorts take Views without the Atomic trait");
    call.require_apart(key_in, value_in);
    return pairs(key_in.cursor, value_in.cursor);
  } else {
    return pairs(key_in.cursor, values);
  }
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
