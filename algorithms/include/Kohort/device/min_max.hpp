// SPDX-License-Identifier: Apache-2.0
#pragma once

// Extreme items of a whole View, with the signatures of Kokkos::Experimental.

#include <Kohort/common/extremes.hpp>
#include <Kohort/device/reduce.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

template <class Items, class Call, class Compare>
auto comparator_for(const Call& call, const Compare& compare) {
  auto order = callable<SeenItem<Call, Items>, SeenItem<Call, Items>>(call, compare);
  return Guarded<typename Call::Backend, decltype(order)>{order};
}

template <class Call, class Items, class Compare>
auto device_min_element(const Call& call, const Items& items, const Compare& compare) {
  using Pick = PickSmaller<Compare>;
  const auto in = call.template input<true>("input", items);
  auto* result = call.template result<std::int64_t>();
  reduce_terms(call, in.count, in.cursor, NoValues{}, Locate{},
               Partial<Located<SeenItem<Call, Items>, std::int64_t>, Pick>(), Pick{compare},
               DeliverPosition{result});
  return call.finish(result, [&](std::int64_t index) { return iterator_at(items, index); });
}

using IndexPair = Kokkos::pair<std::int64_t, std::int64_t>;

struct DeliverExtremes {
  IndexPair* result;

  template <class T>
  KOHORT_IMPL_FUNCTION void operator()(const Extremes<T>& found) const {
    result->first = found.smallest.position;
    result->second = found.largest.position;
  }
};

template <class Call, class Items, class Compare>
auto device_minmax_element(const Call& call, const Items& items, const Compare& compare) {
  using Pick = PickExtremes<Compare>;
  const auto in = call.template input<true>("input", items);
  auto* result = call.template result<IndexPair>();
  reduce_terms(call, in.count, in.cursor, NoValues{}, Locate{},
               Partial<Extremes<SeenItem<Call, Items>>, Pick>(), Pick{{compare}, {{compare}}},
               DeliverExtremes{result});
  return call.finish(result, [&](const IndexPair& at) {
    return Kokkos::make_pair(iterator_at(items, at.first), iterator_at(items, at.second));
  });
}

}  // namespace Impl

/// Returns an iterator to the first smallest item, or the end if there is none; with a workspace it
/// leaves the index. Under `Less` and `Greater` NaNs are skipped, and if all are NaN the result is
/// the first. Temporary memory is at most a few percent of the input.
template <Concepts::DeviceCaller Caller, Concepts::Sequence In, class Compare = Less>
auto min_element(Caller&& caller, const In& in, const Compare& compare = {}) {
  KOHORT_IMPL_EXPECT_CALLER(min_element, std::int64_t);
  KOHORT_IMPL_EXPECT_INPUT(min_element, in);
  KOHORT_IMPL_EXPECT_FUNCTION(min_element, compare, Impl::ItemOf<In>, Impl::ItemOf<In>);
  const auto call = Impl::begin_call("min_element", caller);
  return Impl::device_min_element(call, in, Impl::comparator_for<In>(call, compare));
}

/// @overload
template <Concepts::DeviceCaller Caller, Concepts::Iterator Iterator, class... Rest>
auto min_element(Caller&& caller, Iterator first, Iterator last, const Rest&... rest) {
  return Kohort::min_element(caller, Impl::between(first, last), rest...);
}

/// @overload
template <Concepts::WorkspaceCaller Caller, Concepts::ResultView Result, class... Rest>
auto min_element(Caller&& workspace, const Result& result, const Rest&... rest) {
  return Kohort::min_element(Impl::with_result(workspace, result), rest...);
}

/// @overload
template <Concepts::DeviceCaller Caller, class... Rest>
auto min_element(const std::string& label, Caller&& caller, const Rest&... rest) {
  return Kohort::min_element(Impl::labelled(label, caller), rest...);
}

/// Returns an iterator to the first largest item, or the end if there is none; with a workspace it
/// leaves the index. Under `Less` and `Greater` NaNs are skipped, and if all are NaN the result is
/// the first. Temporary memory is at most a few percent of the input.
template <Concepts::DeviceCaller Caller, Concepts::Sequence In, class Compare = Less>
auto max_element(Caller&& caller, const In& in, const Compare& compare = {}) {
  KOHORT_IMPL_EXPECT_CALLER(max_element, std::int64_t);
  KOHORT_IMPL_EXPECT_INPUT(max_element, in);
  KOHORT_IMPL_EXPECT_FUNCTION(max_element, compare, Impl::ItemOf<In>, Impl::ItemOf<In>);
  const auto call = Impl::begin_call("max_element", caller);
  auto order = Impl::comparator_for<In>(call, compare);
  return Impl::device_min_element(call, in, Impl::Reversed<decltype(order)>{order});
}

/// @overload
template <Concepts::DeviceCaller Caller, Concepts::Iterator Iterator, class... Rest>
auto max_element(Caller&& caller, Iterator first, Iterator last, const Rest&... rest) {
  return Kohort::max_element(caller, Impl::between(first, last), rest...);
}

/// @overload
template <Concepts::WorkspaceCaller Caller, Concepts::ResultView Result, class... Rest>
auto max_element(Caller&& workspace, const Result& result, const Rest&... rest) {
  return Kohort::max_element(Impl::with_result(workspace, result), rest...);
}

/// @overload
template <Concepts::DeviceCaller Caller, class... Rest>
auto max_element(const std::string& label, Caller&& caller, const Rest&... rest) {
  return Kohort::max_element(Impl::labelled(label, caller), rest...);
}

/// Returns a pair of iterators, to the first smallest and the last largest item, or the end twice
/// if there is none; with a workspace it leaves both indices in a `Kokkos::pair` of `std::int64_t`.
/// Under `Less` and `Greater` NaNs are skipped, and if all are NaN the result is the first.
/// Temporary memory is at most a few percent of the input.
template <Concepts::DeviceCaller Caller, Concepts::Sequence In, class Compare = Less>
auto minmax_element(Caller&& caller, const In& in, const Compare& compare = {}) {
  KOHORT_IMPL_EXPECT((Impl::suits_result<Caller, Impl::IndexPair>()), minmax_element, result,
                     "follows the workspace: a rank-0 View of Kokkos::pair<int64_t, int64_t>");
  KOHORT_IMPL_EXPECT_CALLER(minmax_element, Impl::IndexPair);
  KOHORT_IMPL_EXPECT_INPUT(minmax_element, in);
  KOHORT_IMPL_EXPECT_FUNCTION(minmax_element, compare, Impl::ItemOf<In>, Impl::ItemOf<In>);
  const auto call = Impl::begin_call("minmax_element", caller);
  return Impl::device_minmax_element(call, in, Impl::comparator_for<In>(call, compare));
}

/// @overload
template <Concepts::DeviceCaller Caller, Concepts::Iterator Iterator, class... Rest>
auto minmax_element(Caller&& caller, Iterator first, Iterator last, const Rest&... rest) {
  return Kohort::minmax_element(caller, Impl::between(first, last), rest...);
}

/// @overload
template <Concepts::WorkspaceCaller Caller, Concepts::ResultView Result, class... Rest>
auto minmax_element(Caller&& workspace, const Result& result, const Rest&... rest) {
  return Kohort::minmax_element(Impl::with_result(workspace, result), rest...);
}

/// @overload
template <Concepts::DeviceCaller Caller, class... Rest>
auto minmax_element(const std::string& label, Caller&& caller, const Rest&... rest) {
  return Kohort::minmax_element(Impl::labelled(label, caller), rest...);
}

}  // namespace Kohort::inline KOHORT_MODE
