// SPDX-License-Identifier: Apache-2.0
#pragma once

// Moving long rows on GPUs. Neighbouring threads take neighbouring words of the target. In a
// LayoutLeft View teams thus finish one column before the next, which keeps it in the cache.

#include <Kohort/device/impl/row_move.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Exec, class Order, int Rank, int Bytes>
struct GpuRowGather {
  using Backend = BackendFor<Exec>;
  using Word = Access<Bytes>;
  using Plan = Kohort::Plan<Exec, Shape<256, 4>>;
  Order order;
  RowMove<Rank> move;

  void run(const Context<Exec>& context, const char* step) const {
    launch_teams(context, step, Plan::tiles(order.count * move.words), *this);
  }

  KOHORT_IMPL_FUNCTION void operator()(const typename Plan::member_type& member) const {
    const auto team = Plan::team(member);
    const std::int64_t moving = order.moving();
    const bool down = move.goes_down_columns();
    // Words are numbered in lines, which are columns or rows. Only this division has 64 bits.
    const std::int64_t line = down ? order.count : move.words;
    const std::int64_t first_line = team.full_span().offset / line;
    const std::int64_t start = team.full_span().offset - first_line * line + team.rank();

    std::int64_t rows[Plan::items];
    std::int64_t words[Plan::items];
    std::int64_t sources[Plan::items];
    KOHORT_IMPL_UNROLL
    for (int i = 0; i < Plan::items; ++i) {
      std::int64_t along = start + i * Plan::threads;
      const unsigned lines = line >= Plan::tile_size
                                 ? (along >= line ? 1U : 0U)
                                 : static_cast<unsigned>(along) / static_cast<unsigned>(line);
      along -= lines * line;
      rows[i] = down ? along : first_line + lines;
      words[i] = down ? first_line + lines : along;
      if (words[i] >= move.words) rows[i] = moving;
      sources[i] = rows[i] < moving ? order.source_of(rows[i]) : 0;
    }

    Word items[Plan::items] = {};
    char* targets[Plan::items] = {};
    KOHORT_IMPL_UNROLL
    for (int i = 0; i < Plan::items; ++i) {
      if (rows[i] >= moving) continue;
      order.check(rows[i], sources[i]);
      const auto at = move.offsets(words[i]);
      items[i] = Backend::template load<Cache::normal>(
          reinterpret_cast<const Word*>(move.from + sources[i] * move.from_row + at.from));
      targets[i] = move.to + rows[i] * move.to_row + at.to;
    }
    KOHORT_IMPL_UNROLL
    for (int i = 0; i < Plan::items; ++i) {
      if (rows[i] < moving)
        Backend::template store<Cache::normal>(reinterpret_cast<Word*>(targets[i]), items[i]);
    }
  }
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
