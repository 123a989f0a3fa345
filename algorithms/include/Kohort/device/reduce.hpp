// SPDX-License-Identifier: Apache-2.0
#pragma once

// Reductions of a whole View, with the signatures of Kokkos::Experimental. Operands keep their
// order, so operators need only be associative, and every run gives the same bits.

#include <Kohort/device/cpu/reduce.hpp>
#include <Kohort/device/gpu/reduce.hpp>
#include <Kohort/device/impl/forms.hpp>
#include <Kohort/device/impl/terms.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

template <class Call, class A, class B, class Transform, class T, class Op, class Deliver>
void reduce_terms(const Call& call, std::int64_t count, const A& a, const B& b,
                  const Transform& transform, const Partial<T, Op>& initial, const Op& op,
                  const Deliver& deliver) {
  using Exec = ExecOf<Call>;
  using Items = Terms<BackendFor<Exec>, A, B, Transform>;
  using Engine = EngineFor<Exec, GpuReduce<Exec, T, Op, Items>, CpuReduce<Exec, T, Op, Items>>;
  call.template make<Engine>(count).run(Items{a, b, transform}, initial, op, deliver);
}

template <class Call, class Input, class B, class T, class Op, class Transform>
auto device_reduce(const Call& call, const Input& in, const B& b, const T& initial, const Op& op,
                   const Transform& transform) {
  T* result = call.template result<T>();
  reduce_terms(call, in.count, in.cursor, b, transform, Partial<T, Op>(initial), op,
               DeliverValue<T>{result});
  return call.finish(result, Identity{});
}

}  // namespace Impl

template <Impl::AnyCall Call, Impl::Sequence Items, class T, class Op, class Transform>
  requires(!Impl::Place<T>)
auto transform_reduce(const Call& call, const Items& items, T initial, const Op& op,
                      const Transform& transform) {
  return Impl::device_reduce(call, call.input("input", items), Impl::NoValues{}, initial, op,
                             transform);
}

/// By default, the inner product.
template <Impl::AnyCall Call, Impl::Sequence Items, Impl::Place Others, class T, class Op = Plus,
          class Transform = Multiplies>
auto transform_reduce(const Call& call, const Items& items, const Others& others, T initial,
                      const Op& op = {}, const Transform& transform = {}) {
  const auto in = call.input("input", items);
  return Impl::device_reduce(call, in, call.place("second input", others, in.count).cursor, initial,
                             op, transform);
}

template <Impl::AnyCall Call, Impl::Sequence Items, class T, class Op = Plus>
auto reduce(const Call& call, const Items& items, T initial, const Op& op = {}) {
  return Kohort::transform_reduce(call, items, initial, op, Identity{});
}

template <Impl::AnyCall Call, Impl::Sequence Items>
auto reduce(const Call& call, const Items& items) {
  return Kohort::reduce(call, items, Impl::ItemOf<Items>{});
}

KOHORT_IMPL_DEVICE_FORMS(transform_reduce)
KOHORT_IMPL_DEVICE_FORMS(reduce)

}  // namespace Kohort::inline KOHORT_MODE
