// SPDX-License-Identifier: Apache-2.0
#pragma once

// Combining items without an identity.

#include <Kohort/common/item_limit.hpp>
#include <Kohort/impl/items.hpp>
#include <Kohort/operators.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// The combination of some items, or of none. For a plain sum "none" is a number, so that the
/// compiler drops every test of it.
template <class T, class Op>
class Partial {
  static_assert(!std::is_empty_v<T>, "Kohort: an operator stands where the initial value belongs");
  static_assert(FitsStack<T, largest_sum_bytes>::value);

 public:
  static constexpr bool has_identity = std::is_same_v<Op, Plus> && std::is_arithmetic_v<T>;

  KOHORT_IMPL_FUNCTION Partial() : m_value(nothing()), m_filled(false) {}
  KOHORT_IMPL_FUNCTION explicit Partial(const T& value) : m_value(value), m_filled(true) {}
  KOHORT_IMPL_FUNCTION Partial(const T& value, bool filled)
      : m_value(has_identity && !filled ? nothing() : value), m_filled(filled) {}

  /// Meaningless if there were no items.
  KOHORT_IMPL_FUNCTION const T& value() const { return m_value; }

  /// Combines an item on the right.
  KOHORT_IMPL_FUNCTION void add(const T& item, const Op& op) {
    if (has_identity || m_filled) {
      m_value = static_cast<T>(op(m_value, item));
    } else {
      m_value = item;
    }
    m_filled = true;
  }

  KOHORT_IMPL_FUNCTION void add(const Partial& other, const Op& op) {
    if (has_identity || other.m_filled) add(other.m_value, op);
  }

 private:
  KOHORT_IMPL_FUNCTION static T nothing() {
    if constexpr (std::is_floating_point_v<T>) {
      return -T(0);  // Adding +0 would change the sign of -0.
    } else {
      return blank<T>();
    }
  }

  T m_value;
  bool m_filled;
};

template <class T, class Op>
inline constexpr bool parts_move_as_bytes<Partial<T, Op>> = moves_as_bytes<T>;

/// Combines into `total` a value whose items all come later; an operator may offer a shortcut.
template <class Op, class T>
KOHORT_IMPL_FUNCTION void add_in_order(const Op& op, T& total, const T& later) {
  if constexpr (requires { op.add_in_order(total, later); }) {
    op.add_in_order(total, later);
  } else {
    total = static_cast<T>(op(total, later));
  }
}

/// Whether `Op` spends a test on a left operand that is NaN. A running total that has become a
/// number stays one, so a long loop can go on with `after_nans(op)`.
template <class Op, class T>
inline constexpr bool skips_nans = has_nans<T>&& is_one_of<Op, Min, Max>;

template <class Op>
KOHORT_IMPL_FUNCTION const Op& after_nans(const Op& op) {
  return op;
}
KOHORT_IMPL_FUNCTION Lowered after_nans(const Min&) { return {}; }
KOHORT_IMPL_FUNCTION Raised after_nans(const Max&) { return {}; }

/// The type of the sums of a scan that has no initial value.
template <class Op, class Transform, class Item>
struct ScanSum {
  using type = std::decay_t<std::invoke_result_t<const Transform&, const Item&>>;
};

/// A transform to a flag or a small integer is summed in what the operator makes of it.
template <class Op, class Transform, class Item>
  requires(!std::is_same_v<Transform, Identity> &&
           std::is_integral_v<std::decay_t<std::invoke_result_t<const Transform&, const Item&>>>)
struct ScanSum<Op, Transform, Item> {
  using Term = std::invoke_result_t<const Transform&, const Item&>;
  using type = std::decay_t<std::invoke_result_t<const Op&, const Term&, const Term&>>;
};

template <class Op, class T>
concept Combines = std::is_invocable_v<const Op&, const T&, const T&>;

}  // namespace Kohort::inline KOHORT_MODE::Impl
