// SPDX-License-Identifier: Apache-2.0
#pragma once

// Under SYCL, Kokkos's atomics take a lock unless the item has 4 or 8 bytes. For most devices
// Kokkos is built with locks that do nothing, and loses such updates. These take their place.

#include <Kohort/backend/abort.hpp>
#include <cstring>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class T>
inline constexpr bool misses_lock =
#if defined(__SYCL_DEVICE_ONLY__) && !defined(DESUL_SYCL_DEVICE_GLOBAL_SUPPORTED)
    sizeof(T) != 4 && sizeof(T) != 8;
#else
    false;
#endif

/// Exchanges the aligned word that holds the item, and leaves that word's other bytes as they are.
template <class Update, class T>
KOHORT_IMPL_FUNCTION T update_within_word(T* address, const T& value) {
  const std::size_t offset = reinterpret_cast<std::uintptr_t>(address) % sizeof(std::uint32_t);
  auto* word = reinterpret_cast<std::uint32_t*>(reinterpret_cast<char*>(address) - offset);
  for (std::uint32_t expected = Kokkos::atomic_load(word);;) {
    std::uint32_t wanted = expected;
    char* bytes = reinterpret_cast<char*>(&wanted) + offset;
    T old = value;
    std::memcpy(static_cast<void*>(&old), bytes, sizeof(T));
    const auto updated = static_cast<T>(typename Update::Apply{}(old, value));
    std::memcpy(bytes, &updated, sizeof(T));
    const std::uint32_t found = Kokkos::atomic_compare_exchange(word, expected, wanted);
    if (found == expected) return old;
    expected = found;
  }
}

/// Returns the old value. `Update` is one of the types in impl/updates.hpp.
template <class Update, class T>
KOHORT_IMPL_FUNCTION T update_without_lock(T* address, const T& value) {
  if constexpr (std::is_same_v<T, Kokkos::complex<double>>) {
    return {Update::atomic_fetch(&address->real(), value.real()),
            Update::atomic_fetch(&address->imag(), value.imag())};
  } else if constexpr (sizeof(T) < 4 && std::alignment_of_v<T> == sizeof(T)) {
    return update_within_word<Update>(address, value);
  } else {
    KOHORT_IMPL_FAIL(
        "Kohort: this Kokkos has no locks for an atomic on an item of {} bytes; update its members",
        static_cast<std::int64_t>(sizeof(T)));
    return value;
  }
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
