// SPDX-License-Identifier: Apache-2.0
#pragma once

// The access objects behind lazy sequences. Each has a `value_type` and a subscript, and says
// whether it `is_writable`.

#include <Kohort/common/expect.hpp>
#include <Kohort/tuple.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// An item of any sequence or iterator: a reference, a proxy or a value.
template <class Items>
KOHORT_IMPL_FUNCTION decltype(auto) item_at(const Items& items, std::int64_t index) {
  if constexpr (AnyView<Items> || ChunkedView<Items>) {
    return items(index);
  } else if constexpr (is_iterator_range<Items>) {
    return items.first[index];
  } else {
    return items[index];
  }
}

template <class T>
inline constexpr bool is_writable_reference =
    std::is_lvalue_reference_v<T> && !std::is_const_v<std::remove_reference_t<T>>;

template <class Function>
struct Indexed {
  using Result = decltype(std::declval<const Function&>()(std::int64_t{}));
  using value_type = std::remove_cvref_t<Result>;
  static constexpr bool is_writable = is_writable_reference<Result>;
  Function function;

  KOHORT_IMPL_FUNCTION Result operator[](std::int64_t index) const { return function(index); }
};

template <class Source, class Function>
struct Transformed {
  using Found = decltype(item_at(std::declval<const Source&>(), 0));
  /// A function may return a reference into an item in memory, but not into a copy.
  static constexpr bool is_stored = std::is_lvalue_reference_v<Found>;
  using Given = std::conditional_t<is_stored, Found, ItemOf<Source>>;
  using Returned = decltype(std::declval<const Function&>()(std::declval<Given&>()));
  using value_type = std::remove_cvref_t<Returned>;
  static constexpr bool is_writable = is_stored && is_writable_reference<Returned>;
  Source source;
  Function function;

  KOHORT_IMPL_FUNCTION std::conditional_t<is_writable, Returned, value_type> operator[](
      std::int64_t index) const {
    Given item = item_at(source, index);
    return function(item);
  }
};

template <class Source, class Indices>
struct Gathered {
  using value_type = ItemOf<Source>;
  static constexpr bool is_writable = !has_const_items<Source>;
  Source source;
  Indices indices;

  KOHORT_IMPL_FUNCTION decltype(auto) operator[](std::int64_t index) const {
    const auto at = static_cast<std::int64_t>(ItemOf<Indices>(item_at(indices, index)));
    KOHORT_IMPL_CHECK(0 <= at && at < length(source),
                      "Kohort::gathered: index {} is not among the {} items", at, length(source));
    return item_at(source, at);
  }
};

template <class Indices, class... Parts>
struct Zipped;

template <std::size_t... I, class... Parts>
struct Zipped<std::index_sequence<I...>, Parts...> {
  using value_type = std::conditional_t<(std::is_same_v<ItemOf<Parts>, AnyItem> || ...), AnyItem,
                                        Tuple<ItemOf<Parts>...>>;
  static constexpr bool is_writable = (!has_const_items<Parts> && ...);
  Tuple<Parts...> parts;

  struct Slot {
    const Tuple<Parts...>& parts;
    std::int64_t index;

    KOHORT_IMPL_FUNCTION operator value_type() const {
      return {ItemOf<Parts>(item_at(Impl::element<I>(parts), index))...};
    }

    template <class... T>
    KOHORT_IMPL_FUNCTION const Slot& operator=(const Tuple<T...>& item) const {  // NOLINT: a proxy
      static_assert(sizeof...(T) == sizeof...(Parts),
                    "Kohort::zip: the items that are written have another number of parts");
      ((item_at(Impl::element<I>(parts), index) = as_item<ItemOf<Parts>>(Impl::element<I>(item))),
       ...);
      return *this;
    }

    KOHORT_IMPL_FUNCTION const Slot& operator=(const Slot& other) const {  // NOLINT: a proxy
      return *this = value_type(other);
    }
  };

  KOHORT_IMPL_FUNCTION Slot operator[](std::int64_t index) const { return {parts, index}; }
};

template <class Function>
struct Written : Sink<Function> {
  using value_type = AnyItem;
  static constexpr bool is_writable = true;
};

struct Ignore {
  template <class T>
  KOHORT_IMPL_FUNCTION void operator()(std::int64_t, const T&) const {}
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
