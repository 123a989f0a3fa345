// SPDX-License-Identifier: Apache-2.0
#pragma once

// Sorts of a View by a team or by one of its threads, with the signatures of Kokkos::Experimental.
// They use no scratch and need not be stable.

#include <Kohort/impl/serial_sort.hpp>
#include <Kohort/impl/sort_views.hpp>
#include <Kohort/impl/subgroup_network.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

/// Sorts with one thread that has no visible vector lanes.
template <class Key, class Value, class Member, class Data, class Compare>
KOHORT_FUNCTION void sort_alone(const Member& member, const Data& data, int count,
                                const Compare& compare) {
  using Backend = BackendOf<Member>;
  if constexpr (Backend::is_gpu) {
    Backend::once_per_thread(member,
                             [&] { network_sort<Key, Value>(data, count, compare, 0, 1, [] {}); });
  } else if (count <= few_keys) {
    sort_few<Key, Value>(data, count, compare);
  } else {
    SerialSort<Key, Value, Data, Compare>(data, compare).sort(count);
  }
}

template <class Caller, class Keys, class Values, class Compare>
KOHORT_FUNCTION void team_sort(const Caller& caller, const Keys& keys, const Values& values,
                               const Compare& compare) {
  using Backend = CallerBackend<Caller>;
  using Key = ItemOf<Keys>;
  using Value = typename StoredValue<Values>::type;
  const auto& member = member_of(caller);
  const auto data = sort_data<Compare>(caller, keys, values);
  const auto count = Backend::unhoisted(static_cast<int>(length(keys)));
  enter_together(member);
  if constexpr (!Backend::is_gpu) {
    // One thread's radix or merge sort outruns a network shared among a CPU team's few.
    if (member.team_rank() == 0) sort_alone<Key, Value>(member, data, count, compare);
    Backend::barrier(member);
  } else if constexpr (Backend::width > 1) {
    subgroup_network_sort<Key, Value>(SubgroupEngine(member, nullptr), data, count, compare);
  } else {
    // A hidden lane gets a number beyond all tasks, and only attends the barriers.
    int worker = count;
    Backend::once_per_thread(member, [&] { worker = member.team_rank(); });
    network_sort<Key, Value>(data, count, compare, worker, member.team_size(),
                             [&] { Backend::barrier(member); });
  }
}

template <class Member, class Keys, class Values, class Compare>
KOHORT_FUNCTION void thread_sort(const Member& member, const Keys& keys, const Values& values,
                                 const Compare& compare) {
  using Backend = BackendOf<Member>;
  using Key = ItemOf<Keys>;
  using Value = typename StoredValue<Values>::type;
  const auto data = sort_data<Compare>(member, keys, values);
  const auto count = Backend::unhoisted(static_cast<int>(length(keys)));
  if constexpr (Backend::width > 1) {
    subgroup_network_sort<Key, Value>(VectorLanes<Backend>(Backend::vector_length(member)), data,
                                      count, compare);
  } else {
    sort_alone<Key, Value>(member, data, count, compare);
  }
}

}  // namespace Impl

/// All threads call, and see the result.
template <Impl::TeamCaller Caller, Impl::AnyView Keys, class Compare = Less>
KOHORT_FUNCTION void sort_team(const Caller& caller, const Keys& keys,
                               const Compare& compare = {}) {
  Impl::team_sort(caller, keys, Impl::NoValues{}, compare);
}

template <Impl::TeamCaller Caller, Impl::AnyView Keys, Impl::AnyView Values, class Compare = Less>
KOHORT_FUNCTION void sort_by_key_team(const Caller& caller, const Keys& keys, const Values& values,
                                      const Compare& compare = {}) {
  Impl::team_sort(caller, keys, values, compare);
}

/// One thread calls, with all its vector lanes, whatever the team's other threads do.
template <Impl::TeamMember Member, Impl::AnyView Keys, class Compare = Less>
KOHORT_FUNCTION void sort_thread(const Member& member, const Keys& keys,
                                 const Compare& compare = {}) {
  Impl::thread_sort(member, keys, Impl::NoValues{}, compare);
}

template <Impl::TeamMember Member, Impl::AnyView Keys, Impl::AnyView Values, class Compare = Less>
KOHORT_FUNCTION void sort_by_key_thread(const Member& member, const Keys& keys,
                                        const Values& values, const Compare& compare = {}) {
  Impl::thread_sort(member, keys, values, compare);
}

}  // namespace Kohort::inline KOHORT_MODE
