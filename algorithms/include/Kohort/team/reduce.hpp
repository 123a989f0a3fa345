// SPDX-License-Identifier: Apache-2.0
#pragma once

// Reductions of a View by a team, with the signatures of Kokkos::Experimental. All threads call,
// and all get the result. Operands keep their order, so operators need only be associative. A
// transform or predicate may be called more than once on an item.

#include <Kohort/impl/engine.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

template <class Caller, class T, class Op, class Item>
KOHORT_FUNCTION T team_reduce(const Caller& caller, std::int64_t count, const Item& item,
                              const T& initial, const Op& op) {
  require_team_callable<Caller, Op, T, T>();
  Partial<T, Op> total(initial);
  total.add(reduce_on_engine<T>(caller, count, item, op), op);
  return total.value();
}

}  // namespace Impl

template <Impl::TeamCaller Caller, Impl::Sequence Items, class T, class Op, class Transform>
  requires(!Impl::Place<T>)
KOHORT_FUNCTION T transform_reduce(const Caller& caller, const Items& items, T initial,
                                   const Op& op, const Transform& transform) {
  Impl::require_team_callable<Caller, Transform, Impl::ItemOf<Items>>();
  const auto source = Impl::team_input(caller, items);
  const auto item = [&](std::int64_t i) {
    return transform(Impl::read<Impl::CallerBackend<Caller>>(source, i));
  };
  return Impl::team_reduce(caller, Impl::length(items), item, initial, op);
}

/// By default, the inner product.
template <Impl::TeamCaller Caller, Impl::Sequence Items, Impl::Place Others, class T,
          class Op = Plus, class Transform = Multiplies>
KOHORT_FUNCTION T transform_reduce(const Caller& caller, const Items& items, const Others& others,
                                   T initial, const Op& op = {}, const Transform& transform = {}) {
  using Backend = Impl::CallerBackend<Caller>;
  Impl::require_team_callable<Caller, Transform, Impl::ItemOf<Items>, Impl::ItemOf<Others>>();
  const auto a = Impl::team_input(caller, items);
  const auto b = Impl::team_place(caller, others, Impl::length(items));
  const auto item = [&](std::int64_t i) {
    return transform(Impl::read<Backend>(a, i), Impl::read<Backend>(b, i));
  };
  return Impl::team_reduce(caller, Impl::length(items), item, initial, op);
}

template <Impl::TeamCaller Caller, Impl::Sequence Items, class T, class Op = Plus>
KOHORT_FUNCTION T reduce(const Caller& caller, const Items& items, T initial, const Op& op = {}) {
  return Kohort::transform_reduce(caller, items, initial, op, Identity{});
}

template <Impl::TeamCaller Caller, Impl::Sequence Items>
KOHORT_FUNCTION auto reduce(const Caller& caller, const Items& items) {
  return Kohort::reduce(caller, items, Impl::ItemOf<Items>{});
}

template <Impl::TeamCaller Caller, Impl::Sequence Items, class Predicate>
KOHORT_FUNCTION std::ptrdiff_t count_if(const Caller& caller, const Items& items,
                                        const Predicate& predicate) {
  Impl::require_team_callable<Caller, Predicate, Impl::ItemOf<Items>>();
  const auto one = [&](const auto& item) { return predicate(item) ? 1 : 0; };
  // Counts of 32 bits are cheaper to combine.
  if (Impl::length(items) <= INT32_MAX)
    return Kohort::transform_reduce(caller, items, 0, Plus{}, one);
  return Kohort::transform_reduce(caller, items, std::ptrdiff_t{0}, Plus{}, one);
}

KOHORT_IMPL_TEAM_ITERATOR_FORM(transform_reduce)
KOHORT_IMPL_TEAM_ITERATOR_FORM(reduce)
KOHORT_IMPL_TEAM_ITERATOR_FORM(count_if)

}  // namespace Kohort::inline KOHORT_MODE
