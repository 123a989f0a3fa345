// SPDX-License-Identifier: Apache-2.0
#pragma once

// Showing the values that some threads hold to all threads of their team, whatever the type.

#include <Kohort/impl/bits.hpp>
#include <Kohort/impl/items.hpp>
#include <new>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class T>
inline constexpr bool fits_team_buffer = sizeof(T) <= static_storage_bytes &&
                                         alignof(T) <= static_storage_alignment;

/// On a CPU, threads read one another's stacks.
template <class Member, class T, class Visit>
KOHORT_IMPL_FUNCTION void visit_by_address(const Member& member, const T* value, int own, int count,
                                           const Visit& visit) {
  using Backend = BackendOf<Member>;
  constexpr int slots = 64;
  const T* addresses[slots];
  auto word = static_cast<std::uint64_t>(reinterpret_cast<std::uintptr_t>(+addresses));
  Backend::broadcast(member, word, 0);
  const auto table = reinterpret_cast<const T**>(static_cast<std::uintptr_t>(word));
  for (int first = 0; first < count; first += slots) {
    const int last = smaller(first + slots, count);
    if (own >= first && own < last) table[own - first] = value;
    Backend::barrier(member);
    for (int i = first; i < last; ++i) visit(i, table[i - first]);
    Backend::barrier(member);
  }
}

/// Copies go into the team's buffer, as many at a time as fit.
template <class Member, class T, class Visit>
KOHORT_IMPL_FUNCTION void visit_in_buffer(const Member& member, char* buffer, const T& value,
                                          int own, int count, const Visit& visit) {
  using Backend = BackendOf<Member>;
  constexpr int slots = static_storage_bytes / sizeof(T);
  auto* table = reinterpret_cast<T*>(buffer);
  KOHORT_IMPL_NO_UNROLL
  for (int first = 0; first < count; first += slots) {
    const int last = smaller(first + slots, count);
    const bool holds = own >= first && own < last;
    Backend::barrier(member);
    if (holds) ::new (static_cast<void*>(table + (own - first))) T(value);
    Backend::barrier(member);
    for (int i = first; i < last; ++i) visit(i, table[i - first]);
    if constexpr (!moves_as_bytes<T> && !std::is_trivially_destructible_v<T>) {
      Backend::barrier(member);
      if (holds) table[own - first].~T();
    }
  }
}

/// With no room to share, each value's bytes travel in pieces, and are copied while it still lives.
template <class Member, class T, class Visit>
KOHORT_IMPL_FUNCTION void visit_by_pieces(const Member& member, [[maybe_unused]] char* buffer,
                                          const T& value, [[maybe_unused]] int own, int count,
                                          const Visit& visit) {
  using Backend = BackendOf<Member>;
  constexpr std::size_t piece = Backend::width > 1 ? static_storage_bytes : sizeof(std::uint64_t);
  KOHORT_IMPL_NO_UNROLL
  for (int i = 0; i < count; ++i) {
    alignas(T) char image[sizeof(T)];
    for (std::size_t at = 0; at < sizeof(T); at += piece) {
      const std::size_t bytes = smaller(sizeof(T) - at, piece);
      const char* from = reinterpret_cast<const char*>(&value) + at;
      if constexpr (Backend::width > 1) {
        Backend::barrier(member);
        if (own == i) copy_bytes(buffer, from, bytes);
        Backend::barrier(member);
        copy_bytes(image + at, buffer, bytes);
      } else {
        std::uint64_t word = 0;
        copy_bytes(&word, from, bytes);
        Backend::broadcast(member, word, i);
        copy_bytes(image + at, &word, bytes);
      }
    }
    const void* bytes = image;
    visit(i, T(*static_cast<const T*>(bytes)));
  }
  if constexpr (!moves_as_bytes<T>) Backend::barrier(member);
}

/// All threads call `visit(i, value i)` for each i below `count`, in order. A thread holds value
/// number `own`, or none if that is out of range; without subgroups it must be the thread's rank.
/// Threads may still be reading the buffer on return.
template <class Member, class T, class Visit>
KOHORT_IMPL_FUNCTION void visit_values(const Member& member, [[maybe_unused]] char* buffer,
                                       const T& value, int own, int count, const Visit& visit) {
  using Backend = BackendOf<Member>;
  if constexpr (!Backend::is_gpu) {
    visit_by_address(member, &value, own, count, [&](int i, const T* item) { visit(i, *item); });
  } else if constexpr (Backend::width > 1 && fits_team_buffer<T>) {
    visit_in_buffer(member, buffer, value, own, count, visit);
  } else {
    visit_by_pieces(member, buffer, value, own, count, visit);
  }
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
