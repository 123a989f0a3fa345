// SPDX-License-Identifier: Apache-2.0
#pragma once

// Stable comparison sorts of a tile, in place and in any arrangement; Blocked saves two exchanges.
// All threads call. The comparator is a strict weak order, and never sees an invalid item.

#include <Kohort/impl/tile_merge_sort.hpp>

namespace Kohort::inline KOHORT_MODE {

/// The step for `merge_sort`, or with a `Value` for `merge_sort_by_key`.
template <class Key, class Value = Impl::NoValues>
struct MergeSort : Impl::SortStep<Key, Value> {};

namespace Impl {

template <class Team, class Keys, class Values, class Compare>
KOHORT_FUNCTION void merge_sort_tiles(const Team& team, Keys& keys, Values& values,
                                      const Compare& compare) {
  using Key = typename Keys::value_type;
  using Backend = typename Team::backend_type;
  static_assert(
      has_room<Team, MergeSort<Key, typename ValueOf<Values>::type>>,
      "Kohort::merge_sort: the plan has no room; add Kohort::MergeSort<Key, Value> to it");
  require_comparator<Compare, Key>();
  require_sortable<Team>(keys, values);
  require_callable<Backend, const Compare, const Key, const Key>();

  if constexpr (Team::threads == 1 && !Backend::is_gpu) {
    sort_own_items(keys, values, [&](const auto& data, const auto& spare) {
      serial_merge_sort<Key>(data, spare, keys.own_count(), compare);
    });
  } else {
    auto blocked_keys = rearrange<Blocked, false>(team, keys);
    auto blocked_values =
        if_values(values, [&](const auto& tile) { return rearrange<Blocked, false>(team, tile); });
    merge_sort_blocked(team, blocked_keys, blocked_values, compare);
    keys = rearrange<typename Keys::arrangement, false>(team, blocked_keys);
    if constexpr (has_values<Values>) {
      values = rearrange<typename Keys::arrangement, false>(team, blocked_values);
    }
  }
}

}  // namespace Impl

template <Impl::TeamHandle Team, class Key, class Layout, class Compare = Less>
KOHORT_FUNCTION void merge_sort(const Team& team, Tile<Key, Layout>& keys,
                                const Compare& compare = {}) {
  Impl::NoValues none;
  Impl::merge_sort_tiles(team, keys, none, compare);
}

/// The same, moving each value with its key.
template <Impl::TeamHandle Team, class Key, class Layout, Impl::AnyTile Values,
          class Compare = Less>
KOHORT_FUNCTION void merge_sort_by_key(const Team& team, Tile<Key, Layout>& keys, Values& values,
                                       const Compare& compare = {}) {
  Impl::merge_sort_tiles(team, keys, values, compare);
}

KOHORT_IMPL_IN_PLACE(merge_sort)
KOHORT_IMPL_IN_PLACE(merge_sort_by_key)

}  // namespace Kohort::inline KOHORT_MODE
