// SPDX-License-Identifier: Apache-2.0
#pragma once

// Kokkos's atomics, with the updates that a subgroup's lanes make to one address merged into one.
// Any thread of any kernel may call them, in divergent code too. Results are Kokkos's, except that
// floating-point operands are summed in another order.

#include <Kohort/impl/merged_atomic.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

template <class T>
concept AtomicTarget = !std::is_const_v<T>;

template <class T>
using Operand = std::remove_volatile_t<T>;

template <class Update, bool Fetch, class T>
KOKKOS_FORCEINLINE_FUNCTION Operand<T> atomic_update(T* address, const Operand<T>& value) {
  auto* target = const_cast<Operand<T>*>(address);
  KOKKOS_IF_ON_DEVICE((return merged_atomic<DeviceLanes, Update, Fetch>(target, value);))
  KOKKOS_IF_ON_HOST((return merged_atomic<HostLanes, Update, Fetch>(target, value);))
}

}  // namespace Impl

#define KOHORT_IMPL_ATOMIC(name, Update)                                                     \
  template <Impl::AtomicTarget T>                                                            \
  KOKKOS_FORCEINLINE_FUNCTION void atomic_##name(T* address, Impl::Operand<T> value) {       \
    Impl::atomic_update<Impl::Update, false>(address, value);                                \
  }                                                                                          \
  template <Impl::AtomicTarget T>                                                            \
  KOKKOS_FORCEINLINE_FUNCTION Impl::Operand<T> atomic_fetch_##name(T* address,               \
                                                                   Impl::Operand<T> value) { \
    return Impl::atomic_update<Impl::Update, true>(address, value);                          \
  }

KOHORT_IMPL_ATOMIC(add, AddUpdate)
KOHORT_IMPL_ATOMIC(sub, SubUpdate)
KOHORT_IMPL_ATOMIC(min, MinUpdate)
KOHORT_IMPL_ATOMIC(max, MaxUpdate)
KOHORT_IMPL_ATOMIC(and, AndUpdate)
KOHORT_IMPL_ATOMIC(or, OrUpdate)

#undef KOHORT_IMPL_ATOMIC

template <Impl::AtomicTarget T>
KOKKOS_FORCEINLINE_FUNCTION void atomic_inc(T* address) {
  Kohort::atomic_add(address, 1);
}

template <Impl::AtomicTarget T>
KOKKOS_FORCEINLINE_FUNCTION void atomic_dec(T* address) {
  Kohort::atomic_sub(address, 1);
}

template <Impl::AtomicTarget T>
KOKKOS_FORCEINLINE_FUNCTION Impl::Operand<T> atomic_fetch_inc(T* address) {
  return Kohort::atomic_fetch_add(address, 1);
}

template <Impl::AtomicTarget T>
KOKKOS_FORCEINLINE_FUNCTION Impl::Operand<T> atomic_fetch_dec(T* address) {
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
