// SPDX-License-Identifier: Apache-2.0
#pragma once

// The data of a sort: keys, and perhaps values.

#include <Kohort/radix_order.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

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

/// Keys with their values, which may be NoValues, behind subscripts.
template <class Keys, class Values>
struct Pairs {
  Keys keys;
  Values values;

  template <class Other, class Index>
  KOHORT_FUNCTION void copy_from(Index to, const Other& other, Index from) const {
    keys[to] = other.keys[from];
    if constexpr (has_values<Values>) values[to] = other.values[from];
  }
};

template <class Keys, class Values>
KOHORT_FUNCTION Pairs<Keys, Values> pairs(const Keys& keys, const Values& values) {
  return {keys, values};
}

template <class Key, class Value, class Data, class Index>
KOHORT_FUNCTION void swap_items(const Data& data, Index a, Index b) {
  const Key key = data.keys[a];
  data.keys[a] = static_cast<Key>(data.keys[b]);
  data.keys[b] = key;
  if constexpr (has_values<Value>) {
    const Value value = data.values[a];
    data.values[a] = static_cast<Value>(data.values[b]);
    data.values[b] = value;
  }
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
