// SPDX-License-Identifier: Apache-2.0
#pragma once

// Reducing each row of a whole View.

#include <Kohort/device/caller.hpp>
#include <Kohort/device/cpu/segmented_reduce.hpp>
#include <Kohort/device/gpu/segmented_reduce.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

template <class Call, class Offsets, class Items, class Output, class T, class Op>
void reduce_each_row(const Call& call, const Offsets& offsets, const Items& items,
                     const Output& output, const T& initial, const Op& op) {
  using Exec = ExecOf<Call>;
  using Dispatch =
      DispatchFor<Exec, GpuSegmentedReduce<Exec, T, Op>, CpuSegmentedReduce<Exec, T, Op>>;
  const auto starts = call.input("offsets", offsets);
  const auto in = call.input("input", items);
  const auto rows = row_offsets(call, starts, in.count);
  const auto out = call.place("output", output, rows.rows);
  call.require_apart(out, starts, in);
  if (rows.rows != 0) {
    call.template make<Dispatch>(rows.rows, in.count).run(rows, in.cursor, out.cursor, initial, op);
  }
  finish_rows(call, starts, in);
}

}  // namespace Impl

/// Sets `out(r)` to the combination of `initial` and row r's items, in the type of `initial`. Row r
/// is the items from `offsets(r)` up to `offsets(r + 1)`, and `op` must be associative. If a row
/// runs backwards or outside the items, nothing is written: the call throws, or leaves the first
/// such row, or -1. Temporary memory is at most a few percent of the input.
template <Concepts::DeviceCaller Caller, Concepts::Sequence Offsets, Concepts::Sequence In,
          Concepts::ViewOrIterator Out, class T, class Op = Plus>
void segmented_reduce(Caller&& caller, const Offsets& offsets, const In& in, const Out& out,
                      T initial, const Op& op = {}) {
  KOHORT_IMPL_EXPECT_CALLER(segmented_reduce, Impl::OptionalPosition);
  KOHORT_IMPL_EXPECT_INPUT(segmented_reduce, offsets);
  KOHORT_IMPL_EXPECT_INPUT(segmented_reduce, in);
  KOHORT_IMPL_EXPECT_OUTPUT(segmented_reduce, out);
  KOHORT_IMPL_EXPECT_INITIAL(segmented_reduce, initial);
  KOHORT_IMPL_EXPECT_FUNCTION(segmented_reduce, op, T, T);
  const auto call = Impl::begin_call("segmented_reduce", caller);
  Impl::reduce_each_row(call, offsets, in, out, initial, Impl::as_object(op));
}

/// Sets `out(r)` to the sum of row r's items, in the output's type.
template <Concepts::DeviceCaller Caller, Concepts::Sequence Offsets, Concepts::Sequence In,
          Concepts::ViewOrIterator Out>
void segmented_reduce(Caller&& caller, const Offsets& offsets, const In& in, const Out& out) {
  KOHORT_IMPL_EXPECT_OUTPUT(segmented_reduce, out);
  Kohort::segmented_reduce(caller, offsets, in, out, Impl::ItemOr<Out, Impl::ItemOf<In>>{});
}

/// @overload
template <Concepts::DeviceCaller Caller, Concepts::Iterator Iterator, class... Rest>
auto segmented_reduce(Caller&& caller, Iterator first, Iterator last, const Rest&... rest) {
  return Kohort::segmented_reduce(caller, Impl::between(first, last), rest...);
}

/// @overload
template <Concepts::WorkspaceCaller Caller, Concepts::ResultView Result, class... Rest>
auto segmented_reduce(Caller&& workspace, const Result& result, const Rest&... rest) {
  return Kohort::segmented_reduce(Impl::with_result(workspace, result), rest...);
}

/// @overload
template <Concepts::DeviceCaller Caller, class... Rest>
auto segmented_reduce(const std::string& label, Caller&& caller, const Rest&... rest) {
  return Kohort::segmented_reduce(Impl::labelled(label, caller), rest...);
}

}  // namespace Kohort::inline KOHORT_MODE
