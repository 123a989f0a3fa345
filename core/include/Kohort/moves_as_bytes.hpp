// SPDX-License-Identifier: Apache-2.0
#pragma once

// Which types Kohort may copy as bytes.

#include <Kohort/backend/config.hpp>
#include <cstddef>
#include <type_traits>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

/// A record that does no more than hold items specialises this, to move as they do.
template <class T>
inline constexpr bool parts_move_as_bytes = false;

}  // namespace Impl

/// Whether a copy of the bytes of a `T` is a copy of it: by default, if it is trivially copyable.
/// Specialise it as true, before the type's first use with Kohort, for a type whose own copy
/// constructor, assignment or destructor does nothing that matters. Kohort may then skip those
/// calls, and assign to items that it never constructed. Arrays, `Kokkos::Array` and `Kokkos::pair`
/// move as their parts do.
template <class T>
inline constexpr bool moves_as_bytes =
    std::is_trivially_copyable_v<T> || Impl::parts_move_as_bytes<T>;

namespace Impl {

template <class T>
inline constexpr bool parts_move_as_bytes<const T> = moves_as_bytes<T>;
template <class T, std::size_t Count>
  requires(!std::is_const_v<T>)
inline constexpr bool parts_move_as_bytes<T[Count]> = moves_as_bytes<T>;
template <class T, std::size_t Count>
inline constexpr bool parts_move_as_bytes<Kokkos::Array<T, Count>> = moves_as_bytes<T>;
template <class A, class B>
inline constexpr bool parts_move_as_bytes<Kokkos::pair<A, B>> = (moves_as_bytes<A> &&
                                                                 moves_as_bytes<B>);

}  // namespace Impl
}  // namespace Kohort::inline KOHORT_MODE
