// SPDX-License-Identifier: Apache-2.0
#pragma once

// Sorts work on items in memory. Any others are copied to temporary memory, and back.

#include <Kohort/common/pairs.hpp>
#include <Kohort/device/launch/copy_items.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// A sort's keys or values: where they come `from`, and where they go `to`. `From` is NoValues if
/// they lie in memory at `to` already, and `To` is NoValues if they are not wanted afterwards.
template <class From, class To>
struct SortColumn {
  static constexpr bool needs_room = has_values<From> && !requires {
    requires Holds<To, typename From::value_type>;
  };
  using Place =
      std::conditional_t<needs_room, MemoryCursor<typename ValueOf<From>::type, false>, To>;
  From from;
  To to;

  static auto take_room([[maybe_unused]] Arena& arena, [[maybe_unused]] std::int64_t count) {
    if constexpr (needs_room) {
      return Place{arena.take<typename From::value_type>(count), 1};
    } else {
      return NoValues{};
    }
  }

  template <class Exec, class Room>
  Place bring_in(const Context<Exec>& context, std::int64_t count, const Room& room) const {
    Place place{};
    if constexpr (needs_room) {
      place = room;
    } else {
      place = to;
    }
    if constexpr (has_values<From>) copy_items(context, "stage", count, from, place);
    return place;
  }

  template <class Exec>
  void send_out([[maybe_unused]] const Context<Exec>& context, [[maybe_unused]] std::int64_t count,
                [[maybe_unused]] const Place& place) const {
    if constexpr (needs_room && has_values<To>) copy_items(context, "deliver", count, place, to);
  }
};

/// The column that sorts `items`, which may be NoValues, where they are.
template <class Items>
auto sorted_in_place([[maybe_unused]] const Items& items) {
  if constexpr (requires { requires !Items::in_memory; }) {
    return SortColumn<Items, Items>{items, items};
  } else {
    return SortColumn<NoValues, Items>{{}, items};
  }
}

template <class Keys, class Values>
using StagedData = Pairs<typename Keys::Place, typename Values::Place>;

/// `Sort` is a dispatch for StagedData.
template <class Exec, class Sort, class Keys, class Values>
class StagedSort {
 public:
  StagedSort(const Context<Exec>& context, Arena& arena, std::int64_t count)
      : m_context(context),
        m_count(count),
        m_sort(context, arena, count),
        m_keys(Keys::take_room(arena, count)),
        m_values(Values::take_room(arena, count)) {}

  /// Calls `work(sort, data)`.
  template <class Work>
  void run(const Keys& keys, const Values& values, const Work& work) const {
    const StagedData<Keys, Values> data{keys.bring_in(m_context, m_count, m_keys),
                                        values.bring_in(m_context, m_count, m_values)};
    work(m_sort, data);
    keys.send_out(m_context, m_count, data.keys);
    values.send_out(m_context, m_count, data.values);
  }

 private:
  const Context<Exec>& m_context;
  std::int64_t m_count;
  Sort m_sort;
  decltype(Keys::take_room(std::declval<Arena&>(), 0)) m_keys;
  decltype(Values::take_room(std::declval<Arena&>(), 0)) m_values;
};

/// The cursors of a sort's checked keys and values.
template <bool Any = false, class Call, class Input, class Values>
auto sortable(const Call& call, const Input& keys, const Values& values) {
  if constexpr (has_values<Values>) {
    const auto value_in = call.template companion<Any>("values", values, keys);
    call.require_apart(keys, value_in);
    return pairs(keys.cursor, value_in.cursor);
  } else {
    return pairs(keys.cursor, values);
  }
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
