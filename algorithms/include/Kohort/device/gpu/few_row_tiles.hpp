// SPDX-License-Identifier: Apache-2.0
#pragma once

// The first launch of a merge sort of few rows on GPUs, in which every row gets a team.

#include <Kohort/device/gpu/few_rows.hpp>
#include <Kohort/device/gpu/merge_sort.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// The first team lists the long rows' tiles for the merges, and the next ones each sort a row's
/// first tile. Then there is a team for each tile's length of the items, in which at most one later
/// tile begins.
template <class Exec, class Merges>
struct FewRowTilesKernel {
  using Tiles = typename Merges::Tiles;
  template <int Threads, int Items>
  using PlanOf = KernelPlan<Exec, Shape<Threads, Items>,
                            MergeSort<typename Merges::Key, typename Merges::Value>,
                            SharedStep<SubgroupSlots<BackendFor<Exec>, Threads, int>>>;
  /// The device has threads to spare, and fewer items to each shorten the merges.
  using Spread = PlanOf<2 * Tiles::threads, divide_up(Tiles::items, 2) | 1>;
  using Plan =
      std::conditional_t<Tiles::items >= 7 && BackendFor<Exec>::architecture.holds(
                                                  Spread::threads, Spread::scratch_size(0)),
                         Spread, PlanOf<Tiles::threads, Tiles::items>>;
  static constexpr int threads = Plan::threads;
  Merges job;

  static std::int64_t teams(std::int64_t rows, std::int64_t count) {
    return rows + larger<std::int64_t>(divide_up(count, Tiles::size), 1);
  }

  KOHORT_IMPL_FUNCTION void operator()(const typename Plan::member_type& member) const {
    const auto team = Plan::team(member);
    const auto& rows = job.rows.rows;
    std::int64_t row = member.league_rank() - 1;
    const std::int64_t from = (member.league_rank() - rows.rows) * Tiles::size;
    if (from > 0) {
      row = partition_point<int, 4>(0, static_cast<int>(rows.rows),
                                    [&](int other) { return rows.start(other) < from; }) -
            1;
    }
    const Stretch items = row < 0 ? Stretch{0, 0} : rows[row];
    if (judge_few_rows(team, rows) == RowVerdict::bad_row) return;
    if (member.league_rank() == 0) return list_tiles(team);
    const RowTile tile{items.begin, items.end - items.begin,
                       from > 0 ? divide_up(from - items.begin, Tiles::size) : 0};
    if (tile.index * Tiles::size < tile.row_length) sort_row_tile(team, job, tile);
  }

  template <class Team>
  KOHORT_IMPL_FUNCTION void list_tiles(const Team& team) const {
    if (team.rank() < job.rows.counters) job.rows.totals[team.rank()] = 0;
    team.barrier();
    for (int row = team.rank(); row < job.rows.rows.rows; row += threads)
      job.rows.list_if_long(row);
    const auto tiles = smaller<std::int64_t>(job.rows.room, team.member().league_size());
    for (int task = team.rank(); Merges::may_tear && task < tiles; task += threads)
      job.seams[task] = {UINT64_MAX, UINT64_MAX};
  }
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
