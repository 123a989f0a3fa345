// SPDX-License-Identifier: Apache-2.0
#pragma once

// Stable sorts of a whole View, with the signatures of Kokkos::sort and
// Kokkos::Experimental::sort_by_key. Integers, floats and doubles under Less or Greater get a radix
// sort, in which the two zeros are equal and NaNs lie beyond the infinity of their sign. Anything
// else gets a merge sort.

#include <Kohort/device/cpu/merge_sort.hpp>
#include <Kohort/device/cpu/radix_sort.hpp>
#include <Kohort/device/gpu/merge_sort.hpp>
#include <Kohort/device/gpu/radix_sort.hpp>
#include <Kohort/device/impl/forms.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

template <class Call, class Keys, class Values, class Compare>
void device_radix_sort(const Call& call, const Keys& keys, const Values& values, const Compare&,
                       const BitRange& bits) {
  using Exec = ExecOf<Call>;
  using Key = ItemOf<Keys>;
  using Order = RadixOrderOf<Compare>;
  static_assert(has_radix_order<Key, Compare>,
                "Kohort::sort: a BitRange needs integer, float or double keys, and Kohort::Less or "
                "Kohort::Greater");
  if (!fits<Key>(bits)) {
    call.template raise<std::invalid_argument>(
        "bits " + std::to_string(bits.first) + " to " + std::to_string(bits.last) +
        " are no range in a key of " + std::to_string(all_bits<Key>().last) + " bits");
  }
  auto data = sortable(call, keys, values);
  using Data = decltype(data);
  using Engine = EngineFor<Exec, GpuRadixSort<Exec, Order, Data>, CpuRadixSort<Exec, Order, Data>>;
  if (length(keys) > 1 && bits.first < bits.last)
    call.template make<Engine>(length(keys)).run(data, bits);
  call.finish();
}

template <class Call, class Keys, class Values, class Compare>
void device_sort(const Call& call, const Keys& keys, const Values& values, const Compare& compare) {
  require_comparator<Compare, ItemOf<Keys>>();
  if constexpr (has_radix_order<ItemOf<Keys>, Compare>) {
    device_radix_sort(call, keys, values, compare, all_bits<ItemOf<Keys>>());
  } else if constexpr (!AnyView<Compare>) {
    using Exec = ExecOf<Call>;
    auto data = sortable(call, keys, values);
    using Engine =
        EngineFor<Exec, GpuMergeSort<Exec, decltype(data)>, CpuMergeSort<Exec, decltype(data)>>;
    if (length(keys) > 1) call.template make<Engine>(length(keys)).run(data, compare);
    call.finish();
  }
}

}  // namespace Impl

template <Impl::AnyCall Call, Impl::Sequence Keys, class Compare = Less>
void sort(const Call& call, const Keys& keys, const Compare& compare = {}) {
  Impl::device_sort(call, keys, Impl::NoValues{}, compare);
}

/// Sorts by these bits alone.
template <Impl::AnyCall Call, Impl::Sequence Keys, class Compare = Less>
void sort(const Call& call, const Keys& keys, const BitRange& bits, const Compare& compare = {}) {
  Impl::device_radix_sort(call, keys, Impl::NoValues{}, compare, bits);
}

/// Sorts the items from `begin` up to but not including `end`.
template <Impl::AnyCall Call, Impl::AnyView Keys>
void sort(const Call& call, const Keys& keys, std::size_t begin, std::size_t end) {
  if (begin > end || end > keys.extent(0)) {
    call.template raise<std::out_of_range>(
        "items " + std::to_string(begin) + " to " + std::to_string(end) + " are no range in " +
        Impl::described("keys", keys) + " of length " + std::to_string(keys.extent(0)));
  }
  Kohort::sort(call, Kokkos::subview(keys, std::pair(begin, end)));
}

/// Moves each value with its key.
template <Impl::AnyCall Call, Impl::Sequence Keys, Impl::Place Values, class Compare = Less>
void sort_by_key(const Call& call, const Keys& keys, const Values& values,
                 const Compare& compare = {}) {
  Impl::device_sort(call, keys, values, compare);
}

template <Impl::AnyCall Call, Impl::Sequence Keys, Impl::Place Values, class Compare = Less>
void sort_by_key(const Call& call, const Keys& keys, const Values& values, const BitRange& bits,
                 const Compare& compare = {}) {
  Impl::device_radix_sort(call, keys, values, compare, bits);
}

KOHORT_IMPL_DEVICE_FORMS(sort)
KOHORT_IMPL_DEVICE_FORMS(sort_by_key)

/// Without an instance: waits for all work, then sorts on the View's own execution space.
template <Impl::AnyView Keys, class... Rest>
void sort(const Keys& keys, const Rest&... rest) {
  Kokkos::fence("Kohort::sort/before");
  Kohort::sort(typename Keys::execution_space(), keys, rest...);
}

}  // namespace Kohort::inline KOHORT_MODE
