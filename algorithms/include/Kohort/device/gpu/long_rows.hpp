// SPDX-License-Identifier: Apache-2.0
#pragma once

// The check of a segmented sort's rows on GPUs, which notes what the later kernels need.

#include <Kohort/device/gpu/merge_sort.hpp>
#include <Kohort/device/gpu/short_rows.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// The tiles of the long rows, which `operator()` lists while it marks the rows' starts in the
/// bitmap, if there is one.
template <class Backend, class Offsets, int LongestShort, int TileSize>
struct LongRows {
  /// A list entry is a row, above the index of one of its tiles.
  static constexpr unsigned index_bits = 26;
  static constexpr int rows_each = 8;
  static constexpr int counters = 4;
  Offsets rows;
  /// The `counters`: the number of tiles, the longest row's length, and two for the merges.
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
    if (bitmap == nullptr) return;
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

}  // namespace Kohort::inline KOHORT_MODE::Impl
