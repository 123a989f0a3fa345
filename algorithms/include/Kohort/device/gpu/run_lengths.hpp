// SPDX-License-Identifier: Apache-2.0
#pragma once

// The run-length encoding on GPUs. Each subgroup lists the positions at which its runs begin, and
// neighbouring lanes write neighbouring runs, whose lengths are the differences.

#include <Kohort/device/gpu/scratch_tile.hpp>
#include <Kohort/device/gpu/tile_prefix.hpp>
#include <Kohort/device/impl/run_jobs.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// A dispatch as GpuByKey is, for values that are all 1. `T` is a number.
template <class Exec, class Key, class T>
class GpuRunLengths {
  using Backend = BackendFor<Exec>;
  using Summary = RunSummary<T>;
  using Tiles = ScratchTileShape<Backend, sizeof(Key) + sizeof(std::int16_t), Summary, 31>;
  using Prefix = GpuTilePrefix<Backend, Summary, SegmentedOp<Plus>>;

 public:
  struct Shared {
    typename Prefix::template Slots<Tiles::threads> slots;
    ScratchTile<Key, Tiles::size, true> keys;
    std::int16_t heads[Tiles::size];
  };

  template <class Keys, class Rule, class Job>
  struct Kernel {
    using Plan = typename Tiles::template Plan<Exec, Shared>;
    Prefix tile_prefix;
    Keys keys;
    std::int64_t count;
    Rule rule;
    Job job;

    KOHORT_IMPL_FUNCTION void operator()(const typename Plan::member_type& member) const {
      const auto team = Plan::team(member);
      auto& shared = shared_of<Shared>(team);
      const std::int64_t tile = tile_prefix.join(team, shared.slots);
      const Span span = team.span(count, tile);
      shared.keys.fill(team, keys, span);
      await_copies(team);

      const int first = team.rank() * Plan::items;
      const auto own_keys = cursor<Backend>(shared.keys.data() + first);
      const int own_count = clamp_count(span.count - first, Plan::items);
      const bool leads = tile == 0 && team.rank() == 0;
      std::uint32_t heads = 0;
      for_up_to<Plan::items>(own_count, [&](int i) {
        if (rule(own_keys, i, leads && i == 0)) heads |= 1U << i;
      });
      const Summary own{static_cast<T>(own_count - highest_bit(heads | 1U)), count_bits(heads)};
      const int threads = divide_up(span.count, Plan::items);
      const SegmentedOp<Plus> join{};
      const Summary before =
          tile_prefix.scan(team, shared.slots, tile, own, threads, {}, join).value();
      if (tile_prefix.is_adding_up()) return;
      if (tile_prefix.is_last(tile) && team.rank() == larger(threads - 1, 0))
        job.close(own_count == 0 ? before : join(before, own));

      const auto group = team.subgroup();
      const int group_first = group.id() * group.width * Plan::items;
      std::int16_t* list = shared.heads + group_first;
      const Summary earlier = group.broadcast(before);
      const int runs = reduce(group, count_bits(heads));
      KOHORT_IMPL_NO_UNROLL
      for (auto rank = static_cast<int>(before.heads - earlier.heads); heads != 0;
           heads &= heads - 1)
        list[rank++] = static_cast<std::int16_t>(first + lowest_bit(heads));
      group.barrier();
      KOHORT_IMPL_NO_UNROLL
      for (int run = group.lane(); run < runs; run += group.width) {
        const auto length = static_cast<T>(list[run] - (run == 0 ? group_first : list[run - 1]));
        const Summary ended{run == 0 ? static_cast<T>(Plus{}(earlier.value, length)) : length,
                            earlier.heads + run};
        job(true, shared.keys.data()[list[run]], ended, ended);
      }
      tile_prefix.leave(team);
    }
  };

  GpuRunLengths(const Context<Exec>& context, Arena& arena, std::int64_t count)
      : m_context(context),
        m_count(count),
        m_tile_prefix(context, arena, larger<std::int64_t>(divide_up(count, Tiles::size), 1)) {}

  template <class Keys, class Ones, class Rule, class Job>
  void run(const Keys& keys, const Ones&, const Rule& rule, Plus, const Job& job) const {
    m_tile_prefix.launch(m_context, "runs",
                         Kernel<Keys, Rule, Job>{m_tile_prefix, keys, m_count, rule, job}, {}, {});
  }

 private:
  const Context<Exec>& m_context;
  std::int64_t m_count;
  Prefix m_tile_prefix;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
