// SPDX-License-Identifier: Apache-2.0
#pragma once

// Combining items without an identity.

#include <Kohort/impl/items.hpp>
#include <Kohort/operators.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// The combination of some items, or of none. For a plain sum "none" is a number, so that the
/// compiler drops every test of it.
template <class T, class Op>
class Partial {
  static constexpr bool has_identity = std::is_same_v<Op, Plus> && std::is_arithmetic_v<T>;

 public:
  KOHORT_FUNCTION Partial() : m_value(nothing()), m_filled(false) {}
  KOHORT_FUNCTION explicit Partial(const T& value) : m_value(value), m_filled(true) {}
  KOHORT_FUNCTION Partial(const T& value, bool filled)
      : m_value(has_identity && !filled ? nothing() : value), m_filled(filled) {}

  /// Meaningless if there were no items.
  KOHORT_FUNCTION const T& value() const { return m_value; }

  /// Combines an item on the right.
  KOHORT_FUNCTION void add(const T& item, const Op& op) {
    if (has_identity || m_filled) {
      m_value = static_cast<T>(op(m_value, item));
    } else {
      m_value = item;
    }
    m_filled = true;
  }

  KOHORT_FUNCTION void add(const Partial& other, const Op& op) {
    if (has_identity || other.m_filled) add(other.m_value, op);
  }

 private:
  KOHORT_FUNCTION static T nothing() {
    if constexpr (std::is_floating_point_v<T>) {
      return -T(0);  // Adding +0 would change the sign of -0.
    } else {
      return blank<T>();
    }
  }

  T m_value;
  bool m_filled;
};

/// `op(a, b)`, where all of a's items come before b's; an operator may offer a shortcut for that.
template <class Op, class T>
KOHORT_FUNCTION T combine_in_order(const Op& op, const T& a, const T& b) {
  if constexpr (requires { op.in_order(a, b); }) {
    return op.in_order(a, b);
  } else {
    return static_cast<T>(op(a, b));
  }
}

template <class Op, class T>
concept Combines = std::is_invocable_v<const Op&, const T&, const T&>;

}  // namespace Kohort::inline KOHORT_MODE::Impl
