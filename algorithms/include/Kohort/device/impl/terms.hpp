// SPDX-License-Identifier: Apache-2.0
#pragma once

// What a whole-View reduction combines: a function of each item, or of two Views' items.

#include <Kohort/common/pairs.hpp>
#include <Kohort/common/sequence.hpp>
#include <Kohort/located.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// Stands for the transform that pairs an item with its index.
struct Locate {};

/// `B` may be NoValues.
template <class Backend, class A, class B, class Transform>
struct Terms {
  static constexpr bool is_binary = has_values<B>;
  static constexpr std::size_t item_bytes = [] {
    if constexpr (is_binary) {
      return sizeof(typename A::value_type) + sizeof(typename B::value_type);
    } else {
      return sizeof(typename A::value_type);
    }
  }();
  A a;
  B b;
  Transform transform;

  template <class... Items>
  KOHORT_IMPL_FUNCTION auto of([[maybe_unused]] std::int64_t index, const Items&... items) const {
    if constexpr (std::is_same_v<Transform, Locate>) {
      return Located<typename A::value_type, std::int64_t>{items..., index};
    } else {
      require_callable<Backend, const Transform, const Items...>();
      return transform(items...);
    }
  }

  KOHORT_IMPL_FUNCTION auto at(std::int64_t index) const {
    if constexpr (is_binary) {
      return of(index, read<Backend>(a, index), read<Backend>(b, index));
    } else {
      return of(index, read<Backend>(a, index));
    }
  }
};

template <class T>
struct DeliverValue {
  T* result;

  KOHORT_IMPL_FUNCTION void operator()(const T& total) const { *result = total; }
};

struct DeliverPosition {
  std::int64_t* result;

  template <class T>
  KOHORT_IMPL_FUNCTION void operator()(const Located<T, std::int64_t>& best) const {
    *result = best.position;
  }
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
