// SPDX-License-Identifier: Apache-2.0
#pragma once

// Stable sorts of a whole View, with the signatures of Kokkos::sort and
// Kokkos::Experimental::sort_by_key.

#include <Kohort/device/caller.hpp>
#include <Kohort/device/composed/sort_by_member.hpp>
#include <Kohort/device/cpu/radix_sort.hpp>
#include <Kohort/device/cpu/sample_sort.hpp>
#include <Kohort/device/gpu/merge_sort.hpp>
#include <Kohort/device/gpu/radix_sort.hpp>
#include <Kohort/device/impl/mapped.hpp>
#include <Kohort/device/impl/staged_sort.hpp>
#include <Kohort/order_by.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

/// `Keys` and `Values` are SortColumns. `how` is a comparator, or a BitRange for a radix sort in
/// the order of `Compare`.
template <class Compare, class Call, class Keys, class Values, class How>
void sort_columns(const Call& call, std::int64_t count, const Keys& keys, const Values& values,
                  const How& how) {
  using Exec = ExecOf<Call>;
  using Data = StagedData<Keys, Values>;
  using Order = RadixOrderOf<Compare>;
  using Sort = std::conditional_t<
      std::is_same_v<How, BitRange>,
      DispatchFor<Exec, GpuRadixSort<Exec, Order, Data>, CpuRadixSort<Exec, Order, Data>>,
      DispatchFor<Exec, GpuMergeSort<Exec, Data>, CpuSampleSort<Exec, Data>>>;
  // Even a single item must reach an output that is not its input.
  if (count <= (has_values<decltype(values.from)> ? 0 : 1)) return;
  call.template make<StagedSort<Exec, Sort, Keys, Values>>(count).run(
      keys, values, [&](const Sort& sort, const Data& data) {
        if (count > 1) sort.run(data, how);
      });
}

template <class Call, class Keys, class Values, class Compare>
void sort_columns_by(const Call& call, std::int64_t count, const Keys& keys, const Values& values,
                     const Compare& compare) {
  using Key = typename Keys::Place::value_type;
  require_comparator<Compare, Key>();
  if constexpr (has_radix_order<Key, Compare>) {
    sort_columns<Compare>(call, count, keys, values, all_bits<Key>());
  } else {
    sort_columns<Compare>(call, count, keys, values, compare);
  }
}

/// Whether a comparator is an `order_by` whose keys get a radix sort.
template <class T, class Compare>
inline constexpr bool has_radix_key = false;
template <class T, class KeyOf, class Compare>
inline constexpr bool has_radix_key<T, OrderBy<KeyOf, Compare>> =
    has_radix_order<std::decay_t<std::invoke_result_t<const KeyOf&, const T&>>, Compare>;

/// Sorts the column of `values` by `keys`, which it only reads.
template <class Call, class Keys, class Values, class Compare>
void sort_along(const Call& call, std::int64_t count, const Keys& keys, const Values& values,
                const Compare& compare) {
  if constexpr (has_radix_key<typename Keys::value_type, Compare>) {
    sort_along(call, count, mapped<typename Call::Backend>(keys, compare.key_of), values,
               compare.compare);
  } else {
    sort_columns_by(call, count, SortColumn<Keys, NoValues>{keys, {}}, values, compare);
  }
}

template <class Call, class Items, class KeyOf, class Compare>
void sort_by_radix_key(const Call& call, std::int64_t count, const Items& items,
                       const OrderBy<KeyOf, Compare>& order) {
  using T = typename Items::value_type;
  using Key = std::decay_t<std::invoke_result_t<const KeyOf&, const T&>>;
  if constexpr (Call::Backend::is_gpu && Items::in_memory && sizeof(T) >= 16 &&
                sizeof(T) >= 4 * sizeof(Key)) {
    using Sort = GpuSortByMember<ExecOf<Call>, RadixOrderOf<Compare>, Items, KeyOf>;
    if (count > 1) call.template make<Sort>(count).run(items, order.key_of);
  } else {
    sort_along(call, count, items, sorted_in_place(items), order);
  }
}

template <class Call, class Keys, class Values, class Compare>
void device_radix_sort(const Call& call, const Keys& keys, const Values& values, const Compare&,
                       const BitRange& bits) {
  using Key = ItemOf<Keys>;
  static_assert(has_radix_order<Key, Compare>,
                "Kohort::sort: a BitRange needs integer, float or double keys, and Kohort::Less or "
                "Kohort::Greater");
  if (!fits<Key>(bits)) {
    call.template raise<std::invalid_argument>(
        "bits " + std::to_string(bits.first) + " to " + std::to_string(bits.last) +
        " are no range in a key of " + std::to_string(all_bits<Key>().last) + " bits");
  }
  const auto data = sortable(call, call.input("keys", keys), values);
  if (bits.first < bits.last) {
    sort_columns<Compare>(call, length(keys), sorted_in_place(data.keys),
                          sorted_in_place(data.values), bits);
  }
  call.finish();
}

