// SPDX-License-Identifier: Apache-2.0
#pragma once

// Scans of a whole View, with the signatures of Kokkos::Experimental. They return the end of the
// output, which may be the input. Sums are formed in the type of the initial value, or else of the
// transformed items, widened as the operator widens integers.

#include <Kohort/device/cpu/scan.hpp>
#include <Kohort/device/gpu/scan.hpp>
#include <Kohort/device/impl/forms.hpp>
#include <Kohort/device/impl/mapped.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

template <class Exec, class T, class Op>
using ScanEngine = EngineFor<Exec, GpuScan<Exec, T, Op>, CpuScan<Exec, T, Op>>;

template <bool Inclusive, class Call, class Items, class Output, class T, class Op, class Transform>
auto device_scan(const Call& call, const Items& items, const Output& output,
                 const Partial<T, Op>& initial, const Op& op, const Transform& transform) {
  const auto in = call.input("input", items);
  const auto out = call.place("output", output, in.count);
  call.in_place(out, in);
  call.template make<ScanEngine<ExecOf<Call>, T, Op>>(in.count).template run<Inclusive>(
      mapped<typename Call::Backend>(in.cursor, transform), out.cursor, initial, op);
  return call.finish([&] { return iterator_at(output, in.count); });
}

}  // namespace Impl

template <Impl::AnyCall Call, Impl::Sequence Items, Impl::Place Output, class Op, class Transform>
auto transform_inclusive_scan(const Call& call, const Items& items, const Output& output,
                              const Op& op, const Transform& transform) {
  using T = typename Impl::ScanSum<Op, Transform, Impl::ItemOf<Items>>::type;
  return Impl::device_scan<true>(call, items, output, Impl::Partial<T, Op>(), op, transform);
}

template <Impl::AnyCall Call, Impl::Sequence Items, Impl::Place Output, class Op, class Transform,
          class T>
auto transform_inclusive_scan(const Call& call, const Items& items, const Output& output,
                              const Op& op, const Transform& transform, T initial) {
  return Impl::device_scan<true>(call, items, output, Impl::Partial<T, Op>(initial), op, transform);
}

template <Impl::AnyCall Call, Impl::Sequence Items, Impl::Place Output, class T, class Op,
          class Transform>
auto transform_exclusive_scan(const Call& call, const Items& items, const Output& output, T initial,
                              const Op& op, const Transform& transform) {
  return Impl::device_scan<false>(call, items, output, Impl::Partial<T, Op>(initial), op,
                                  transform);
}

template <Impl::AnyCall Call, Impl::Sequence Items, Impl::Place Output, class Op = Plus>
auto inclusive_scan(const Call& call, const Items& items, const Output& output, const Op& op = {}) {
  return Kohort::transform_inclusive_scan(call, items, output, op, Identity{});
}

template <Impl::AnyCall Call, Impl::Sequence Items, Impl::Place Output, class Op, class T>
auto inclusive_scan(const Call& call, const Items& items, const Output& output, const Op& op,
                    T initial) {
  return Kohort::transform_inclusive_scan(call, items, output, op, Identity{}, initial);
}

template <Impl::AnyCall Call, Impl::Sequence Items, Impl::Place Output, class T, class Op = Plus>
auto exclusive_scan(const Call& call, const Items& items, const Output& output, T initial,
                    const Op& op = {}) {
  return Kohort::transform_exclusive_scan(call, items, output, initial, op, Identity{});
}

KOHORT_IMPL_DEVICE_FORMS(transform_inclusive_scan)
KOHORT_IMPL_DEVICE_FORMS(transform_exclusive_scan)
KOHORT_IMPL_DEVICE_FORMS(inclusive_scan)
KOHORT_IMPL_DEVICE_FORMS(exclusive_scan)

}  // namespace Kohort::inline KOHORT_MODE
