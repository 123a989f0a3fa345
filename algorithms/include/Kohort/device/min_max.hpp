// SPDX-License-Identifier: Apache-2.0
#pragma once

// Extreme items of a whole View, with the signatures of Kokkos::Experimental.

#include <Kohort/device/reduce.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

template <class Call, class Items, class Compare>
auto device_min_element(const Call& call, const Items& items, const Compare& compare) {
  using Pick = PickSmaller<Guarded<typename Call::Backend, Compare>>;
  const auto in = call.input("input", items);
  auto* result = call.template result<std::int64_t>();
  reduce_terms(call, in.count, in.cursor, NoValues{}, Locate{},
               Partial<Located<ItemOf<Items>, std::int64_t>, Pick>(), Pick{{compare}},
               DeliverPosition{result});
  return call.finish(result, [&](std::int64_t index) { return iterator_at(items, index); });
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
  return Impl::device_min_element(call, in, Impl::as_object(compare));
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
  using Checked = Impl::Guarded<typename decltype(call)::Backend, std::decay_t<Compare>>;
  return Impl::device_min_element(call, in, Impl::Reversed<Checked>{{compare}});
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

}  // namespace Kohort::inline KOHORT_MODE