template <class Values>
inline constexpr bool values_move_as_bytes = moves_as_bytes<ItemOf<Values>>;
template <>
inline constexpr bool values_move_as_bytes<NoValues> = true;

/// Calls `sort(column)`. Items that are taken by reference are sorted from a snapshot.
template <class Call, class Items, class Sort>
void with_column(const Call& call, const Items& items, std::int64_t count, const Sort& sort) {
  using T = typename ValueOf<Items>::type;
  if constexpr (is_item_ref<T>) {
    const Snapshot<ExecOf<Call>, Unwrapped<T>> copy(call, items, count);
    sort(SortColumn<decltype(copy.cursor()), Items>{copy.cursor(), items});
  } else {
    sort(sorted_in_place(items));
  }
}

template <class Call, class Keys, class Values, class Compare>
void sort_any_items(const Call& call, const Keys& keys, const Values& values,
                    const Compare& compare) {
  const auto data = sortable<true>(call, call.template input<true>("keys", keys), values);
  using Key = typename decltype(data)::Key;
  with_column(call, data.keys, length(keys), [&](const auto& key_column) {
    with_column(call, data.values, length(keys), [&](const auto& value_column) {
      sort_columns_by(call, length(keys), key_column, value_column,
                      callable<Key, Key>(call, compare));
    });
  });
  call.finish();
}

template <class Call, class Keys, class Values, class Given>
void device_sort(const Call& call, const Keys& keys, const Values& values, const Given& given) {
  using Key = ItemOf<Keys>;
  if constexpr (!moves_as_bytes<Key> || !values_move_as_bytes<Values>) {
    sort_any_items(call, keys, values, given);
  } else if constexpr (!AnyView<Given>) {
    const auto compare = callable<Key, Key>(call, given);
    const auto data = sortable(call, call.input("keys", keys), values);
    if constexpr (has_radix_key<Key, Given> && !has_values<Values>) {
      sort_by_radix_key(call, length(keys), data.keys, compare);
    } else {
      sort_columns_by(call, length(keys), sorted_in_place(data.keys), sorted_in_place(data.values),
                      compare);
    }
    call.finish();
  }
}

}  // namespace Impl

/// Sorts the keys, stably. Integers, floats and doubles under Less or Greater get a radix sort, in
/// which the two zeros are equal and NaNs lie beyond the infinity of their sign. Anything else gets
/// a comparison sort, and `compare` must be a strict weak order.
/// Temporary memory is at most one copy of the keys plus 15%; one more for keys that lie in no
/// single View, and two of what an `order_by` gives.
template <Concepts::DeviceCaller Caller, Concepts::Sequence Keys, class Compare = Less>
void sort(Caller&& caller, const Keys& keys, const Compare& compare = {}) {
  KOHORT_IMPL_EXPECT_CALLER(sort, void);
  KOHORT_IMPL_EXPECT_OUTPUT(sort, keys);
  KOHORT_IMPL_EXPECT(!Concepts::View<Compare>, sort, compare,
                     "is a View; to move values with their keys, call sort_by_key");
  KOHORT_IMPL_EXPECT_FUNCTION(sort, compare, Impl::ItemOf<Keys>, Impl::ItemOf<Keys>);
  const auto call = Impl::begin_call("sort", caller);
  Impl::device_sort(call, keys, Impl::NoValues{}, compare);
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
template <Concepts::DeviceCaller Caller, Concepts::Sequence Keys>
void sort(Caller&& caller, const Keys& keys, std::size_t begin, std::size_t end) {
  KOHORT_IMPL_EXPECT_CALLER(sort, void);
  KOHORT_IMPL_EXPECT_OUTPUT(sort, keys);
  const auto call = Impl::begin_call("sort", caller);
  if (begin > end || end > static_cast<std::size_t>(Impl::length(keys))) {
    call.template raise<std::out_of_range>(
        "items " + std::to_string(begin) + " to " + std::to_string(end) + " are no range in " +
        Impl::described("keys", keys) + " of length " + std::to_string(Impl::length(keys)));
  }
  if constexpr (Concepts::View<Keys>) {
    Impl::device_sort(call, Kokkos::subview(keys, std::pair(begin, end)), Impl::NoValues{}, Less{});
  } else {
    const auto first = Impl::iterator_at(keys, static_cast<std::int64_t>(begin));
    Impl::device_sort(call, Impl::between(first, first + static_cast<std::int64_t>(end - begin)),
                      Impl::NoValues{}, Less{});
  }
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
template <Concepts::Sequence Keys, class... Rest>
  requires(Kokkos::is_execution_space_v<typename Keys::execution_space>)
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
  Impl::device_sort(call, keys, values, compare);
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
