// SPDX-License-Identifier: Apache-2.0
#pragma once

// Scanning each row of a whole View. Row r is the items from `offsets(r)` up to `offsets(r + 1)`,
// and `op` must be associative. `out` may be `in`; it has room for all items, and keeps its
// contents outside the rows. If a row runs backwards or outside the items, nothing is written: the
// call throws, or leaves the first such row, or -1. Temporary memory is at most a few percent of
// the input.

#include <Kohort/device/caller.hpp>
#include <Kohort/device/cpu/segmented_scan.hpp>
#include <Kohort/device/gpu/segmented_scan.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

/// Sums in `T`, after the initial value if there is one.
template <bool Inclusive, class T, class Call, class Offsets, class Items, class Output, class Op,
          class... Initial>
void scan_each_row(const Call& call, const Offsets& offsets, const Items& items,
                   const Output& output, const Op& op, const Initial&... initial) {
  using Exec = ExecOf<Call>;
  using Dispatch = DispatchFor<Exec, GpuSegmentedScan<Exec, T, Op>, CpuSegmentedScan<Exec, T, Op>>;
  const auto starts = call.input("offsets", offsets);
  const auto in = call.input("input", items);
  const auto out = call.place("output", output, in.count);
  call.require_apart(out, starts);
  call.in_place(out, in);
  if (const auto rows = row_offsets(call, starts, in.count); rows.rows != 0) {
    call.template make<Dispatch>(in.count).template run<Inclusive>(rows, in.cursor, out.cursor,
                                                                   Partial<T, Op>(initial...), op);
  }
  finish_rows(call, starts, in);
}

}  // namespace Impl

/// Sets `out(i)` to the combination of its row's items up to and including `in(i)`, in their type.
template <Concepts::DeviceCaller Caller, Concepts::Sequence Offsets, Concepts::Sequence In,
          Concepts::ViewOrIterator Out, class Op = Plus>
void segmented_inclusive_scan(Caller&& caller, const Offsets& offsets, const In& in, const Out& out,
                              const Op& op = {}) {
  KOHORT_IMPL_EXPECT_CALLER(segmented_inclusive_scan, Impl::OptionalPosition);
  KOHORT_IMPL_EXPECT_INPUT(segmented_inclusive_scan, offsets);
  KOHORT_IMPL_EXPECT_INPUT(segmented_inclusive_scan, in);
  KOHORT_IMPL_EXPECT_OUTPUT(segmented_inclusive_scan, out);
  KOHORT_IMPL_EXPECT_FUNCTION(segmented_inclusive_scan, op, Impl::ItemOf<In>, Impl::ItemOf<In>);
  const auto call = Impl::begin_call("segmented_inclusive_scan", caller);
  Impl::scan_each_row<true, Impl::ItemOf<In>>(call, offsets, in, out, Impl::as_object(op));
}

/// The same with each row starting from `initial`, in the type of `initial`.
template <Concepts::DeviceCaller Caller, Concepts::Sequence Offsets, Concepts::Sequence In,
          Concepts::ViewOrIterator Out, class Op, class T>
void segmented_inclusive_scan(Caller&& caller, const Offsets& offsets, const In& in, const Out& out,
                              const Op& op, T initial) {
  KOHORT_IMPL_EXPECT_CALLER(segmented_inclusive_scan, Impl::OptionalPosition);
  KOHORT_IMPL_EXPECT_INPUT(segmented_inclusive_scan, offsets);
  KOHORT_IMPL_EXPECT_INPUT(segmented_inclusive_scan, in);
  KOHORT_IMPL_EXPECT_OUTPUT(segmented_inclusive_scan, out);
  KOHORT_IMPL_EXPECT_INITIAL(segmented_inclusive_scan, initial);
  KOHORT_IMPL_EXPECT_FUNCTION(segmented_inclusive_scan, op, T, T);
  const auto call = Impl::begin_call("segmented_inclusive_scan", caller);
  Impl::scan_each_row<true, T>(call, offsets, in, out, Impl::as_object(op), initial);
}

/// @overload
template <Concepts::DeviceCaller Caller, Concepts::Iterator Iterator, class... Rest>
auto segmented_inclusive_scan(Caller&& caller, Iterator first, Iterator last, const Rest&... rest) {
  return Kohort::segmented_inclusive_scan(caller, Impl::between(first, last), rest...);
}

/// @overload
template <Concepts::WorkspaceCaller Caller, Concepts::ResultView Result, class... Rest>
auto segmented_inclusive_scan(Caller&& workspace, const Result& result, const Rest&... rest) {
  return Kohort::segmented_inclusive_scan(Impl::with_result(workspace, result), rest...);
}

/// @overload
template <Concepts::DeviceCaller Caller, class... Rest>
auto segmented_inclusive_scan(const std::string& label, Caller&& caller, const Rest&... rest) {
  return Kohort::segmented_inclusive_scan(Impl::labelled(label, caller), rest...);
}

/// Sets `out(i)` to the combination of `initial` and its row's items before `in(i)`, in the type of
/// `initial`.
template <Concepts::DeviceCaller Caller, Concepts::Sequence Offsets, Concepts::Sequence In,
          Concepts::ViewOrIterator Out, class T, class Op = Plus>
void segmented_exclusive_scan(Caller&& caller, const Offsets& offsets, const In& in, const Out& out,
                              T initial, const Op& op = {}) {
  KOHORT_IMPL_EXPECT_CALLER(segmented_exclusive_scan, Impl::OptionalPosition);
  KOHORT_IMPL_EXPECT_INPUT(segmented_exclusive_scan, offsets);
  KOHORT_IMPL_EXPECT_INPUT(segmented_exclusive_scan, in);
  KOHORT_IMPL_EXPECT_OUTPUT(segmented_exclusive_scan, out);
  KOHORT_IMPL_EXPECT_INITIAL(segmented_exclusive_scan, initial);
  KOHORT_IMPL_EXPECT_FUNCTION(segmented_exclusive_scan, op, T, T);
  const auto call = Impl::begin_call("segmented_exclusive_scan", caller);
  Impl::scan_each_row<false, T>(call, offsets, in, out, Impl::as_object(op), initial);
}

/// @overload
template <Concepts::DeviceCaller Caller, Concepts::Iterator Iterator, class... Rest>
auto segmented_exclusive_scan(Caller&& caller, Iterator first, Iterator last, const Rest&... rest) {
  return Kohort::segmented_exclusive_scan(caller, Impl::between(first, last), rest...);
}

/// @overload
template <Concepts::WorkspaceCaller Caller, Concepts::ResultView Result, class... Rest>
auto segmented_exclusive_scan(Caller&& workspace, const Result& result, const Rest&... rest) {
  return Kohort::segmented_exclusive_scan(Impl::with_result(workspace, result), rest...);
}

/// @overload
template <Concepts::DeviceCaller Caller, class... Rest>
auto segmented_exclusive_scan(const std::string& label, Caller&& caller, const Rest&... rest) {
  return Kohort::segmented_exclusive_scan(Impl::labelled(label, caller), rest...);
}

}  // namespace Kohort::inline KOHORT_MODE
