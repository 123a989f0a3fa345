// SPDX-License-Identifier: Apache-2.0
#pragma once

// Merging two sorted Views.

#include <Kohort/device/cpu/merge_sort.hpp>
#include <Kohort/device/gpu/merge.hpp>
#include <Kohort/device/impl/forms.hpp>

namespace Kohort::inline KOHORT_MODE {

/// Writes the items of two inputs that are sorted by `compare`, in order; of equal items, the first
/// input's come first. The output must not overlap them. Returns its end.
template <Impl::AnyCall Call, Impl::Sequence First, Impl::Sequence Second, Impl::Place Output,
          class Compare = Less>
auto merge(const Call& call, const First& first, const Second& second, const Output& output,
           const Compare& compare = {}) {
  using Exec = Impl::ExecOf<Call>;
  using T = Impl::ItemOf<First>;
  static_assert(std::is_same_v<T, Impl::ItemOf<Second>>,
                "Kohort::merge: the two inputs must have one type of item");
  const auto a = call.input("first input", first);
  const auto b = call.input("second input", second);
  const auto out = call.place("output", output, a.count + b.count);
  call.require_apart(out, a, b);
  call.template make<Impl::EngineFor<Exec, Impl::GpuMerge<Exec, T>, Impl::CpuMerge<Exec, T>>>(
          a.count, b.count)
      .run(a.cursor, b.cursor, out.cursor, Impl::merging_order<T>(compare));
  return call.finish([&] { return Impl::iterator_at(output, out.count); });
}

KOHORT_IMPL_DEVICE_FORMS(merge)

}  // namespace Kohort::inline KOHORT_MODE
