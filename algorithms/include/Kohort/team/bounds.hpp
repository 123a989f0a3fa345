// SPDX-License-Identifier: Apache-2.0
#pragma once

// Binary searches of a sorted View.

#include <Kohort/impl/engine.hpp>
#include <Kohort/impl/search.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

template <bool Upper, class Caller, class Items, class T, class Compare>
KOHORT_FUNCTION std::int64_t bound(const Caller& caller, const Items& sorted, const T& value,
                                   const Compare& compare) {
  const auto source = team_input(caller, sorted);
  return partition_point(std::int64_t{0}, length(sorted), [&](std::int64_t i) {
    const auto item = read<CallerBackend<Caller>>(source, i);
    if constexpr (Upper) {
      require_team_callable<Caller, Compare, T, ItemOf<Items>>();
      return !compare(value, item);
    } else {
      require_team_callable<Caller, Compare, ItemOf<Items>, T>();
      return compare(item, value);
    }
  });
}

template <bool Upper, class Caller, class Items, class Values, class Output, class Compare>
KOHORT_FUNCTION auto bounds(const Caller& caller, const Items& sorted, const Values& values,
                            const Output& output, const Compare& compare) {
  return team_generate(caller, values, output, [&](const auto& source, std::int64_t i) {
    return bound<Upper>(caller, sorted, read<CallerBackend<Caller>>(source, i), compare);
  });
}

}  // namespace Impl

/// The iterator to the first item that is not less than `value`. Threads may call it alone.
template <Impl::TeamCaller Caller, Impl::Sequence Items, class T, class Compare = Less>
  requires(!Impl::AnyView<T>)
KOHORT_FUNCTION auto lower_bound(const Caller& caller, const Items& sorted, const T& value,
                                 const Compare& compare = {}) {
  return Impl::iterator_at(sorted, Impl::bound<false>(caller, sorted, value, compare));
}

/// The iterator to the first item that is greater than `value`. Threads may call it alone.
template <Impl::TeamCaller Caller, Impl::Sequence Items, class T, class Compare = Less>
  requires(!Impl::AnyView<T>)
KOHORT_FUNCTION auto upper_bound(const Caller& caller, const Items& sorted, const T& value,
                                 const Compare& compare = {}) {
  return Impl::iterator_at(sorted, Impl::bound<true>(caller, sorted, value, compare));
}

/// Writes the index of the lower bound of each of `values`. All threads call, get the end of the
/// output, and see the results.
template <Impl::TeamCaller Caller, Impl::Sequence Items, Impl::AnyView Values, Impl::Place Output,
          class Compare = Less>
KOHORT_FUNCTION auto lower_bound(const Caller& caller, const Items& sorted, const Values& values,
                                 const Output& indices, const Compare& compare = {}) {
  return Impl::bounds<false>(caller, sorted, values, indices, compare);
}

/// The same for upper bounds.
template <Impl::TeamCaller Caller, Impl::Sequence Items, Impl::AnyView Values, Impl::Place Output,
          class Compare = Less>
KOHORT_FUNCTION auto upper_bound(const Caller& caller, const Items& sorted, const Values& values,
                                 const Output& indices, const Compare& compare = {}) {
  return Impl::bounds<true>(caller, sorted, values, indices, compare);
}

KOHORT_IMPL_TEAM_ITERATOR_FORM(lower_bound)
KOHORT_IMPL_TEAM_ITERATOR_FORM(upper_bound)

}  // namespace Kohort::inline KOHORT_MODE
