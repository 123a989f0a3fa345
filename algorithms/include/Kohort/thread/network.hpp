// SPDX-License-Identifier: Apache-2.0
#pragma once

// A bitonic sorting network in memory, which needs no room beside the items.
//
// The first step of each merge compares mirror images, so every step puts the smaller key at the
// lower index. Places beyond the end then act as infinite keys that never move, and any length
// works.

#include <Kohort/impl/items.hpp>
#include <Kohort/thread/register_sort.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// `Items` keys in registers, of which the first `count` exist, each with a payload or NoValues.
template <class Key, class Payload, int Items>
struct Hand {
  UninitializedArray<Key, Items> keys;
  UninitializedArray<Payload, Items> payloads;
  int count;

  /// Orders each item with the one whose index differs in the bits of `flip`.
  template <class Compare>
  KOHORT_IMPL_FUNCTION void step(int flip, const Compare& compare) {
    KOHORT_IMPL_UNROLL
    for (int low = 0; low < Items; ++low) {
      const int high = low ^ flip;
      if (high < low) continue;
      const bool swap = high < count && compare(keys.value[high], keys.value[low]);
      swap_if(swap, keys.value[low], keys.value[high]);
      if constexpr (has_values<Payload>) swap_if(swap, payloads.value[low], payloads.value[high]);
    }
  }

  /// The steps of a merge from distance `Distance` down to 1.
  template <int Distance, class Compare>
  KOHORT_IMPL_FUNCTION void finish_merge(const Compare& compare) {
    if constexpr (Distance > 0) {
      step(Distance, compare);
      finish_merge<Distance / 2>(compare);
    }
  }

  template <int Size = Items, class Compare>
  KOHORT_IMPL_FUNCTION void sort(const Compare& compare) {
    if constexpr (Size > 1) {
      sort<Size / 2>(compare);
      step(Size - 1, compare);
      finish_merge<Size / 4>(compare);
    }
  }
};

/// The items that a thread holds at a time, with their addresses, within 64 registers.
template <class Key, class Value>
inline constexpr int hand_size =
    pair_bytes<Key, Value> <= 4 && !has_values<Value> ? 8 : (pair_bytes<Key, Value> <= 12 ? 4 : 2);

/// `Data` are Pairs of cursors; `workers` threads share the work, and the caller is number
/// `worker`.
template <class Data, class Compare,
          int Items = hand_size<typename Data::Key, typename Data::Value>>
struct Network {
  using Key = typename Data::Key;
  using Value = typename Data::Value;
  static constexpr int items = Items;
  const Data& data;
  const Compare& compare;
  int count;
  int worker;
  int workers;

  /// Sorts each stretch of `items` if `size` is that; otherwise takes as many steps of the merges
  /// of `size` as a hand allows, from `distance` down.
  KOHORT_IMPL_FUNCTION void pass(unsigned size, unsigned distance) const {
    const unsigned stride = distance / (items / 2);
    const bool mirrors = 2 * distance == size;
    KOHORT_IMPL_NO_UNROLL
    for (unsigned task = worker;; task += workers) {
      const unsigned low = task & (stride - 1);
      const unsigned base = (task - low) * items;
      if (base >= static_cast<unsigned>(count)) return;
      const unsigned high = mirrors ? stride - 1 - low : low;
      const auto index = [&](int i) { return base + i * stride + (i < items / 2 ? low : high); };

      Hand<Key, Value, items> hand;
      hand.count = 0;
      KOHORT_IMPL_UNROLL
      for (int i = 0; i < items; ++i) {
        const bool exists = index(i) < static_cast<unsigned>(count);
        hand.count += exists ? 1 : 0;
        hand.keys.value[i] = exists ? static_cast<Key>(data.keys[index(i)]) : blank<Key>();
        if constexpr (has_values<Value>) {
          hand.payloads.value[i] =
              exists ? static_cast<Value>(data.values[index(i)]) : blank<Value>();
        }
      }
      if (size == items) hand.template sort<items / 2>(compare);
      mirrors ? hand.step(items - 1, compare) : hand.step(items / 2, compare);
      hand.template finish_merge<items / 4>(compare);
      KOHORT_IMPL_UNROLL
      for (int i = 0; i < items; ++i) {
        if (i >= hand.count) break;
        data.keys[index(i)] = hand.keys.value[i];
        if constexpr (has_values<Value>) data.values[index(i)] = hand.payloads.value[i];
      }
    }
  }

  /// The steps of the merges of `size` whose distance is at least `least`. A step that is repeated
  /// or taken early does no harm, so the last pass may overlap its neighbours.
  template <class Sync>
  KOHORT_IMPL_FUNCTION void merge(unsigned size, unsigned least, const Sync& sync) const {
    KOHORT_IMPL_NO_UNROLL
    for (unsigned distance = size / 2; distance >= least; distance /= items) {
      pass(size, larger(distance, items / 2));
      sync();
    }
  }
};

/// The whole sort. `sync` waits for all workers.
template <class Data, class Compare, class Sync>
KOHORT_IMPL_FUNCTION void network_sort(const Data& data, int count, const Compare& compare,
                                       int worker, int workers, const Sync& sync) {
  const Network<Data, Compare> network{data, compare, count, worker, workers};
  KOHORT_IMPL_NO_UNROLL
  for (unsigned size = network.items;; size *= 2) {
    network.merge(size, 1, sync);
    if (size >= static_cast<unsigned>(count)) return;
  }
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
