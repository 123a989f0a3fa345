// SPDX-License-Identifier: Apache-2.0
#pragma once

// Stable comparison sorts of a tile, in place and in any arrangement; Blocked saves two exchanges.
// All threads call. The comparator never sees an invalid item. If it is no strict weak order, the
// items end in some order.

#include <Kohort/tile/impl/merge_sort.hpp>

namespace Kohort::inline KOHORT_MODE {

/// The step for `merge_sort`, or with a `Value` for `merge_sort_by_key`.
template <class Key, class Value = Impl::NoValues>
struct MergeSort : Impl::SortStep<Key, Value> {
  template <class Backend, int Threads, int Items>
  static constexpr std::size_t impl_staged_bytes = Impl::round_up(
      Impl::SortStep<Key, Value>::template scratch_bytes<Backend, Threads, Items>, sizeof(int));
  template <class Backend, int Threads, int Items>
  static constexpr std::size_t scratch_bytes =
      Threads == 1 && !Backend::is_gpu ? 0
                                       : impl_staged_bytes<Backend, Threads, Items> +
                                             Impl::seam_slots<Backend>(Threads) * sizeof(int);
};

namespace Impl {

template <class Team, class Keys, class Values, class Compare>
KOHORT_IMPL_FUNCTION void merge_sort_tiles(const Team& team, Keys& keys, Values& values,
                                           const Compare& compare) {
  using Key = typename Keys::value_type;
  using Backend = typename Team::backend_type;
  using Needed = MergeSort<Key, typename ValueOf<Values>::type>;
  static_assert(
      has_room<Team, Needed>,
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
    char* slots = team.impl_scratch() +
                  Needed::template impl_staged_bytes<Backend, Team::threads, Team::items>;
    merge_sort_blocked(team, team.subgroup(), reinterpret_cast<int*>(slots), blocked_keys,
                       blocked_values, compare);
    keys = rearrange<typename Keys::arrangement, false>(team, blocked_keys);
    if constexpr (has_values<Values>) {
      values = rearrange<typename Keys::arrangement, false>(team, blocked_values);
    }
  }
}

}  // namespace Impl

/// Sorts the valid keys, of any trivially copyable type. Needs `MergeSort<Key>`.
template <Impl::TeamHandle Team, class Key, class Layout, class Compare = Less>
KOHORT_IMPL_FUNCTION void merge_sort(const Team& team, Tile<Key, Layout>& keys,
                                     const Compare& compare = {}) {
  Impl::NoValues none;
  Impl::merge_sort_tiles(team, keys, none, compare);
}

/// As `merge_sort`, moving each value with its key. Needs `MergeSort<Key, Value>`.
template <Impl::TeamHandle Team, class Key, class Layout, Impl::AnyTile Values,
          class Compare = Less>
KOHORT_IMPL_FUNCTION void merge_sort_by_key(const Team& team, Tile<Key, Layout>& keys,
                                            Values& values, const Compare& compare = {}) {
  Impl::merge_sort_tiles(team, keys, values, compare);
}

KOHORT_IMPL_IN_PLACE(merge_sort)
KOHORT_IMPL_IN_PLACE(merge_sort_by_key)

}  // namespace Kohort::inline KOHORT_MODE
