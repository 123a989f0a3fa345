// SPDX-License-Identifier: Apache-2.0
#pragma once

// Scans of a whole View, with the signatures of Kokkos::Experimental.

#include <Kohort/device/caller.hpp>
#include <Kohort/device/cpu/scan.hpp>
#include <Kohort/device/gpu/scan.hpp>
#include <Kohort/device/impl/mapped.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

template <class Exec, class T, class Op>
using ScanDispatch = DispatchFor<Exec, GpuScan<Exec, T, Op>, CpuScan<Exec, T, Op>>;

/// Sums in `T`, after the initial value if there is one. Kokkos takes the sums that tiles cannot
/// hold.
template <bool Inclusive, class T, class Call, class Items, class Output, class Op, class Transform,
          class... Initial>
auto device_scan(const Call& call, const Items& items, const Output& output, const Op& op,
                 const Transform& transform, const Initial&... initial) {
  const auto in = call.template input<true>("input", items);
  const auto out = call.template place<true>("output", output, in.count);
  call.in_place(out, in);
  const auto join = callable<T, T>(call, op);
  if constexpr (fits_scan<typename Call::Backend, T>) {
    using Join = std::remove_const_t<decltype(join)>;
    call.template make<ScanDispatch<ExecOf<Call>, T, Join>>(in.count).template run<Inclusive>(
        mapped<typename Call::Backend>(
            in.cursor, borrowed_callable<typename decltype(in)::value_type>(call, transform)),
        out.cursor, Partial<T, Join>(initial...), join);
  } else {
    const auto first = iterator_at(items, 0);
    const auto term = callable<ItemOf<Items>>(call, transform);
    if constexpr (Inclusive) {
      Kokkos::Experimental::transform_inclusive_scan(call.label("general"), call.exec, first,
                                                     first + in.count, iterator_at(output, 0), join,
                                                     term, initial...);
    } else {
      Kokkos::Experimental::transform_exclusive_scan(call.label("general"), call.exec, first,
                                                     first + in.count, iterator_at(output, 0),
                                                     initial..., join, term);
    }
  }
  return call.finish([&] { return iterator_at(output, in.count); });
}

}  // namespace Impl

/// Sets `out(i)` to the combination of `in(0)` to `in(i)`, and returns the end of the output.
/// `op` must be associative, and sums have the items' type. `out` may be `in`.
/// Temporary memory is at most a few percent of the input.
template <Concepts::DeviceCaller Caller, Concepts::Sequence In, Concepts::ViewOrIterator Out,
          class Op = Plus>
auto inclusive_scan(Caller&& caller, const In& in, const Out& out, const Op& op = {}) {
  KOHORT_IMPL_EXPECT_CALLER(inclusive_scan, void);
  KOHORT_IMPL_EXPECT_INPUT(inclusive_scan, in);
  KOHORT_IMPL_EXPECT_OUTPUT(inclusive_scan, out);
  KOHORT_IMPL_EXPECT_FUNCTION(inclusive_scan, op, Impl::ItemOf<In>, Impl::ItemOf<In>);
  const auto call = Impl::begin_call("inclusive_scan", caller);
  return Impl::device_scan<true, Impl::ItemOf<In>>(call, in, out, op, Identity{});
}

/// Sets `out(i)` to the combination of `initial` and `in(0)` to `in(i)`, in the type of `initial`.
template <Concepts::DeviceCaller Caller, Concepts::Sequence In, Concepts::ViewOrIterator Out,
          class Op, class T>
auto inclusive_scan(Caller&& caller, const In& in, const Out& out, const Op& op, T initial) {
  KOHORT_IMPL_EXPECT_CALLER(inclusive_scan, void);
  KOHORT_IMPL_EXPECT_INPUT(inclusive_scan, in);
  KOHORT_IMPL_EXPECT_OUTPUT(inclusive_scan, out);
  KOHORT_IMPL_EXPECT_INITIAL(inclusive_scan, initial);
  KOHORT_IMPL_EXPECT_FUNCTION(inclusive_scan, op, T, T);
  const auto call = Impl::begin_call("inclusive_scan", caller);
  return Impl::device_scan<true, T>(call, in, out, op, Identity{}, initial);
}

