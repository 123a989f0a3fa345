// SPDX-License-Identifier: Apache-2.0
#pragma once

// The Views of a team or thread sort.

#include <Kohort/team/impl/strategy.hpp>
#include <Kohort/tile/impl/sort_tiles.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Data>
struct SortInput {
  Data data;
  int count;
};

/// The cursors of a sort's keys and values, and their number. Aborts if they cannot be sorted
/// together.
template <class Compare, class Caller, class Keys, class Values>
KOHORT_IMPL_FUNCTION auto sort_input(const Caller& caller, const Keys& keys, const Values& values) {
  static_assert(moves_as_bytes<ItemOf<Keys>> &&
                    moves_as_bytes<ItemOf<std::conditional_t<has_values<Values>, Values, Keys>>>,
                "Kohort's sorts move items as bytes; use trivially copyable keys and values");
  require_comparator<Compare, ItemOf<Keys>>();
  require_team_callable<Caller, Compare, ItemOf<Keys>, ItemOf<Keys>>();
  constexpr std::int64_t most = 1 << 30;
  const std::int64_t count = length(keys);
  if (count > most) KOHORT_IMPL_FAIL("Kohort: one team sorts at most {} keys, not {}", most, count);
  const auto key_cursor = team_input(caller, keys);
  const auto data = pairs(key_cursor, if_values(values, [&](const auto& view) {
                            const auto value_cursor = team_place(caller, view, count);
                            check_apart(key_cursor, count, value_cursor, count);
                            return value_cursor;
                          }));
  return SortInput<std::remove_const_t<decltype(data)>>{
      data, CallerBackend<Caller>::unhoisted(static_cast<int>(count))};
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
