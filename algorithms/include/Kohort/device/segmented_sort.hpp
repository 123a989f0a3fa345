// SPDX-License-Identifier: Apache-2.0
#pragma once

// Stable sorts within each row, where row r is the items from offsets(r) up to offsets(r + 1). The
// order is that of `sort`, and items outside the rows stay as they are. If a row runs backwards or
// outside the items, nothing is sorted: the call throws, or leaves the first such row, or -1.

#include <Kohort/device/cpu/segmented_sort.hpp>
#include <Kohort/device/gpu/segmented_sort.hpp>
#include <Kohort/device/impl/forms.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

template <class Exec, class Data, class Compare>
using SegmentedSortEngine =
    EngineFor<Exec, GpuSegmentedSort<Exec, Data, Compare>, CpuSegmentedSort<Exec, Data, Compare>>;

template <class Call, class Offsets, class Keys, class Values, class Compare>
void sort_each_row(const Call& call, const Offsets& offsets, const Keys& keys, const Values& values,
                   const Compare& compare) {
  const auto starts = call.input("offsets", offsets);
  const auto key_in = call.input("keys", keys);
  auto data = sortable(call, keys, values);
  call.require_apart(key_in, starts);
  if constexpr (has_values<Values>)
    call.require_apart(call.companion("values", values, key_in), starts);
  call.template make<SegmentedSortEngine<ExecOf<Call>, decltype(data), Compare>>(key_in.count)
      .run(row_offsets(call, starts, key_in.count), data, compare);
  finish_rows(call, starts, key_in);
}

}  // namespace Impl

template <Impl::AnyCall Call, Impl::Sequence Offsets, Impl::Sequence Keys, class Compare = Less>
void segmented_sort(const Call& call, const Offsets& offsets, const Keys& keys,
                    const Compare& compare = {}) {
  Impl::sort_each_row(call, offsets, keys, Impl::NoValues{}, compare);
}

/// Moves each value with its key.
template <Impl::AnyCall Call, Impl::Sequence Offsets, Impl::Sequence Keys, Impl::Place Values,
          class Compare = Less>
void segmented_sort_by_key(const Call& call, const Offsets& offsets, const Keys& keys,
                           const Values& values, const Compare& compare = {}) {
  Impl::sort_each_row(call, offsets, keys, values, compare);
}

KOHORT_IMPL_DEVICE_FORMS(segmented_sort)
KOHORT_IMPL_DEVICE_FORMS(segmented_sort_by_key)

}  // namespace Kohort::inline KOHORT_MODE
