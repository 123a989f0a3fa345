// SPDX-License-Identifier: Apache-2.0
#pragma once

// The Views of a team or thread sort.

#include <Kohort/team/impl/strategy.hpp>
#include <Kohort/tile/impl/sort_tiles.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// What is indexed as a View of rank 1 is, such as a DynRankView.
template <class View>
struct ByCall {
  using value_type = typename View::non_const_value_type;
  const View& view;

  KOHORT_IMPL_FUNCTION decltype(auto) operator[](std::int64_t index) const { return view(index); }
};

template <class Items>
KOHORT_IMPL_FUNCTION decltype(auto) as_sequence(const Items& items) {
  if constexpr (Sequence<Items>) {
    return items;
  } else {
    return IteratorRange<ByCall<Items>>{{items}, static_cast<std::int64_t>(items.extent(0))};
  }
}

template <class Data>
inline constexpr bool are_plain_pairs =
    is_plain_item<typename Data::Key>&& is_plain_item<typename Data::Value>;

template <class Data>
struct SortInput {
  Data data;
  int count;
};

/// The cursors of a sort's keys and values, and their number. Aborts if they cannot be sorted
/// together.
template <class Compare, class Caller, class Keys, class Values>
KOHORT_IMPL_FUNCTION auto sort_input(const Caller& caller, const Keys& keys, const Values& values) {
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
