// SPDX-License-Identifier: Apache-2.0
#pragma once

// Asking a whole-View scan for the same bits in every run.

#include <Kohort/operators.hpp>

namespace Kohort::inline KOHORT_MODE {

/// Wraps the operator of a scan, a reduction by key or a segmented reduction. On a GPU their
/// operands are otherwise grouped as timing falls, which shows in floating-point rounding.
template <class Op = Plus>
struct Reproducible {
  Op op;

  template <class A, class B>
  KOHORT_FUNCTION auto operator()(const A& a, const B& b) const {
    return op(a, b);
  }
};

template <class Op>
Reproducible(Op) -> Reproducible<Op>;

namespace Impl {

template <class Op>
inline constexpr bool is_reproducible = false;
template <class Op>
inline constexpr bool is_reproducible<Reproducible<Op>> = true;

template <class Backend, class Op, class T>
KOHORT_FUNCTION void require_operator() {
  if constexpr (is_reproducible<Op>) {
    require_operator<Backend, decltype(Op::op), T>();
  } else {
    require_callable<Backend, const Op, const T, const T>();
  }
}

}  // namespace Impl
}  // namespace Kohort::inline KOHORT_MODE