/// @overload
template <Concepts::DeviceCaller Caller, Concepts::Iterator Iterator, class... Rest>
auto inclusive_scan(Caller&& caller, Iterator first, Iterator last, const Rest&... rest) {
  return Kohort::inclusive_scan(caller, Impl::between(first, last), rest...);
}

/// @overload
template <Concepts::DeviceCaller Caller, class... Rest>
auto inclusive_scan(const std::string& label, Caller&& caller, const Rest&... rest) {
  return Kohort::inclusive_scan(Impl::labelled(label, caller), rest...);
}

/// Sets `out(i)` to the combination of `initial` and the items before `in(i)`, and returns the end
/// of the output. `op` must be associative, and sums have the type of `initial`. `out` may be `in`.
/// Temporary memory is at most a few percent of the input.
template <Concepts::DeviceCaller Caller, Concepts::Sequence In, Concepts::ViewOrIterator Out,
          class T, class Op = Plus>
auto exclusive_scan(Caller&& caller, const In& in, const Out& out, T initial, const Op& op = {}) {
  KOHORT_IMPL_EXPECT_CALLER(exclusive_scan, void);
  KOHORT_IMPL_EXPECT_INPUT(exclusive_scan, in);
  KOHORT_IMPL_EXPECT_OUTPUT(exclusive_scan, out);
  KOHORT_IMPL_EXPECT_INITIAL(exclusive_scan, initial);
  KOHORT_IMPL_EXPECT_FUNCTION(exclusive_scan, op, T, T);
  const auto call = Impl::begin_call("exclusive_scan", caller);
  return Impl::device_scan<false, T>(call, in, out, op, Identity{}, initial);
}

/// @internal Names the fault of leaving out the initial value.
template <Concepts::DeviceCaller Caller>
auto exclusive_scan(Caller&&, Impl::GivenItems, Impl::GivenItems) {
  KOHORT_IMPL_EXPECT(Impl::never<Caller>, exclusive_scan, initial, "is missing after the output");
}

/// @overload
template <Concepts::DeviceCaller Caller, Concepts::Iterator Iterator, class... Rest>
auto exclusive_scan(Caller&& caller, Iterator first, Iterator last, const Rest&... rest) {
  return Kohort::exclusive_scan(caller, Impl::between(first, last), rest...);
}

/// @overload
template <Concepts::DeviceCaller Caller, class... Rest>
auto exclusive_scan(const std::string& label, Caller&& caller, const Rest&... rest) {
  return Kohort::exclusive_scan(Impl::labelled(label, caller), rest...);
}

/// An `inclusive_scan` of `transform(item)` for each item. Sums have the transformed items' type,
/// widened as `op` widens integers. `transform` may be called more than once on an item.
/// Temporary memory is at most a few percent of the input.
template <Concepts::DeviceCaller Caller, Concepts::Sequence In, Concepts::ViewOrIterator Out,
          class Op, class Transform>
auto transform_inclusive_scan(Caller&& caller, const In& in, const Out& out, const Op& op,
                              const Transform& transform) {
  KOHORT_IMPL_EXPECT_CALLER(transform_inclusive_scan, void);
  KOHORT_IMPL_EXPECT_INPUT(transform_inclusive_scan, in);
  KOHORT_IMPL_EXPECT_OUTPUT(transform_inclusive_scan, out);
  KOHORT_IMPL_EXPECT_FUNCTION(transform_inclusive_scan, transform, Impl::ItemOf<In>);
  using T =
      typename Impl::ScanSum<std::decay_t<Op>, std::decay_t<Transform>, Impl::ItemOf<In>>::type;
  KOHORT_IMPL_EXPECT_FUNCTION(transform_inclusive_scan, op, T, T);
  const auto call = Impl::begin_call("transform_inclusive_scan", caller);
  return Impl::device_scan<true, T>(call, in, out, op, transform);
}

