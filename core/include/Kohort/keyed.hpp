// SPDX-License-Identifier: Apache-2.0
#pragma once

// Atomics on a tile of keys. A thread merges its own runs of equal keys, then its subgroup merges.
// Around an update of a scratch View the team synchronises.

#include <Kohort/impl/runs.hpp>
#include <Kohort/team.hpp>

namespace Kohort::inline KOHORT_MODE {

/// The step for `keyed_add`, `keyed_count` and `keyed_slots`. It needs no scratch.
template <class T>
struct Keyed : Impl::Steps<T> {};

/// Atomically adds each valid value to `sums[key]`, a rank-1 View or a pointer. All threads call.
template <Impl::TeamHandle Team, Impl::AnyTile Keys, Impl::AnyTile Values, class Sums>
KOHORT_FUNCTION void keyed_add(const Team& team, const Keys& keys, const Values& values,
                               const Sums& sums) {
  Impl::require_matching(keys, values);
  Impl::barrier_if_scratch<Sums>(team);
  Impl::Runs<Keys, Sums>(keys, sums).add(values);
  Impl::barrier_if_scratch<Sums>(team);
}

/// Atomically adds 1 to `counts[key]` for each valid key. All threads call.
template <Impl::TeamHandle Team, Impl::AnyTile Keys, class Counts>
KOHORT_FUNCTION void keyed_count(const Team& team, const Keys& keys, const Counts& counts) {
  Impl::barrier_if_scratch<Counts>(team);
  Impl::Runs<Keys, Counts>(keys, counts).count();
  Impl::barrier_if_scratch<Counts>(team);
}

/// The tile of `atomic_fetch_add(&counters[key], 1)` for each valid key. All threads call.
template <Impl::TeamHandle Team, Impl::AnyTile Keys, class Counters>
KOHORT_FUNCTION auto keyed_slots(const Team& team, const Keys& keys, const Counters& counters) {
  using Runs = Impl::Runs<Keys, Counters>;
  static_assert(std::is_integral_v<typename Runs::value_type>,
                "Kohort::keyed_slots: the counters must be integers");
  auto slots = keys.template like<typename Runs::value_type>();
  Impl::barrier_if_scratch<Counters>(team);
  Runs(keys, counters).take_slots(slots);
  Impl::barrier_if_scratch<Counters>(team);
  return slots;
}

}  // namespace Kohort::inline KOHORT_MODE
