// SPDX-License-Identifier: Apache-2.0
#pragma once

// Combining stretches of items, each by a few neighbouring lanes of a subgroup.

#include <Kohort/common/partial.hpp>
#include <Kohort/impl/cursor.hpp>
#include <Kohort/impl/items.hpp>
#include <Kohort/subgroup.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// Adds a lane's share of the first items, which it reads in the widest accesses, and returns how
/// many the subgroup took. Each lane must get an access. The order depends on the address.
template <class Group, class Item, class T, class Op>
KOHORT_IMPL_FUNCTION int add_in_wide_accesses(const Group& group, const Item* items, int count,
                                              Partial<T, Op>& sum, const Op& op) {
  using Wide = Access<widest_access>;
  constexpr int each = widest_access / sizeof(Item);
  constexpr int batch = 4;
  const auto head =
      static_cast<int>(-reinterpret_cast<std::uintptr_t>(items) % widest_access / sizeof(Item));
  const int words = (count - head) / each;
  const auto* wide = reinterpret_cast<const Wide*>(items + head);
  KOHORT_IMPL_NO_UNROLL
  for (int first = group.lane(); first < words; first += batch * Group::width) {
    Wide held[batch] = {};
    KOHORT_IMPL_UNROLL
    for (int i = 0; i < batch; ++i) {
      if (const int at = first + i * Group::width; at < words)
        held[i] = Group::backend_type::template load<Cache::normal>(wide + at);
    }
    KOHORT_IMPL_UNROLL
    for (int i = 0; i < batch; ++i) {
      if (first + i * Group::width >= words) continue;
      Item own[each];
      copy_bytes(own, held + i, widest_access);
      KOHORT_IMPL_UNROLL
      for (int j = 0; j < each; ++j) sum.add(static_cast<T>(own[j]), op);
    }
  }
  KOHORT_IMPL_NO_UNROLL
  for (int i = group.lane(); i < head; i += Group::width) sum.add(static_cast<T>(items[i]), op);
  return head + words * each;
}

/// Each `lanes` lanes, a power of two, combine the `count` items at their `source` in order. The
/// first of them gets the result. The whole subgroup calls, with the same `lanes`.
template <class T, class Group, class Source, class Op>
KOHORT_IMPL_FUNCTION Partial<T, Op> sum_in_lanes(const Group& group, int lanes,
                                                 const Source& source, int count, const Op& op) {
  using Backend = typename Group::backend_type;
  using Item = typename Source::value_type;
  using Sum = Partial<T, Op>;
  /// The loads that a lane has under way.
  constexpr int batch = clamp_count(63 / largest<sizeof(Item), sizeof(T)>, 7) + 1;
  const int lane = group.lane() & (lanes - 1);

  const auto add_batch = [&](Sum& sum, int first, int step) KOHORT_IMPL_INLINE_LAMBDA {
    UninitializedArray<Item, batch> items;
    KOHORT_IMPL_UNROLL
    for (int i = 0; i < batch; ++i) {
      if (i * step < count - first) items.value[i] = read<Backend>(source, first + i * step);
    }
    KOHORT_IMPL_UNROLL
    for (int i = 0; i < batch; ++i) {
      if (i * step < count - first) sum.add(static_cast<T>(items.value[i]), op);
    }
  };
  const auto across = [&](T value, int filled) KOHORT_IMPL_INLINE_LAMBDA {
    KOHORT_IMPL_NO_UNROLL
    for (int distance = 1; distance < lanes; distance *= 2) {
      const T above = group.shuffle_down(value, distance);
      if (lane + distance < smaller(filled, lanes)) value = static_cast<T>(op(value, above));
    }
    return Sum(value, filled > 0);
  };

  Sum sum;
  if constexpr (is_commutative<Op, T>) {
    int first = lane;
    if constexpr (Source::in_memory && std::is_integral_v<Item> && sizeof(Item) <= 2 &&
                  std::is_integral_v<T>) {
      constexpr int least = (Group::width + 1) * widest_access / sizeof(Item);
      if (lanes == Group::width && count >= least && source.contiguous())
        first += add_in_wide_accesses(group, source.first, count, sum, op);
    }
    if constexpr (largest<sizeof(Item), sizeof(T)> <= 8) {
      // A long stretch waits for memory unless more is under way. The order stays the same.
      constexpr int deep = sizeof(Item) <= 2 ? 32 : (sizeof(Item) <= 4 ? 16 : 8);
      KOHORT_IMPL_NO_UNROLL
      for (; lanes == Group::width && count - first > (deep - 1) * Group::width;
           first += deep * Group::width) {
        UninitializedArray<Item, deep> items;
        KOHORT_IMPL_UNROLL
        for (int i = 0; i < deep; ++i)
          items.value[i] = read<Backend>(source + first, i * Group::width);
        KOHORT_IMPL_UNROLL
        for (int i = 0; i < deep; ++i) sum.add(static_cast<T>(items.value[i]), op);
      }
    }
    KOHORT_IMPL_NO_UNROLL
    for (; first < count; first += batch * lanes) add_batch(sum, first, lanes);
    return across(sum.value(), count);
  } else {
    KOHORT_IMPL_NO_UNROLL
    for (int first = 0; group.any(first < count); first += batch * lanes) {
      Sum own;
      add_batch(own, first + lane * batch, 1);
      sum.add(across(own.value(), divide_up(larger(count - first, 0), batch)), op);
    }
    return KOHORT_IMPL_CAPTURED(sum);
  }
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
