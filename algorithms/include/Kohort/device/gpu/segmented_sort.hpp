// SPDX-License-Identifier: Apache-2.0
#pragma once

// The segmented sort on GPUs: one kernel for all short rows, and a merge sort for the long ones.
// If nearly all rows are tiny, another kernel stands in for the first.

#include <Kohort/device/gpu/merge_sort.hpp>
#include <Kohort/device/gpu/short_rows.hpp>
#include <Kohort/device/gpu/tiny_rows.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// The tiles of the long rows, which `operator()` lists while it marks the rows' starts.
template <class Backend, class Offsets, int LongestShort, int TileSize>
struct LongRows {
  /// A list entry is a row, above the index of one of its tiles.
  static constexpr unsigned index_bits = 26;
  static constexpr int rows_each = 8;
  Offsets rows;
  /// The number of tiles, and the longest row's length.
  std::int64_t* totals;
  std::uint32_t* bitmap;
  std::uint64_t* list;
  std::int64_t room;
  TinyRows tiny;

  KOHORT_IMPL_FUNCTION std::int64_t tiles() const { return rows.faults.any() ? 0 : totals[0]; }
  KOHORT_IMPL_FUNCTION std::int64_t longest() const { return rows.faults.any() ? 0 : totals[1]; }

  KOHORT_IMPL_FUNCTION RowTile operator[](std::int64_t tile) const {
    const std::uint64_t entry = list[tile];
    const Stretch row = rows[static_cast<std::int64_t>(entry >> index_bits)];
    return {row.begin, row.end - row.begin,
            static_cast<std::int64_t>(entry & low_bits<std::uint64_t>(index_bits))};
  }

  /// Takes a few rows, whose starts mostly share a word of the bitmap.
  KOHORT_IMPL_FUNCTION void operator()(std::int64_t index) const {
    std::int64_t starts[rows_each + 1];
    KOHORT_IMPL_UNROLL
    for (int i = 0; i <= rows_each; ++i)
      starts[i] = rows.start(smaller(index * rows_each + i, rows.rows));
    bool are_short = true;
    KOHORT_IMPL_UNROLL
    for (int i = 0; i < rows_each; ++i) {
      are_short &=
          rows.is_valid({starts[i], starts[i + 1]}) && starts[i + 1] - starts[i] <= LongestShort;
    }
    KOHORT_IMPL_NO_UNROLL
    for (auto row = index * rows_each;
         !are_short && row < smaller((index + 1) * rows_each, rows.rows); ++row) {
      if (!rows.check(row, rows[row])) return;
      list_if_long(row);
    }
    std::uint64_t misfits = 0;
    KOHORT_IMPL_UNROLL
    for (int i = 0; i < rows_each; ++i) misfits += tiny.misfit(starts[i + 1] - starts[i]);
    tiny.add<Backend>(misfits);
    std::uint32_t bits = 0;
    KOHORT_IMPL_UNROLL
    for (int i = 0; i <= rows_each; ++i) {
      const auto start = static_cast<std::uint64_t>(starts[i]);
      bits |= 1U << start % bitmap_word;
      if (i != rows_each &&
          static_cast<std::uint64_t>(starts[smaller(i + 1, rows_each)]) / bitmap_word ==
              start / bitmap_word)
        continue;
      // Rows that are all empty leave their start to the others.
      if (starts[0] != starts[rows_each]) Kokkos::atomic_or(bitmap + start / bitmap_word, bits);
      bits = 0;
    }
  }

  KOHORT_IMPL_FUNCTION void list_if_long(std::int64_t row) const {
    const Stretch items = rows[row];
    const std::int64_t length = items.end - items.begin;
    if (length <= LongestShort) return;
    const std::int64_t own = divide_up(length, TileSize);
    const std::int64_t first = Kokkos::atomic_fetch_add(totals, own);
    Kokkos::atomic_max(totals + 1, length);
    // Only rows that overlap can overfill the list, and then one of them runs backwards.
    for (std::int64_t i = 0; i < smaller(own, room - first); ++i) {
      list[first + i] =
          static_cast<std::uint64_t>(row) << index_bits | static_cast<std::uint64_t>(i);
    }
  }
};

template <class Exec, class Data, class Compare>
class GpuSegmentedSort {
  using Key = typename Data::Key;
  using Windows = WindowShape<BackendFor<Exec>, Data>;
  using Tiles = MergeShapeFor<BackendFor<Exec>, Data>;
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
    if constexpr (has_radix_order<Key, Compare>) {
      if (is_short() && rows.rows <= few_rows) {
        return rank_sort(m_context, data, m_spare, m_count,
                         InRadixOrder<RadixOrderOf<Compare>, Key>(all_bits<Key>()), rows);
      }
    }
    const auto order = merging_order<Key>(compare);
    using Order = std::remove_const_t<decltype(order)>;
    using Long = LongRows<BackendFor<Exec>, Offsets, Windows::longest_row, Tiles::size>;
    auto* bitmap = reinterpret_cast<std::uint32_t*>(m_zeroed + 5);
    // One more launch pays only for many rows.
    const bool may_be_tiny = TinyRows::takes<Key, typename Data::Value, Compare> &&
                             rows.rows >= m_context.exec.concurrency() && m_count <= 8 * rows.rows;
    const TinyRows tiny{may_be_tiny ? reinterpret_cast<std::uint64_t*>(m_zeroed + 4) : nullptr,
                        static_cast<std::uint64_t>(rows.rows) / 1024};
    const Long long_rows{rows, m_zeroed, bitmap, m_list, m_most_tiles, tiny};
    set_to_zero(m_context, m_zeroed, zeroed_words());
    each_index(m_context, "rows", divide_up(rows.rows, Long::rows_each), long_rows);
    if constexpr (TinyRows::takes<Key, typename Data::Value, Compare>) {
      if (may_be_tiny) {
        launch_looping<4>(m_context, "tiny", rows.rows,
                          TinyRowsKernel<Exec, Data, Offsets, Compare>{rows, data, tiny});
      }
    }
    launch_teams(
        m_context, "short", divide_up(m_count, Windows::window),
        ShortRowsKernel<Exec, Data, Compare>{data, m_count, bitmap, rows.faults, tiny, compare});
    const std::int64_t tiles = smaller(m_most_tiles, rows.rows + m_count / Tiles::size);
    using Merges = RowMerges<BackendFor<Exec>, Data, Long, Order>;
    Merges merges{data, m_spare, long_rows, order, nullptr, m_seams, 0};
    const std::int64_t teams = smaller(tiles, teams_that_fill(m_context, Tiles::threads));
    launch_teams(m_context, "tiles", teams, SortRowTilesKernel<Exec, Merges>{merges});
    if constexpr (is_multi_pass<BackendFor<Exec>>) {
      for (; merges.has_work(m_count); ++merges.pass)
        launch_teams(m_context, "merge", teams, MergePassKernel<Exec, Merges>{merges});
    } else {
      launch_teams(
          m_context, "merge", m_count > Tiles::size ? teams : 0,
          MergePassesKernel<Exec, Merges>{merges, reinterpret_cast<std::uint64_t*>(m_zeroed + 2)});
    }
  }

 private:
  /// Only numbers qualify. A comparator that failed in one row would stop a rank sort of all.
  bool is_short() const {
    return has_radix_order<Key, Compare> && m_count != 0 && suits_rank_sort(m_context, m_count, 1);
  }

  std::int64_t zeroed_words() const {
    return 5 + divide_up(m_count + Windows::size, 2 * bitmap_word);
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
