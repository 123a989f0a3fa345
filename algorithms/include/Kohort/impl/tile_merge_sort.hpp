// SPDX-License-Identifier: Apache-2.0
#pragma once

// Merge sort of a Blocked tile: each thread sorts its items, then ever longer stretches merge.

#include <Kohort/impl/merge.hpp>
#include <Kohort/impl/sort_tiles.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class T>
KOHORT_FUNCTION void swap_if(bool condition, T& a, T& b) {
  const T first = condition ? b : a;
  b = condition ? a : b;
  a = first;
}

/// Swaps only neighbours, which is stable and keeps every index a constant.
template <class Keys, class Values, class Compare>
KOHORT_FUNCTION void sort_within_threads(Keys& keys, [[maybe_unused]] Values& values,
                                         const Compare& compare) {
  KOHORT_UNROLL
  for (int round = 0; round < Keys::items; ++round) {
    KOHORT_UNROLL
    for (int i = 1 + round % 2; i < Keys::items; i += 2) {
      const bool swap = keys.valid(i) && compare(keys[i], keys[i - 1]);
      swap_if(swap, keys[i - 1], keys[i]);
      if constexpr (has_values<Values>) swap_if(swap, values[i - 1], values[i]);
    }
  }
}

/// The staged items of threads that hold valid ones.
template <class Tile>
using BlockedStaging =
    Staging<typename Tile::layout_type::backend_type, typename Tile::value_type, Tile::items, 1>;

template <class Team, class Tile>
KOHORT_FUNCTION BlockedStaging<Tile> stage(const Team& team, const Tile& tile) {
  const BlockedStaging<Tile> staging(team.impl_scratch());
  team.barrier();
  if (tile.valid(0)) staging.write_tile(tile);
  team.barrier();
  return staging;
}

/// Each `sorted_threads` threads, a power of two, may hold sorted items already.
template <class Team, class Keys, class Values, class Compare>
KOHORT_FUNCTION void merge_sort_blocked(const Team& team, Keys& keys, Values& values,
                                        const Compare& compare, int sorted_threads = 0) {
  using Key = typename Keys::value_type;
  constexpr int items = Keys::items;
  if (sorted_threads == 0) sort_within_threads(keys, values, compare);

  KOHORT_NO_UNROLL
  for (int threads = larger(sorted_threads, 1); threads * items < keys.count(); threads *= 2) {
    const auto staged = stage(team, keys);
    [[maybe_unused]] int sources[items] = {};
    if (keys.valid(0)) {
      const int first = (keys.impl_thread() & -(2 * threads)) * items;
      const int middle = smaller(first + threads * items, keys.count());
      const int last = smaller(middle + threads * items, keys.count());
      int a = first + merge_split([&](int i) { return staged[first + i]; }, middle - first,
                                  [&](int i) { return staged[middle + i]; }, last - middle,
                                  keys.position(0) - first, compare);
      int b = middle + keys.position(0) - a;
      // A side that has run out reads some other item, which is never compared.
      Key a_key = staged[smaller(a, last - 1)];
      Key b_key = staged[smaller(b, last - 1)];
      KOHORT_UNROLL
      for (int i = 0; i < items; ++i) {
        const bool take_b = b < last && (a >= middle || compare(b_key, a_key));
        keys[i] = take_b ? b_key : a_key;
        sources[i] = take_b ? b++ : a++;
        if (i + 1 == items) break;
        (take_b ? b_key : a_key) = staged[smaller(sources[i] + 1, last - 1)];
      }
    }
    if constexpr (has_values<Values>) {
      const auto staged_values = stage(team, values);
      for_each_index(values, [&](int i) { values[i] = staged_values[sources[i]]; });
    }
  }
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
