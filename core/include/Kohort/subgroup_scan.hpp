// SPDX-License-Identifier: Apache-2.0
#pragma once

// Reductions and scans of one value per lane. Operators need only be associative.

#include <Kohort/operators.hpp>
#include <Kohort/subgroup.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

/// Scans the first `lanes` lanes; the operator never sees a value of the others.
template <class Group, class T, class Op>
KOHORT_IMPL_FUNCTION T scan_lanes(const Group& group, T value, const Op& op, int lanes) {
  KOHORT_IMPL_UNROLL
  for (int distance = 1; distance < Group::width; distance *= 2) {
    const T below = group.shuffle_up(value, distance);
    if (group.lane() >= distance && group.lane() < lanes) value = static_cast<T>(op(below, value));
  }
  return value;
}

/// Gives lane 0 the combination of the first `lanes` lanes.
template <class Group, class T, class Op>
KOHORT_IMPL_FUNCTION T reduce_lanes(const Group& group, T value, const Op& op, int lanes) {
  KOHORT_IMPL_UNROLL
  for (int distance = 1; distance < Group::width; distance *= 2) {
    const T above = group.shuffle_down(value, distance);
    if (group.lane() + distance < lanes) value = static_cast<T>(op(value, above));
  }
  return value;
}

}  // namespace Impl

/// Combines the lanes' values in lane order. All lanes call, and all get the result.
template <Impl::SubgroupHandle Group, class T, class Op = Plus>
KOHORT_IMPL_FUNCTION T reduce(const Group& group, T value, const Op& op = {}) {
  using Backend = typename Group::backend_type;
  Impl::require_callable<Backend, const Op, const T, const T>();
  if constexpr (Group::width == Backend::width && Backend::template can_reduce<T, Op>) {
    return Backend::reduce(group.impl_mask(), value, op);
  } else if constexpr (Group::is_whole && is_commutative<Op, T>) {
    KOHORT_IMPL_UNROLL
    for (int bit = 1; bit < Group::width; bit *= 2) {
      value = static_cast<T>(op(value, group.shuffle_xor(value, bit)));
    }
    return value;
  } else {
    return group.broadcast(Impl::reduce_lanes(group, value, op, group.size()));
  }
}

/// The combination of lanes 0 to the caller's. All lanes call.
template <Impl::SubgroupHandle Group, class T, class Op = Plus>
KOHORT_IMPL_FUNCTION T inclusive_scan(const Group& group, const T& value, const Op& op = {}) {
  Impl::require_callable<typename Group::backend_type, const Op, const T, const T>();
  return Impl::scan_lanes(group, value, op, Group::width);
}

/// The combination of `initial` and the lanes below the caller's, in the type of `initial`. All
/// lanes call.
template <Impl::SubgroupHandle Group, class Value, class T, class Op = Plus>
KOHORT_IMPL_FUNCTION T exclusive_scan(const Group& group, const Value& value, const T& initial,
                                      const Op& op = {}) {
  const T below = group.shuffle_up(inclusive_scan(group, static_cast<T>(value), op), 1);
  return group.lane() == 0 ? initial : static_cast<T>(op(initial, below));
}

}  // namespace Kohort::inline KOHORT_MODE
