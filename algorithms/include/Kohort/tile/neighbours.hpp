// SPDX-License-Identifier: Apache-2.0
#pragma once

// Each item with the one before or after it, in any arrangement but Striped. All threads call.
// `before` and `after` point to the items on either side of the tile's valid ones, or are null
// where there is none; they are the same in all threads.

#include <Kohort/tile/impl/subgroup_totals.hpp>

namespace Kohort::inline KOHORT_MODE {

/// The step for `shift_right`, `shift_left`, `adjacent_difference`, `head_flags` and `tail_flags`.
template <class T>
struct Neighbours : Impl::PerSubgroupStep<T> {};

namespace Impl {

/// For each position, the item one position away: the earlier if `Step` is -1, the later if 1.
/// A position at the tile's edge gets any item.
template <int Step, class Team, class T, class Layout>
KOHORT_IMPL_FUNCTION Tile<T, Layout> neighbours(const Team& team, const Tile<T, Layout>& tile) {
  static_assert(!Layout::spans_subgroups,
                "Kohort: shifts, differences and flags cannot use a Striped tile; load it in the "
                "default arrangement, or call Kohort::exchange<Kohort::Blocked>");
  constexpr int run = Layout::run;
  constexpr int rows = Layout::rows;
  // Within a run, `giver` is the item that another thread needs and `taker` the one that needs one.
  constexpr int giver = Step < 0 ? run - 1 : 0;
  constexpr int taker = run - 1 - giver;
  const auto group = team.subgroup();
  const int giving_lane = Step < 0 ? group.size() - 1 : 0;
  const int taking_lane = group.size() - 1 - giving_lane;

  auto result = tile.template like<T>();
  KOHORT_IMPL_UNROLL
  for (int row = 0; row < rows; ++row) {
    KOHORT_IMPL_UNROLL
    for (int i = 0; i < run; ++i) {
      if (i != taker) result[row * run + i] = tile[row * run + i + Step];
    }
    const int wrapped_row = smaller(larger(row + Step, 0), rows - 1);
    const T given =
        group.lane() == giving_lane ? tile[wrapped_row * run + giver] : tile[row * run + giver];
    result[row * run + taker] =
        group.broadcast(given, group.lane() == taking_lane ? giving_lane : group.lane() + Step);
  }

  if constexpr (Team::subgroups > 1) {
    constexpr int giving_row = Step < 0 ? rows - 1 : 0;
    auto* edges = reinterpret_cast<T*>(team.impl_scratch());
    const int groups = Occupancy<Layout>::subgroups(tile);
    const int source = group.id() + Step;
    team.barrier();
    if (group.lane() == giving_lane && group.id() < groups)
      edges[group.id()] = tile[giving_row * run + giver];
    team.barrier();
    if (group.lane() == taking_lane && source >= 0 && source < groups) {
      result[(rows - 1 - giving_row) * run + taker] = edges[source];
    }
  }
  return result;
}

/// The tile of `pair(item, neighbour)`, with `alone(item)` at the edge if nothing is `outside`.
template <int Step, class Team, class T, class Layout, class Pair, class Alone>
KOHORT_IMPL_FUNCTION auto with_neighbours(const Team& team, const Tile<T, Layout>& tile,
                                          const T* outside, const Pair& pair, const Alone& alone) {
  static_assert(has_room<Team, Neighbours<T>>,
                "Kohort: shifts, differences and flags need Kohort::Neighbours<T> in the plan");
  require_shape<Team, Tile<T, Layout>>();
  const auto others = neighbours<Step>(team, tile);
  const int edge = Step < 0 ? 0 : tile.count() - 1;
  auto result = tile.template like<decltype(alone(tile[0]))>();
  for_each_index(tile, [&](int i) {
    if (tile.position(i) != edge) {
      result[i] = pair(tile[i], others[i]);
    } else {
      result[i] = outside != nullptr ? pair(tile[i], *outside) : alone(tile[i]);
    }
  });
  return KOHORT_IMPL_CAPTURED(result);
}

template <class T>
using Outside = const std::type_identity_t<T>*;

}  // namespace Impl

/// The tile of each item's predecessor. With nothing before it, the first item stays.
template <Impl::TeamHandle Team, class T, class Layout>
KOHORT_IMPL_FUNCTION Tile<T, Layout> shift_right(const Team& team, const Tile<T, Layout>& tile,
                                                 Impl::Outside<T> before = nullptr) {
  return Impl::with_neighbours<-1>(
      team, tile, before, [](const T&, const T& other) { return other; }, Identity{});
}

/// The tile of each item's successor. With nothing after it, the last item stays.
template <Impl::TeamHandle Team, class T, class Layout>
KOHORT_IMPL_FUNCTION Tile<T, Layout> shift_left(const Team& team, const Tile<T, Layout>& tile,
                                                Impl::Outside<T> after = nullptr) {
  return Impl::with_neighbours<1>(
      team, tile, after, [](const T&, const T& other) { return other; }, Identity{});
}

/// The tile of `op(item, predecessor)`. With nothing before it, the first item stays.
template <Impl::TeamHandle Team, class T, class Layout, class Op = Minus>
KOHORT_IMPL_FUNCTION Tile<T, Layout> adjacent_difference(const Team& team,
                                                         const Tile<T, Layout>& tile,
                                                         Impl::Outside<T> before = nullptr,
                                                         const Op& op = {}) {
  Impl::require_callable<typename Team::backend_type, const Op, const T, const T>();
  return Impl::with_neighbours<-1>(
      team, tile, before,
      [&](const T& item, const T& other) { return static_cast<T>(op(item, other)); }, Identity{});
}

/// Flags the items that do not equal their predecessor, or have none.
template <Impl::TeamHandle Team, class T, class Layout, class Equal = EqualTo>
KOHORT_IMPL_FUNCTION Tile<bool, Layout> head_flags(const Team& team, const Tile<T, Layout>& tile,
                                                   Impl::Outside<T> before = nullptr,
                                                   const Equal& equal = {}) {
  Impl::require_callable<typename Team::backend_type, const Equal, const T, const T>();
  return Impl::with_neighbours<-1>(
      team, tile, before, [&](const T& item, const T& other) { return !equal(other, item); },
      [](const T&) { return true; });
}

/// Flags the items that do not equal their successor, or have none.
template <Impl::TeamHandle Team, class T, class Layout, class Equal = EqualTo>
KOHORT_IMPL_FUNCTION Tile<bool, Layout> tail_flags(const Team& team, const Tile<T, Layout>& tile,
                                                   Impl::Outside<T> after = nullptr,
                                                   const Equal& equal = {}) {
  Impl::require_callable<typename Team::backend_type, const Equal, const T, const T>();
  return Impl::with_neighbours<1>(
      team, tile, after, [&](const T& item, const T& other) { return !equal(item, other); },
      [](const T&) { return true; });
}

}  // namespace Kohort::inline KOHORT_MODE
