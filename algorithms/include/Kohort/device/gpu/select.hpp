// SPDX-License-Identifier: Apache-2.0
#pragma once

// The selection on GPUs. Each subgroup takes consecutive items, a row of one per lane at a time.
// While it waits for earlier tiles, it packs those that it keeps in scratch.
//
// With several passes, a second run in place could overwrite input that is still unread. There the
// first run packs each tile into a spare copy, from which another kernel delivers the items.

#include <Kohort/device/gpu/scratch_tile.hpp>
#include <Kohort/device/gpu/tile_prefix.hpp>
#include <Kohort/device/impl/selection.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Exec, class T>
class GpuSelect {
  using Backend = BackendFor<Exec>;
  using Tiles = ScratchTileShape<Backend, sizeof(T), std::int64_t, 31>;
  using Prefix = GpuTilePrefix<Backend, std::int64_t, Plus, int>;

 public:
  struct Shared {
    typename Prefix::template Slots<Tiles::threads> slots;
    ScratchTile<T, Tiles::size, true> items;
  };

  template <class Source, class Rule, class Kept, class Rejected>
  struct Kernel {
    using Plan = typename Tiles::template Plan<Exec, Shared>;
    static constexpr int width = Backend::width;
    Prefix tile_prefix;
    Source source;
    std::int64_t count;
    Rule rule;
    Kept kept;
    Rejected rejected;
    std::int64_t* result;
    /// Gets a tile's kept items from its front on, and the rejected ones from its end back.
    T* spare = nullptr;

    KOHORT_IMPL_FUNCTION void operator()(const typename Plan::member_type& member) const {
      const auto team = Plan::team(member);
      auto& shared = shared_of<Shared>(team);
      const std::int64_t tile = tile_prefix.join(team, shared.slots);
      const Span span = team.span(count, tile);
      // In place, an earlier team may be writing the lead item, but only onto itself.
      shared.items.fill(team, source, span, Rule::looks_back);
      await_copies(team);

      const auto group = team.subgroup();
      const int group_first = group.id() * width * Plan::items;
      const int first = group_first + group.lane();
      const auto own = cursor<Backend>(shared.items.data() + first);
      const int own_count = clamp_count((span.count - first + width - 1) / width, Plan::items);
      const bool leads = tile == 0 && team.rank() == 0;
      std::uint32_t flags = 0;
      for_up_to<Plan::items>(own_count, [&](int i) {
        if (rule(own, i * width, leads && i == 0)) flags |= 1U << i;
      });
      flags = Backend::unhoisted(flags);  // Or each flag would keep a register of its own.
      const int total = reduce(group, count_bits(flags));
      T* packed = shared.items.data() + group_first;
      const auto pack = [&]() KOHORT_IMPL_INLINE_LAMBDA {
        if (keeps_rejected<Rejected> || (tile_prefix.is_adding_up() && spare == nullptr)) return;
        each_flagged(group, own, flags, [&](int rank, const T& item) { packed[rank] = item; });
      };
      const std::int64_t before =
          tile_prefix
              .scan_subgroups(team, shared.slots, tile, total, group.elect(), team.subgroups, {},
                              Plus{}, pack)
              .value();
      const std::uint32_t unflagged = ~flags & low_bits<std::uint32_t>(own_count);
      if (tile_prefix.is_adding_up()) {
        if (spare == nullptr) return;
        T* front = spare + span.offset + before;
        if constexpr (keeps_rejected<Rejected>) {
          const std::int64_t back = span.offset + span.count - 1 - (group_first - before);
          each_flagged(group, own, flags, [&](int rank, const T& item) { front[rank] = item; });
          each_flagged(group, own, unflagged,
                       [&](int rank, const T& item) { spare[back - rank] = item; });
        } else {
          for (int i = group.lane(); i < total; i += width) front[i] = packed[i];
        }
        return;
      }
      if (tile_prefix.is_last(tile) && team.rank() == team.size() - 1) *result = before + total;

      if constexpr (keeps_rejected<Rejected>) {
        write_flagged(group, own, flags, kept, before);
        write_flagged(group, own, unflagged, rejected, span.offset + group_first - before);
      } else {
        write_packed(group, packed, clamp_count(kept.room - before, total), before);
      }
      tile_prefix.leave(team);
    }

