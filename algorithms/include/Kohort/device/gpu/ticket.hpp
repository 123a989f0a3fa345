// SPDX-License-Identifier: Apache-2.0
#pragma once

// Numbering teams in the order in which they start. A team may then wait for any with a lower
// number, since that one is running.

#include <Kohort/device/launch/teams.hpp>
#include <Kohort/impl/updates.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// Adds 1 to the counter, and gives its old value to the whole team through `slot`.
template <class Team>
KOHORT_IMPL_FUNCTION std::int64_t take_ticket(const Team& team, std::uint64_t* counter,
                                              std::int64_t& slot) {
  if (team.rank() == 0) {
    slot = static_cast<std::int64_t>(
        Team::backend_type::template atomic_fetch<AddUpdate>(counter, std::uint64_t{1}));
  }
  team.barrier();
  return slot;
}

/// True for the last team of a launch to call, which then sees what the others wrote before.
/// `arrivals` starts and ends as zero.
template <class Team>
KOHORT_IMPL_FUNCTION bool is_last_to_arrive(const Team& team, std::uint64_t* arrivals,
                                            std::int64_t& slot) {
  team.barrier();
  if (team.member().league_size() == 1) return true;
  if (team.rank() == 0) Kokkos::memory_fence();
  if (take_ticket(team, arrivals, slot) != team.member().league_size() - 1) return false;
  Kokkos::memory_fence();
  if (team.rank() == 0) *arrivals = 0;
  return true;
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
