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
  using Plan = KernelPlan<Exec, Shape<256, 4>>;
  static constexpr unsigned reciprocal_bits = 21;
  static_assert(2 * Plan::tile_size * Plan::tile_size <= 1 << reciprocal_bits);
  Order order;
  RowMove<Rank> move;
  /// Not zero if rows are shorter than a tile and have no gaps. It stands in for a division by
  /// their words, and is exact for twice a tile.
  unsigned reciprocal =
      move.is_solid(Bytes) && !move.goes_down_columns() && move.words < Plan::tile_size
          ? (1U << reciprocal_bits) / static_cast<unsigned>(move.words) + 1
          : 0;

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

    if (reciprocal != 0) {
      const auto place_of = [&](int i) KOHORT_IMPL_INLINE_LAMBDA {
        const unsigned along = static_cast<unsigned>(start) + i * Plan::threads;
        const unsigned lines = along * reciprocal >> reciprocal_bits;
        return Place{first_line + lines, along - lines * static_cast<unsigned>(line)};
      };
      return move_words(moving, place_of, [](std::int64_t word) KOHORT_IMPL_INLINE_LAMBDA {
        return typename RowMove<Rank>::Offsets{word * Bytes, word * Bytes};
      });
    }
    const auto place_of = [&](int i) KOHORT_IMPL_INLINE_LAMBDA {
      std::int64_t along = start + std::int64_t{i} * Plan::threads;
      const unsigned lines = line >= Plan::tile_size
                                 ? (along >= line ? 1U : 0U)
                                 : static_cast<unsigned>(along) / static_cast<unsigned>(line);
      along -= lines * line;
      const std::int64_t word = down ? first_line + lines : along;
      const std::int64_t row = down ? along : first_line + lines;
      return Place{word < move.words ? row : moving, word};
    };
    move_words(moving, place_of,
               [&](std::int64_t word) KOHORT_IMPL_INLINE_LAMBDA { return move.offsets(word); });
  }

  struct Place {
    std::int64_t row;
    std::int64_t word;
  };

  /// Moves those of the thread's words whose row is below `moving`.
  template <class PlaceOf, class OffsetsOf>
  KOHORT_IMPL_FUNCTION void move_words(std::int64_t moving, const PlaceOf& place_of,
                                       const OffsetsOf& offsets_of) const {
    Place places[Plan::items];
    std::int64_t sources[Plan::items];
    KOHORT_IMPL_UNROLL
    for (int i = 0; i < Plan::items; ++i) {
      places[i] = place_of(i);
      sources[i] = places[i].row < moving ? order.source_of(places[i].row) : 0;
    }

    Word items[Plan::items] = {};
    char* targets[Plan::items] = {};
    KOHORT_IMPL_UNROLL
    for (int i = 0; i < Plan::items; ++i) {
      if (places[i].row >= moving) continue;
      order.check(places[i].row, sources[i]);
      const auto at = offsets_of(places[i].word);
      items[i] = Backend::template load<Cache::normal>(
          reinterpret_cast<const Word*>(move.from + sources[i] * move.from_row + at.from));
      targets[i] = move.to + places[i].row * move.to_row + at.to;
    }
    KOHORT_IMPL_UNROLL
    for (int i = 0; i < Plan::items; ++i) {
      if (places[i].row < moving)
        Backend::template store<Cache::normal>(reinterpret_cast<Word*>(targets[i]), items[i]);
    }
  }
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
