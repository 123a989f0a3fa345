// SPDX-License-Identifier: Apache-2.0
#pragma once

// Kokkos's reducers as operators.

#include <Kohort/operators.hpp>

namespace Kohort::inline KOHORT_MODE {

/// What `as_operator` returns.
template <class Reducer>
struct ReducerOperator {
  /// The type of the operands.
  using value_type = typename std::remove_reference_t<Reducer>::value_type;
  Reducer impl_reducer;

  /// `a` with `b` joined to it.
  KOHORT_IMPL_FUNCTION value_type operator()(value_type a, const value_type& b) const {
    impl_reducer.join(a, b);
    return a;
  }

  /// What the reducer's `init` gives.
  KOHORT_IMPL_FUNCTION value_type identity() const {
    value_type value;
    impl_reducer.init(value);
    return value;
  }
};

/// The `join` of a reducer, such as `Kokkos::MinLoc` or one of your own, as an operator for any
/// reduction or scan. The reducer's result is not written. `Kokkos::Min` and `Kokkos::Max` are not
/// associative on NaNs, which `Min` and `Max` skip. Any thread or host code may call it.
template <class Reducer>
  requires(Kokkos::is_reducer_v<Reducer>)
KOHORT_IMPL_FUNCTION ReducerOperator<Reducer> as_operator(const Reducer& reducer) {
  return {reducer};
}

namespace Impl {

/// Whether an operator stands for a reducer that was passed as it is.
template <class Op>
inline constexpr bool is_joining = false;
template <class Reducer>
inline constexpr bool is_joining<ReducerOperator<const Reducer&>> = true;

/// An item joined to the identity. A NaN that began a run would hide the run from Kokkos::Min.
template <class Reducer>
KOHORT_IMPL_FUNCTION auto joined_to_identity(const Reducer& reducer,
                                             const typename Reducer::value_type& item) {
  const ReducerOperator<const Reducer&> join{reducer};
  return join(join.identity(), item);
}

/// The operator of Kohort's own that a reducer equals, on values that have been joined to the
/// identity; or void.
template <class Reducer>
struct KnownOperator {
  using type = void;
};
template <class T, class Space>
  requires(std::is_arithmetic_v<T>)
struct KnownOperator<Kokkos::Sum<T, Space>> {
  using type = Plus;
};
template <class T, class Space>
  requires(std::is_integral_v<T>)
struct KnownOperator<Kokkos::Min<T, Space>> {
  using type = Min;
};
template <class T, class Space>
  requires(std::is_integral_v<T>)
struct KnownOperator<Kokkos::Max<T, Space>> {
  using type = Max;
};

/// The cheapest operator that does a reducer's `join`. It must not outlive the reducer.
template <class Reducer>
KOHORT_IMPL_FUNCTION auto operator_of([[maybe_unused]] const Reducer& reducer) {
  if constexpr (std::is_void_v<typename KnownOperator<Reducer>::type>) {
    return ReducerOperator<const Reducer&>{reducer};
  } else {
    return typename KnownOperator<Reducer>::type{};
  }
}

template <class Reducer>
KOHORT_IMPL_FUNCTION auto identity_of(const Reducer& reducer) {
  return ReducerOperator<const Reducer&>{reducer}.identity();
}

}  // namespace Impl
}  // namespace Kohort::inline KOHORT_MODE
