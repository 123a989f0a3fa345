// SPDX-License-Identifier: Apache-2.0
#pragma once

// The user's own scratch arrays: one declaration gives both the request and the layout.

#include <Kohort/backend/backend.hpp>
#include <Kohort/impl/bits.hpp>
#include <Kohort/impl/fail.hpp>
#include <Kohort/moves_as_bytes.hpp>
#include <Kohort/operators.hpp>
#include <stdexcept>
#include <string>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

/// Kokkos does not align scratch, so each piece asks for enough to align itself.
KOHORT_IMPL_FUNCTION constexpr std::size_t scratch_request(std::size_t bytes,
                                                           std::size_t alignment) {
  return bytes == 0 ? 0 : round_up(bytes + alignment - 1, widest_access);
}

template <int Level, class Member>
KOHORT_IMPL_FUNCTION char* take_scratch(const Member& member, std::size_t bytes,
                                        std::size_t alignment) {
  if (bytes == 0) return nullptr;
  const std::size_t request = scratch_request(bytes, alignment);
  auto* first = static_cast<char*>(member.team_scratch(Level).get_shmem(request));
  if (first == nullptr) {
    std::int64_t left = 0;
    KOHORT_IMPL_NO_UNROLL
    for (int piece = 1 << 30; piece != 0; piece /= 2) {
      if (member.team_scratch(Level).get_shmem(piece) != nullptr) left += piece;
    }
    KOHORT_IMPL_FAIL(
        "Kohort: {} bytes of level-{} scratch are needed but {} are left; request them in the "
        "policy, and take them once per team",
        static_cast<std::int64_t>(request), Level, left);
  }
  first += (0 - reinterpret_cast<std::uintptr_t>(first)) % alignment;
  return Level == 0 ? BackendOf<Member>::as_fast_scratch(first) : first;
}

template <class Policy>
void add_scratch(Policy& policy, int level, std::size_t bytes) {
  if (bytes == 0) return;
  const std::size_t total = policy.scratch_size(level, 0) + bytes;
  const auto limit = static_cast<std::size_t>(Policy::scratch_size_max(level));
  if (total > limit) {
    throw std::length_error("Kohort: " + std::to_string(total) + " bytes of level-" +
                            std::to_string(level) + " scratch per team exceed the limit of " +
                            std::to_string(limit) +
                            (level == 0 ? "; use a smaller shape or level 1" : ""));
  }
  policy.set_scratch_size(level, Kokkos::PerTeam(total));
}

template <class T, class Member>
using ScratchView = Kokkos::View<T*, typename Member::scratch_memory_space,
                                 Kokkos::MemoryTraits<Kokkos::Unmanaged>>;

}  // namespace Impl

/// An array of `count` items in each team's scratch at `Level`, aligned for `T` and for wide
/// accesses. Make it on the host, give it to the policy, and capture it in the kernel.
template <class T, int Level = 0>
class ScratchArray {
  static_assert(Level == 0 || Level == 1, "Kohort::ScratchArray: the level is 0 or 1");
  static_assert(moves_as_bytes<T>,
                "Kohort::ScratchArray constructs nothing; use a trivially copyable type, or "
                "specialise Kohort::moves_as_bytes");

 public:
  /// Throws std::invalid_argument if `count` is negative or takes over 2^48 bytes.
  explicit ScratchArray(std::int64_t count) : m_count(static_cast<std::size_t>(count)) {
    if (count < 0 || m_count > (std::size_t{1} << 48) / sizeof(T)) {
      throw std::invalid_argument("Kohort::ScratchArray: cannot hold " + std::to_string(count) +
                                  " items");
    }
  }

  /// The bytes to request per team at `level`. Host code or any thread may call it.
  KOHORT_IMPL_FUNCTION std::size_t scratch_size(int level) const {
    return level == Level ? Impl::scratch_request(m_count * sizeof(T), alignment) : 0;
  }

  /// Takes the array, uninitialised, from the team's scratch. Every thread calls it once, in the
  /// same order. Aborts if scratch has run out.
  template <class Member>
  KOHORT_IMPL_FUNCTION Impl::ScratchView<T, Member> view(const Member& member) const {
    char* first = Impl::take_scratch<Level>(member, m_count * sizeof(T), alignment);
    return Impl::ScratchView<T, Member>(reinterpret_cast<T*>(first), m_count);
  }

 private:
  static constexpr std::size_t alignment = Impl::larger(alignof(T), Impl::widest_access);
  std::size_t m_count;
};

/// Returns `policy` with room for `arrays` on top of the scratch that it already requests.
/// Throws std::length_error if the back end has too little.
template <class Policy, class... Arrays>
Policy with_scratch(Policy policy, const Arrays&... arrays) {
  Impl::add_scratch(policy, 0, (arrays.scratch_size(0) + ... + 0));
  Impl::add_scratch(policy, 1, (arrays.scratch_size(1) + ... + 0));
  return policy;
}

}  // namespace Kohort::inline KOHORT_MODE
