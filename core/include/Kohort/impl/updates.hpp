// SPDX-License-Identifier: Apache-2.0
#pragma once

// The atomic updates: how operands merge, what an update does, and Kokkos's call for it.

#include <Kohort/backend/missing_locks.hpp>
#include <Kohort/operators.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// Integers wrap around, as atomic ones do, so that merged operands may overflow on the way.
template <class Op>
struct Wrapping {
  template <class T>
  KOHORT_IMPL_FUNCTION T operator()(const T& a, const T& b) const {
    if constexpr (std::is_integral_v<T>) {
      using Unsigned = std::make_unsigned_t<T>;
      return static_cast<T>(Op{}(static_cast<Unsigned>(a), static_cast<Unsigned>(b)));
    } else {
      return Op{}(a, b);
    }
  }
};

/// The loop that x86 needs for an atomic AND or OR whose result is used. GCC's own (12 to 14 at
/// least) loses the update if the result shares a register with the operand, as in `x = fetch_or(p,
/// x)`.
template <class Apply, class T>
T fetch_by_exchange(T* address, const T value) {
  for (T expected = Kokkos::atomic_load(address);;) {
    const T old = Kokkos::atomic_compare_exchange(address, expected,
                                                  static_cast<T>(Apply{}(expected, value)));
    if (old == expected) return old;
    expected = old;
  }
}

#define KOHORT_IMPL_UPDATE(Name, name, MergeOp, ApplyOp)                                   \
  struct Name {                                                                            \
    using Merge = MergeOp;                                                                 \
    using Apply = ApplyOp;                                                                 \
    template <class T>                                                                     \
    KOHORT_IMPL_FUNCTION static void atomic(T* address, const T& value) {                  \
      if constexpr (misses_lock<T>) {                                                      \
        update_without_lock<Name>(address, value);                                         \
      } else {                                                                             \
        Kokkos::atomic_##name(address, value);                                             \
      }                                                                                    \
    }                                                                                      \
    template <class T>                                                                     \
    KOHORT_IMPL_FUNCTION static T atomic_fetch(T* address, const T& value) {               \
      if constexpr (misses_lock<T>) return update_without_lock<Name>(address, value);      \
      KOKKOS_IF_ON_HOST(                                                                   \
          (if constexpr (is_one_of<Merge, BitAnd, BitOr>) return fetch_by_exchange<Apply>( \
               address, value);))                                                          \
      return Kokkos::atomic_fetch_##name(address, value);                                  \
    }                                                                                      \
  }

KOHORT_IMPL_UPDATE(AddUpdate, add, Wrapping<Plus>, Wrapping<Plus>);
KOHORT_IMPL_UPDATE(SubUpdate, sub, Wrapping<Plus>, Wrapping<Minus>);
KOHORT_IMPL_UPDATE(MinUpdate, min, Lowered, Lowered);
KOHORT_IMPL_UPDATE(MaxUpdate, max, Raised, Raised);
KOHORT_IMPL_UPDATE(AndUpdate, and, BitAnd, BitAnd);
KOHORT_IMPL_UPDATE(OrUpdate, or, BitOr, BitOr);

#undef KOHORT_IMPL_UPDATE

}  // namespace Kohort::inline KOHORT_MODE::Impl
