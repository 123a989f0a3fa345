// SPDX-License-Identifier: Apache-2.0
#pragma once

// Atomics on a tile of keys. A thread merges its own runs of equal keys, then its subgroup merges.

#include <Kohort/impl/runs.hpp>
#include <Kohort/team.hpp>

namespace Kohort::inline KOHORT_MODE {

/// The step for `keyed_add`, `keyed_count` and `keyed_slots`. It needs no scratch.
template <class T>
struct Keyed : Impl::Steps<T> {};

/// Atomically adds each valid value to `sums[key]`, a rank-1 View or a pointer. All threads call.
template <Impl::TeamHandle Team, Impl::AnyTile Keys, Impl::AnyTile Values, class Sums>
KOHORT_FUNCTION void keyed_add(const Team&, const Keys& keys, const Values& values,
                               const Sums& sums) {
  Impl::require_matching(keys, values);
  Impl::Runs<Keys, Sums>(keys, sums).add(values);
}

/// Atomically adds 1 to `counts[key]` for each valid key. All threads call.
template <Impl::TeamHandle Team, Impl::AnyTile Keys, class Counts>
KOHORT_FUNCTION void keyed_count(const Team&, const Keys& keys, const Counts& counts) {
  Impl::Runs<Keys, Counts>(keys, counts).count();
}

/// The tile of `atomic_fetch_add(&counters[key], 1)` for each valid key. All threads call.
template <Impl::TeamHandle Team, Impl::AnyTile Keys, class Counters>
KOHORT_FUNCTION auto keyed_slots(const Team&, const Keys& keys, const Counters& counters) {
  using Runs = Impl::Runs<Keys, Counters>;
  static_assert(std::is_integral_v<typename Runs::value_type>,
                "Kohort::keyed_slots: the counters must be integers");
  auto slots = keys.template like<typename Runs::value_type>();
  Runs(keys, counters).take_slots(slots);
  return slots;
}

}  // namespace Kohort::inline KOHORT_MODE
