// SPDX-License-Identifier: Apache-2.0
#pragma once

// The segmented scan on GPUs: one scan that starts afresh at each row's first item. Its tiles are
// those of a plain scan, whatever the rows, and each team marks the rows that begin in its tile. A
// few rows of moderate length are scanned each by itself instead.

#include <Kohort/common/segment.hpp>
#include <Kohort/device/gpu/scan_each_row.hpp>
#include <Kohort/device/gpu/scratch_tile.hpp>
#include <Kohort/device/gpu/tile_prefix.hpp>
#include <Kohort/thread/search.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Exec, class T, class Op>
class GpuSegmentedScan {
  using Backend = BackendFor<Exec>;
  using Sum = Partial<T, Op>;
  using Tiles = ScratchTileShape<Backend, sizeof(T) + 1, Segment<T>, 31>;
  using Prefix = GpuTilePrefix<Backend, Segment<T>, SegmentedOp<Op>>;

 public:
  /// The first indices each find the first row that begins in a tile or later. The others check a
  /// row.
  template <class Offsets>
  struct FindRows {
    Offsets rows;
    std::int64_t tiles;
    std::int64_t* first_rows;

    KOHORT_IMPL_FUNCTION void operator()(std::int64_t i) const {
      if (i > tiles) return rows(i - tiles - 1);
      first_rows[i] = partition_point<std::int64_t, 4>(
          0, rows.rows, [&](std::int64_t row) { return rows.start(row) < i * Tiles::size; });
    }
  };

  struct Shared {
    typename Prefix::template Slots<Tiles::threads> slots;
    ScratchTile<T, Tiles::size> items;
    bool heads[Tiles::size];
  };

  template <class Offsets, class Source, class Destination>
  struct Kernel {
    /// Wider sums need more registers than a plain scan's teams have.
    static constexpr int teams = sizeof(T) <= 4
                                     ? KOHORT_TUNED_GPU_SCAN_TEAMS
                                     : (sizeof(T) <= 8 ? KOHORT_TUNED_GPU_SCAN_TEAMS * 2 / 3 : 0);
    using Plan = KernelPlan<Exec, Shape<Tiles::threads, Tiles::items>, SharedStep<Shared>,
                            ResidentTeams<teams>>;
    Prefix tile_prefix;
    Offsets rows;
    const std::int64_t* first_rows;
    Source source;
    Destination destination;
    Sum initial;
    SegmentedOp<Op> join;
    bool is_inclusive;
    bool may_be_done;

    KOHORT_IMPL_FUNCTION void operator()(const typename Plan::member_type& member) const {
      require_callable<Backend, const Op, const T, const T>();
      const auto team = Plan::team(member);
      auto& shared = shared_of<Shared>(team);
      const bool is_done = may_be_done && first_rows[0] < 0;
      // Of several passes, the later ones need the first one's totals.
      if (is_done && !is_multi_pass<Backend>) return;
      const Stretch covered = is_done || rows.faults.any()
                                  ? Stretch{0, 0}
                                  : Stretch{rows.start(0), rows.start(rows.rows)};
      const std::int64_t tile = tile_prefix.join(team, shared.slots);
      const std::int64_t begin = larger(tile * Tiles::size, covered.begin);
      const Span span{
          begin, clamp_count(smaller((tile + 1) * Tiles::size, covered.end) - begin, Tiles::size)};
      shared.items.fill(team, source, span);
      if (span.count != 0)
        mark_heads(team, span, {first_rows[tile], first_rows[tile + 1]}, shared.heads);
      await_copies(team);

      const int first = team.rank() * Plan::items;
      const int own_count = clamp_count(span.count - first, Plan::items);
      T* own = shared.items.data() + first;
      const bool* heads = shared.heads + first;
      // A tile outside the rows passes for a head, so that the operator never sees its value.
      bool has_head = span.count == 0;
      Sum sum;
      // Unrolled whole, these loops would spill registers.
      for (int i = 0; i < own_count; ++i) {
        if (heads[i]) {
          has_head = true;
          sum = initial;
        }
        sum.add(own[i], join.op);
      }
      const Segment<T> total{sum.value(), has_head};
      Sum running(tile_prefix
                      .scan(team, shared.slots, tile, total,
                            larger(divide_up(span.count, Plan::items), 1), {}, join)
                      .value()
                      .value);
      if (tile_prefix.is_adding_up()) return;
      for (int i = 0; i < own_count; ++i) {
        if (heads[i]) running = initial;
        const T before = running.value();
        running.add(own[i], join.op);
        own[i] = is_inclusive ? running.value() : before;
      }
      shared.items.empty(team, destination, span);
      tile_prefix.leave(team);
    }

    /// Among very many empty rows, each item looks for a row, and not each row for its item.
    template <class Team>
    KOHORT_IMPL_FUNCTION void mark_heads(const Team& team, const Span& span, const Stretch& begun,
                                         bool* heads) const {
      if (begun.end - begun.begin > 16 * Tiles::size) {
        KOHORT_IMPL_NO_UNROLL
        for (int i = team.rank(); i < span.count; i += team.size()) {
          const auto is_earlier = [&](std::int64_t row) {
            return rows.start(row) < span.offset + i;
          };
          heads[i] =
              rows.start(partition_point(begun.begin, begun.end, is_earlier)) == span.offset + i;
        }
        return;
      }
      for (int i = team.rank(); i < span.count; i += team.size()) heads[i] = false;
      team.barrier();
      for (std::int64_t row = begun.begin + team.rank(); row < begun.end; row += team.size()) {
        if (const Stretch items = rows[row]; items.begin != items.end)
          heads[items.begin - span.offset] = true;
      }
    }
  };

  GpuSegmentedScan(const Context<Exec>& context, Arena& arena, std::int64_t count)
      : m_context(context),
        m_tiles(divide_up(count, Tiles::size)),
        m_first_rows(arena.take<std::int64_t>(m_tiles + 1)),
        m_tile_prefix(context, arena, m_tiles) {}

  template <bool Inclusive, class Offsets, class Source, class Destination>
  void run(const Offsets& rows, const Source& source, const Destination& destination,
           const Sum& initial, const Op& op) const {
    const FindRows<Offsets> find{rows, m_tiles, m_first_rows};
    using First = ScanEachRowKernel<Exec, T, Op, FindRows<Offsets>, Source, Destination>;
    // A thread scans a quarter of that in the time that the tiles would take. Bearing with a rare
    // longer row saves small jobs the second launch.
    const typename First::Rows each_row(rows.rows, rows.count, 1024);
    const bool tries = each_row.teams() != 0 && 4 * rows.count <= rows.rows * each_row.longest();
    if constexpr (First::Rows::takes_sums) {
      launch_teams(m_context, "rows", tries ? each_row.teams() : 0,
                   First{each_row, find, source, destination, initial, op, Inclusive});
    }
    if (tries && rows.count <= each_row.longest()) return;
    if (!tries) each_index(m_context, "rows", m_tiles + 1 + rows.rows, find);
    const SegmentedOp<Op> join{op};
    const Kernel<Offsets, Source, Destination> kernel{
        m_tile_prefix, rows, m_first_rows, source, destination, initial, join, Inclusive, tries};
    m_tile_prefix.launch(m_context, "scan", kernel, {}, join);
  }

 private:
  const Context<Exec>& m_context;
  std::int64_t m_tiles;
  std::int64_t* m_first_rows;
  Prefix m_tile_prefix;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
