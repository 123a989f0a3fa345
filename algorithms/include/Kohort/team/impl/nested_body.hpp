// SPDX-License-Identifier: Apache-2.0
#pragma once

// What a nested scan learns from its body: the type of the sums, their identity and their operator.

#include <Kohort/operators.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// Of several calls, this picks the one for a scan.
template <class Result, class Body, class Index, class T, class Flag>
std::type_identity<T> sum_parameter(Result (Body::*)(Index, T&, Flag) const);

/// The identity of the type of a body's sums, or of void if it does not tell.
template <class Body>
KOHORT_IMPL_FUNCTION constexpr auto nested_sum() {
  if constexpr (requires { Impl::sum_parameter(&Body::operator()); }) {
    return decltype(Impl::sum_parameter(&Body::operator())){};
  } else if constexpr (requires { typename Body::value_type; }) {
    return std::type_identity<typename Body::value_type>{};
  } else {
    return std::type_identity<void>{};
  }
}

/// The body's `init` if it has one, and otherwise zero by any of the means that Kokkos uses.
template <class T, class Body>
KOHORT_IMPL_FUNCTION T nested_identity([[maybe_unused]] const Body& body) {
  if constexpr (requires(T & sum) { body.init(sum); }) {
    T sum = T();
    body.init(sum);
    return sum;
  } else if constexpr (requires { Kokkos::reduction_identity<T>::sum(); }) {
    return Kokkos::reduction_identity<T>::sum();
  } else if constexpr (std::is_convertible_v<int, T>) {
    return static_cast<T>(0);
  } else {
    return T();
  }
}

template <class Body, class T>
concept JoinsSums = requires(const Body& body, T& a, const T& b) {
  body.join(a, b);
};

template <class Body, class T>
struct NestedJoin {
  const Body& body;

  KOHORT_IMPL_FUNCTION T operator()(T a, const T& b) const {
    if constexpr (JoinsSums<Body, T>) {
      body.join(a, b);
    } else if constexpr (requires { a += b; }) {
      a += b;
    } else {
      a = a + b;
    }
    return a;
  }
};

/// The body's `join` if it has one, and otherwise a sum.
template <class T, class Body>
KOHORT_IMPL_FUNCTION auto nested_operator([[maybe_unused]] const Body& body) {
  if constexpr (std::is_arithmetic_v<T> && !JoinsSums<Body, T>) {
    return Plus{};
  } else {
    return NestedJoin<Body, T>{body};
  }
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
