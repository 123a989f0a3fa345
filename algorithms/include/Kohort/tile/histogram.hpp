// SPDX-License-Identifier: Apache-2.0
#pragma once

// Counting a tile of bin indices into a View that only this team uses, best one in scratch.
// All threads call, and all see the counts on return. `no_bin` is skipped, and any other bin
// outside the View aborts.

#include <Kohort/team.hpp>
#include <Kohort/tile/impl/counting.hpp>

namespace Kohort::inline KOHORT_MODE {

/// Sizes the shape for histograms. They need no scratch beyond your counts, so a plan may leave it
/// out.
template <class T>
struct Histogram : Impl::Steps<T> {};

/// Adds to the counts that are there, instead of starting from zero.
struct Accumulate {};

namespace Impl {

template <class Mode, class Team, class Bins, class Counts, class Visit>
KOHORT_IMPL_FUNCTION void count_tile(const Team& team, const Bins& bins, const Counts& counts,
                                     const Visit& visit) {
  static_assert(is_one_of<Mode, void, Accumulate>,
                "Kohort::histogram takes Accumulate as its option");
  require_bins<Counts>();
  team.barrier();
  if constexpr (std::is_void_v<Mode>) {
    for (std::size_t bin = team.rank(); bin < counts.extent(0); bin += team.size()) counts(bin) = 0;
    team.barrier();
  }
  for_each_index(bins, [&](int i) {
    visit(i, count_one<typename Team::backend_type>(counts, bins[i], Team::threads == 1));
  });
  team.barrier();
}

}  // namespace Impl

/// Sets `counts(b)` to the number of valid items that equal b, or with the option `Accumulate` adds
/// it.
template <class Mode = void, Impl::TeamHandle Team, Impl::AnyTile Bins, Impl::AnyView Counts>
KOHORT_IMPL_FUNCTION void histogram(const Team& team, const Bins& bins, const Counts& counts) {
  Impl::count_tile<Mode>(team, bins, counts, [](int, auto) {});
}

/// As `histogram`, and returns each item's rank in its bin. A bin's ranks are distinct but in no
/// set order; `radix_rank` keeps order.
template <class Mode = void, Impl::TeamHandle Team, Impl::AnyTile Bins, Impl::AnyView Counts>
KOHORT_IMPL_FUNCTION auto ranked_histogram(const Team& team, const Bins& bins,
                                           const Counts& counts) {
  auto ranks = bins.template like<typename Counts::non_const_value_type>();
  Impl::count_tile<Mode>(team, bins, counts, [&](int i, auto rank) { ranks[i] = rank; });
  return KOHORT_IMPL_CAPTURED(ranks);
}

}  // namespace Kohort::inline KOHORT_MODE
