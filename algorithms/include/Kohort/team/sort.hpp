// SPDX-License-Identifier: Apache-2.0
#pragma once

// Sorts of a View by a team or by one of its threads, with the signatures of Kokkos::Experimental.

#include <Kohort/team/impl/sort_views.hpp>
#include <Kohort/team/impl/subgroup_network.hpp>
#include <Kohort/team/impl/vector_lanes.hpp>
#include <Kohort/thread/sort.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Concepts {

/// A View, or what has the `non_const_value_type`, `extent` and call of one, as a DynRankView has.
template <class T>
concept ViewLike = View<T> || requires(const T& view) {
  typename T::non_const_value_type;
  view.extent(0);
  view(0);
};

}  // namespace Concepts

namespace Impl {

/// Sorts with one thread that has no visible vector lanes.
template <class Member, class Data, class Compare>
KOHORT_IMPL_FUNCTION void sort_alone(const Member& member, const Data& data, int count,
                                     const Compare& compare) {
  using Backend = BackendOf<Member>;
  if constexpr (Backend::is_gpu) {
    Backend::once_per_thread(member, [&] { network_sort(data, count, compare, 0, 1, [] {}); });
  } else if (count <= few_keys) {
    sort_few(data, count, compare);
  } else {
    SerialSort<Data, Compare>(data, compare).sort(count);
  }
}

template <class Caller, class Keys, class Values, class Compare>
KOHORT_IMPL_FUNCTION void team_sort(const Caller& caller, const Keys& keys, const Values& values,
                                    const Compare& compare) {
  using Backend = CallerBackend<Caller>;
  const auto& member = member_of(caller);
  const auto in = sort_input<Compare>(caller, keys, values);
  enter_together(member);
  if constexpr (!are_plain_pairs<decltype(in.data)>) {
    const GeneralStrategy team(member, nullptr);
    sort_by_swaps<Backend>(in.data, in.count, compare,
                           [&](std::int64_t count, const auto& visit)
                               KOHORT_IMPL_INLINE_LAMBDA { team.for_each(count, visit); });
  } else if constexpr (!Backend::is_gpu) {
    // One thread's radix or merge sort outruns a network shared among a CPU team's few.
    if (member.team_rank() == 0) sort_alone(member, in.data, in.count, compare);
    Backend::barrier(member);
  } else if constexpr (Backend::width > 1) {
    subgroup_network_sort(SubgroupStrategy(member, nullptr), in.data, in.count, compare);
  } else {
    // A hidden lane gets a number beyond all tasks, and only attends the barriers.
    int worker = in.count;
    Backend::once_per_thread(member, [&] { worker = member.team_rank(); });
    network_sort(in.data, in.count, compare, worker, member.team_size(),
                 [&] { Backend::barrier(member); });
  }
}

template <class Member, class Keys, class Values, class Compare>
KOHORT_IMPL_FUNCTION void thread_sort(const Member& member, const Keys& keys, const Values& values,
                                      const Compare& compare) {
  using Backend = BackendOf<Member>;
  const auto in = sort_input<Compare>(member, keys, values);
  if constexpr (!are_plain_pairs<decltype(in.data)>) {
    sync_lanes(member);
    sort_by_swaps<Backend>(in.data, in.count, compare,
                           [&](std::int64_t count, const auto& visit) KOHORT_IMPL_INLINE_LAMBDA {
                             for_each_in_lanes(member, count, visit);
                           });
  } else if constexpr (Backend::has_varying_width) {
    // Lanes beyond the first subgroup of a long vector wait for it, in lockstep.
    require_subgroups(member);
    const int lanes = Backend::vector_length(member);
    Backend::sync(Backend::all_lanes());
    if (Backend::thread_rank(member) % lanes < Backend::width) {
      subgroup_network_sort(VectorLanes<Backend>(smaller(lanes, Backend::width)), in.data, in.count,
                            compare);
    }
    Backend::sync(Backend::all_lanes());
  } else if constexpr (Backend::width > 1) {
    subgroup_network_sort(VectorLanes<Backend>(Backend::vector_length(member)), in.data, in.count,
                          compare);
  } else {
    sort_alone(member, in.data, in.count, compare);
  }
}

}  // namespace Impl

