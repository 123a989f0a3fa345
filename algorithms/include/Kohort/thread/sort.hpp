// SPDX-License-Identifier: Apache-2.0
#pragma once

// One CPU thread's sort in place: quicksort, down to stretches that a radix or merge sort can
// finish through a buffer on the stack.

#include <Kohort/thread/merge.hpp>
#include <Kohort/thread/network.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

inline constexpr int few_keys = 16;

/// Sorts up to `few_keys` pairs stably and without a branch, by counting the keys before each.
template <class Data, class Compare>
KOHORT_IMPL_FUNCTION void sort_few(const Data& data, int count, const Compare& compare) {
  using Key = typename Data::Key;
  using Value = typename Data::Value;
  Hand<Key, Value, few_keys> hand;
  int ranks[few_keys] = {};
  for (int i = 0; i < count; ++i) {
    hand.keys.value[i] = data.keys[i];
    if constexpr (has_values<Value>) hand.payloads.value[i] = data.values[i];
    int earlier = 0;
    for (int j = 0; j < i; ++j) {
      const int precedes = compare(hand.keys.value[i], hand.keys.value[j]) ? 1 : 0;
      ranks[j] += precedes;
      earlier += 1 - precedes;
    }
    ranks[i] = earlier;
  }
  // A comparator that is no strict weak order, as < is with NaNs, may give two keys one rank.
  unsigned taken = 0;
  for (int i = 0; i < count; ++i) taken |= 1U << ranks[i];
  if (taken != low_bits<unsigned>(count)) return insertion_sort<Key>(data, 0, count, compare);
  for (int i = 0; i < count; ++i) {
    data.keys[ranks[i]] = hand.keys.value[i];
    if constexpr (has_values<Value>) data.values[ranks[i]] = hand.payloads.value[i];
  }
}

/// Sorts stably through a `spare` of the same length, by the method that suits the keys and count.
template <class Key, class Data, class Spare, class Compare>
KOHORT_IMPL_FUNCTION void serial_stable_sort(const Data& data, const Spare& spare, int count,
                                             const Compare& compare) {
  if constexpr (has_radix_order<Key, Compare>) {
    // Each pass costs as much for its counters as for some dozens of keys.
    if (count > 16 * static_cast<int>(sizeof(Key))) {
      serial_radix_sort<RadixOrderOf<Compare>, Key>(data, spare, count, all_bits<Key>());
      return;
    }
    if (try_vectors<RadixOrderOf<Compare>, Key>(data, spare, count, all_bits<Key>(), false)) return;
  }
  serial_merge_sort<Key>(data, spare, static_cast<std::int64_t>(count), compare);
}

template <class Data, class Compare>
class SerialSort {
  using Key = typename Data::Key;
  using Value = typename Data::Value;
  static constexpr std::size_t stack_bytes = 65536;
  static constexpr int leaf = static_cast<int>(larger<std::size_t>(stack_bytes / Data::bytes, 2));

 public:
  KOHORT_IMPL_FUNCTION SerialSort(const Data& data, const Compare& compare)
      : m_data(data), m_compare(compare) {}

  KOHORT_IMPL_FUNCTION void sort(int count) {
    if constexpr (has_radix_order<Key, Compare>) {
      if (try_simd_sort<RadixOrderOf<Compare>, Key>(m_data, m_data, count, all_bits<Key>(), false))
        return;
    }
    struct Part {
      int first, last, splits_left;
    };
    // The shorter side goes first, so this many longer ones can wait.
    Part waiting[8 * sizeof(int)];
    int depth = 0;
    waiting[depth++] = {0, count, 64};
    while (depth > 0) {
      Part part = waiting[--depth];
      while (part.last - part.first > leaf && --part.splits_left > 0) {
        const int middle = split(part.first, part.last);
        const Part low{part.first, middle, part.splits_left};
        const Part high{middle, part.last, part.splits_left};
        const bool low_first = middle - part.first < part.last - middle;
        waiting[depth++] = low_first ? high : low;
        part = low_first ? low : high;
      }
      finish(part.first, part.last - part.first);
    }
  }

 private:
  KOHORT_IMPL_FUNCTION Key key(int index) const { return m_data.keys[index]; }

  /// Hoare's partition, which splits equal keys evenly. Neither side is empty.
  KOHORT_IMPL_FUNCTION int split(int first, int last) const {
    Hand<Key, NoValues, 4> samples;
    samples.count = 3;
    for (int i = 0; i < 4; ++i)
      samples.keys.value[i] = key(first + (last - first) / 4 * smaller(i + 1, 3));
    samples.sort(m_compare);
    const Key pivot = samples.keys.value[1];
    for (int low = first, high = last - 1;; ++low, --high) {
      // The bounds matter only to a comparator that is no strict weak order.
      while (low < last - 1 && m_compare(key(low), pivot)) ++low;
      while (high > first && m_compare(pivot, key(high))) --high;
      if (low >= high) return smaller(high + 1, last - 1);
      m_data.swap(low, high);
    }
  }

  KOHORT_IMPL_FUNCTION void finish(int first, int count) {
    const Data part = m_data + first;
    if (count > leaf) {
      network_sort(part, count, m_compare, 0, 1, [] {});  // The pivots kept failing.
    } else if constexpr (has_values<Value>) {
      serial_stable_sort<Key>(part, pairs(+m_keys.value, +m_values.value), count, m_compare);
    } else {
      serial_stable_sort<Key>(part, pairs(+m_keys.value, NoValues{}), count, m_compare);
    }
  }

  const Data& m_data;
  const Compare& m_compare;
  UninitializedArray<Key, leaf> m_keys;
  UninitializedArray<Value, has_values<Value> ? leaf : 1> m_values;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
