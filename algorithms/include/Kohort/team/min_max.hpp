// SPDX-License-Identifier: Apache-2.0
#pragma once

// Extreme items of a View, with the signatures of Kokkos::Experimental. All threads call, and all
// get the iterator: the end if there are no items.

#include <Kohort/impl/engine.hpp>
#include <Kohort/located.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

template <class T>
struct Extremes {
  Located<T, std::int64_t> smallest;
  Located<T, std::int64_t> largest;
};

template <class Compare>
struct PickExtremes {
  static constexpr bool is_commutative = true;
  PickSmaller<Compare> low;
  PickSmaller<Reversed<Compare>, true> high;

  template <class T>
  KOHORT_FUNCTION Extremes<T> operator()(const Extremes<T>& a, const Extremes<T>& b) const {
    return {low(a.smallest, b.smallest), high(a.largest, b.largest)};
  }

  template <class T>
  KOHORT_FUNCTION void add_in_order(Extremes<T>& best, const Extremes<T>& later) const {
    low.add_in_order(best.smallest, later.smallest);
    high.add_in_order(best.largest, later.largest);
  }
};

/// Reduces `make(located item)` over the items. With none, all positions in the result are 0.
template <class Caller, class Items, class Make, class Op>
KOHORT_FUNCTION auto reduce_located(const Caller& caller, const Items& items, const Make& make,
                                    const Op& op) {
  const auto source = team_input(caller, items);
  const auto item = [&](std::int64_t i) {
    return make(Located<ItemOf<Items>, std::int64_t>{read<CallerBackend<Caller>>(source, i), i});
  };
  return reduce_on_engine<decltype(item(0))>(caller, length(items), item, op).value();
}

}  // namespace Impl

/// The first smallest item.
template <Impl::TeamCaller Caller, Impl::Sequence Items, class Compare = Less>
KOHORT_FUNCTION auto min_element(const Caller& caller, const Items& items,
                                 const Compare& compare = {}) {
  Impl::require_team_callable<Caller, Compare, Impl::ItemOf<Items>, Impl::ItemOf<Items>>();
  const auto best =
      Impl::reduce_located(caller, items, Identity{}, Impl::PickSmaller<Compare>{compare});
  return Impl::iterator_at(items, best.position);
}

/// The first largest item.
template <Impl::TeamCaller Caller, Impl::Sequence Items, class Compare = Less>
KOHORT_FUNCTION auto max_element(const Caller& caller, const Items& items,
                                 const Compare& compare = {}) {
  Impl::require_team_callable<Caller, Compare, Impl::ItemOf<Items>, Impl::ItemOf<Items>>();
  return Kohort::min_element(caller, items, Impl::Reversed<Compare>{compare});
}

/// The first smallest and the last largest item.
template <Impl::TeamCaller Caller, Impl::Sequence Items, class Compare = Less>
KOHORT_FUNCTION auto minmax_element(const Caller& caller, const Items& items,
                                    const Compare& compare = {}) {
  using T = Impl::ItemOf<Items>;
  Impl::require_team_callable<Caller, Compare, T, T>();
  const auto found = Impl::reduce_located(
      caller, items,
      [](const Located<T, std::int64_t>& item) {
        return Impl::Extremes<T>{item, item};
      },
      Impl::PickExtremes<Compare>{{compare}, {{compare}}});
  return Kokkos::make_pair(Impl::iterator_at(items, found.smallest.position),
                           Impl::iterator_at(items, found.largest.position));
}

KOHORT_IMPL_TEAM_ITERATOR_FORM(min_element)
KOHORT_IMPL_TEAM_ITERATOR_FORM(max_element)
KOHORT_IMPL_TEAM_ITERATOR_FORM(minmax_element)

}  // namespace Kohort::inline KOHORT_MODE
