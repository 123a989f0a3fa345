// SPDX-License-Identifier: Apache-2.0
#pragma once

// Stable selection and partition of a tile, in place, in any arrangement but Striped. All threads
// call. `keep` is a predicate on items or a tile of flags.

#include <Kohort/exchange.hpp>
#include <Kohort/impl/selection.hpp>
#include <Kohort/tile/impl/scan.hpp>

namespace Kohort::inline KOHORT_MODE {

/// The step for `select` and `partition`.
template <class T>
struct Select : Impl::Steps<T, Exchange<T>, Impl::PerSubgroupStep<int>> {};

namespace Impl {

/// Calls `visit(i, rank)` for each valid item, where `rank` counts the flagged items before it.
/// Returns the number of flagged items.
template <class Team, class Tile, class Flags, class Visit>
KOHORT_IMPL_FUNCTION int rank_flagged(const Team& team, const Tile& tile, const Flags& flags,
                                      const Visit& visit) {
  return scan_tile(
             team, tile, [&](int i) { return flags[i] ? 1 : 0; }, Partial<int, Plus>(), Plus{},
             [&](int i, int before, int) { visit(i, before); })
      .value();
}

template <class Team, class T, class Layout>
KOHORT_IMPL_FUNCTION void require_select_room() {
  static_assert(has_room<Team, Select<T>>,
                "Kohort::select and partition: the plan has no room; add Kohort::Select<T> to it");
  require_shape<Team, Tile<T, Layout>>();
}

}  // namespace Impl

/// Moves the selected items to the front, in order, and sets the tile's count to their number,
/// which it returns.
template <Impl::TeamHandle Team, class T, class Layout, class Keep>
KOHORT_IMPL_FUNCTION int select(const Team& team, Tile<T, Layout>& tile, const Keep& keep) {
  Impl::require_select_room<Team, T, Layout>();
  int count = 0;
  if constexpr (Team::threads == 1 && !Layout::spans_subgroups) {
    count = Impl::pack_selected(tile, keep, tile.data(), team.impl_lookahead());
  } else {
    const auto flags = Impl::selected_items(tile, keep);
    auto ranks = tile.template like<int>();
    count = Impl::rank_flagged(team, tile, flags, [&](int i, int rank) { ranks[i] = rank; });
    tile = Impl::scatter_where(team, tile, ranks, [&](int i) { return flags[i]; });
  }
  tile.set_count(count);
  return count;
}

/// Moves the selected items to the front and the others behind them, both in order. Returns the
/// number selected.
template <Impl::TeamHandle Team, class T, class Layout, class Keep>
KOHORT_IMPL_FUNCTION int partition(const Team& team, Tile<T, Layout>& tile, const Keep& keep) {
  Impl::require_select_room<Team, T, Layout>();
  const auto flags = Impl::selected_items(tile, keep);
  auto ranks = tile.template like<int>();
  const int count =
      Impl::rank_flagged(team, tile, flags, [&](int i, int rank) { ranks[i] = rank; });
  for_each_index(
      tile, [&](int i) { ranks[i] = flags[i] ? ranks[i] : count + tile.position(i) - ranks[i]; });
  tile = scatter(team, tile, ranks);
  return count;
}

KOHORT_IMPL_IN_PLACE(select)
KOHORT_IMPL_IN_PLACE(partition)

}  // namespace Kohort::inline KOHORT_MODE
