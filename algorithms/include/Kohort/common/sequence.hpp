// SPDX-License-Identifier: Apache-2.0
#pragma once

// The arguments of algorithms: Views, iterators and lazy sequences.

#include <Kohort/impl/bits.hpp>
#include <Kohort/impl/cursor.hpp>
#include <Kokkos_StdAlgorithms.hpp>

namespace Kohort::inline KOHORT_MODE {
template <class Access>
struct LazySequence;
}  // namespace Kohort::inline KOHORT_MODE

namespace Kohort::inline KOHORT_MODE::Impl {

template <class T>
concept AnyIterator = std::is_pointer_v<T> || requires {
  typename T::iterator_category;
};

/// What a pair of iterators becomes, so that one overload serves it and a View.
template <class Iterator>
struct IteratorRange {
  Iterator first;
  std::int64_t count;
};

template <class T>
inline constexpr bool is_iterator_range = false;
template <class Iterator>
inline constexpr bool is_iterator_range<IteratorRange<Iterator>> = true;

template <class Access>
inline constexpr bool is_iterator_range<LazySequence<Access>> = true;

/// A position among the items that an access object, such as those of lazy.hpp, gives by subscript.
template <class Access>
struct LazyIterator {
  using iterator_category = std::random_access_iterator_tag;
  using value_type = typename Access::value_type;
  using difference_type = std::int64_t;
  Access access;
  std::int64_t position;

  KOHORT_IMPL_FUNCTION std::int64_t index() const { return position; }
  KOHORT_IMPL_FUNCTION decltype(auto) operator[](std::int64_t i) const {
    return access[position + i];
  }
  KOHORT_IMPL_FUNCTION decltype(auto) operator*() const { return access[position]; }
  KOHORT_IMPL_FUNCTION LazyIterator operator+(std::int64_t i) const {
    return {access, position + i};
  }
  KOHORT_IMPL_FUNCTION LazyIterator& operator++() { return ++position, *this; }
  KOHORT_IMPL_FUNCTION std::int64_t operator-(const LazyIterator& other) const {
    return position - other.position;
  }
  KOHORT_IMPL_FUNCTION bool operator==(const LazyIterator& other) const {
    return position == other.position;
  }
};

template <class T>
inline constexpr bool is_lazy_iterator = false;
template <class Access>
inline constexpr bool is_lazy_iterator<LazyIterator<Access>> = true;

/// A Kokkos::Experimental::DynamicView, whose header is too heavy to include.
template <class T>
concept ChunkedView = requires(const T& view) {
  view.chunk_size();
  view.allocation_extent();
};

template <class View>
struct Chunks {
  using value_type = typename View::non_const_value_type;
  static constexpr bool is_writable = !std::is_const_v<typename View::value_type>;
  View view;

  KOHORT_IMPL_FUNCTION decltype(auto) operator[](std::int64_t index) const { return view(index); }
};

/// An input, which knows its length.
template <class T>
concept Sequence = AnyView<T> || is_iterator_range<T> || ChunkedView<T>;

template <class Iterator>
KOHORT_IMPL_FUNCTION IteratorRange<Iterator> range(const Iterator& first, const Iterator& last) {
  const auto count = static_cast<std::int64_t>(last - first);
  if (count < 0) KOHORT_IMPL_FAIL("Kohort: a range ends {} items before it begins", -count);
  return {first, count};
}

template <Sequence Items>
KOHORT_IMPL_FUNCTION std::int64_t length(const Items& items) {
  if constexpr (AnyView<Items> || ChunkedView<Items>) {
    return static_cast<std::int64_t>(items.extent(0));
  } else {
    return items.count;
  }
}

/// The iterator that Kokkos's algorithms return for item `index`.
template <class Items>
KOHORT_IMPL_FUNCTION auto iterator_at(const Items& items, std::int64_t index) {
  if constexpr (AnyView<Items>) {
    return Kokkos::Experimental::begin(items) + index;
  } else if constexpr (ChunkedView<Items>) {
    return LazyIterator<Chunks<Items>>{{items}, index};
  } else if constexpr (is_iterator_range<Items>) {
    return items.first + index;
  } else {
    return items + index;
  }
}

/// The View that a Kokkos iterator belongs to, or void.
template <class Iterator>
struct ViewOfIterator {
  using type = void;
};

template <template <class> class Template, AnyView View>
  requires(
      std::is_same_v<Template<View>, decltype(Kokkos::Experimental::begin(std::declval<View>()))>)
struct ViewOfIterator<Template<View>> {
  using type = View;
};

/// A cursor on `items`, of which at least `count` exist.
template <class Backend, class Items>
KOHORT_IMPL_FUNCTION auto cursor_on(const Items& items, [[maybe_unused]] std::int64_t count) {
  using View = typename ViewOfIterator<Items>::type;
  if constexpr (is_iterator_range<Items>) {
    return cursor_on<Backend>(items.first, count);
  } else if constexpr (ChunkedView<Items>) {
    return cursor<Backend>(iterator_at(items, 0));
  } else if constexpr (!std::is_void_v<View> && requires { &items[0]; }) {
    using T = std::remove_reference_t<decltype(items[0])>;
    constexpr bool strided = std::is_same_v<typename View::array_layout, Kokkos::LayoutStride>;
    return MemoryCursor<T, strided>{count > 0 ? &items[0] : nullptr,
                                    strided && count > 1 ? &items[1] - &items[0] : 1};
  } else {
    return cursor<Backend>(items);
  }
}

template <class Items>
using ItemOf =
    typename decltype(cursor_on<PortableBackend<false>>(std::declval<Items>(), 0))::value_type;

/// The type of an output's items, or `T` if it takes any.
template <class Output, class T>
using ItemOr = std::conditional_t<std::is_same_v<ItemOf<Output>, AnyItem>, T, ItemOf<Output>>;

/// The items that fit; an iterator is taken on trust.
template <class Items>
KOHORT_IMPL_FUNCTION std::int64_t capacity(const Items& items) {
  if constexpr (Sequence<Items>) {
    return length(items);
  } else {
    return INT64_MAX;
  }
}

/// A cursor whose item i is `function(i)`.
template <class Function>
struct Computed {
  Function function;

  KOHORT_IMPL_FUNCTION auto operator[](std::int64_t index) const { return function(index); }
};

template <class T, class Function>
KOHORT_IMPL_FUNCTION IteratorCursor<Computed<Function>, T> computed(const Function& function) {
  return {{function}, 0};
}

/// A cursor that calls `function(i, item)` in place of writing item i.
template <class Function>
struct Sink {
  Function function;

  struct Slot {
    const Function& function;
    std::int64_t index;

    template <class T>
    KOHORT_IMPL_FUNCTION const Slot& operator=(const T& item) const {  // NOLINT: a proxy
      function(index, item);
      return *this;
    }
  };

  KOHORT_IMPL_FUNCTION Slot operator[](std::int64_t index) const { return {function, index}; }
};

template <class T, class Function>
KOHORT_IMPL_FUNCTION IteratorCursor<Sink<Function>, T> sink(const Function& function) {
  return {{function}, 0};
}

/// Stands for the output of the items that a selection rejects, where there is none.
struct Discard {};

}  // namespace Kohort::inline KOHORT_MODE::Impl
