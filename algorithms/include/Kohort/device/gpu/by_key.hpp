// SPDX-License-Identifier: Apache-2.0
#pragma once

// The scan over runs of equal keys on GPUs.

#include <Kohort/device/gpu/scratch_tile.hpp>
#include <Kohort/device/gpu/tile_prefix.hpp>
#include <Kohort/device/impl/run_jobs.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Exec, class Key, class T, class Op>
class GpuByKey {
  using Backend = BackendFor<Exec>;
  using Summary = RunSummary<T>;
  using Tiles = ScratchTileShape<Backend, sizeof(Key) + sizeof(T), Summary, 31>;
  using Prefix = GpuTilePrefix<Backend, Summary, SegmentedOp<Op>>;

 public:
  struct Shared {
    typename Prefix::template Slots<Tiles::threads> slots;
    ScratchTile<Key, Tiles::size, true> keys;
    ScratchTile<T, Tiles::size> values;
  };

  template <class Keys, class Values, class Rule, class Job>
  struct Kernel {
    using Plan = typename Tiles::template Plan<Exec, Shared>;
    Prefix tile_prefix;
    Keys keys;
    Values values;
    std::int64_t count;
    Rule rule;
    SegmentedOp<Op> join;
    Job job;

    KOHORT_IMPL_FUNCTION void operator()(const typename Plan::member_type& member) const {
      require_callable<Backend, const Op, const T, const T>();
      const auto team = Plan::team(member);
      auto& shared = shared_of<Shared>(team);
      const std::int64_t tile = tile_prefix.join(team, shared.slots);
      const Span span = team.span(count, tile);
      shared.values.fill(team, values, span);
      shared.keys.fill(team, keys, span);
      await_copies(team);

      const int first = team.rank() * Plan::items;
      const auto own_keys = cursor<Backend>(shared.keys.data() + first);
      T* own = shared.values.data() + first;
      const int own_count = clamp_count(span.count - first, Plan::items);
      const bool leads = tile == 0 && team.rank() == 0;
      std::uint32_t heads = 0;
      T last_run = blank<T>();
      for_up_to<Plan::items>(own_count, [&](int i) {
        const bool begins = rule(own_keys, i, leads && i == 0);
        if (begins) heads |= 1U << i;
        last_run = begins || i == 0 ? own[i] : static_cast<T>(join.op(last_run, own[i]));
        if constexpr (!Job::writes_items) own[i] = last_run;
      });
      const int threads = divide_up(span.count, Plan::items);
      Summary running = tile_prefix
                            .scan(team, shared.slots, tile, Summary{last_run, count_bits(heads)},
                                  threads, {}, join)
                            .value();
      if (tile_prefix.is_adding_up()) return;

      if constexpr (Job::writes_items) {
        for_up_to<Plan::items>(own_count, [&](int i) {
          const bool begins = (heads >> i & 1U) != 0;
          const Summary before = running;
          running = join(before, Summary{own[i], begins ? 1 : 0});
          own[i] = job(begins, own_keys[i], before, running);
        });
        shared.values.empty(team, job.destination, span);
      } else {
        if (tile_prefix.is_last(tile) && team.rank() == larger(threads - 1, 0))
          job.close(own_count == 0 ? running : join(running, Summary{last_run, count_bits(heads)}));
        visit_heads(team.subgroup(), shared.keys.data() + first, own, heads, running);
      }
      tile_prefix.leave(team);
    }

    /// Each of the thread's `values` holds its run's total so far within the thread.
    template <class Group>
    KOHORT_IMPL_FUNCTION void visit_heads(const Group& group, const Key* own_keys, T* own,
                                          std::uint32_t heads, const Summary& before) const {
      const auto run_before = [&](int i) {
        if (i == 0) return before.value;
        return lowest_bit(heads) == i ? static_cast<T>(join.op(before.value, own[i - 1]))
                                      : own[i - 1];
      };
      const auto visit = [&](const Key& key, const Summary& ended) {
        job(true, key, ended, ended);
      };
      if (reduce(group, count_bits(heads)) <= 2 * group.width || group.width == 1) {
        std::int64_t rank = before.heads;
        KOHORT_IMPL_NO_UNROLL
        for (std::uint32_t left = heads; left != 0; left &= left - 1)
          visit(own_keys[lowest_bit(left)], {run_before(lowest_bit(left)), rank++});
        return;
      }
      // Many heads go out a row of one item per lane at a time, which makes the writes consecutive.
      KOHORT_IMPL_NO_UNROLL
      for (std::uint32_t left = heads; left != 0; left ^= 1U << highest_bit(left))
        own[highest_bit(left)] = run_before(highest_bit(left));
      group.barrier();
      std::int64_t rank = group.broadcast(before.heads);
      KOHORT_IMPL_NO_UNROLL
      for (int at = group.lane(); at < group.width * Plan::items; at += group.width) {
        const bool is_head =
            (group.broadcast(heads, at / Plan::items) >> at % Plan::items & 1U) != 0;
        const LaneMask row = group.ballot(is_head);
        const int i = at - group.lane() * Plan::items;
        if (is_head) visit(own_keys[i], {own[i], rank + group.rank_among(row)});
        rank += group.size_of(row);
      }
    }
  };

  GpuByKey(const Context<Exec>& context, Arena& arena, std::int64_t count)
      : m_context(context),
        m_count(count),
        m_tile_prefix(context, arena, larger<std::int64_t>(divide_up(count, Tiles::size), 1)) {}

  template <class Keys, class Values, class Rule, class Job>
  void run(const Keys& keys, const Values& values, const Rule& rule, const Op& op,
           const Job& job) const {
    m_tile_prefix.launch(
        m_context, "runs",
        Kernel<Keys, Values, Rule, Job>{m_tile_prefix, keys, values, m_count, rule, {op}, job}, {},
        {op});
  }

 private:
  const Context<Exec>& m_context;
  std::int64_t m_count;
  Prefix m_tile_prefix;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
