// SPDX-License-Identifier: Apache-2.0
#pragma once

// The segmented sort on GPUs: one kernel for all short rows, and a merge sort for the long ones.
// Few rows take fewer launches, with a team each or with a rank sort.

#include <Kohort/device/gpu/few_row_tiles.hpp>
#include <Kohort/device/gpu/long_rows.hpp>
#include <Kohort/device/gpu/number_rows.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Exec, class Data, class Compare>
class GpuSegmentedSort {
  using Backend = BackendFor<Exec>;
  using Key = typename Data::Key;
  using Windows = WindowShape<Backend, Data>;
  using Tiles = MergeShapeFor<Backend, Data>;
  static constexpr bool has_windows = !takes_number_rows<Backend, Data, Compare>;
  static_assert(Tiles::size > 2 * Windows::longest_row,
                "or a row could have more tiles than its share");

 public:
  GpuSegmentedSort(const Context<Exec>& context, Arena& arena, std::int64_t count)
      : m_context(context),
        m_count(count),
        m_most_tiles(count / (Windows::longest_row + 1)),
        m_zeroed(arena.take<std::int64_t>(zeroed_words())),
        m_list(arena.take<std::uint64_t>(m_most_tiles)),
        m_seams(arena.take<TileSeam>(m_most_tiles)),
        m_spare(take_spare<Data>(arena, count > Tiles::size || is_short() ? count : 0)) {}

  template <class Offsets>
  void run(const Offsets& rows, const Data& data, const Compare& compare) const {
    if (rows.rows == 0) return;
    const auto order = merging_order<Key>(compare);
    using Long = LongRows<Backend, Offsets, Windows::longest_row, Tiles::size>;
    using Merges = RowMerges<Backend, Data, Long, std::remove_const_t<decltype(order)>>;
    using Few = FewRowTilesKernel<Exec, Merges>;
    const std::int64_t mean = m_count / rows.rows;
    // A second wave of teams is slower than more launches, unless the rows need teams anyway.
    const bool are_few =
        Few::teams(rows.rows, m_count) <=
        teams_that_fill(m_context, Few::threads) * (mean > Windows::longest_row ? 2 : 1);
    if constexpr (has_radix_order<Key, Compare>) {
      // Ranking is quicker for rows that it sorts in one launch, and for those of several tiles.
      const bool suit_teams = are_few && mean > longest_ranked_row * 3 / 4 && mean <= Tiles::size;
      if (is_short() && rows.rows <= few_rows && !suit_teams) {
        return rank_sort(m_context, data, m_spare, m_count,
                         InRadixOrder<RadixOrderOf<Compare>, Key>(all_bits<Key>()), rows);
      }
    }
    Long long_rows{rows, m_zeroed, nullptr, m_list, m_most_tiles, {}};
    Merges merges{data, m_spare, long_rows, order, nullptr, m_seams, 0};
    const std::int64_t teams = smaller(smaller(m_most_tiles, rows.rows + m_count / Tiles::size),
                                       teams_that_fill(m_context, Tiles::threads));
    if (are_few) {
      launch_teams(m_context, "tiles", Few::teams(rows.rows, m_count), Few{merges});
    } else {
      sort_short_rows(long_rows, data, compare);
      launch_teams(m_context, "tiles", teams, SortRowTilesKernel<Exec, Merges>{merges});
    }
    if constexpr (is_multi_pass<Backend>) {
      for (; merges.has_work(m_count); ++merges.pass)
        launch_teams(m_context, "merge", teams, MergePassKernel<Exec, Merges>{merges});
    } else {
      launch_teams(
          m_context, "merge", m_count > Tiles::size ? teams : 0,
          MergePassesKernel<Exec, Merges>{merges, reinterpret_cast<std::uint64_t*>(m_zeroed + 2)});
    }
  }

 private:
  /// Also checks the rows, and lists the long ones.
  template <class Long>
  void sort_short_rows(Long check, const Data& data, const Compare& compare) const {
    using Offsets = decltype(check.rows);
    const Offsets& rows = check.rows;
    constexpr bool takes_tiny = has_windows && TinyRows::takes<Key, typename Data::Value, Compare>;
    if (has_windows) check.bitmap = reinterpret_cast<std::uint32_t*>(m_zeroed + 5);
    // One more launch pays only for many rows.
    if (takes_tiny && rows.rows >= m_context.exec.concurrency() && m_count <= 8 * rows.rows) {
      check.tiny = {reinterpret_cast<std::uint64_t*>(m_zeroed + 4),
                    static_cast<std::uint64_t>(rows.rows) / 1024};
    }
    set_to_zero(m_context, m_zeroed, zeroed_words());
    each_index(m_context, "rows", divide_up(rows.rows, Long::rows_each), check);
    if constexpr (takes_tiny) {
      launch_looping<4>(m_context, "tiny", check.tiny.misfits == nullptr ? 0 : rows.rows,
                        TinyRowsKernel<Exec, Data, Offsets, Compare>{rows, data, check.tiny});
    }
    if constexpr (has_windows) {
      launch_teams(m_context, "short", divide_up(m_count, Windows::window),
                   ShortRowsKernel<Exec, Data, Compare>{data, m_count, check.bitmap, rows.faults,
                                                        check.tiny, compare});
    } else {
      NumberRowsKernel<Exec, Data, Offsets, RadixOrderOf<Compare>, Windows::longest_row>::launch(
          m_context, rows, data);
    }
  }

  /// Only numbers qualify. A comparator that failed in one row would stop a rank sort of all.
  bool is_short() const {
    return has_radix_order<Key, Compare> && m_count != 0 && suits_rank_sort(m_context, m_count, 1);
  }

  std::int64_t zeroed_words() const {
    return 5 + (has_windows ? divide_up(m_count + Windows::size, 2 * bitmap_word) : 0);
  }

  const Context<Exec>& m_context;
  std::int64_t m_count;
  std::int64_t m_most_tiles;
  /// The long rows' two totals, their merges' two counters, the rows that are not tiny, then the
  /// bitmap.
  std::int64_t* m_zeroed;
  std::uint64_t* m_list;
  TileSeam* m_seams;
  Data m_spare;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
