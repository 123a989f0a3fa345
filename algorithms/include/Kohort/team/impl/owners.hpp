// SPDX-License-Identifier: Apache-2.0
#pragma once

// The threads that own a table in scratch: a team, a subgroup, or one thread with its vector lanes.

#include <Kohort/impl/updates.hpp>
#include <Kohort/subgroup_scan.hpp>
#include <Kohort/team/impl/vector_lanes.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// Where the caller's items start among those of all owners, and how many those are.
struct OwnersShare {
  int first;
  int total;
};

/// All threads of a team, or if not `WholeTeam` the vector lanes of one.
template <class Member, bool WholeTeam>
class MemberOwners {
 public:
  using Backend = BackendOf<Member>;

  KOHORT_IMPL_FUNCTION explicit MemberOwners(const Member& member) : m_member(member) {
    require_subgroups(member);
  }

  KOHORT_IMPL_FUNCTION int size() const {
    return WholeTeam ? Backend::thread_count(m_member) : Backend::vector_length(m_member);
  }
  KOHORT_IMPL_FUNCTION int rank() const {
    return WholeTeam ? Backend::thread_rank(m_member)
                     : Backend::thread_rank(m_member) & (size() - 1);
  }
  /// Which of the team's tables is theirs, and how many it needs.
  KOHORT_IMPL_FUNCTION int table() const { return WholeTeam ? 0 : m_member.team_rank(); }
  KOHORT_IMPL_FUNCTION int tables() const { return WholeTeam ? 1 : m_member.team_size(); }
  /// Whether nothing runs beside the caller, so that it needs no atomics.
  KOHORT_IMPL_FUNCTION bool alone() const {
    return size() == 1 && (!Backend::is_gpu || Backend::sees_vector_lanes);
  }

  KOHORT_IMPL_FUNCTION void barrier() const {
    if constexpr (WholeTeam) {
      if (!alone()) Backend::barrier(m_member);
    } else {
      sync_lanes(m_member);
    }
  }

  /// Runs `work` once for each rank, however many hidden lanes there are.
  template <class Work>
  KOHORT_IMPL_FUNCTION void once(const Work& work) const {
    Backend::once_per_thread(m_member, work);
  }

  /// `counter` is the owners' own, and no longer read. The result's `first` is for use in `once`.
  template <class Counter>
  KOHORT_IMPL_FUNCTION OwnersShare share(int amount, Counter* counter) const {
    if (alone()) return {0, amount};
    if (rank() == 0) once([&] { *counter = 0; });
    barrier();
    Counter first = 0;
    once([&] {
      if (amount != 0)
        first = Backend::template atomic_fetch<AddUpdate>(counter, static_cast<Counter>(amount));
    });
    barrier();
    return {static_cast<int>(first), static_cast<int>(*counter)};
  }

 private:
  const Member& m_member;
};

/// The lanes of a subgroup. The members are those of MemberOwners.
template <class Group>
class SubgroupOwners {
 public:
  using Backend = typename Group::backend_type;

  KOHORT_IMPL_FUNCTION explicit SubgroupOwners(const Group& group) : m_group(group) {}

  KOHORT_IMPL_FUNCTION int size() const { return m_group.size(); }
  KOHORT_IMPL_FUNCTION int rank() const { return m_group.lane(); }
  KOHORT_IMPL_FUNCTION int table() const { return m_group.id(); }
  KOHORT_IMPL_FUNCTION int tables() const { return m_group.count(); }
  KOHORT_IMPL_FUNCTION static constexpr bool alone() { return Group::width == 1; }
  KOHORT_IMPL_FUNCTION void barrier() const { m_group.barrier(); }

  template <class Work>
  KOHORT_IMPL_FUNCTION void once(const Work& work) const {
    work();
  }

  template <class Counter>
  KOHORT_IMPL_FUNCTION OwnersShare share(int amount, Counter*) const {
    const int through = Kohort::inclusive_scan(m_group, amount);
    return {through - amount, m_group.broadcast(through, size() - 1)};
  }

 private:
  Group m_group;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
