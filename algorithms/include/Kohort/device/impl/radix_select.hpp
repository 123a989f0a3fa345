// SPDX-License-Identifier: Apache-2.0
#pragma once

// What the radix selects share. They find the k-th key by its ordered bits, and then deal out the
// keys that are ahead of it, its ties and the rest, each in their own order.
//
// A first pass notes the range of each chunk of keys. Chunks are dealt into k or more groups, so
// the k-th key is no later than the last of the groups' first keys. That gives a window, which each
// further pass narrows to one bin of a histogram. These passes read only the chunks that have
// different keys and reach into the window. A worker keeps its keys in the window once they are
// few, and from then on reads only those.

#include <Kohort/common/pairs.hpp>
#include <Kohort/common/sequence.hpp>
#include <Kohort/common/stretch.hpp>
#include <Kohort/device/launch/context.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Bits>
struct KeyRange {
  Bits low;
  Bits high;

  KOHORT_IMPL_FUNCTION static KeyRange none() { return {~Bits{0}, 0}; }
  KOHORT_IMPL_FUNCTION bool is_single() const { return low == high; }
  KOHORT_IMPL_FUNCTION bool holds(Bits bits) const { return bits - low <= high - low; }
  KOHORT_IMPL_FUNCTION void add(const KeyRange& other) {
    low = smaller(low, other.low);
    high = larger(high, other.high);
  }
};

/// The keys among which the k-th is known to lie.
template <class Bits>
struct SelectWindow : KeyRange<Bits> {
  static constexpr int bin_bits = 11;
  static constexpr int bins = 1 << bin_bits;
  /// It is the `wanted`-th of them, from 1.
  std::int64_t wanted;

  /// A key's bin is its distance from `low`, shifted by this.
  KOHORT_IMPL_FUNCTION int shift() const {
    return larger(highest_bit((this->high - this->low) | 1U) + 1 - bin_bits, 0);
  }

  /// `before` keys lie in the earlier bins.
  KOHORT_IMPL_FUNCTION SelectWindow narrowed(int bin, std::int64_t before) const {
    const Bits first = this->low + (static_cast<Bits>(bin) << shift());
    return {{first, first + smaller(this->high - first, low_bits<Bits>(shift()))}, wanted - before};
  }
};

/// Counts of the keys ahead of the k-th, and of those equal to it.
struct SelectTally {
  std::int64_t ahead;
  std::int64_t ties;

  KOHORT_IMPL_FUNCTION SelectTally operator+(const SelectTally& other) const {
    return {ahead + other.ahead, ties + other.ties};
  }
};

/// The keys that a worker has kept, or -1, and how many of its others are ahead of them.
struct KeptKeys {
  std::int64_t count;
  std::int64_t ahead;
};

/// The chunks of `count` keys, and the memory that each has.
template <class Key>
struct SelectChunks {
  using Bits = RadixBits<Key>;
  static constexpr int size = 512;
  /// Room for kept keys. Short keys take too few passes to gain from it.
  static constexpr int room = sizeof(Key) > 2 ? size / 16 : 0;
  std::int64_t keys;
  std::int64_t count;
  /// The groups, or 0 where they would bound the window too loosely to help.
  int groups;
  KeyRange<Bits>* ranges;
  Bits* kept;

  SelectChunks(Arena& arena, std::int64_t key_count, std::int64_t k, bool may_group = true)
      : keys(key_count),
        count(divide_up(key_count, size)),
        // Many groups spread a GPU's atomics.
        groups(!may_group || k > smaller<std::int64_t>(count / 2, 32768)
                   ? 0
                   : larger(static_cast<int>(k), clamp_count(count / 128, 1024))),
        ranges(arena.take<KeyRange<Bits>>(count)),
        kept(arena.take<Bits>(count * room)) {}

  KOHORT_IMPL_FUNCTION int length(std::int64_t chunk) const {
    return clamp_count(keys - chunk * size, size);
  }
};

/// Where a select's pairs go. Nothing is written at or beyond `room`.
template <class Backend, class From, class To>
struct SelectOutput {
  From from;
  To to;
  std::int64_t room;

  KOHORT_IMPL_FUNCTION void put(std::int64_t place, std::int64_t index,
                                typename From::Key key) const {
    if (place >= room) return;
    write<Backend>(to.keys, place, key);
    if constexpr (has_values<typename From::Value>)
      write<Backend>(to.values, place, read<Backend>(from.values, index));
  }
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
