// SPDX-License-Identifier: Apache-2.0
#pragma once

// The vector lanes of one thread, working together whatever the team's other threads do.

#include <Kohort/subgroup.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// A thread's vector lanes, as a team of one subgroup whose width is not a constant.
template <class Backend>
class VectorLanes {
 public:
  using backend_type = Backend;
  /// An upper limit.
  static constexpr int width = Backend::width;

  KOHORT_IMPL_FUNCTION explicit VectorLanes(int lanes) : m_lanes(lanes) {}

  KOHORT_IMPL_FUNCTION int size() const { return Backend::unhoisted(m_lanes); }
  KOHORT_IMPL_FUNCTION int lane() const {
    return Backend::unhoisted(Backend::lane()) & (m_lanes - 1);
  }
  KOHORT_IMPL_FUNCTION int rank() const { return lane(); }
  KOHORT_IMPL_FUNCTION static int id() { return 0; }
  KOHORT_IMPL_FUNCTION static int whole_subgroups() { return 1; }
  KOHORT_IMPL_FUNCTION VectorLanes subgroup() const { return *this; }

  KOHORT_IMPL_FUNCTION void barrier() const {
    if (m_lanes > 1) Backend::sync(mask());
  }

  template <class T>
  KOHORT_IMPL_FUNCTION T broadcast(const T& value, int source) const {
    return shuffle<Backend>(mask(), value, first() + source);
  }

  /// How many lanes' predicates hold: of those below the caller, and of all.
  KOHORT_IMPL_FUNCTION Kokkos::pair<int, int> count(bool predicate) const {
    const auto votes = Backend::ballot(mask(), predicate);
    return {count_bits(votes & low_bits<typename Backend::Mask>(first() + lane())),
            count_bits(votes)};
  }

 private:
  KOHORT_IMPL_FUNCTION int first() const { return Backend::unhoisted(Backend::lane()) & -m_lanes; }
  KOHORT_IMPL_FUNCTION auto mask() const {
    return low_bits<typename Backend::Mask>(m_lanes) << first();
  }

  int m_lanes;
};

/// Waits for the thread's lanes, visible or not, and makes their writes visible to one another.
template <class Member>
KOHORT_IMPL_FUNCTION void sync_lanes(const Member& member) {
  using Backend = BackendOf<Member>;
  if constexpr (Backend::has_varying_width) {
    // A vector may be longer than a subgroup, and then runs in lockstep.
    Backend::sync(Backend::all_lanes());
  } else if constexpr (Backend::width > 1) {
    VectorLanes<Backend>(Backend::vector_length(member)).barrier();
  } else if constexpr (Backend::is_gpu) {
    Backend::once_per_thread(member, [] {});
  }
}

/// Shares out the calls `visit(i)` among the thread's lanes, and waits for all.
template <class Member, class Visit>
KOHORT_IMPL_FUNCTION void for_each_in_lanes(const Member& member, std::int64_t count,
                                            const Visit& visit) {
  using Backend = BackendOf<Member>;
  const int lanes = Backend::vector_length(member);
  Backend::once_per_thread(member, [&]() KOHORT_IMPL_INLINE_LAMBDA {
    KOHORT_IMPL_NO_UNROLL
    for (std::int64_t i = Backend::thread_rank(member) & (lanes - 1); i < count; i += lanes)
      visit(i);
  });
  if constexpr (Backend::width > 1) sync_lanes(member);
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
