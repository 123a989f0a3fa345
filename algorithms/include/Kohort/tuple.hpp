// SPDX-License-Identifier: Apache-2.0
#pragma once

// The item of a `zip`.

#include <Kohort/moves_as_bytes.hpp>
#include <utility>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

template <std::size_t Index, class T>
struct Element {
  T value;
};

template <std::size_t Index, class T>
KOHORT_IMPL_FUNCTION T& element(Element<Index, T>& holder) {
  return holder.value;
}

template <std::size_t Index, class T>
KOHORT_IMPL_FUNCTION const T& element(const Element<Index, T>& holder) {
  return holder.value;
}

template <class Indices, class... T>
struct Elements;

template <std::size_t... I, class... T>
struct Elements<std::index_sequence<I...>, T...> : Element<I, T>... {
  Elements() = default;
  KOHORT_IMPL_FUNCTION Elements(const T&... parts) : Element<I, T>{parts}... {}

  template <class... Other>
  KOHORT_IMPL_FUNCTION explicit Elements(const Elements<std::index_sequence<I...>, Other...>& other)
      : Element<I, T>{static_cast<T>(Impl::element<I>(other))}... {}

  KOHORT_IMPL_TAKES_HOST_FUNCTIONS
  template <class Visit>
  KOHORT_IMPL_FUNCTION void impl_each(const Visit& visit) const {
    (visit(Impl::element<I>(*this)), ...);
  }

  KOHORT_IMPL_FUNCTION bool impl_equals(const Elements& other) const {
    return ((Impl::element<I>(*this) == Impl::element<I>(other)) && ...);
  }

  KOHORT_IMPL_FUNCTION bool impl_precedes(const Elements& other) const {
    bool precedes = false;
    (void)(((precedes = Impl::element<I>(*this) < Impl::element<I>(other)) ||
            Impl::element<I>(other) < Impl::element<I>(*this)) ||
           ...);
    return precedes;
  }

  KOHORT_IMPL_FUNCTION void impl_add(const Elements& other) {
    ((Impl::element<I>(*this) = static_cast<T>(Impl::element<I>(*this) + Impl::element<I>(other))),
     ...);
  }
};

}  // namespace Impl

/// Several values as one item, for host and device code. Tuples compare by their first parts, then
/// their second and so on, and `+` adds part to part. `const auto [a, b] = tuple` names the parts.
template <class... T>
struct Tuple : Impl::Elements<std::index_sequence_for<T...>, T...> {
  using Impl::Elements<std::index_sequence_for<T...>, T...>::Elements;

  /// The part at `Index`.
  template <std::size_t Index>
  KOHORT_IMPL_FUNCTION auto& get() {
    return Impl::element<Index>(*this);
  }

  /// @overload
  template <std::size_t Index>
  KOHORT_IMPL_FUNCTION const auto& get() const {
    return Impl::element<Index>(*this);
  }

  /// @internal
  KOHORT_IMPL_FUNCTION bool operator==(const Tuple& other) const {
    return this->impl_equals(other);
  }
  /// @internal
  KOHORT_IMPL_FUNCTION bool operator<(const Tuple& other) const {
    return this->impl_precedes(other);
  }
  /// @internal
  KOHORT_IMPL_FUNCTION bool operator>(const Tuple& other) const {
    return other.impl_precedes(*this);
  }
  /// @internal
  KOHORT_IMPL_FUNCTION bool operator<=(const Tuple& other) const { return !(*this > other); }
  /// @internal
  KOHORT_IMPL_FUNCTION bool operator>=(const Tuple& other) const { return !(*this < other); }
  /// @internal
  KOHORT_IMPL_FUNCTION Tuple operator+(const Tuple& other) const {
    Tuple sum = *this;
    sum.impl_add(other);
    return sum;
  }
};

/// @internal
template <class... T>
Tuple(T...) -> Tuple<T...>;

namespace Impl {
template <class... T>
inline constexpr bool parts_move_as_bytes<Tuple<T...>> = (moves_as_bytes<T> && ...);
}  // namespace Impl

}  // namespace Kohort::inline KOHORT_MODE

/// @internal
template <class... T>
struct std::tuple_size<Kohort::Tuple<T...>> : std::integral_constant<std::size_t, sizeof...(T)> {};

/// @internal
template <std::size_t Index, class... T>
struct std::tuple_element<Index, Kohort::Tuple<T...>> {
  using type =
      std::remove_reference_t<decltype(std::declval<Kohort::Tuple<T...>&>().template get<Index>())>;
};
