// SPDX-License-Identifier: Apache-2.0
#pragma once

// Merge sort on GPUs, of one row or of many long ones. Teams sort the rows' tiles, and each pass
// then merges pairs of sorted stretches, a tile of output per team. A row starts in the spare copy
// if it takes an odd number of passes, so that it ends at home.
//
// A pass that tore a seam between two tiles has left its input whole. The next pass, which would
// overwrite that, does nothing; after a row's last pass, one more copies it home.
//
// `Rows` lists the tiles of all rows, a row's in order: it has `tiles()`, the `longest()` row's
// length, and a subscript that gives a RowTile.

#include <Kohort/device/gpu/merge_tile.hpp>
#include <Kohort/device/gpu/rank_sort.hpp>
#include <Kohort/device/gpu/ticket.hpp>
#include <Kohort/load.hpp>
#include <Kohort/store.hpp>
#include <Kohort/tile/merge_sort.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

struct RowTile {
  std::int64_t row_first;
  std::int64_t row_length;
  /// Among the row's tiles.
  std::int64_t index;
};

/// What a tile's team leaves for others, under a comparator that may tear seams.
struct TileSeam {
  /// Where the first of two neighbours put the seam before this tile, above the pass.
  std::uint64_t split;
  /// In a row's first tile: the pass after the last that tore.
  std::uint64_t void_pass;
};

template <int TileSize>
struct OneRow {
  std::int64_t count;

  KOHORT_IMPL_FUNCTION std::int64_t tiles() const { return divide_up(count, TileSize); }
  KOHORT_IMPL_FUNCTION std::int64_t longest() const { return count; }
  KOHORT_IMPL_FUNCTION RowTile operator[](std::int64_t tile) const { return {0, count, tile}; }
};

template <class Backend, class Data, class Rows, class Compare>
struct RowMerges {
  using Key = typename Data::Key;
  using Value = typename Data::Value;
  using Tiles = MergeShape<Backend, Key, Value>;
  static constexpr bool may_tear = !KeyTraits<Key, Compare>::is_sure_order;
  Data data;
  Data spare;
  Rows rows;
  Compare compare;
  /// For each tile, how many of the items merged before it come from the first stretch. If this is
  /// null, teams search for themselves, which saves a launch but takes each of them longer.
  std::int64_t* splits;
  TileSeam* seams;
  /// The merges to come start from sorted stretches of 2^pass tiles.
  int pass;

  KOHORT_IMPL_FUNCTION std::int64_t width() const { return std::int64_t{Tiles::size} << pass; }

  KOHORT_IMPL_FUNCTION bool has_work(std::int64_t longest) const {
    return (may_tear && pass > 0 ? width() / 2 : width()) < longest;
  }
  KOHORT_IMPL_FUNCTION bool has_work() const { return has_work(rows.longest()); }

  /// Where a row is before this pass.
  KOHORT_IMPL_FUNCTION bool in_spare(const RowTile& tile) const {
    const auto last_tile = static_cast<std::uint64_t>(tile.row_length - 1) / Tiles::size;
    const int passes = last_tile == 0 ? 0 : highest_bit(last_tile) + 1;
    return (passes - pass) % 2 != 0;
  }

  KOHORT_IMPL_FUNCTION MergePair<std::int64_t> pair_around(const RowTile& tile) const {
    const std::int64_t first = (tile.index >> (pass + 1)) * 2 * width();
    return {first, smaller(first + width(), tile.row_length),
            smaller(first + 2 * width(), tile.row_length)};
  }

  /// Two threads call, for the two sides of a tile of `count` items, which has `taken` from the
  /// first stretch. A side at which the pair of stretches ends is no seam.
  KOHORT_IMPL_FUNCTION void check_seam(std::int64_t task, const RowTile& tile, const Stretch& taken,
                                       int count, bool is_seam, int side) const {
    bool torn = taken.end < taken.begin || taken.end - taken.begin > count;
    if (splits == nullptr && is_seam) {
      const std::uint64_t own = (side == 0 ? taken.begin : taken.end) * 64 + pass;
      const std::uint64_t other = Kokkos::atomic_exchange(&seams[task + side].split, own);
      torn = torn || (other % 64 == own % 64 && other != own);
    }
    if (torn) Backend::publish(&seams[task - tile.index].void_pass, std::uint64_t{1} + pass);
  }

  /// Finds one tile's split.
  KOHORT_IMPL_FUNCTION void operator()(std::int64_t task) const {
    const RowTile tile = rows[task];
    const auto keys = (in_spare(tile) ? spare : data).keys + tile.row_first;
    const auto pair = pair_around(tile);
    splits[task] =
        tile_split([&](std::int64_t i) { return keys[pair.first + i]; }, pair.middle - pair.first,
                   [&](std::int64_t i) { return keys[pair.middle + i]; }, pair.last - pair.middle,
                   tile.index * Tiles::size - pair.first, compare);
  }
};

