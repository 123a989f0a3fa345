// SPDX-License-Identifier: Apache-2.0
#pragma once

// Stable sorts within each row of a whole View.

#include <Kohort/device/caller.hpp>
#include <Kohort/device/cpu/segmented_sort.hpp>
#include <Kohort/device/gpu/segmented_sort.hpp>
#include <Kohort/device/impl/staged_sort.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

template <class Exec, class Data, class Compare>
using SegmentedSortDispatch =
    DispatchFor<Exec, GpuSegmentedSort<Exec, Data, Compare>, CpuSegmentedSort<Exec, Data, Compare>>;

template <class Call, class Offsets, class Keys, class Values, class Compare>
void sort_each_row(const Call& call, const Offsets& offsets, const Keys& keys, const Values& values,
                   const Compare& compare) {
  const auto starts = call.input("offsets", offsets);
  const auto key_in = call.input("keys", keys);
  const auto items = sortable(call, key_in, values);
  call.require_apart(key_in, starts);
  if constexpr (has_values<Values>)
    call.require_apart(call.companion("values", values, key_in), starts);
  auto key_column = sorted_in_place(items.keys);
  auto value_column = sorted_in_place(items.values);
  using Data = StagedData<decltype(key_column), decltype(value_column)>;
  using Sort = SegmentedSortDispatch<ExecOf<Call>, Data, Compare>;
  call.template make<StagedSort<ExecOf<Call>, Sort, decltype(key_column), decltype(value_column)>>(
          key_in.count)
      .run(key_column, value_column, [&](const Sort& sort, const Data& data) {
        sort.run(row_offsets(call, starts, key_in.count), data, compare);
      });
  finish_rows(call, starts, key_in);
}

}  // namespace Impl

/// Sorts the keys within each row, stably and in the order of `sort`. Row r is the keys from
/// `offsets(r)` up to `offsets(r + 1)`, and those outside the rows stay as they are. If a row runs
/// backwards or outside the keys, nothing is sorted: the call throws, or leaves the first such row,
/// or -1. Temporary memory is at most one copy of the keys plus 15%.
template <Concepts::DeviceCaller Caller, Concepts::Sequence Offsets, Concepts::Sequence Keys,
          class Compare = Less>
void segmented_sort(Caller&& caller, const Offsets& offsets, const Keys& keys,
                    const Compare& compare = {}) {
  KOHORT_IMPL_EXPECT_CALLER(segmented_sort, Impl::OptionalPosition);
  KOHORT_IMPL_EXPECT_INPUT(segmented_sort, offsets);
  KOHORT_IMPL_EXPECT_OUTPUT(segmented_sort, keys);
  KOHORT_IMPL_EXPECT_FUNCTION(segmented_sort, compare, Impl::ItemOf<Keys>, Impl::ItemOf<Keys>);
  const auto call = Impl::begin_call("segmented_sort", caller);
  Impl::sort_each_row(call, offsets, keys, Impl::NoValues{}, Impl::as_object(compare));
}

/// @overload
template <Concepts::DeviceCaller Caller, Concepts::Iterator Iterator, class... Rest>
auto segmented_sort(Caller&& caller, Iterator first, Iterator last, const Rest&... rest) {
  return Kohort::segmented_sort(caller, Impl::between(first, last), rest...);
}

/// @overload
template <Concepts::WorkspaceCaller Caller, Concepts::ResultView Result, class... Rest>
auto segmented_sort(Caller&& workspace, const Result& result, const Rest&... rest) {
  return Kohort::segmented_sort(Impl::with_result(workspace, result), rest...);
}

/// @overload
template <Concepts::DeviceCaller Caller, class... Rest>
auto segmented_sort(const std::string& label, Caller&& caller, const Rest&... rest) {
  return Kohort::segmented_sort(Impl::labelled(label, caller), rest...);
}

/// A `segmented_sort` that moves each value with its key. There is one value for each key.
/// Temporary memory is at most one copy of both plus 15%.
template <Concepts::DeviceCaller Caller, Concepts::Sequence Offsets, Concepts::Sequence Keys,
          Concepts::ViewOrIterator Values, class Compare = Less>
void segmented_sort_by_key(Caller&& caller, const Offsets& offsets, const Keys& keys,
                           const Values& values, const Compare& compare = {}) {
  KOHORT_IMPL_EXPECT_CALLER(segmented_sort_by_key, Impl::OptionalPosition);
  KOHORT_IMPL_EXPECT_INPUT(segmented_sort_by_key, offsets);
  KOHORT_IMPL_EXPECT_OUTPUT(segmented_sort_by_key, keys);
  KOHORT_IMPL_EXPECT_OUTPUT(segmented_sort_by_key, values);
  KOHORT_IMPL_EXPECT_FUNCTION(segmented_sort_by_key, compare, Impl::ItemOf<Keys>,
                              Impl::ItemOf<Keys>);
  const auto call = Impl::begin_call("segmented_sort_by_key", caller);
  Impl::sort_each_row(call, offsets, keys, values, Impl::as_object(compare));
}

/// @overload
template <Concepts::DeviceCaller Caller, Concepts::Iterator Iterator, class... Rest>
auto segmented_sort_by_key(Caller&& caller, Iterator first, Iterator last, const Rest&... rest) {
  return Kohort::segmented_sort_by_key(caller, Impl::between(first, last), rest...);
}

/// @overload
template <Concepts::WorkspaceCaller Caller, Concepts::ResultView Result, class... Rest>
auto segmented_sort_by_key(Caller&& workspace, const Result& result, const Rest&... rest) {
  return Kohort::segmented_sort_by_key(Impl::with_result(workspace, result), rest...);
}

/// @overload
template <Concepts::DeviceCaller Caller, class... Rest>
auto segmented_sort_by_key(const std::string& label, Caller&& caller, const Rest&... rest) {
  return Kohort::segmented_sort_by_key(Impl::labelled(label, caller), rest...);
}

}  // namespace Kohort::inline KOHORT_MODE
