// SPDX-License-Identifier: Apache-2.0
#pragma once

// Stable sorts of a whole View, with the signatures of Kokkos::sort and
// Kokkos::Experimental::sort_by_key.

#include <Kohort/device/caller.hpp>
#include <Kohort/device/cpu/merge_sort.hpp>
#include <Kohort/device/cpu/radix_sort.hpp>
#include <Kohort/device/gpu/merge_sort.hpp>
#include <Kohort/device/gpu/radix_sort.hpp>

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
  using Dispatch =
      DispatchFor<Exec, GpuRadixSort<Exec, Order, Data>, CpuRadixSort<Exec, Order, Data>>;
  if (length(keys) > 1 && bits.first < bits.last)
    call.template make<Dispatch>(length(keys)).run(data, bits);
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
    using Dispatch =
        DispatchFor<Exec, GpuMergeSort<Exec, decltype(data)>, CpuMergeSort<Exec, decltype(data)>>;
    if (length(keys) > 1) call.template make<Dispatch>(length(keys)).run(data, compare);
    call.finish();
  }
}

}  // namespace Impl

/// Sorts the keys, stably. Integers, floats and doubles under Less or Greater get a radix sort, in
/// which the two zeros are equal and NaNs lie beyond the infinity of their sign. Anything else gets
/// a merge sort, and `compare` must be a strict weak order.
/// Temporary memory is at most one copy of the keys plus 15%.
template <Concepts::DeviceCaller Caller, Concepts::Sequence Keys, class Compare = Less>
void sort(Caller&& caller, const Keys& keys, const Compare& compare = {}) {
  KOHORT_IMPL_EXPECT_CALLER(sort, void);
  KOHORT_IMPL_EXPECT_OUTPUT(sort, keys);
  KOHORT_IMPL_EXPECT(!Concepts::View<Compare>, sort, compare,
                     "is a View; to move values with their keys, call sort_by_key");
  KOHORT_IMPL_EXPECT_FUNCTION(sort, compare, Impl::ItemOf<Keys>, Impl::ItemOf<Keys>);
  const auto call = Impl::begin_call("sort", caller);
  Impl::device_sort(call, keys, Impl::NoValues{}, Impl::as_object(compare));
}

/// Sorts the keys by these bits alone, stably. It needs keys and an order that get a radix sort.
template <Concepts::DeviceCaller Caller, Concepts::Sequence Keys, class Compare = Less>
void sort(Caller&& caller, const Keys& keys, const BitRange& bits, const Compare& compare = {}) {
  KOHORT_IMPL_EXPECT_CALLER(sort, void);
  KOHORT_IMPL_EXPECT_OUTPUT(sort, keys);
  const auto call = Impl::begin_call("sort", caller);
  Impl::device_radix_sort(call, keys, Impl::NoValues{}, compare, bits);
}

/// Sorts the keys from index `begin` up to but not including `end`.
template <Concepts::DeviceCaller Caller, Concepts::View Keys>
void sort(Caller&& caller, const Keys& keys, std::size_t begin, std::size_t end) {
  KOHORT_IMPL_EXPECT_CALLER(sort, void);
  KOHORT_IMPL_EXPECT_OUTPUT(sort, keys);
  const auto call = Impl::begin_call("sort", caller);
  if (begin > end || end > keys.extent(0)) {
    call.template raise<std::out_of_range>(
        "items " + std::to_string(begin) + " to " + std::to_string(end) + " are no range in " +
        Impl::described("keys", keys) + " of length " + std::to_string(keys.extent(0)));
  }
  Impl::device_sort(call, Kokkos::subview(keys, std::pair(begin, end)), Impl::NoValues{}, Less{});
}

/// @overload
template <Concepts::DeviceCaller Caller, Concepts::Iterator Iterator, class... Rest>
auto sort(Caller&& caller, Iterator first, Iterator last, const Rest&... rest) {
  return Kohort::sort(caller, Impl::between(first, last), rest...);
}

/// @overload
template <Concepts::DeviceCaller Caller, class... Rest>
auto sort(const std::string& label, Caller&& caller, const Rest&... rest) {
  return Kohort::sort(Impl::labelled(label, caller), rest...);
}

/// Waits for all work, then sorts the keys on the View's own execution space.
template <Concepts::View Keys, class... Rest>
void sort(const Keys& keys, const Rest&... rest) {
  Kokkos::fence("Kohort::sort/before");
  Kohort::sort(typename Keys::execution_space(), keys, rest...);
}

/// A `sort` that moves each value with its key. There is one value for each key.
/// Temporary memory is at most one copy of both plus 15%.
template <Concepts::DeviceCaller Caller, Concepts::Sequence Keys, Concepts::ViewOrIterator Values,
          class Compare = Less>
void sort_by_key(Caller&& caller, const Keys& keys, const Values& values,
                 const Compare& compare = {}) {
  KOHORT_IMPL_EXPECT_CALLER(sort_by_key, void);
  KOHORT_IMPL_EXPECT_OUTPUT(sort_by_key, keys);
  KOHORT_IMPL_EXPECT_OUTPUT(sort_by_key, values);
  KOHORT_IMPL_EXPECT_FUNCTION(sort_by_key, compare, Impl::ItemOf<Keys>, Impl::ItemOf<Keys>);
  const auto call = Impl::begin_call("sort_by_key", caller);
  Impl::device_sort(call, keys, values, Impl::as_object(compare));
}

/// A `sort_by_key` by these bits of the keys alone.
template <Concepts::DeviceCaller Caller, Concepts::Sequence Keys, Concepts::ViewOrIterator Values,
          class Compare = Less>
void sort_by_key(Caller&& caller, const Keys& keys, const Values& values, const BitRange& bits,
                 const Compare& compare = {}) {
  KOHORT_IMPL_EXPECT_CALLER(sort_by_key, void);
  KOHORT_IMPL_EXPECT_OUTPUT(sort_by_key, keys);
  KOHORT_IMPL_EXPECT_OUTPUT(sort_by_key, values);
  const auto call = Impl::begin_call("sort_by_key", caller);
  Impl::device_radix_sort(call, keys, values, compare, bits);
}

/// @overload
template <Concepts::DeviceCaller Caller, Concepts::Iterator Iterator, class... Rest>
auto sort_by_key(Caller&& caller, Iterator first, Iterator last, const Rest&... rest) {
  return Kohort::sort_by_key(caller, Impl::between(first, last), rest...);
}

/// @overload
template <Concepts::DeviceCaller Caller, class... Rest>
auto sort_by_key(const std::string& label, Caller&& caller, const Rest&... rest) {
  return Kohort::sort_by_key(Impl::labelled(label, caller), rest...);
}

}  // namespace Kohort::inline KOHORT_MODE