template <class Team, class Keys, class Values, class Compare>
KOHORT_IMPL_FUNCTION void sort_loaded(const Team& team, Keys& keys, Values& values,
                                      const Compare& compare) {
  merge_sort_tiles(team, keys, values, compare);
}

/// Reals become integers once, and not in each comparison, unless one is -0: no integer keeps that.
template <class Team, class Keys, class Values, class Order>
KOHORT_IMPL_FUNCTION void sort_loaded(const Team& team, Keys& keys, Values& values,
                                      const ByOrderedBits<Order>& compare) {
  using Key = typename Keys::value_type;
  bool has_minus_zero = false;
  for_each_index(keys, [&](int i) { has_minus_zero |= is_minus_zero(keys[i]); });
  team.barrier();
  if (!holds_in_team(team, !has_minus_zero)) return merge_sort_tiles(team, keys, values, compare);
  auto bits = keys.template like<RadixBits<Key>>();
  KOHORT_IMPL_UNROLL
  for (int i = 0; i < Keys::items; ++i) bits[i] = ordered_bits<Order>(keys[i]);
  merge_sort_tiles(team, bits, values, Less{});
  KOHORT_IMPL_UNROLL
  for (int i = 0; i < Keys::items; ++i) keys[i] = key_with_bits<Order, Key>(bits[i]);
}

/// The team's tiles may be longer than the job's.
template <class Team, class Merges>
KOHORT_IMPL_FUNCTION void sort_row_tile(const Team& team, const Merges& job, const RowTile& tile) {
  const std::int64_t first = tile.index * Merges::Tiles::size;
  const Span span{first, clamp_count(tile.row_length - first, Merges::Tiles::size)};
  const auto from = job.data + tile.row_first;
  const auto to = (job.in_spare(tile) ? job.spare : job.data) + tile.row_first;
  const auto fetch = [&](const auto& items) { return load<Blocked, Transpose>(team, items, span); };
  auto keys = fetch(from.keys);
  auto values = if_values(from.values, fetch);
  sort_loaded(team, keys, values, job.compare);
  store<Transpose>(team, keys, to.keys, span);
  if constexpr (has_values<typename Merges::Value>) store<Transpose>(team, values, to.values, span);
}

template <class Exec, class Merges>
struct SortRowTilesKernel {
  using Tiles = typename Merges::Tiles;
  using Plan = KernelPlan<Exec, Shape<Tiles::threads, Tiles::items>,
                          MergeSort<typename Merges::Key, typename Merges::Value>>;
  Merges job;

  KOHORT_IMPL_FUNCTION void operator()(const typename Plan::member_type& member) const {
    const auto team = Plan::team(member);
    KOHORT_IMPL_NO_UNROLL
    for (std::int64_t task = member.league_rank(); task < job.rows.tiles();
         task += member.league_size()) {
      if (Merges::may_tear && team.rank() == 0) job.seams[task] = {UINT64_MAX, UINT64_MAX};
      sort_row_tile(team, job, job.rows[task]);
    }
  }
};

/// Merges every `step`th tile of a pass, from tile `first` on.
template <bool IsReadSoon, class Team, class Merges>
KOHORT_IMPL_FUNCTION void merge_row_tiles(const Team& team, const Merges& job, std::int64_t first,
                                          int step) {
  using Backend = typename Team::backend_type;
  KOHORT_IMPL_NO_UNROLL
  for (std::int64_t task = first; task < job.rows.tiles(); task += step) {
    const RowTile tile = job.rows[task];
    const Span span = team.span(tile.row_length, tile.index);
    if (Merges::may_tear && Backend::observe(&job.seams[task - tile.index].void_pass) ==
                                static_cast<std::uint64_t>(job.pass)) {
      const std::int64_t at = tile.row_first + span.offset;
      for (int i = team.rank(); tile.row_length <= job.width() && i < span.count; i += team.size())
        job.data.copy_from(at + i, job.spare, at + i);
      continue;
    }
    if (tile.row_length <= job.width()) continue;
    const auto pair = job.pair_around(tile);
    const bool in_spare = job.in_spare(tile);
    const auto from = (in_spare ? job.spare : job.data) + tile.row_first;
    const auto to = (in_spare ? job.data : job.spare) + tile.row_first;
    const Stretch taken = merge_tile<typename Merges::Tiles, Merges::may_tear, IsReadSoon>(
        team, from + pair.first, pair.middle - pair.first, from + pair.middle,
        pair.last - pair.middle, {span.offset - pair.first, span.count},
        job.splits == nullptr ? nullptr : job.splits + task, to + span.offset, job.compare);
    if (const int side = team.rank(); Merges::may_tear && side < 2) {
      const bool is_seam =
          side == 0 ? span.offset != pair.first : span.offset + span.count != pair.last;
      job.check_seam(task, tile, taken, span.count, is_seam, side);
    }
  }
}

