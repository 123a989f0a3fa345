// SPDX-License-Identifier: Apache-2.0
#pragma once

// Atomics on a tile of keys. A thread merges its own runs of equal keys, then its subgroup merges.
// Around an update of a scratch View the team synchronises.

#include <Kohort/impl/runs.hpp>
#include <Kohort/team.hpp>

namespace Kohort::inline KOHORT_MODE {

/// Sizes the shape for the keyed updates. They need no scratch, so a plan may leave it out.
template <class T>
struct Keyed : Impl::Steps<T> {};

/// Atomically adds each valid value to `sums[key]`: a rank-1 View, a pointer, or the `access()` of
/// a `ScatterView`, which gets plain additions if it is not atomic. All threads call.
template <Impl::TeamHandle Team, Impl::AnyTile Keys, Impl::AnyTile Values, class Sums>
KOHORT_IMPL_FUNCTION void keyed_add(const Team& team, const Keys& keys, const Values& values,
                                    const Sums& sums) {
  Impl::require_matching(keys, values);
  Impl::barrier_if_scratch<Sums>(team);
  Impl::Runs<Keys, Sums>(keys, sums, team.impl_lookahead()).add(values);
  Impl::barrier_if_scratch<Sums>(team);
}

/// Adds 1 to `counts[key]` for each valid key, as `keyed_add` does. All threads call.
template <Impl::TeamHandle Team, Impl::AnyTile Keys, class Counts>
KOHORT_IMPL_FUNCTION void keyed_inc(const Team& team, const Keys& keys, const Counts& counts) {
  Impl::barrier_if_scratch<Counts>(team);
  Impl::Runs<Keys, Counts>(keys, counts, team.impl_lookahead()).count();
  Impl::barrier_if_scratch<Counts>(team);
}

/// The tile of `atomic_fetch_add(&counters[key], 1)` for each valid key. All threads call.
template <Impl::TeamHandle Team, Impl::AnyTile Keys, class Counters>
KOHORT_IMPL_FUNCTION auto keyed_fetch_inc(const Team& team, const Keys& keys,
                                          const Counters& counters) {
  static_assert(!Impl::AnyScatterView<Counters> && !Impl::AnyScatterAccess<Counters>,
                "Kohort::keyed_fetch_inc: a ScatterView has no old values to give; use a View");
  using Runs = Impl::Runs<Keys, Counters>;
  static_assert(std::is_integral_v<typename Runs::value_type>,
                "Kohort::keyed_fetch_inc: the counters must be integers");
  auto slots = keys.template like<typename Runs::value_type>();
  Impl::barrier_if_scratch<Counters>(team);
  Runs(keys, counters, team.impl_lookahead()).take_slots(slots);
  Impl::barrier_if_scratch<Counters>(team);
  return slots;
}

namespace Experimental {

/// Adds several values for each valid key, as `atomic_add_many` does: `values(i)` is a
/// Kokkos::Array for the thread's item i, and `targets(key)` an Array of as many pointers into
/// global memory. Different keys must differ in their first target. All threads call.
template <Impl::TeamHandle Team, Impl::AnyTile Keys, class Values, class Targets>
KOHORT_IMPL_FUNCTION void keyed_add_many(const Team&, const Keys& keys, const Values& values,
                                         const Targets& targets) {
  using Backend = typename Team::backend_type;
  Impl::require_shape<Team, Keys>();
  Impl::require_callable<Backend, const Values, const int>();
  Impl::require_callable<Backend, const Targets, const typename Keys::value_type>();
  using Sums = std::remove_cvref_t<decltype(values(0))>;
  const auto add_to = [&](Sums& sums, int i) KOHORT_IMPL_INLINE_LAMBDA {
    const Sums own = values(i);
    KOHORT_IMPL_UNROLL
    for (std::size_t j = 0; j < Sums::size(); ++j)
      sums[j] = Impl::Wrapping<Plus>{}(sums[j], own[j]);
  };
  if constexpr (Backend::is_gpu) {
    Sums sums{};
    for_each_index(keys, [&](int i) KOHORT_IMPL_INLINE_LAMBDA {
      add_to(sums, i);
      if (i + 1 < Keys::items && keys.valid(i + 1) && keys[i + 1] == keys[i]) return;
      Kohort::Experimental::atomic_add_many(targets(keys[i]), sums);
      sums = {};
    });
  } else {
    int starts[Keys::items + 1];
    const int runs = Impl::list_runs<Keys::items>(keys.data(), keys.own_count(), starts);
    for (int run = 0; run < runs; ++run) {
      const auto places = targets(keys[starts[run]]);
      for (std::size_t j = 0; j < Sums::size(); ++j) Backend::prefetch_for_write(places[j]);
      Sums sums{};
      for (int i = starts[run]; i < starts[run + 1]; ++i) add_to(sums, i);
      Kohort::Experimental::atomic_add_many(places, sums);
    }
  }
}

}  // namespace Experimental
}  // namespace Kohort::inline KOHORT_MODE
