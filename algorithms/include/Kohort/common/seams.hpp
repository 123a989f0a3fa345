// SPDX-License-Identifier: Apache-2.0
#pragma once

// Each worker of a parallel merge searches for the start of its share. Under a comparator that is
// no strict weak order, as < is with NaNs, a share may not start where the one before ended, and
// items would be lost and doubled. So sorts check these seams, and undo a merge that tore one.

#include <Kohort/common/key_traits.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// `exists && (forced || compare(a, b))`. The comparator is asked regardless, which saves a branch,
/// if it is Kohort's own or both keys `AreItems` anyway.
template <bool AreItems = false, class Key, class Compare>
KOHORT_IMPL_FUNCTION bool precedes_if(bool exists, bool forced, const Key& a, const Key& b,
                                      const Compare& compare) {
  if constexpr (AreItems || answers_alike<Key, Compare>) {
    const auto precedes = static_cast<bool>(compare(a, b));
    return exists & (forced | precedes);
  } else {
    return exists && (forced || compare(a, b));
  }
}

/// A hash of the seam at `position`, at which the first stretch continues from `next`. The two
/// sides of a whole seam cancel under XOR. One torn seam never does, and several once in 2^64
/// merges.
KOHORT_IMPL_FUNCTION std::uint64_t seam_hash(std::uint64_t position, std::uint64_t next) {
  std::uint64_t bits = position * golden_factor + next;
  bits = (bits ^ bits >> 32U) * golden_factor;
  bits = (bits ^ bits >> 29U) * golden_factor;
  return bits ^ bits >> 32U;
}

/// The ints of scratch that `shares_meet` needs.
template <class Backend>
KOHORT_IMPL_FUNCTION constexpr int seam_slots(int threads) {
  return divide_up(threads, Backend::width) + 1;
}

/// A thread's share of the first stretch.
struct Share {
  int begin = 0;
  /// Negative if the thread has no share.
  int end = -1;
  /// Whether the thread before has a share of the same merge.
  bool follows = false;
};

/// Whether all the subgroup's shares meet, for merges within it.
template <class Group>
KOHORT_IMPL_FUNCTION bool shares_meet(const Group& group, const Share& own) {
  const int before = group.shuffle_up(own.end, 1);
  return group.all(!own.follows || before == own.begin);
}

/// Whether all the team's shares meet. It ends with a team barrier, and another must pass before
/// the next call.
template <class Team, class Group>
KOHORT_IMPL_FUNCTION bool shares_meet(const Team& team, const Group& group, const Share& own,
                                      int* slots) {
  if (team.rank() == 0) slots[0] = 1;
  if (group.lane() == group.width - 1 && own.end >= 0) slots[group.id() + 1] = own.end;
  int before = group.shuffle_up(own.end, 1);
  team.barrier();
  if (own.follows && group.elect()) before = slots[group.id()];
  if (own.follows && before != own.begin) slots[0] = 0;
  team.barrier();
  return slots[0] != 0;
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
