// SPDX-License-Identifier: Apache-2.0
#pragma once

// The segmented reduction on GPUs: a scan that starts afresh after each row, in tiles of the path.

#include <Kohort/common/segment.hpp>
#include <Kohort/device/gpu/scratch_tile.hpp>
#include <Kohort/device/gpu/tile_prefix.hpp>
#include <Kohort/device/impl/row_path.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Exec, class T, class Op>
class GpuSegmentedReduce {
  using Backend = BackendFor<Exec>;
  using Sum = Partial<T, Op>;
  /// The items after the last end of a row.
  using Open = Segment<Sum>;
  using Tiles = ScratchTileShape<Backend, sizeof(T) + 1, Open, 31>;
  using Prefix = GpuTilePrefix<Backend, Open, SegmentedOp<Op>>;

  KOHORT_IMPL_FUNCTION static typename Prefix::Sum nothing() {
    return typename Prefix::Sum(Open{Sum(), false});
  }

 public:
  /// Checks a row, and tells the tiles that begin in it. One more index tells the remaining tiles.
  template <class Offsets>
  struct FindTiles {
    Offsets rows;
    std::int64_t tiles;
    std::int64_t* first_rows;

    KOHORT_IMPL_FUNCTION void operator()(std::int64_t row) const {
      const bool is_row = row < rows.rows;
      if (is_row && !rows.check(row, rows[row])) return;
      // Some other row is at fault if this fails.
      if (rows.start(0) < 0 || rows.start(0) > rows.start(row) || rows.start(row) > rows.count)
        return;
      const std::int64_t last = is_row ? steps_before_end(rows, row) / Tiles::size : tiles;
      for (std::int64_t tile = divide_up(steps_before_end(rows, row - 1) + 1, Tiles::size);
           tile <= last; ++tile) {
        first_rows[tile] = row;
      }
    }
  };

  struct Shared {
    typename Prefix::template Slots<Tiles::threads> slots;
    ScratchTile<T, Tiles::size> items;
    /// Whether a row ends just before each position.
    bool after_end[Tiles::size];
  };

  template <class Offsets, class Source, class Destination>
  struct Kernel {
    using Plan = typename Tiles::template Plan<Exec, Shared>;
    Prefix tile_prefix;
    Offsets rows;
    const std::int64_t* first_rows;
    Source source;
    Destination destination;
    T initial;
    SegmentedOp<Op> join;

    KOHORT_IMPL_FUNCTION void operator()(const typename Plan::member_type& member) const {
      require_callable<Backend, const Op, const T, const T>();
      const auto team = Plan::team(member);
      auto& shared = shared_of<Shared>(team);
      if (rows.faults.any()) {
        if constexpr (is_multi_pass<Backend>) {
          if (team.rank() == 0) tile_prefix.post(member.league_rank(), nothing().value());
        }
        return;
      }
      const std::int64_t tile = tile_prefix.join(team, shared.slots);
      const auto begin = PathPoint::at(rows, tile * Tiles::size, first_rows[tile]);
      const auto end = PathPoint::at(rows, (tile + 1) * Tiles::size, first_rows[tile + 1]);
      const auto count = static_cast<int>(end.item - begin.item);
      T* items = shared.items.data();
      shared.items.fill(team, source, {begin.item, count});
      for (int i = team.rank(); i < Tiles::size; i += team.size()) shared.after_end[i] = false;
      team.barrier();
      for (std::int64_t row = begin.row + team.rank(); row < end.row; row += team.size()) {
        const Stretch own = rows[row];
        if (own.begin != own.end || row == begin.row) shared.after_end[own.end - begin.item] = true;
      }
      await_copies(team);

      const int first = team.rank() * Plan::items;
      const auto walk = [&](Open& open, bool writes) KOHORT_IMPL_INLINE_LAMBDA {
        for_up_to<Plan::items>(clamp_count(count + 1 - first, Plan::items), [&](int i) {
          if (shared.after_end[first + i]) open = {Sum(), true};
          if (first + i == count) return;
          open.value.add(items[first + i], join.op);
          if (writes) items[first + i] = open.value.value();
        });
      };
      Open open{Sum(), false};
      walk(open, false);
      open = tile_prefix.scan(team, shared.slots, tile, open, team.size(), nothing(), join).value();
      if (tile_prefix.is_adding_up()) return;
      // Only thread 0, whose prefix is the tile's, has a row that can end before the first item.
      const Sum carried = open.value;
      walk(open, true);
      team.barrier();

      for (std::int64_t row = begin.row + team.rank(); row < end.row; row += team.size()) {
        const Stretch own = rows[row];
        Sum total(initial);
        if (own.begin != own.end) {
          total.add(own.end == begin.item ? carried : Sum(items[own.end - 1 - begin.item]),
                    join.op);
        }
        write<Backend>(destination, row, total.value());
      }
      tile_prefix.leave(team);
    }
  };

  GpuSegmentedReduce(const Context<Exec>& context, Arena& arena, std::int64_t rows,
                     std::int64_t count)
      : m_context(context),
        m_tiles(divide_up(rows + count, Tiles::size)),
        m_first_rows(arena.take<std::int64_t>(m_tiles + 1)),
        m_tile_prefix(context, arena, m_tiles) {}

  template <class Offsets, class Source, class Destination>
  void run(const Offsets& rows, const Source& source, const Destination& destination,
           const T& initial, const Op& op) const {
    each_index(m_context, "rows", rows.rows + 1, FindTiles<Offsets>{rows, m_tiles, m_first_rows});
    m_tile_prefix.launch(m_context, "reduce",
                         Kernel<Offsets, Source, Destination>{
                             m_tile_prefix, rows, m_first_rows, source, destination, initial, {op}},
                         nothing(), {op});
  }

 private:
  const Context<Exec>& m_context;
  std::int64_t m_tiles;
  std::int64_t* m_first_rows;
  Prefix m_tile_prefix;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
