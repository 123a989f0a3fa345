// SPDX-License-Identifier: Apache-2.0
#pragma once

// Lending the team algorithms the caller's scratch, in place of their static buffer.

#include <Kohort/common/const_callable.hpp>
#include <Kohort/concepts.hpp>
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
KOHORT_IMPL_FUNCTION char* borrow(const View& view, std::size_t needed, std::size_t alignment) {
  const std::size_t bytes = view.span_is_contiguous() ? view.size() * sizeof(*view.data()) : 0;
  if (bytes < needed) {
    KOHORT_IMPL_FAIL("Kohort: the scratch View has {} contiguous bytes, but {} are needed",
                     static_cast<std::int64_t>(bytes), static_cast<std::int64_t>(needed));
  }
  auto* first = reinterpret_cast<char*>(view.data());
  return first + (0 - reinterpret_cast<std::uintptr_t>(first)) % alignment;
}

template <class T>
inline constexpr bool has_buffer = false;
template <class Member>
inline constexpr bool has_buffer<MemberWithBuffer<Member>> = true;

}  // namespace Impl

namespace Concepts {

/// The member of a Kokkos::TeamPolicy.
template <class T>
concept TeamMember = Impl::TeamMember<T>;

/// The first argument of a team algorithm: a member, the result of `with_team_buffer`, or a plan's
/// team.
template <class T>
concept TeamCaller = TeamMember<T> || Impl::has_buffer<T> || Impl::TeamHandle<T>;

}  // namespace Concepts

namespace Impl {

template <Concepts::TeamCaller Caller>
KOHORT_IMPL_FUNCTION const auto& member_of(const Caller& caller) {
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

/// A user's function as a team's threads call it, on const `Items`.
template <class Caller, class... Items, class Function>
KOHORT_IMPL_FUNCTION decltype(auto) team_callable(const Function& function) {
  return checked_callable<CallerBackend<Caller>, Items...>(function);
}

template <class Caller, class Function, class... Items>
using TeamCallable = ConstCallable<CallerBackend<Caller>, Function, Items...>;

template <Concepts::TeamCaller Caller>
KOHORT_IMPL_FUNCTION char* buffer_of([[maybe_unused]] const Caller& caller) {
  if constexpr (has_buffer<Caller>) {
    return caller.buffer;
  } else {
    return CallerBackend<Caller>::static_storage();
  }
}

}  // namespace Impl

/// Returns what to give an algorithm of the whole team in place of the member, so that it works in
/// `scratch` and the kernel gets no static buffer. Needs `scratch` to be a contiguous View of at
/// least `team_buffer_size` bytes, at either level. The View's contents are lost, and it is free
/// again when the algorithm returns.
template <Concepts::TeamMember Member, Concepts::View View>
KOHORT_IMPL_FUNCTION Impl::MemberWithBuffer<Member> with_team_buffer(const Member& member,
                                                                     const View& scratch) {
  return {member, Impl::borrow(scratch, team_buffer_size, Impl::static_storage_alignment)};
}

}  // namespace Kohort::inline KOHORT_MODE
