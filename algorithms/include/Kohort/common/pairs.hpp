// SPDX-License-Identifier: Apache-2.0
#pragma once

// The data of a sort: keys, and perhaps values.

#include <Kohort/radix_order.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// Stands for the values of a sort that has keys alone.
struct NoValues {};

template <class Values>
inline constexpr bool has_values = !std::is_same_v<std::remove_cv_t<Values>, NoValues>;

template <class Key, class Value>
inline constexpr std::size_t pair_bytes = sizeof(Key) + (has_values<Value> ? sizeof(Value) : 0);

/// Applies `action` to the values, or returns NoValues.
template <class Values, class Action>
KOHORT_IMPL_FUNCTION auto if_values(Values& values, [[maybe_unused]] const Action& action) {
  if constexpr (has_values<Values>) {
    return action(values);
  } else {
    return NoValues{};
  }
}

/// The items of a tile, cursor or pointer of values, or NoValues.
template <class Values>
struct ValueOf {
  using type = typename Values::value_type;
};

template <class T>
struct ValueOf<T*> {
  using type = T;
};

template <>
struct ValueOf<NoValues> {
  using type = NoValues;
};

/// Keys with their values, which may be NoValues, behind cursors or pointers.
template <class Keys, class Values>
struct Pairs {
  using Key = typename ValueOf<Keys>::type;
  using Value = typename ValueOf<Values>::type;
  static constexpr std::size_t bytes = pair_bytes<Key, Value>;
  Keys keys;
  Values values;

  KOHORT_IMPL_FUNCTION Pairs operator+(std::int64_t offset) const {
    if constexpr (has_values<Values>) {
      return {keys + offset, values + offset};
    } else {
      return {keys + offset, {}};
    }
  }

  template <class Other, class Index>
  KOHORT_IMPL_FUNCTION void copy_from(Index to, const Other& other, Index from) const {
    keys[to] = other.keys[from];
    if constexpr (has_values<Values>) values[to] = other.values[from];
  }

  template <class Index>
  KOHORT_IMPL_FUNCTION void swap(Index a, Index b) const {
    const Key key = keys[a];
    keys[a] = static_cast<Key>(keys[b]);
    keys[b] = key;
    if constexpr (has_values<Values>) {
      const Value value = values[a];
      values[a] = static_cast<Value>(values[b]);
      values[b] = value;
    }
  }
};

template <class Keys, class Values>
KOHORT_IMPL_FUNCTION Pairs<Keys, Values> pairs(const Keys& keys, const Values& values) {
  return {keys, values};
}

template <class To, class From, class Index>
KOHORT_IMPL_FUNCTION void copy_pairs(const To to, const From from, Index first, Index last) {
  for (; first < last; ++first) to.copy_from(first, from, first);
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