    /// Calls `visit(rank, item)` for the subgroup's flagged items. It may overwrite items up to its
    /// own.
    template <class Group, class Items, class Visit>
    KOHORT_IMPL_FUNCTION static void each_flagged(const Group& group, const Items& own,
                                                  std::uint32_t flags, const Visit& visit) {
      constexpr int batch = clamp_count(32 / sizeof(T), 7) + 1;
      int rank = 0;
      KOHORT_IMPL_UNROLL
      for (int row = 0; row < Plan::items; row += batch) {
        UninitializedArray<T, batch> items;
        KOHORT_IMPL_UNROLL
        for (int i = 0; i < smaller(batch, Plan::items - row); ++i)
          items.value[i] = own[(row + i) * width];
        group.barrier();
        KOHORT_IMPL_UNROLL
        for (int i = 0; i < smaller(batch, Plan::items - row); ++i) {
          const bool flag = (flags & 1U << (row + i)) != 0;
          const LaneMask flagged = group.ballot(flag);
          const int own_rank = rank + group.rank_among(flagged);
          if (flag) visit(own_rank, items.value[i]);
          rank += group.size_of(flagged);
        }
      }
    }

    template <class Group, class Items, class Output>
    KOHORT_IMPL_FUNCTION static void write_flagged(const Group& group, const Items& own,
                                                   std::uint32_t flags, const Output& output,
                                                   std::int64_t first) {
      const int room = clamp_count(output.room - first, width * Plan::items);
      const auto to = advanced<Backend>(output.items, room == 0 ? 0 : first);
      each_flagged(group, own, flags, [&](int rank, const T& item) {
        if (rank < room) write<Backend>(to, rank, item);
      });
    }

    /// Each row of writes begins at a multiple of the width, and so fills whole lines.
    template <class Group>
    KOHORT_IMPL_FUNCTION void write_packed(const Group& group, const T* packed, int total,
                                           std::int64_t first) const {
      const auto to = kept.items + (total == 0 ? 0 : first);
      int i = group.lane() - static_cast<int>(first & (width - 1));
      if (i >= 0 && i < total) write<Backend>(to, i, packed[i]);
      for (i += width; i < total; i += width) write<Backend>(to, i, packed[i]);
    }
  };

  template <class Kept, class Rejected>
  struct DeliverKernel {
    using Plan = KernelPlan<Exec, Shape<Tiles::threads, Tiles::items>>;
    Prefix tile_prefix;
    const T* spare;
    std::int64_t count;
    Kept kept;
    Rejected rejected;
    std::int64_t* result;

    KOHORT_IMPL_FUNCTION void operator()(const typename Plan::member_type& member) const {
      const auto team = Plan::team(member);
      const std::int64_t tile = member.league_rank();
      const Span span = team.span(count);
      const std::int64_t before = tile_prefix.await(tile, {}).value();
      const int total = tile_prefix.total_of(tile);
      if (tile_prefix.is_last(tile) && team.rank() == 0) *result = before + total;
      const T* items = spare + span.offset;
      copy_in_batches<T>(
          team, 0, total, [&](int i) { return items[i]; },
          [&](int i, const T& item) { kept.put(before + i, item); });
      if constexpr (keeps_rejected<Rejected>) {
        copy_in_batches<T>(
            team, 0, span.count - total, [&](int i) { return items[span.count - 1 - i]; },
            [&](int i, const T& item) { rejected.put(span.offset - before + i, item); });
      }
    }
  };

  GpuSelect(const Context<Exec>& context, Arena& arena, std::int64_t count, bool in_place, bool)
      : m_context(context),
        m_count(count),
        m_tile_prefix(context, arena, larger<std::int64_t>(divide_up(count, Tiles::size), 1),
                      in_place),
        m_uses_spare(is_multi_pass<Backend> && in_place && count > Tiles::size),
        m_spare(arena.take<T>(m_uses_spare ? count : 0)) {}

  template <class Source, class Rule, class Kept, class Rejected>
  void run(const Source& source, const Rule& rule, const Kept& kept, const Rejected& rejected,
           std::int64_t* result) const {
    Kernel<Source, Rule, Kept, Rejected> kernel{m_tile_prefix, source,   m_count, rule,
                                                kept,          rejected, result};
    if constexpr (is_multi_pass<Backend>) {
      if (m_uses_spare) {
        kernel.spare = m_spare;
        m_tile_prefix.add_up(m_context, kernel, {}, Plus{});
        return launch_teams(
            m_context, "deliver", divide_up(m_count, Tiles::size),
            DeliverKernel<Kept, Rejected>{m_tile_prefix, m_spare, m_count, kept, rejected, result});
      }
    }
    m_tile_prefix.launch(m_context, "select", kernel, {}, Plus{});
  }

 private:
  const Context<Exec>& m_context;
  std::int64_t m_count;
  Prefix m_tile_prefix;
  bool m_uses_spare;
  T* m_spare;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
