// SPDX-License-Identifier: Apache-2.0
#pragma once

// The part of a reduction or scan that crosses subgroups.

#include <Kohort/common/partial.hpp>
#include <Kohort/subgroup_scan.hpp>
#include <Kohort/team.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// The base of steps that keep one `Shared` per subgroup in scratch.
template <class T, class Shared = T>
struct PerSubgroupStep : Step<T> {
  static constexpr std::size_t alignment = alignof(Shared);
  template <class Backend, int Threads, int Items>
  static constexpr std::size_t scratch_bytes = Threads <= Backend::width
                                                   ? 0
                                                   : divide_up(Threads, Backend::width) *
                                                         sizeof(Shared);
};

/// Gives lane 0 the combination of the first `lanes` lanes, by a cheaper way if that is all of
/// them.
template <class Group, class T, class Op>
KOHORT_IMPL_FUNCTION T reduce_first(const Group& group, const T& value, const Op& op, int lanes) {
  if constexpr (Group::backend_type::template can_reduce<T, Op> ||
                (Group::is_whole && is_commutative<Op, T>)) {
    if (lanes == group.size()) return reduce(group, value, op);
  }
  return reduce_lanes(group, value, op, lanes);
}

template <class T, class Op>
struct SubgroupTotals {
  /// Of the subgroups before the caller's.
  Partial<T, Op> before;
  Partial<T, Op> all;
};

/// Combines the totals of the first `groups` subgroups. In each, one lane is the `holder`. `Fresh`
/// says that the team has passed a barrier since it last used its scratch.
template <bool Fresh = false, class Team, class T, class Op>
KOHORT_IMPL_FUNCTION SubgroupTotals<T, Op> combine_subgroups(const Team& team, const T& total,
                                                             bool holder, int groups,
                                                             const Op& op) {
  using Backend = typename Team::backend_type;
  const auto group = team.subgroup();
  auto* totals = reinterpret_cast<T*>(team.impl_scratch());
  if constexpr (!Fresh) team.barrier();
  if (holder && group.id() < groups) totals[group.id()] = total;
  team.barrier();

  SubgroupTotals<T, Op> result;
  const auto take = [&](int i) {
    if (i == group.id()) result.before = result.all;
    result.all.add(totals[i], op);
  };
  constexpr int few = 8;
  if constexpr (Team::subgroups <= few) {
    KOHORT_IMPL_UNROLL
    for (int i = 0; i < Team::subgroups; ++i) {
      if (i < groups) take(i);
    }
  } else if (groups > few && groups <= Backend::width && team.size() % Backend::width == 0) {
    const Subgroup<Backend, Backend::width, true> lanes(team.rank(), team.size());
    const T through = scan_lanes(lanes, totals[smaller(lanes.lane(), groups - 1)], op, groups);
    result.before = {lanes.broadcast(through, larger(lanes.id() - 1, 0) % Backend::width),
                     lanes.id() > 0};
    result.all = Partial<T, Op>(lanes.broadcast(through, groups - 1));
  } else {
    KOHORT_IMPL_NO_UNROLL
    for (int i = 0; i < groups; ++i) take(i);
  }
  return KOHORT_IMPL_CAPTURED(result);
}

/// Which lanes and subgroups hold a tile's valid items.
template <class Layout>
struct Occupancy {
  using Backend = typename Layout::backend_type;
  static constexpr int subgroup_items = Backend::width * Layout::items;

  template <class Tile>
  KOHORT_IMPL_FUNCTION static int subgroups(const Tile& tile) {
    return static_cast<int>((tile.count() + subgroup_items - 1U) / subgroup_items);
  }

  /// The lanes of the caller's subgroup that have a valid item in row `row`.
  template <class Group, class Tile>
  KOHORT_IMPL_FUNCTION static int lanes(const Group& group, const Tile& tile, int row) {
    if (tile.full()) return group.size();
    const int ahead = tile.count() - group.id() * subgroup_items - row * group.size() * Layout::run;
    return clamp_count((ahead + Layout::run - 1) / Layout::run, group.size());
  }
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
