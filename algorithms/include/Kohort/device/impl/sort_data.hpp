// SPDX-License-Identifier: Apache-2.0
#pragma once

// The keys and values of a whole-View sort, and their spare copy.

#include <Kohort/device/launch/context.hpp>
#include <Kohort/thread/sort.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// False for keys that are worked out from the values.
template <class Data>
inline constexpr bool moves_keys = decltype(Data::keys)::in_memory;

/// Room for `count` Pairs in memory. It has the data's own type, so that the two can change places
/// at run time.
template <class Data>
Data take_spare(Arena& arena, std::int64_t count) {
  Data spare{{arena.take<typename Data::Key>(count), 1}, {}};
  if constexpr (has_values<typename Data::Value>)
    spare.values = {arena.take<typename Data::Value>(count), 1};
  return spare;
}

/// The comparator with which a merge gives the same order as `sort`.
template <class Key, class Compare>
auto merging_order(const Compare& compare) {
  if constexpr (has_radix_order<Key, Compare> && KeyTraits<Key>::is_real) {
    return ByOrderedBits<RadixOrderOf<Compare>>{};
  } else {
    return compare;
  }
}

/// The bits in which the ordered form of a key differs from that of `reference`.
template <class Key>
KOHORT_IMPL_FUNCTION RadixBits<Key> differing_bits(Key key, Key reference) {
  return ordered_bits<Ascending>(key) ^ ordered_bits<Ascending>(reference);
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
