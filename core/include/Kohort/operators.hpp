// SPDX-License-Identifier: Apache-2.0
#pragma once

// Operators that work in device code, where those of <functional> may not.

#include <Kohort/backend/operator_names.hpp>
#include <type_traits>

namespace Kohort::inline KOHORT_MODE {

namespace Impl {
template <class T>
inline constexpr bool has_nans =
    std::is_floating_point_v<T> ||
    is_one_of<T, Kokkos::Experimental::half_t, Kokkos::Experimental::bhalf_t>;

template <class T>
KOHORT_IMPL_FUNCTION constexpr bool is_nan([[maybe_unused]] const T& value) {
  if constexpr (has_nans<T>) {
    return value != value;
  } else {
    return false;
  }
}
}  // namespace Impl

/// `a + b`.
struct Plus {
  /// Applies the operator.
  template <class A, class B>
  KOHORT_IMPL_FUNCTION constexpr auto operator()(const A& a, const B& b) const {
    return a + b;
  }
};

/// `a - b`.
struct Minus {
  /// Applies the operator.
  template <class A, class B>
  KOHORT_IMPL_FUNCTION constexpr auto operator()(const A& a, const B& b) const {
    return a - b;
  }
};

/// `a * b`.
struct Multiplies {
  /// Applies the operator.
  template <class A, class B>
  KOHORT_IMPL_FUNCTION constexpr auto operator()(const A& a, const B& b) const {
    return a * b;
  }
};

/// `a & b`.
struct BitAnd {
  /// Applies the operator.
  template <class A, class B>
  KOHORT_IMPL_FUNCTION constexpr auto operator()(const A& a, const B& b) const {
    return a & b;
  }
};

/// `a | b`.
struct BitOr {
  /// Applies the operator.
  template <class A, class B>
  KOHORT_IMPL_FUNCTION constexpr auto operator()(const A& a, const B& b) const {
    return a | b;
  }
};

/// `a ^ b`.
struct BitXor {
  /// Applies the operator.
  template <class A, class B>
  KOHORT_IMPL_FUNCTION constexpr auto operator()(const A& a, const B& b) const {
    return a ^ b;
  }
};

/// `a < b`. Sorts know it, and may sort numbers by their bits.
struct Less {
  /// Applies the operator.
  template <class A, class B>
  KOHORT_IMPL_FUNCTION constexpr auto operator()(const A& a, const B& b) const {
    return a < b;
  }
};

/// `b < a`. Sorts know it as they do `Less`.
struct Greater {
  /// Applies the operator.
  template <class A, class B>
  KOHORT_IMPL_FUNCTION constexpr auto operator()(const A& a, const B& b) const {
    return b < a;
  }
};

/// `a == b`.
struct EqualTo {
  /// Applies the operator.
  template <class A, class B>
  KOHORT_IMPL_FUNCTION constexpr auto operator()(const A& a, const B& b) const {
    return a == b;
  }
};

namespace Impl {
// As in Kokkos's atomics, a NaN on the left stays.
struct Lowered {
  template <class A, class B>
  KOHORT_IMPL_FUNCTION constexpr auto operator()(const A& a, const B& b) const {
    return b < a ? b : a;
  }
};

struct Raised {
  template <class A, class B>
  KOHORT_IMPL_FUNCTION constexpr auto operator()(const A& a, const B& b) const {
    return a < b ? b : a;
  }
};

}  // namespace Impl

/// The smaller operand, or the first of two equal ones. It skips a NaN on either side, without
/// which it would not be associative.
struct Min {
  /// Applies the operator.
  template <class A, class B>
  KOHORT_IMPL_FUNCTION constexpr auto operator()(const A& a, const B& b) const {
    return KOHORT_IMPL_RARELY(Impl::is_nan(a)) ? b : (b < a ? b : a);
  }
};

/// The larger operand, or the first of two equal ones. It skips a NaN, as `Min` does.
struct Max {
  /// Applies the operator.
  template <class A, class B>
  KOHORT_IMPL_FUNCTION constexpr auto operator()(const A& a, const B& b) const {
    return KOHORT_IMPL_RARELY(Impl::is_nan(a)) ? b : (a < b ? b : a);
  }
};

/// The transform that changes nothing.
struct Identity {
  /// A copy of `value`.
  template <class T>
  KOHORT_IMPL_FUNCTION constexpr T operator()(const T& value) const {
    return value;
  }
};

namespace Impl {
template <class Op>
concept DeclaresCommutative = Op::is_commutative;
}  // namespace Impl

/// Whether `Op` may take operands of type `T` in any order, which allows cheaper paths. Mark your
/// own operator with `static constexpr bool is_commutative = true`. Min and Max keep the first of
/// two equal operands, which shows in the sign of a floating-point zero.
template <class Op, class T>
inline constexpr bool is_commutative = Impl::DeclaresCommutative<Op> ||
                                       (std::is_arithmetic_v<T> &&
                                        Impl::is_one_of<Op, Plus, Multiplies>) ||
                                       (std::is_integral_v<T> &&
                                        Impl::is_one_of<Op, Min, Max, BitAnd, BitOr, BitXor>);

}  // namespace Kohort::inline KOHORT_MODE
