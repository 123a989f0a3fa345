// SPDX-License-Identifier: Apache-2.0
#pragma once

// Merging two sorted Views.

#include <Kohort/device/caller.hpp>
#include <Kohort/device/cpu/merge_sort.hpp>
#include <Kohort/device/gpu/merge.hpp>

namespace Kohort::inline KOHORT_MODE {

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
  using Exec = Impl::ExecOf<decltype(call)>;
  const auto first = call.input("first input", a);
  const auto second = call.input("second input", b);
  const auto merged = call.place("output", out, first.count + second.count);
  call.require_apart(merged, first, second);
  call.template make<Impl::DispatchFor<Exec, Impl::GpuMerge<Exec, T>, Impl::CpuMerge<Exec, T>>>(
          first.count, second.count)
      .run(first.cursor, second.cursor, merged.cursor,
           Impl::merging_order<T>(Impl::as_object(compare)));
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

}  // namespace Kohort::inline KOHORT_MODE
