// SPDX-License-Identifier: Apache-2.0
#pragma once

// The scan on GPUs.

#include <Kohort/device/gpu/scratch_tile.hpp>
#include <Kohort/device/gpu/tile_prefix.hpp>
#include <Kohort/device/impl/scan_watch.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Exec, class T, class Op>
class GpuScan {
  using Backend = BackendFor<Exec>;
  using Sum = Partial<T, Op>;

 public:
  using Tiles = ScratchTileShape<Backend, sizeof(T), T>;
  using Prefix = GpuTilePrefix<Backend, T, Op>;

  struct Shared {
    typename Prefix::template Slots<Tiles::threads> slots;
    ScratchTile<T, Tiles::size> items;
  };

  template <bool Inclusive, class Source, class Destination, class Watch>
  struct Kernel {
    using Plan = typename Tiles::template Plan<Exec, Shared>;
    Prefix tile_prefix;
    Source source;
    Destination destination;
    std::int64_t count;
    Sum initial;
    Op op;
    Watch watch;

    KOHORT_IMPL_FUNCTION void operator()(const typename Plan::member_type& member) const {
      require_callable<Backend, const Op, const T, const T>();
      const auto team = Plan::team(member);
      auto& shared = shared_of<Shared>(team);
      const std::int64_t tile = tile_prefix.join(team, shared.slots);
      const Span span = team.span(count, tile);
      shared.items.fill(team, source, span);
      await_copies(team);

      T* own = shared.items.data() + team.rank() * Plan::items;
      const int own_count = clamp_count(span.count - team.rank() * Plan::items, Plan::items);
      Sum sum;
      for_up_to<Plan::items>(own_count, [&](int i) { sum.add(own[i], op); });
      Sum running = tile_prefix.scan(team, shared.slots, tile, sum.value(),
                                     divide_up(span.count, Plan::items), initial, op);
      if (tile_prefix.is_adding_up()) return;
      for_up_to<Plan::items>(own_count, [&](int i) {
        const T before = running.value();
        if constexpr (Watch::checks_items) {
          if (KOHORT_IMPL_RARELY(watch.is_bad(before, own[i])))
            watch.record(span.offset + team.rank() * Plan::items + i);
        }
        running.add(own[i], op);
        own[i] = Inclusive ? running.value() : before;
      });
      if (tile_prefix.is_last(tile) && team.rank() == (span.count - 1) / Plan::items)
        watch.close(running.value());
      shared.items.empty(team, destination, span);
      tile_prefix.leave(team);
    }
  };

  GpuScan(const Context<Exec>& context, Arena& arena, std::int64_t count)
      : m_context(context),
        m_count(count),
        m_tile_prefix(context, arena, divide_up(count, Tiles::size)) {}

  template <bool Inclusive, class Source, class Destination, class Watch = Unwatched>
  void run(const Source& source, const Destination& destination, const Sum& initial, const Op& op,
           const Watch& watch = {}) const {
    m_tile_prefix.launch(m_context, "scan",
                         Kernel<Inclusive, Source, Destination, Watch>{
                             m_tile_prefix, source, destination, m_count, initial, op, watch},
                         initial, op);
  }

 private:
  const Context<Exec>& m_context;
  std::int64_t m_count;
  Prefix m_tile_prefix;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