/// Sorts up to 2^30 keys, not stably. `compare` must be a strict weak order. Needs no scratch, but
/// 64 KiB of stack on a CPU.
template <Concepts::TeamCaller Caller, Concepts::ViewLike Keys, class Compare = Less>
KOHORT_IMPL_FUNCTION void sort_team(const Caller& caller, const Keys& keys,
                                    const Compare& compare = {}) {
  KOHORT_IMPL_EXPECT_OUTPUT(sort_team, keys);
  KOHORT_IMPL_EXPECT(!Concepts::View<Compare>, sort_team, compare,
                     "is a View; to move values with their keys, call sort_by_key_team");
  using Key = typename Keys::non_const_value_type;
  KOHORT_IMPL_EXPECT_FUNCTION(sort_team, compare, Key, Key);
  Impl::team_sort(caller, Impl::as_sequence(keys), Impl::NoValues{},
                  Impl::team_callable<Caller, Key, Key>(compare));
}

/// A `sort_team` that moves each value with its key. It aborts if there are fewer values than keys.
/// Needs no scratch, but 64 KiB of stack on a CPU.
template <Concepts::TeamCaller Caller, Concepts::ViewLike Keys, Concepts::ViewLike Values,
          class Compare = Less>
KOHORT_IMPL_FUNCTION void sort_by_key_team(const Caller& caller, const Keys& keys,
                                           const Values& values, const Compare& compare = {}) {
  KOHORT_IMPL_EXPECT_OUTPUT(sort_by_key_team, keys);
  KOHORT_IMPL_EXPECT_OUTPUT(sort_by_key_team, values);
  using Key = typename Keys::non_const_value_type;
  KOHORT_IMPL_EXPECT_FUNCTION(sort_by_key_team, compare, Key, Key);
  Impl::team_sort(caller, Impl::as_sequence(keys), Impl::as_sequence(values),
                  Impl::team_callable<Caller, Key, Key>(compare));
}

/// A `sort_team` by one thread. One thread calls, with all its vector lanes, whatever the team's
/// other threads do. Needs no scratch, but 64 KiB of stack on a CPU.
template <Concepts::TeamMember Caller, Concepts::ViewLike Keys, class Compare = Less>
KOHORT_IMPL_FUNCTION void sort_thread(const Caller& member, const Keys& keys,
                                      const Compare& compare = {}) {
  KOHORT_IMPL_EXPECT_OUTPUT(sort_thread, keys);
  KOHORT_IMPL_EXPECT(!Concepts::View<Compare>, sort_thread, compare,
                     "is a View; to move values with their keys, call sort_by_key_thread");
  using Key = typename Keys::non_const_value_type;
  KOHORT_IMPL_EXPECT_FUNCTION(sort_thread, compare, Key, Key);
  Impl::thread_sort(member, Impl::as_sequence(keys), Impl::NoValues{},
                    Impl::team_callable<Caller, Key, Key>(compare));
}

/// A `sort_by_key_team` by one thread. One thread calls, with all its vector lanes, whatever the
/// team's other threads do. Needs no scratch, but 64 KiB of stack on a CPU.
template <Concepts::TeamMember Caller, Concepts::ViewLike Keys, Concepts::ViewLike Values,
          class Compare = Less>
KOHORT_IMPL_FUNCTION void sort_by_key_thread(const Caller& member, const Keys& keys,
                                             const Values& values, const Compare& compare = {}) {
  KOHORT_IMPL_EXPECT_OUTPUT(sort_by_key_thread, keys);
  KOHORT_IMPL_EXPECT_OUTPUT(sort_by_key_thread, values);
  using Key = typename Keys::non_const_value_type;
  KOHORT_IMPL_EXPECT_FUNCTION(sort_by_key_thread, compare, Key, Key);
  Impl::thread_sort(member, Impl::as_sequence(keys), Impl::as_sequence(values),
                    Impl::team_callable<Caller, Key, Key>(compare));
}

}  // namespace Kohort::inline KOHORT_MODE
