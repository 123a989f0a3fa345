// SPDX-License-Identifier: Apache-2.0
#pragma once

// Work on items of any type, which stay in memory and move only by their own members.

#include <Kohort/common/pairs.hpp>
#include <Kohort/impl/cursor.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// Whether items may be held in registers and tiles.
template <class T>
inline constexpr bool is_plain_item =
    moves_as_bytes<T>&& std::is_copy_constructible_v<T>&& std::is_copy_assignable_v<T>;

/// A cursor from which `read` gives a reference to an item that is not plain, and no copy.
template <class Source>
KOHORT_IMPL_FUNCTION auto borrowed(const Source& source) {
  using T = typename Source::value_type;
  if constexpr (Source::in_memory && !is_plain_item<T>) {
    return IteratorCursor<Source, const T&>{source, 0};
  } else {
    return source;
  }
}

template <class Backend, class Items>
KOHORT_IMPL_FUNCTION void swap_items(const Items& items, std::int64_t a, std::int64_t b) {
  if constexpr (Items::in_memory) {
    Kokkos::kokkos_swap(items[a], items[b]);
  } else {
    const auto item = read<Backend>(items, a);
    write<Backend>(items, a, read<Backend>(items, b));
    write<Backend>(items, b, item);
  }
}

/// Moves the items that a rule keeps to the front, and counts them.
template <class Backend, class Items, class Rule>
KOHORT_IMPL_FUNCTION std::int64_t serial_compact(const Items& items, std::int64_t count,
                                                 const Rule& rule) {
  const auto source = borrowed(items);
  std::int64_t kept = 0;
  bool keeps = count > 0 && rule(source, 0, true);
  KOHORT_IMPL_NO_UNROLL
  for (std::int64_t i = 0; i < count; ++i) {
    // The rule may look back at this item, so it is asked before the item moves.
    const bool keeps_next = i + 1 < count && rule(source, i + 1, false);
    if (keeps && kept != i) {
      if constexpr (Items::in_memory) {
        items[kept] = static_cast<typename Items::value_type&&>(items[i]);
      } else {
        write<Backend>(items, kept, read<Backend>(items, i));
      }
    }
    kept += keeps ? 1 : 0;
    keeps = keeps_next;
  }
  return kept;
}

/// The network of network.hpp, one step at a time. `for_each(n, visit)` has `visit(i)` called for
/// each i below n, and waits for all.
template <class Backend, class Data, class Compare, class ForEach>
KOHORT_IMPL_FUNCTION void sort_by_swaps(const Data& data, std::int64_t count,
                                        const Compare& compare, const ForEach& for_each) {
  const auto keys = borrowed(data.keys);
  KOHORT_IMPL_NO_UNROLL
  for (std::int64_t half = 1; half < count; half *= 2) {
    KOHORT_IMPL_NO_UNROLL
    for (std::int64_t distance = half; distance > 0; distance /= 2) {
      const std::int64_t flip = distance == half ? 2 * half - 1 : distance;
      for_each((count + distance) / 2, [&](std::int64_t pair) KOHORT_IMPL_INLINE_LAMBDA {
        const std::int64_t low = pair + (pair & -distance);
        const std::int64_t high = low ^ flip;
        if (high >= count || !compare(read<Backend>(keys, high), read<Backend>(keys, low))) return;
        swap_items<Backend>(data.keys, low, high);
        if constexpr (has_values<typename Data::Value>) swap_items<Backend>(data.values, low, high);
      });
    }
  }
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
