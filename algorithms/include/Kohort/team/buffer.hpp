// SPDX-License-Identifier: Apache-2.0
#pragma once

// Lending the team algorithms the caller's scratch, in place of their static buffer.

#include <Kohort/impl/cursor.hpp>
#include <Kohort/team.hpp>

namespace Kohort::inline KOHORT_MODE {

/// The bytes that `with_team_buffer` needs.
inline constexpr std::size_t team_buffer_size =
    Impl::static_storage_bytes + Impl::static_storage_alignment;

namespace Impl {

/// A team member with a buffer; see `with_team_buffer`.
template <class Member>
struct MemberWithBuffer {
  const Member& member;
  char* buffer;
};

/// The first aligned byte of a View that is lent as raw memory. Aborts if it has fewer than
/// `needed` bytes, a figure that must allow for the alignment.
template <AnyView View>
KOHORT_FUNCTION char* borrow(const View& view, std::size_t needed, std::size_t alignment) {
  const std::size_t bytes = view.span_is_contiguous() ? view.size() * sizeof(*view.data()) : 0;
  if (bytes < needed) {
    fail("Kohort: the scratch View has {} contiguous bytes, but {} are needed",
         static_cast<std::int64_t>(bytes), static_cast<std::int64_t>(needed));
  }
  auto* first = reinterpret_cast<char*>(view.data());
  return first + (0 - reinterpret_cast<std::uintptr_t>(first)) % alignment;
}

template <class T>
inline constexpr bool has_buffer = false;
template <class Member>
inline constexpr bool has_buffer<MemberWithBuffer<Member>> = true;

/// The first argument of a team algorithm.
template <class T>
concept TeamCaller = TeamMember<T> || has_buffer<T> || TeamHandle<T>;

template <TeamCaller Caller>
KOHORT_FUNCTION const auto& member_of(const Caller& caller) {
  if constexpr (has_buffer<Caller>) {
    return caller.member;
  } else if constexpr (TeamHandle<Caller>) {
    return caller.member();
  } else {
    return caller;
  }
}

template <class Caller>
using CallerBackend = BackendOf<std::decay_t<decltype(member_of(std::declval<Caller>()))>>;

template <TeamCaller Caller>
KOHORT_FUNCTION char* buffer_of([[maybe_unused]] const Caller& caller) {
  if constexpr (has_buffer<Caller>) {
    return caller.buffer;
  } else {
    return CallerBackend<Caller>::static_storage();
  }
}

}  // namespace Impl

/// Give the result to an algorithm of the whole team in place of the member. The algorithm then
/// works in `scratch`, a contiguous View of at least `team_buffer_size` bytes at either level, and
/// the kernel gets no static buffer. The View's contents are lost, and it is free again on return.
template <Impl::TeamMember Member, Impl::AnyView View>
KOHORT_FUNCTION Impl::MemberWithBuffer<Member> with_team_buffer(const Member& member,
                                                                const View& scratch) {
  return {member, Impl::borrow(scratch, team_buffer_size, Impl::static_storage_alignment)};
}

}  // namespace Kohort::inline KOHORT_MODE