template <class Exec, class Merges>
struct MergePassKernel {
  using Plan = typename Merges::Tiles::template Plan<Exec>;
  Merges job;

  KOHORT_IMPL_FUNCTION void operator()(const typename Plan::member_type& member) const {
    merge_row_tiles<false>(Plan::team(member), job, member.league_rank(), member.league_size());
  }
};

/// After the last pass of one row, brings it home if that pass tore.
template <class Exec, class Merges>
struct MendKernel {
  using Plan = KernelPlan<Exec, Shape<256, 8>>;
  Merges job;

  KOHORT_IMPL_FUNCTION void operator()(const typename Plan::member_type& member) const {
    if (job.seams[0].void_pass != static_cast<std::uint64_t>(job.pass)) return;
    const std::int64_t step = std::int64_t{member.league_size()} * Plan::threads;
    for (auto i = std::int64_t{member.league_rank()} * Plan::threads + Plan::team(member).rank();
         i < job.rows.count; i += step)
      job.data.copy_from(i, job.spare, i);
  }
};

/// All passes in one launch, for rows whose lengths the host does not know. A ticket is one team's
/// share of one pass, and starts when all shares of earlier passes are done.
template <class Exec, class Merges>
struct MergePassesKernel {
  using Plan = typename Merges::Tiles::template Plan<Exec>;
  using Backend = BackendFor<Exec>;
  Merges job;
  /// The tickets taken and the shares done. Both start at zero.
  std::uint64_t* counters;

  KOHORT_IMPL_FUNCTION void operator()(const typename Plan::member_type& member) const {
    const auto team = Plan::team(member);
    const int teams = member.league_size();
    KOHORT_IMPL_NO_UNROLL
    for (Merges own = job; own.has_work();) {
      const auto ticket = static_cast<int>(
          take_ticket(team, counters, shared_of<typename Merges::Tiles::Shared>(team).ticket));
      own.pass = ticket / teams;
      if (!own.has_work()) return;
      if (team.rank() == 0) {
        while (Backend::observe(counters + 1) < static_cast<std::uint64_t>(own.pass) * teams)
          Backend::pause(500);
        Kokkos::memory_fence();
      }
      team.barrier();
      merge_row_tiles<true>(team, own, ticket % teams, teams);
      team.barrier();
      if (team.rank() == 0) {
        Kokkos::memory_fence();
        Backend::template atomic<AddUpdate>(counters + 1, std::uint64_t{1});
      }
    }
  }
};

template <class Exec, class Data>
class GpuMergeSort {
  using Tiles = MergeShapeFor<BackendFor<Exec>, Data>;
  using Rows = OneRow<Tiles::size>;
  using Key = typename Data::Key;

 public:
  GpuMergeSort(const Context<Exec>& context, Arena& arena, std::int64_t count)
      : m_context(context),
        m_rows{count},
        m_splits(m_rows.tiles() > teams_that_fill(context, Tiles::threads)
                     ? arena.take<std::int64_t>(m_rows.tiles())
                     : nullptr),
        m_seams(arena.take<TileSeam>(m_rows.tiles())),
        m_spare(take_spare<Data>(arena, m_rows.tiles() > 1 || is_short() ? count : 0)) {}

  template <class Compare>
  void run(const Data& data, const Compare& compare) const {
    if constexpr (can_rank_sort<Key>) {
      if (is_short()) {
        return rank_sort(m_context, data, m_spare, m_rows.count,
                         InComparatorsOrder<Key, Compare>{compare});
      }
    }
    using Merges = RowMerges<BackendFor<Exec>, Data, Rows, Compare>;
    Merges job{data, m_spare, m_rows, compare, m_splits, m_seams, 0};
    launch_teams(m_context, "tiles", m_rows.tiles(), SortRowTilesKernel<Exec, Merges>{job});
    for (; job.width() < m_rows.count; ++job.pass) {
      // Small teams spread the searches' scattered reads over more multiprocessors.
      if (m_splits != nullptr) each_index<64>(m_context, "split", m_rows.tiles(), job);
      launch_teams(m_context, "merge", m_rows.tiles(), MergePassKernel<Exec, Merges>{job});
    }
    if constexpr (Merges::may_tear) {
      if (job.has_work())
        launch_looping<1>(m_context, "mend", m_rows.count, MendKernel<Exec, Merges>{job});
    }
  }

 private:
  bool is_short() const {
    return can_rank_sort<Key> && suits_rank_sort(m_context, m_rows.count, 3);
  }

  const Context<Exec>& m_context;
  Rows m_rows;
  std::int64_t* m_splits;
  TileSeam* m_seams;
  Data m_spare;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
