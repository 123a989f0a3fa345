// SPDX-License-Identifier: Apache-2.0
#pragma once

// Copying many ranges from one whole View to another.

#include <Kohort/device/caller.hpp>
#include <Kohort/device/cpu/batched_copy.hpp>
#include <Kohort/device/gpu/batched_copy.hpp>
#include <Kohort/device/impl/index_output.hpp>

namespace Kohort::inline KOHORT_MODE {

/// For each r, copies `lengths(r)` items from `in_offsets(r)` on in `in` to `out_offsets(r)` on in
/// `out`. `out` may be `in`, but what one range writes no range may read and no other may write. If
/// a length is negative, or a range that is not empty leaves its View, nothing is written: the call
/// throws, or leaves the first such r, or -1. Temporary memory is about 8 bytes for each range.
template <Concepts::DeviceCaller Caller, Concepts::Sequence In, Concepts::ViewOrIterator Out,
          Concepts::ViewOrIterator InOffsets, Concepts::ViewOrIterator OutOffsets,
          Concepts::Sequence Lengths>
void batched_copy(Caller&& caller, const In& in, const Out& out, const InOffsets& in_offsets,
                  const OutOffsets& out_offsets, const Lengths& lengths) {
  KOHORT_IMPL_EXPECT_CALLER(batched_copy, Impl::OptionalPosition);
  KOHORT_IMPL_EXPECT_INPUT(batched_copy, in);
  KOHORT_IMPL_EXPECT_OUTPUT(batched_copy, out);
  KOHORT_IMPL_EXPECT_INTEGERS(batched_copy, in_offsets);
  KOHORT_IMPL_EXPECT_INTEGERS(batched_copy, out_offsets);
  KOHORT_IMPL_EXPECT_INTEGERS(batched_copy, lengths);
  const auto call = Impl::begin_call("batched_copy", caller);
  using Exec = Impl::ExecOf<decltype(call)>;
  const auto source = call.input("input", in);
  const std::int64_t room = Impl::capacity(out);
  const auto destination = call.open_place("output", out, room);
  const auto sizes = call.input("lengths", lengths);
  const auto froms = call.place("input's offsets", in_offsets, sizes.count);
  const auto tos = call.place("output's offsets", out_offsets, sizes.count);
  call.in_place(destination, source);
  call.require_apart(destination, sizes, froms, tos);
  const Impl::CopyRanges<Impl::BackendFor<Exec>, decltype(froms.cursor), decltype(tos.cursor),
                         decltype(sizes.cursor)>
      ranges{froms.cursor,
             tos.cursor,
             sizes.cursor,
             sizes.count,
             source.count,
             room,
             Impl::checked_faults(call)};
  using Dispatch = Impl::DispatchFor<Exec, Impl::GpuBatchedCopy<Exec>, Impl::CpuBatchedCopy<Exec>>;
  if (ranges.count != 0)
    call.template make<Dispatch>(ranges.count).run(ranges, source.cursor, destination.cursor);
  Impl::finish_checked(call, [&](const std::string& range) {
    return "range " + range + " has a negative length, or lies outside the " +
           std::to_string(source.count) + " items of " + source.description() + " or outside " +
           (room == INT64_MAX ? "" : "the " + std::to_string(room) + " of ") +
           destination.description();
  });
}

/// @overload
template <Concepts::DeviceCaller Caller, Concepts::Iterator Iterator, class... Rest>
auto batched_copy(Caller&& caller, Iterator first, Iterator last, const Rest&... rest) {
  return Kohort::batched_copy(caller, Impl::between(first, last), rest...);
}

/// @overload
template <Concepts::WorkspaceCaller Caller, Concepts::ResultView Result, class... Rest>
auto batched_copy(Caller&& workspace, const Result& result, const Rest&... rest) {
  return Kohort::batched_copy(Impl::with_result(workspace, result), rest...);
}

/// @overload
template <Concepts::DeviceCaller Caller, class... Rest>
auto batched_copy(const std::string& label, Caller&& caller, const Rest&... rest) {
  return Kohort::batched_copy(Impl::labelled(label, caller), rest...);
}

}  // namespace Kohort::inline KOHORT_MODE
