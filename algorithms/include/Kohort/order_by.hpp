// SPDX-License-Identifier: Apache-2.0
#pragma once

// Ordering items by a key that each holds.

#include <Kohort/backend/callable.hpp>
#include <Kohort/operators.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

template <class KeyOf, class Compare>
struct OrderBy {
  KeyOf key_of;
  Compare compare;

  template <class T>
  KOHORT_IMPL_FUNCTION bool operator()(const T& a, const T& b) const {
    return compare(key_of(a), key_of(b));
  }
};

template <class Item, class Key>
struct MemberOf {
  // nvcc rewrites a plain declaration with parentheses, of which g++ warns.
  using Member = Key Item::*;
  Member member;

  KOHORT_IMPL_FUNCTION std::remove_cv_t<Key> operator()(const Item& item) const {
    return item.*member;
  }
};

template <class Compare>
inline constexpr bool is_order_by = false;
template <class KeyOf, class Compare>
inline constexpr bool is_order_by<OrderBy<KeyOf, Compare>> = true;

}  // namespace Impl

/// A comparator that compares `key_of(item)`, for any algorithm that takes one. The whole-View
/// `sort` and `argsort` use a radix sort, if such keys would get one. It works out each key once,
/// or on a GPU in each pass if the items have 16 bytes or more and are four times as large as their
/// keys.
template <class KeyOf, class Compare = Less>
KOHORT_IMPL_FUNCTION auto order_by(const KeyOf& key_of, const Compare& compare = {}) {
  return Impl::OrderBy<std::decay_t<KeyOf>, std::decay_t<Compare>>{key_of, compare};
}

/// The same by a data member, as in `order_by(&Particle::cell)`.
template <class Item, class Key, class Compare = Less>
  requires(!std::is_function_v<Key>)
KOHORT_IMPL_FUNCTION auto order_by(Key Item::*member, const Compare& compare = {}) {
  return Kohort::order_by(Impl::MemberOf<Item, Key>{member}, compare);
}

}  // namespace Kohort::inline KOHORT_MODE
