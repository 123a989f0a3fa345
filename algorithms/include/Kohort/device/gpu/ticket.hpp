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

}  // namespace Kohort::inline KOHORT_MODE::Impl
