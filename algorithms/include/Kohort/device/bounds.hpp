// SPDX-License-Identifier: Apache-2.0
#pragma once

// Binary searches of a sorted View for many values.

#include <Kohort/device/caller.hpp>
#include <Kohort/device/cpu/bounds.hpp>
#include <Kohort/device/gpu/bounds.hpp>
#include <Kohort/device/impl/index_output.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

template <bool Upper, class Call, class Sorted, class Values, class Output, class Compare>
auto device_bounds(const Call& call, const Sorted& sorted, const Values& values,
                   const Output& output, const Compare& compare) {
  using Exec = ExecOf<Call>;
  const auto items = call.input("sorted items", sorted);
  const auto sought = call.input("values", values);
  const auto out = call.place("output", output, sought.count);
  call.require_apart(out, items, sought);
  require_holds(call, out, items.count);
  using Job = BoundsJob<BackendFor<Exec>, Upper, decltype(items.cursor), decltype(sought.cursor),
                        decltype(out.cursor), Compare>;
  DispatchFor<Exec, GpuBounds<Exec, Job>, CpuBounds<Exec, Job>>{
      {items.cursor, items.count, sought.cursor, sought.count, out.cursor, compare}}
      .run(call);
  return call.finish([&] { return iterator_at(output, out.count); });
}

}  // namespace Impl

/// Sets `indices(i)` to the index of the first item of `sorted` that is not less than `values(i)`,
/// or else to its length, and returns the end of the output. The values may come in any order. The
/// output must not overlap an input, and its type must hold that length.
/// Temporary memory is not needed.
template <Concepts::DeviceCaller Caller, Concepts::Sequence In, Concepts::Sequence Values,
          Concepts::ViewOrIterator Out, class Compare = Less>
auto lower_bound(Caller&& caller, const In& sorted, const Values& values, const Out& indices,
                 const Compare& compare = {}) {
  KOHORT_IMPL_EXPECT_CALLER(lower_bound, void);
  KOHORT_IMPL_EXPECT_INPUT(lower_bound, sorted);
  KOHORT_IMPL_EXPECT_INPUT(lower_bound, values);
  KOHORT_IMPL_EXPECT_INDICES(lower_bound, indices);
  KOHORT_IMPL_EXPECT_FUNCTION(lower_bound, compare, Impl::ItemOf<In>, Impl::ItemOf<Values>);
  const auto call = Impl::begin_call("lower_bound", caller);
  return Impl::device_bounds<false>(call, sorted, values, indices, Impl::as_object(compare));
}

/// @overload
template <Concepts::DeviceCaller Caller, Concepts::Iterator Iterator, class... Rest>
auto lower_bound(Caller&& caller, Iterator first, Iterator last, const Rest&... rest) {
  return Kohort::lower_bound(caller, Impl::between(first, last), rest...);
}

/// @overload
template <Concepts::DeviceCaller Caller, class... Rest>
auto lower_bound(const std::string& label, Caller&& caller, const Rest&... rest) {
  return Kohort::lower_bound(Impl::labelled(label, caller), rest...);
}

/// Sets `indices(i)` to the index of the first item of `sorted` that is greater than `values(i)`,
/// or else to its length, and returns the end of the output. The values may come in any order. The
/// output must not overlap an input, and its type must hold that length.
/// Temporary memory is not needed.
template <Concepts::DeviceCaller Caller, Concepts::Sequence In, Concepts::Sequence Values,
          Concepts::ViewOrIterator Out, class Compare = Less>
auto upper_bound(Caller&& caller, const In& sorted, const Values& values, const Out& indices,
                 const Compare& compare = {}) {
  KOHORT_IMPL_EXPECT_CALLER(upper_bound, void);
  KOHORT_IMPL_EXPECT_INPUT(upper_bound, sorted);
  KOHORT_IMPL_EXPECT_INPUT(upper_bound, values);
  KOHORT_IMPL_EXPECT_INDICES(upper_bound, indices);
  KOHORT_IMPL_EXPECT_FUNCTION(upper_bound, compare, Impl::ItemOf<Values>, Impl::ItemOf<In>);
  const auto call = Impl::begin_call("upper_bound", caller);
  return Impl::device_bounds<true>(call, sorted, values, indices, Impl::as_object(compare));
}

/// @overload
template <Concepts::DeviceCaller Caller, Concepts::Iterator Iterator, class... Rest>
auto upper_bound(Caller&& caller, Iterator first, Iterator last, const Rest&... rest) {
  return Kohort::upper_bound(caller, Impl::between(first, last), rest...);
}

/// @overload
template <Concepts::DeviceCaller Caller, class... Rest>
auto upper_bound(const std::string& label, Caller&& caller, const Rest&... rest) {
  return Kohort::upper_bound(Impl::labelled(label, caller), rest...);
}

}  // namespace Kohort::inline KOHORT_MODE
