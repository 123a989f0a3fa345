// SPDX-License-Identifier: Apache-2.0
#pragma once

// Binary searches of a sorted View.

#include <Kohort/team/impl/strategy.hpp>
#include <Kohort/thread/search.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

template <bool Upper, class Caller, class Items, class T, class Compare>
KOHORT_IMPL_FUNCTION std::int64_t bound(const Caller& caller, const Items& sorted, const T& value,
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
KOHORT_IMPL_FUNCTION auto bounds(const Caller& caller, const Items& sorted, const Values& values,
                                 const Output& output, const Compare& compare) {
  return team_generate(caller, values, output, [&](const auto& source, std::int64_t i) {
    return bound<Upper>(caller, sorted, read<CallerBackend<Caller>>(source, i), compare);
  });
}

}  // namespace Impl

/// Returns an iterator to the first item of `sorted` that is not less than `value`. Threads may
/// call it alone. It does not synchronise. Needs no scratch.
template <Concepts::TeamCaller Caller, Concepts::Sequence In, class T, class Compare = Less>
  requires(!Concepts::View<T>)
KOHORT_IMPL_FUNCTION auto lower_bound(const Caller& caller, const In& sorted, const T& value,
                                      const Compare& compare = {}) {
  KOHORT_IMPL_EXPECT_INPUT(lower_bound, sorted);
  KOHORT_IMPL_EXPECT_FUNCTION(lower_bound, compare, Impl::ItemOf<In>, T);
  return Impl::iterator_at(sorted, Impl::bound<false>(caller, sorted, value, compare));
}

/// Writes the index of the lower bound of each of `values`, and returns the end of the output. All
/// threads call. The output must not overlap an input.
template <Concepts::TeamCaller Caller, Concepts::Sequence In, Concepts::View Values,
          Concepts::ViewOrIterator Out, class Compare = Less>
KOHORT_IMPL_FUNCTION auto lower_bound(const Caller& caller, const In& sorted, const Values& values,
                                      const Out& indices, const Compare& compare = {}) {
  KOHORT_IMPL_EXPECT_INPUT(lower_bound, sorted);
  KOHORT_IMPL_EXPECT_INPUT(lower_bound, values);
  KOHORT_IMPL_EXPECT_OUTPUT(lower_bound, indices);
  KOHORT_IMPL_EXPECT_FUNCTION(lower_bound, compare, Impl::ItemOf<In>, Impl::ItemOf<Values>);
  return Impl::bounds<false>(caller, sorted, values, indices, compare);
}

/// @overload
template <Concepts::TeamCaller Caller, Concepts::Iterator Iterator, class... Rest>
KOHORT_IMPL_FUNCTION auto lower_bound(const Caller& caller, Iterator first, Iterator last,
                                      const Rest&... rest) {
  return Kohort::lower_bound(caller, Impl::range(first, last), rest...);
}

/// Returns an iterator to the first item of `sorted` that is greater than `value`. Threads may call
/// it alone. It does not synchronise. Needs no scratch.
template <Concepts::TeamCaller Caller, Concepts::Sequence In, class T, class Compare = Less>
  requires(!Concepts::View<T>)
KOHORT_IMPL_FUNCTION auto upper_bound(const Caller& caller, const In& sorted, const T& value,
                                      const Compare& compare = {}) {
  KOHORT_IMPL_EXPECT_INPUT(upper_bound, sorted);
  KOHORT_IMPL_EXPECT_FUNCTION(upper_bound, compare, T, Impl::ItemOf<In>);
  return Impl::iterator_at(sorted, Impl::bound<true>(caller, sorted, value, compare));
}

/// Writes the index of the upper bound of each of `values`, and returns the end of the output. All
/// threads call. The output must not overlap an input.
template <Concepts::TeamCaller Caller, Concepts::Sequence In, Concepts::View Values,
          Concepts::ViewOrIterator Out, class Compare = Less>
KOHORT_IMPL_FUNCTION auto upper_bound(const Caller& caller, const In& sorted, const Values& values,
                                      const Out& indices, const Compare& compare = {}) {
  KOHORT_IMPL_EXPECT_INPUT(upper_bound, sorted);
  KOHORT_IMPL_EXPECT_INPUT(upper_bound, values);
  KOHORT_IMPL_EXPECT_OUTPUT(upper_bound, indices);
  KOHORT_IMPL_EXPECT_FUNCTION(upper_bound, compare, Impl::ItemOf<Values>, Impl::ItemOf<In>);
  return Impl::bounds<true>(caller, sorted, values, indices, compare);
}

/// @overload
template <Concepts::TeamCaller Caller, Concepts::Iterator Iterator, class... Rest>
KOHORT_IMPL_FUNCTION auto upper_bound(const Caller& caller, Iterator first, Iterator last,
                                      const Rest&... rest) {
  return Kohort::upper_bound(caller, Impl::range(first, last), rest...);
}

}  // namespace Kohort::inline KOHORT_MODE
