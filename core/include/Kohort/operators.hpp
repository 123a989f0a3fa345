// SPDX-License-Identifier: Apache-2.0
#pragma once

// Operators that work in device code, where those of <functional> may not.

#include <Kohort/backend/config.hpp>
#include <type_traits>

namespace Kohort::inline KOHORT_MODE {

#define KOHORT_IMPL_OPERATOR(Name, expression)                                \
  struct Name {                                                               \
    template <class A, class B>                                               \
    KOHORT_FUNCTION constexpr auto operator()(const A& a, const B& b) const { \
      return expression;                                                      \
    }                                                                         \
  }

KOHORT_IMPL_OPERATOR(Plus, a + b);
KOHORT_IMPL_OPERATOR(Minus, a - b);
KOHORT_IMPL_OPERATOR(Multiplies, (a * b));
KOHORT_IMPL_OPERATOR(Min, b < a ? b : a);
KOHORT_IMPL_OPERATOR(Max, a < b ? b : a);
KOHORT_IMPL_OPERATOR(BitAnd, (a & b));
KOHORT_IMPL_OPERATOR(BitOr, a | b);
KOHORT_IMPL_OPERATOR(BitXor, a ^ b);
KOHORT_IMPL_OPERATOR(Less, a < b);
KOHORT_IMPL_OPERATOR(Greater, b < a);
KOHORT_IMPL_OPERATOR(EqualTo, a == b);

#undef KOHORT_IMPL_OPERATOR

struct Identity {
  template <class T>
  KOHORT_FUNCTION constexpr T operator()(const T& value) const {
    return value;
  }
};

namespace Impl {
template <class T, class... Candidates>
inline constexpr bool is_one_of = (std::is_same_v<T, Candidates> || ...);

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
