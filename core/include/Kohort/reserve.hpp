// SPDX-License-Identifier: Apache-2.0
#pragma once

// Taking ranges from one counter, with one atomic for a whole subgroup or team.

#include <Kohort/impl/updates.hpp>
#include <Kohort/subgroup_scan.hpp>
#include <Kohort/team.hpp>

namespace Kohort::inline KOHORT_MODE {

/// The counter grows, and ranges start at its old value. The default.
struct Up : Impl::Option<Impl::DirectionKind> {};
/// The counter shrinks, and ranges end at its old value.
struct Down : Impl::Option<Impl::DirectionKind> {};

/// The step for `reserve` and `reserve_if` on a team.
struct Reserve : Impl::Step<char> {
  template <class Backend, int Threads, int Items>
  static constexpr std::size_t scratch_bytes = Threads <= Backend::width
                                                   ? 0
                                                   : (Impl::divide_up(Threads, Backend::width)) *
                                                         sizeof(std::uint64_t);
};

namespace Impl {

template <class Counter>
KOHORT_IMPL_FUNCTION void require_counter() {
  static_assert(std::is_integral_v<Counter> && !std::is_const_v<Counter> && sizeof(Counter) >= 4,
                "Kohort: a counter is a non-const integer of 32 or 64 bits");
}

/// Moves the counter by `total`, and returns the start of the range that it passed over.
template <class Backend, class Direction, class Counter>
KOHORT_IMPL_FUNCTION Counter take_range(Counter* counter, Counter total) {
  static_assert(is_one_of<Direction, Up, Down>, "Kohort::reserve takes Up or Down as its option");
  if constexpr (std::is_same_v<Direction, Up>) {
    return Backend::template atomic_fetch<AddUpdate>(counter, total);
  } else {
    return Wrapping<Minus>{}(Backend::template atomic_fetch<SubUpdate>(counter, total), total);
  }
}

/// The start of the caller's subgroup's range, given that subgroup's `total` in every lane.
template <class Direction, SubgroupHandle Group, class Counter>
KOHORT_IMPL_FUNCTION Counter subgroup_start(const Group& group, Counter* counter, Counter total) {
  Counter start = 0;
  group.barrier();
  if (group.elect()) start = take_range<typename Group::backend_type, Direction>(counter, total);
  group.barrier();
  return group.broadcast(start);
}

template <class Direction, TeamHandle Team, class Counter>
KOHORT_IMPL_FUNCTION Counter subgroup_start(const Team& team, Counter* counter, Counter total) {
  static_assert(has_room<Team, Reserve>,
                "Kohort::reserve: the plan has no room; add Kohort::Reserve to it");
  const auto group = team.subgroup();
  if constexpr (Team::subgroups == 1) {
    return subgroup_start<Direction>(group, counter, total);
  } else {
    // Each subgroup's total is replaced by its start.
    auto* slots = reinterpret_cast<Counter*>(team.impl_scratch());
    team.barrier();
    if (group.elect()) slots[group.id()] = total;
    team.barrier();
    if (team.rank() == 0) {
      Counter sum = 0;
      for (int i = 0; i < Team::subgroups; ++i) sum = Wrapping<Plus>{}(sum, slots[i]);
      Counter start = take_range<typename Team::backend_type, Direction>(counter, sum);
      for (int i = 0; i < Team::subgroups; ++i) {
        const Counter amount = slots[i];
        slots[i] = start;
        start = Wrapping<Plus>{}(start, amount);
      }
    }
    team.barrier();
    return slots[group.id()];
  }
}

template <class T>
concept GroupHandle = SubgroupHandle<T> || TeamHandle<T>;

template <GroupHandle Group>
KOHORT_IMPL_FUNCTION auto subgroup_of(const Group& group) {
  if constexpr (TeamHandle<Group>) {
    return group.subgroup();
  } else {
    return group;
  }
}

}  // namespace Impl

/// Takes `amount` slots for the caller, and returns the first. The ranges adjoin, in thread order.
/// All threads of the subgroup or team call, with the same counter: an integer of 32 or 64 bits. A
/// team needs `Reserve`.
template <class Direction = Up, Impl::GroupHandle Group, class Counter>
KOHORT_IMPL_FUNCTION Counter reserve(const Group& group, Counter* counter,
                                     std::type_identity_t<Counter> amount) {
  Impl::require_counter<Counter>();
  constexpr Impl::Wrapping<Plus> plus;
  const auto lanes = Impl::subgroup_of(group);
  const Counter through = inclusive_scan(lanes, amount, plus);
  const Counter total = lanes.broadcast(through, lanes.size() - 1);
  return plus(Impl::subgroup_start<Direction>(group, counter, total),
              Impl::Wrapping<Minus>{}(through, amount));
}

/// As `reserve`, but cheaper: threads whose predicate holds take `each` slots, which is the same
/// number for all. The result means nothing to the others. All threads of the subgroup or team
/// call. A team needs `Reserve`.
template <class Direction = Up, Impl::GroupHandle Group, class Counter>
KOHORT_IMPL_FUNCTION Counter reserve_if(const Group& group, Counter* counter, bool predicate,
                                        std::type_identity_t<Counter> each = 1) {
  Impl::require_counter<Counter>();
  const auto lanes = Impl::subgroup_of(group);
  const LaneMask takers = lanes.ballot(predicate);
  if constexpr (Impl::SubgroupHandle<Group>) {
    if (takers == 0) return 0;
  }
  const auto slots_of = [&](int threads) {
    return Impl::Wrapping<Multiplies>{}(static_cast<Counter>(threads), each);
  };
  return Impl::Wrapping<Plus>{}(
      Impl::subgroup_start<Direction>(group, counter, slots_of(lanes.size_of(takers))),
      slots_of(lanes.rank_among(takers)));
}

}  // namespace Kohort::inline KOHORT_MODE
