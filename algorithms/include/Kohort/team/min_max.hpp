// SPDX-License-Identifier: Apache-2.0
#pragma once

// Extreme items of a View, found by a team, with the signatures of Kokkos::Experimental.

#include <Kohort/common/extremes.hpp>
#include <Kohort/team/impl/strategy.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

/// Reduces `make(located item)` over the items. With none, all positions in the result are 0.
template <class Caller, class Items, class Make, class Op>
KOHORT_IMPL_FUNCTION auto reduce_located(const Caller& caller, const Items& items, const Make& make,
                                         const Op& op) {
  const auto source = team_input(caller, items);
  const auto item = [&](std::int64_t i) {
    return make(Located<ItemOf<Items>, std::int64_t>{read<CallerBackend<Caller>>(source, i), i});
  };
  return team_total<decltype(item(0))>(caller, length(items), item, op).value();
}

/// Picks the position of the smaller item, and of equal ones the first, or with `Last` the last.
/// Items that are not plain stay in memory this way.
template <class Backend, class Source, class Compare, bool Last = false>
struct PickPosition {
  Source source;
  const Compare& compare;

  KOHORT_IMPL_FUNCTION std::int64_t operator()(std::int64_t a, std::int64_t b) const {
    const auto precedes = [&](std::int64_t i, std::int64_t j) {
      return static_cast<bool>(compare(read<Backend>(source, i), read<Backend>(source, j)));
    };
    return (Last ? !precedes(a, b) : precedes(b, a)) ? b : a;
  }
};

/// With no items, it is 0.
template <bool Last, class Caller, class Items, class Compare>
KOHORT_IMPL_FUNCTION std::int64_t smallest_position(const Caller& caller, const Items& items,
                                                    const Compare& compare) {
  auto source = borrowed(team_input(caller, items));
  const PickPosition<CallerBackend<Caller>, decltype(source), Compare, Last> pick{source, compare};
  return team_total<std::int64_t>(caller, length(items), Identity{}, pick).value();
}

}  // namespace Impl

/// Returns an iterator to the first smallest item, or the end if there is none. Under `Less` and
/// `Greater` NaNs are skipped, and if all are NaN the result is the first. Needs the static buffer
/// on a GPU, unless `with_team_buffer` lends it scratch.
template <Concepts::TeamCaller Caller, Concepts::Sequence In, class Compare = Less>
KOHORT_IMPL_FUNCTION auto min_element(const Caller& caller, const In& in,
                                      const Compare& compare = {}) {
  KOHORT_IMPL_EXPECT_INPUT(min_element, in);
  KOHORT_IMPL_EXPECT_FUNCTION(min_element, compare, Impl::ItemOf<In>, Impl::ItemOf<In>);
  using T = Impl::ItemOf<In>;
  const auto& order = Impl::team_callable<Caller, T, T>(compare);
  if constexpr (Impl::takes_fast_path<Caller, T, Located<T, std::int64_t>>) {
    const Impl::PickSmaller<Impl::TeamCallable<Caller, Compare, T, T>> pick{order};
    return Impl::iterator_at(in, Impl::reduce_located(caller, in, Identity{}, pick).position);
  } else {
    return Impl::iterator_at(in, Impl::smallest_position<false>(caller, in, order));
  }
}

/// @overload
template <Concepts::TeamCaller Caller, Concepts::Iterator Iterator, class... Rest>
KOHORT_IMPL_FUNCTION auto min_element(const Caller& caller, Iterator first, Iterator last,
                                      const Rest&... rest) {
  return Kohort::min_element(caller, Impl::range(first, last), rest...);
}

/// Returns an iterator to the first largest item, or the end if there is none. Under `Less` and
/// `Greater` NaNs are skipped, and if all are NaN the result is the first. Needs the static buffer
/// on a GPU, unless `with_team_buffer` lends it scratch.
template <Concepts::TeamCaller Caller, Concepts::Sequence In, class Compare = Less>
KOHORT_IMPL_FUNCTION auto max_element(const Caller& caller, const In& in,
                                      const Compare& compare = {}) {
  KOHORT_IMPL_EXPECT_INPUT(max_element, in);
  KOHORT_IMPL_EXPECT_FUNCTION(max_element, compare, Impl::ItemOf<In>, Impl::ItemOf<In>);
  using T = Impl::ItemOf<In>;
  using Order = Impl::TeamCallable<Caller, Compare, T, T>;
  return Kohort::min_element(caller, in,
                             Impl::Reversed<Order>{Impl::team_callable<Caller, T, T>(compare)});
}

/// @overload
template <Concepts::TeamCaller Caller, Concepts::Iterator Iterator, class... Rest>
KOHORT_IMPL_FUNCTION auto max_element(const Caller& caller, Iterator first, Iterator last,
                                      const Rest&... rest) {
  return Kohort::max_element(caller, Impl::range(first, last), rest...);
}

/// Returns a pair of iterators, to the first smallest and the last largest item, or the end twice
/// if there is none. Under `Less` and `Greater` NaNs are skipped, and if all are NaN the result is
/// the first. Needs the static buffer on a GPU, unless `with_team_buffer` lends it scratch.
template <Concepts::TeamCaller Caller, Concepts::Sequence In, class Compare = Less>
KOHORT_IMPL_FUNCTION auto minmax_element(const Caller& caller, const In& in,
                                         const Compare& compare = {}) {
  KOHORT_IMPL_EXPECT_INPUT(minmax_element, in);
  KOHORT_IMPL_EXPECT_FUNCTION(minmax_element, compare, Impl::ItemOf<In>, Impl::ItemOf<In>);
  using T = Impl::ItemOf<In>;
  using Order = Impl::TeamCallable<Caller, Compare, T, T>;
  const auto& order = Impl::team_callable<Caller, T, T>(compare);
  if constexpr (Impl::takes_fast_path<Caller, T, Impl::Extremes<T>>) {
    const auto found = Impl::reduce_located(
        caller, in, [](const Located<T, std::int64_t>& item) { return Impl::Extremes<T>(item); },
        Impl::PickExtremes<Order>{{order}, {{order}}});
    return Kokkos::make_pair(Impl::iterator_at(in, found.smallest.position),
                             Impl::iterator_at(in, found.largest.position));
  } else {
    const std::int64_t smallest = Impl::smallest_position<false>(caller, in, order);
    const std::int64_t largest =
        Impl::smallest_position<true>(caller, in, Impl::Reversed<Order>{order});
    return Kokkos::make_pair(Impl::iterator_at(in, smallest), Impl::iterator_at(in, largest));
  }
}

/// @overload
template <Concepts::TeamCaller Caller, Concepts::Iterator Iterator, class... Rest>
KOHORT_IMPL_FUNCTION auto minmax_element(const Caller& caller, Iterator first, Iterator last,
                                         const Rest&... rest) {
  return Kohort::minmax_element(caller, Impl::range(first, last), rest...);
}

}  // namespace Kohort::inline KOHORT_MODE
