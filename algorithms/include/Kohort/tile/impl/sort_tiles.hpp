// SPDX-License-Identifier: Apache-2.0
#pragma once

// What the tile sorts share: values that may be absent, and the step that has room for both.

#include <Kohort/exchange.hpp>
#include <Kohort/thread/radix_sort.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Key, class Value>
struct SortStep
    : Steps<Key, Exchange<Key>, Exchange<std::conditional_t<has_values<Value>, Value, Key>>> {
  static constexpr std::size_t item_bytes = pair_bytes<Key, Value>;
};

/// Calls `sort(data, spare)` with the only thread's items and room for as many.
template <class Keys, class Values, class Sort>
KOHORT_IMPL_FUNCTION void sort_own_items(Keys& keys, Values& values, const Sort& sort) {
  const auto data_of = [](auto& tile) { return tile.data(); };
  auto spare_keys = keys.template like<typename Keys::value_type>();
  auto spare_values = if_values(
      values, [](auto& tile) { return tile.template like<typename ValueOf<Values>::type>(); });
  sort(pairs(keys.data(), if_values(values, data_of)),
       pairs(spare_keys.data(), if_values(spare_values, data_of)));
}

template <class Compare, class Key>
KOHORT_IMPL_FUNCTION void require_comparator() {
  static_assert(!AnyTile<Compare> && !Kokkos::is_view_v<Compare> &&
                    std::is_invocable_v<const Compare&, const Key&, const Key&>,
                "Kohort: a sort's last argument compares two keys; to move values with their keys, "
                "call the by_key form");
}

template <class Team, class Keys, class Values>
KOHORT_IMPL_FUNCTION void require_sortable([[maybe_unused]] const Keys& keys,
                                           [[maybe_unused]] const Values& values) {
  require_shape<Team, Keys>();
  if constexpr (has_values<Values>) require_matching(keys, values);
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
