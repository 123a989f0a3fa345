// SPDX-License-Identifier: Apache-2.0
#pragma once

// Cursors whose items are worked out as they are read.

#include <Kohort/common/sequence.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Backend, class Source, class Transform>
struct Mapped {
  Source source;
  Transform transform;

  KOHORT_IMPL_FUNCTION auto operator[](std::int64_t index) const {
    require_callable<Backend, const Transform, const typename Source::value_type>();
    const auto item = read<Backend>(source, index);
    return transform(item);
  }
};

template <class Backend, class Source, class Transform>
auto mapped(const Source& source, [[maybe_unused]] const Transform& transform) {
  if constexpr (std::is_same_v<Transform, Identity>) {
    return source;
  } else {
    using Items = Mapped<Backend, Source, Transform>;
    using Item = std::decay_t<decltype(std::declval<Items>()[0])>;
    return IteratorCursor<Items, Item>{{source, transform}, 0};
  }
}

template <class T>
struct Ones {
  KOHORT_IMPL_FUNCTION T operator[](std::int64_t) const { return T(1); }
};

template <class T>
using OnesCursor = IteratorCursor<Ones<T>, T>;

template <class T>
struct Counting {
  KOHORT_IMPL_FUNCTION T operator[](std::int64_t index) const { return static_cast<T>(index); }
};

template <class T>
using CountingCursor = IteratorCursor<Counting<T>, T>;

}  // namespace Kohort::inline KOHORT_MODE::Impl
