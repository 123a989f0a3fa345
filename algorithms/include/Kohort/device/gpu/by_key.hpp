// SPDX-License-Identifier: Apache-2.0
#pragma once

// The scan over runs of equal keys on GPUs.

#include <Kohort/device/gpu/scratch_tile.hpp>
#include <Kohort/device/gpu/tile_prefix.hpp>
#include <Kohort/device/impl/mapped.hpp>
#include <Kohort/device/impl/run_jobs.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// `ListsRuns` is for a job that writes something for each run, and not for each item.
template <class Exec, class Key, class T, class Op, bool ListsRuns>
class GpuByKey {
  using Backend = BackendFor<Exec>;
  using Summary = RunSummary<T>;
  using Tiles =
      ScratchTileShape<Backend, sizeof(Key) + sizeof(T) + (ListsRuns ? 2 : 0), Summary, 31>;
  using Prefix = GpuTilePrefix<Backend, Summary, SegmentedOp<Op>>;

 public:
  struct Shared {
    typename Prefix::template Slots<Tiles::threads> slots;
    ScratchTile<Key, Tiles::size, true> keys;
    ScratchTile<T, Tiles::size, ListsRuns> values;
    /// For each subgroup, the positions at which its runs begin.
    std::int16_t heads[ListsRuns ? Tiles::size : 1];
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
      constexpr bool counts = ListsRuns && std::is_same_v<Values, OnesCursor<T>>;
      if constexpr (!counts) shared.values.fill(team, values, span, false);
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
        const T value = counts ? static_cast<T>(read<Backend>(values, 0)) : own[i];
        last_run = begins || i == 0 ? value : static_cast<T>(join.op(last_run, value));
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
        visit_heads(team.subgroup(), shared, first, heads, running);
      }
      tile_prefix.leave(team);
    }

    /// Each of the thread's values, from `first` on, holds its run's total so far within the
    /// thread. The heads are listed, so that neighbouring lanes write neighbouring runs.
    template <class Group>
    KOHORT_IMPL_FUNCTION void visit_heads(const Group& group, Shared& shared, int first,
                                          std::uint32_t heads, const Summary& before) const {
      const int total = reduce(group, count_bits(heads));
      if (total == 0) return;
      // From here on, the value before a head is the total of the run that ends there.
      T* totals = shared.values.data();
      if (heads != 0) {
        const int last = first + lowest_bit(heads) - 1;
        totals[last] =
            last < first ? before.value : static_cast<T>(join.op(before.value, totals[last]));
      }
      std::int16_t* list = shared.heads + group.id() * group.width * Plan::items;
      const std::int64_t earlier = group.broadcast(before.heads);
      auto rank = static_cast<int>(before.heads - earlier);
      KOHORT_IMPL_NO_UNROLL
      for (; heads != 0; heads &= heads - 1)
        list[rank++] = static_cast<std::int16_t>(first + lowest_bit(heads));
      group.barrier();
      KOHORT_IMPL_NO_UNROLL
      for (int i = group.lane(); i < total; i += group.width) {
        const Summary ended{totals[list[i] - 1], earlier + i};
        job(true, shared.keys.data()[list[i]], ended, ended);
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