/// An `inclusive_scan` of `transform(item)` for each item, after `initial` and in its type.
template <Concepts::DeviceCaller Caller, Concepts::Sequence In, Concepts::ViewOrIterator Out,
          class Op, class Transform, class T>
auto transform_inclusive_scan(Caller&& caller, const In& in, const Out& out, const Op& op,
                              const Transform& transform, T initial) {
  KOHORT_IMPL_EXPECT_CALLER(transform_inclusive_scan, void);
  KOHORT_IMPL_EXPECT_INPUT(transform_inclusive_scan, in);
  KOHORT_IMPL_EXPECT_OUTPUT(transform_inclusive_scan, out);
  KOHORT_IMPL_EXPECT_INITIAL(transform_inclusive_scan, initial);
  KOHORT_IMPL_EXPECT_FUNCTION(transform_inclusive_scan, op, T, T);
  KOHORT_IMPL_EXPECT_FUNCTION(transform_inclusive_scan, transform, Impl::ItemOf<In>);
  const auto call = Impl::begin_call("transform_inclusive_scan", caller);
  return Impl::device_scan<true, T>(call, in, out, op, transform, initial);
}

/// @overload
template <Concepts::DeviceCaller Caller, Concepts::Iterator Iterator, class... Rest>
auto transform_inclusive_scan(Caller&& caller, Iterator first, Iterator last, const Rest&... rest) {
  return Kohort::transform_inclusive_scan(caller, Impl::between(first, last), rest...);
}

/// @overload
template <Concepts::DeviceCaller Caller, class... Rest>
auto transform_inclusive_scan(const std::string& label, Caller&& caller, const Rest&... rest) {
  return Kohort::transform_inclusive_scan(Impl::labelled(label, caller), rest...);
}

/// An `exclusive_scan` of `transform(item)` for each item, in the type of `initial`. `transform`
/// may be called more than once on an item. Temporary memory is at most a few percent of the input.
template <Concepts::DeviceCaller Caller, Concepts::Sequence In, Concepts::ViewOrIterator Out,
          class T, class Op, class Transform>
auto transform_exclusive_scan(Caller&& caller, const In& in, const Out& out, T initial,
                              const Op& op, const Transform& transform) {
  KOHORT_IMPL_EXPECT_CALLER(transform_exclusive_scan, void);
  KOHORT_IMPL_EXPECT_INPUT(transform_exclusive_scan, in);
  KOHORT_IMPL_EXPECT_OUTPUT(transform_exclusive_scan, out);
  KOHORT_IMPL_EXPECT_INITIAL(transform_exclusive_scan, initial);
  KOHORT_IMPL_EXPECT_FUNCTION(transform_exclusive_scan, op, T, T);
  KOHORT_IMPL_EXPECT_FUNCTION(transform_exclusive_scan, transform, Impl::ItemOf<In>);
  const auto call = Impl::begin_call("transform_exclusive_scan", caller);
  return Impl::device_scan<false, T>(call, in, out, op, transform, initial);
}

/// @overload
template <Concepts::DeviceCaller Caller, Concepts::Iterator Iterator, class... Rest>
auto transform_exclusive_scan(Caller&& caller, Iterator first, Iterator last, const Rest&... rest) {
  return Kohort::transform_exclusive_scan(caller, Impl::between(first, last), rest...);
}

/// @overload
template <Concepts::DeviceCaller Caller, class... Rest>
auto transform_exclusive_scan(const std::string& label, Caller&& caller, const Rest&... rest) {
  return Kohort::transform_exclusive_scan(Impl::labelled(label, caller), rest...);
}

}  // namespace Kohort::inline KOHORT_MODE
