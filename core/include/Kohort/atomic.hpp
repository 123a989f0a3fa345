// SPDX-License-Identifier: Apache-2.0
#pragma once

// Kokkos's atomics, with the updates that a subgroup's lanes make to one address merged into one.
// Any thread of any kernel may call them, in divergent code too. Results are Kokkos's, except that
// floating-point operands are summed in another order.

#include <Kohort/impl/merged_atomic.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Concepts {

/// The target of an atomic: any type that Kokkos's atomics take, volatile or not, but not const.
template <class T>
concept Writable = !std::is_const_v<T>;

}  // namespace Concepts

namespace Impl {

template <class T>
using Operand = std::remove_volatile_t<T>;

template <class Update, bool Fetch, class T>
KOKKOS_FORCEINLINE_FUNCTION Operand<T> atomic_update(T* address, const Operand<T>& value) {
  auto* target = const_cast<Operand<T>*>(address);
  KOKKOS_IF_ON_DEVICE((return merged_atomic<DeviceLanes, Update, Fetch>(target, value);))
  KOKKOS_IF_ON_HOST((return merged_atomic<HostLanes, Update, Fetch>(target, value);))
}

}  // namespace Impl

/// Adds `value` to `*address`, atomically. Floating-point operands are summed in no set order.
template <Concepts::Writable T>
KOKKOS_FORCEINLINE_FUNCTION void atomic_add(T* address, std::remove_volatile_t<T> value) {
  Impl::atomic_update<Impl::AddUpdate, false>(address, value);
}

/// An `atomic_add` that returns the value before it.
template <Concepts::Writable T>
KOKKOS_FORCEINLINE_FUNCTION std::remove_volatile_t<T> atomic_fetch_add(
    T* address, std::remove_volatile_t<T> value) {
  return Impl::atomic_update<Impl::AddUpdate, true>(address, value);
}

/// Subtracts `value` from `*address`, atomically. Floating-point operands are summed in no set
/// order.
template <Concepts::Writable T>
KOKKOS_FORCEINLINE_FUNCTION void atomic_sub(T* address, std::remove_volatile_t<T> value) {
  Impl::atomic_update<Impl::SubUpdate, false>(address, value);
}

/// An `atomic_sub` that returns the value before it.
template <Concepts::Writable T>
KOKKOS_FORCEINLINE_FUNCTION std::remove_volatile_t<T> atomic_fetch_sub(
    T* address, std::remove_volatile_t<T> value) {
  return Impl::atomic_update<Impl::SubUpdate, true>(address, value);
}

/// Lowers `*address` to `value` if that is smaller, atomically.
template <Concepts::Writable T>
KOKKOS_FORCEINLINE_FUNCTION void atomic_min(T* address, std::remove_volatile_t<T> value) {
  Impl::atomic_update<Impl::MinUpdate, false>(address, value);
}

/// An `atomic_min` that returns the value before it.
template <Concepts::Writable T>
KOKKOS_FORCEINLINE_FUNCTION std::remove_volatile_t<T> atomic_fetch_min(
    T* address, std::remove_volatile_t<T> value) {
  return Impl::atomic_update<Impl::MinUpdate, true>(address, value);
}

/// Raises `*address` to `value` if that is larger, atomically.
template <Concepts::Writable T>
KOKKOS_FORCEINLINE_FUNCTION void atomic_max(T* address, std::remove_volatile_t<T> value) {
  Impl::atomic_update<Impl::MaxUpdate, false>(address, value);
}

/// An `atomic_max` that returns the value before it.
template <Concepts::Writable T>
KOKKOS_FORCEINLINE_FUNCTION std::remove_volatile_t<T> atomic_fetch_max(
    T* address, std::remove_volatile_t<T> value) {
  return Impl::atomic_update<Impl::MaxUpdate, true>(address, value);
}

/// Clears the bits of `*address` that are clear in `value`, atomically.
template <Concepts::Writable T>
KOKKOS_FORCEINLINE_FUNCTION void atomic_and(T* address, std::remove_volatile_t<T> value) {
  Impl::atomic_update<Impl::AndUpdate, false>(address, value);
}

/// An `atomic_and` that returns the value before it.
template <Concepts::Writable T>
KOKKOS_FORCEINLINE_FUNCTION std::remove_volatile_t<T> atomic_fetch_and(
    T* address, std::remove_volatile_t<T> value) {
  return Impl::atomic_update<Impl::AndUpdate, true>(address, value);
}

/// Sets the bits of `*address` that are set in `value`, atomically.
template <Concepts::Writable T>
KOKKOS_FORCEINLINE_FUNCTION void atomic_or(T* address, std::remove_volatile_t<T> value) {
  Impl::atomic_update<Impl::OrUpdate, false>(address, value);
}

/// An `atomic_or` that returns the value before it.
template <Concepts::Writable T>
KOKKOS_FORCEINLINE_FUNCTION std::remove_volatile_t<T> atomic_fetch_or(
    T* address, std::remove_volatile_t<T> value) {
  return Impl::atomic_update<Impl::OrUpdate, true>(address, value);
}

/// Adds 1 to `*address`, atomically.
template <Concepts::Writable T>
KOKKOS_FORCEINLINE_FUNCTION void atomic_inc(T* address) {
  Kohort::atomic_add(address, 1);
}

/// An `atomic_inc` that returns the value before it.
template <Concepts::Writable T>
KOKKOS_FORCEINLINE_FUNCTION std::remove_volatile_t<T> atomic_fetch_inc(T* address) {
  return Kohort::atomic_fetch_add(address, 1);
}

/// Subtracts 1 from `*address`, atomically.
template <Concepts::Writable T>
KOKKOS_FORCEINLINE_FUNCTION void atomic_dec(T* address) {
  Kohort::atomic_sub(address, 1);
}

/// An `atomic_dec` that returns the value before it.
template <Concepts::Writable T>
KOKKOS_FORCEINLINE_FUNCTION std::remove_volatile_t<T> atomic_fetch_dec(T* address) {
  return Kohort::atomic_fetch_sub(address, 1);
}

namespace Experimental {

/// Adds `values[i]` to `*targets[i]` for each i, looking for peers only once. The first target is
/// the key: threads that agree on it must agree on all, as particles in one cell do.
template <class T, std::size_t N>
KOKKOS_FORCEINLINE_FUNCTION void atomic_add_many(const Kokkos::Array<T*, N>& targets,
                                                 const Kokkos::Array<T, N>& values) {
  static_assert(N > 0, "Kohort::Experimental::atomic_add_many needs at least one target");
  KOKKOS_IF_ON_DEVICE((Impl::merged_add_many<Impl::DeviceLanes>(targets, values);))
  KOKKOS_IF_ON_HOST((Impl::merged_add_many<Impl::HostLanes>(targets, values);))
}

}  // namespace Experimental
}  // namespace Kohort::inline KOHORT_MODE
