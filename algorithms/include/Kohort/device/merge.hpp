// SPDX-License-Identifier: Apache-2.0
#pragma once

// Merging two sorted Views.

#include <Kohort/device/caller.hpp>
#include <Kohort/device/cpu/merge_sort.hpp>
#include <Kohort/device/gpu/merge.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

/// `a`, `b` and `out` are Pairs.
template <class Call, class A, class B, class Out, class Compare>
void device_merge(const Call& call, const A& a, std::int64_t a_count, const B& b,
                  std::int64_t b_count, const Out& out, const Compare& compare) {
  using Exec = ExecOf<Call>;
  using Key = typename A::Key;
  using Value = typename A::Value;
  using Dispatch = DispatchFor<Exec, GpuMerge<Exec, Key, Value>, CpuMerge<Exec, Key, Value>>;
  call.template make<Dispatch>(a_count, b_count).run(a, b, out, merging_order<Key>(compare));
}

}  // namespace Impl

/// Writes the items of `a` and `b`, which are sorted by `compare`, in order, and returns the end of
/// the output. Of equal items, those of `a` come first. The inputs have one type of item, and `out`
/// must not overlap them. Temporary memory is at most a few percent of the input.
template <Concepts::DeviceCaller Caller, Concepts::Sequence A, Concepts::Sequence B,
          Concepts::ViewOrIterator Out, class Compare = Less>
auto merge(Caller&& caller, const A& a, const B& b, const Out& out, const Compare& compare = {}) {
  KOHORT_IMPL_EXPECT_CALLER(merge, void);
  KOHORT_IMPL_EXPECT_INPUT(merge, a);
  KOHORT_IMPL_EXPECT_INPUT(merge, b);
  KOHORT_IMPL_EXPECT_OUTPUT(merge, out);
  using T = Impl::ItemOf<A>;
  static_assert(std::is_same_v<T, Impl::ItemOf<B>>,
                "Kohort::merge: 'a' and 'b' must have one type of item");
  KOHORT_IMPL_EXPECT_FUNCTION(merge, compare, T, T);
  const auto call = Impl::begin_call("merge", caller);
  const auto first = call.input("first input", a);
  const auto second = call.input("second input", b);
  const auto merged = call.place("output", out, first.count + second.count);
  call.require_apart(merged, first, second);
  const Impl::NoValues none;
  Impl::device_merge(call, Impl::pairs(first.cursor, none), first.count,
                     Impl::pairs(second.cursor, none), second.count,
                     Impl::pairs(merged.cursor, none), Impl::as_object(compare));
  return call.finish([&] { return Impl::iterator_at(out, merged.count); });
}

/// @overload
template <Concepts::DeviceCaller Caller, Concepts::Iterator Iterator, class... Rest>
auto merge(Caller&& caller, Iterator first, Iterator last, const Rest&... rest) {
  return Kohort::merge(caller, Impl::between(first, last), rest...);
}

/// @overload
template <Concepts::DeviceCaller Caller, class... Rest>
auto merge(const std::string& label, Caller&& caller, const Rest&... rest) {
  return Kohort::merge(Impl::labelled(label, caller), rest...);
}

/// A `merge` that moves each value with its key, and returns the ends of both outputs. There is one
/// value for each key, and both inputs have one type of value. No output may overlap another View.
/// Temporary memory is at most a few percent of the input.
template <Concepts::DeviceCaller Caller, Concepts::Sequence AKeys, Concepts::ViewOrIterator AValues,
          Concepts::Sequence BKeys, Concepts::ViewOrIterator BValues,
          Concepts::ViewOrIterator KeysOut, Concepts::ViewOrIterator ValuesOut,
          class Compare = Less>
auto merge_by_key(Caller&& caller, const AKeys& a_keys, const AValues& a_values,
                  const BKeys& b_keys, const BValues& b_values, const KeysOut& keys_out,
                  const ValuesOut& values_out, const Compare& compare = {}) {
  KOHORT_IMPL_EXPECT_CALLER(merge_by_key, void);
  KOHORT_IMPL_EXPECT_INPUT(merge_by_key, a_keys);
  KOHORT_IMPL_EXPECT_INPUT(merge_by_key, a_values);
  KOHORT_IMPL_EXPECT_INPUT(merge_by_key, b_keys);
  KOHORT_IMPL_EXPECT_INPUT(merge_by_key, b_values);
  KOHORT_IMPL_EXPECT_OUTPUT(merge_by_key, keys_out);
  KOHORT_IMPL_EXPECT_OUTPUT(merge_by_key, values_out);
  using Key = Impl::ItemOf<AKeys>;
  KOHORT_IMPL_EXPECT((std::is_same_v<Key, Impl::ItemOf<BKeys>>), merge_by_key, b_keys,
                     "must have the type of item that 'a_keys' has");
  KOHORT_IMPL_EXPECT((std::is_same_v<Impl::ItemOf<AValues>, Impl::ItemOf<BValues>>), merge_by_key,
                     b_values, "must have the type of item that 'a_values' has");
  KOHORT_IMPL_EXPECT_FUNCTION(merge_by_key, compare, Key, Key);
  const auto call = Impl::begin_call("merge_by_key", caller);
  const auto first = call.input("first keys", a_keys);
  const auto first_values = call.companion("first values", a_values, first);
  const auto second = call.input("second keys", b_keys);
  const auto second_values = call.companion("second values", b_values, second);
  const auto keys = call.place("output of keys", keys_out, first.count + second.count);
  const auto values = call.place("output of values", values_out, keys.count);
  call.require_apart(keys, first, first_values, second, second_values, values);
  call.require_apart(values, first, first_values, second, second_values);
  Impl::device_merge(call, Impl::pairs(first.cursor, first_values.cursor), first.count,
                     Impl::pairs(second.cursor, second_values.cursor), second.count,
                     Impl::pairs(keys.cursor, values.cursor), Impl::as_object(compare));
  return call.finish([&] {
    return Kokkos::make_pair(Impl::iterator_at(keys_out, keys.count),
                             Impl::iterator_at(values_out, keys.count));
  });
}

/// @overload
template <Concepts::DeviceCaller Caller, Concepts::Iterator Iterator, class... Rest>
auto merge_by_key(Caller&& caller, Iterator first, Iterator last, const Rest&... rest) {
  return Kohort::merge_by_key(caller, Impl::between(first, last), rest...);
}

/// @overload
template <Concepts::DeviceCaller Caller, class... Rest>
auto merge_by_key(const std::string& label, Caller&& caller, const Rest&... rest) {
  return Kohort::merge_by_key(Impl::labelled(label, caller), rest...);
}

}  // namespace Kohort::inline KOHORT_MODE
