// SPDX-License-Identifier: Apache-2.0
#pragma once

// Scans of a View by a team, with the signatures of Kokkos::Experimental. All threads call, get the
// end of the output, and see the results. The output may be the input. Sums are formed in the type
// of the initial value, or else of the transformed items, widened as the operator widens integers.

#include <Kohort/impl/engine.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

template <bool Inclusive, class Caller, class Items, class Output, class T, class Op,
          class Transform>
KOHORT_FUNCTION auto team_scan(const Caller& caller, const Items& items, const Output& output,
                               const Partial<T, Op>& prefix, const Op& op,
                               const Transform& transform) {
  require_team_callable<Caller, Op, T, T>();
  require_team_callable<Caller, Transform, ItemOf<Items>>();
  const std::int64_t count = length(items);
  const auto source = team_input(caller, items);
  const auto destination = team_place(caller, output, count);
  check_apart(source, count, destination, count, true);
  on_engine(caller, [&](const auto& engine) KOHORT_INLINE_LAMBDA {
    engine.template scan<Inclusive>(count, source, transform, destination, prefix, op);
  });
  return iterator_at(output, count);
}

}  // namespace Impl

template <Impl::TeamCaller Caller, Impl::Sequence Items, Impl::Place Output, class Op,
          class Transform>
KOHORT_FUNCTION auto transform_inclusive_scan(const Caller& caller, const Items& items,
                                              const Output& output, const Op& op,
                                              const Transform& transform) {
  using T = typename Impl::ScanSum<Op, Transform, Impl::ItemOf<Items>>::type;
  return Impl::team_scan<true>(caller, items, output, Impl::Partial<T, Op>(), op, transform);
}

template <Impl::TeamCaller Caller, Impl::Sequence Items, Impl::Place Output, class Op,
          class Transform, class T>
KOHORT_FUNCTION auto transform_inclusive_scan(const Caller& caller, const Items& items,
                                              const Output& output, const Op& op,
                                              const Transform& transform, T initial) {
  return Impl::team_scan<true>(caller, items, output, Impl::Partial<T, Op>(initial), op, transform);
}

template <Impl::TeamCaller Caller, Impl::Sequence Items, Impl::Place Output, class T, class Op,
          class Transform>
KOHORT_FUNCTION auto transform_exclusive_scan(const Caller& caller, const Items& items,
                                              const Output& output, T initial, const Op& op,
                                              const Transform& transform) {
  return Impl::team_scan<false>(caller, items, output, Impl::Partial<T, Op>(initial), op,
                                transform);
}

template <Impl::TeamCaller Caller, Impl::Sequence Items, Impl::Place Output, class Op = Plus>
KOHORT_FUNCTION auto inclusive_scan(const Caller& caller, const Items& items, const Output& output,
                                    const Op& op = {}) {
  return Kohort::transform_inclusive_scan(caller, items, output, op, Identity{});
}

template <Impl::TeamCaller Caller, Impl::Sequence Items, Impl::Place Output, class Op, class T>
KOHORT_FUNCTION auto inclusive_scan(const Caller& caller, const Items& items, const Output& output,
                                    const Op& op, T initial) {
  return Kohort::transform_inclusive_scan(caller, items, output, op, Identity{}, initial);
}

template <Impl::TeamCaller Caller, Impl::Sequence Items, Impl::Place Output, class T,
          class Op = Plus>
KOHORT_FUNCTION auto exclusive_scan(const Caller& caller, const Items& items, const Output& output,
                                    T initial, const Op& op = {}) {
  return Kohort::transform_exclusive_scan(caller, items, output, initial, op, Identity{});
}

KOHORT_IMPL_TEAM_ITERATOR_FORM(transform_inclusive_scan)
KOHORT_IMPL_TEAM_ITERATOR_FORM(transform_exclusive_scan)
KOHORT_IMPL_TEAM_ITERATOR_FORM(inclusive_scan)
KOHORT_IMPL_TEAM_ITERATOR_FORM(exclusive_scan)

}  // namespace Kohort::inline KOHORT_MODE
