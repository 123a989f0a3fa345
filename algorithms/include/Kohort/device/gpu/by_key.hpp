// SPDX-License-Identifier: Apache-2.0
#pragma once

// The single-pass scan over runs of equal keys on GPUs.

#include <Kohort/device/gpu/select.hpp>
#include <Kohort/device/impl/run_jobs.hpp>
#include <Kohort/device/reproducible.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// The look-back's shortcut: only the tiles from the last with a head on add to the value, and all
/// but the first have few heads.
template <class Group, class T, class Op>
KOHORT_FUNCTION RunSummary<T> fold_tiles(const Group& group, const RunSummary<T>& own, int first,
                                         const JoinRuns<Op>& join) {
  using Mask = typename Group::backend_type::Mask;
  const int last = highest_bit(
      static_cast<Mask>(group.ballot(own.heads != 0 && group.lane() > first)) | Mask{1} << first);
  T value = group.shuffle_down(own.value, last);
  if (last != Group::width - 1) value = reduce_lanes(group, value, join.op, Group::width - last);
  return {value, group.broadcast(own.heads, first) +
                     reduce(group, group.lane() > first ? static_cast<int>(own.heads) : 0)};
}

template <class Exec, class Key, class T, class Op>
class GpuByKey {
  using Backend = BackendFor<Exec>;
  using Summary = RunSummary<T>;
  using Tiles = StripShape<Backend, sizeof(Key) + sizeof(T), Summary, 31>;
  using Links = Chain<Backend, Summary, JoinRuns<Op>, is_reproducible<Op>>;

 public:
  struct Shared {
    typename Links::template Slots<Tiles::threads> slots;
    Strip<Key, Tiles::size, true> keys;
    Strip<T, Tiles::size> values;
  };

  template <class Keys, class Values, class Rule, class Job>
  struct Kernel {
    using Plan = typename Tiles::template Plan<Exec, Shared>;
    Links chain;
    Keys keys;
    Values values;
    std::int64_t count;
    Rule rule;
    JoinRuns<Op> join;
    Job job;

    KOHORT_FUNCTION void operator()(const typename Plan::member_type& member) const {
      require_operator<Backend, Op, T>();
      const auto team = Plan::team(member);
      auto& shared = shared_of<Shared>(team);
      prefetch_likely_tile(team, keys, count);
      prefetch_likely_tile(team, values, count);
      const std::int64_t tile = chain.join(team, shared.slots);
      const Span span = team.span(count, tile);
      fill_strip(team, shared.values.data(), values + span.offset, span.count);
      fill_strip_with_lead(team, shared.keys.data(), keys, span);
      await_strips(team);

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
      Summary running = chain
                            .scan(team, shared.slots, tile, Summary{last_run, count_bits(heads)},
                                  threads, {}, join)
                            .value();

      if constexpr (Job::writes_items) {
        for_up_to<Plan::items>(own_count, [&](int i) {
          const bool begins = (heads >> i & 1U) != 0;
          const Summary before = running;
          running = extended(before, begins, own[i], join.op);
          own[i] = job(begins, own_keys[i], before, running);
        });
        empty_strip(team, shared.values.data(), job.destination + span.offset, span.count);
      } else {
        // Only the heads need a visit, since each item now holds its run's total within the thread.
        bool is_first = true;
        const auto advance_to = [&](int end) {
          if (end != 0)
            running.value =
                is_first ? static_cast<T>(join.op(running.value, own[end - 1])) : own[end - 1];
          is_first = false;
        };
        KOHORT_NO_UNROLL
        for (; heads != 0; heads &= heads - 1, ++running.heads) {
          advance_to(lowest_bit(heads));
          job(true, own_keys[lowest_bit(heads)], running, running);
        }
        if (chain.is_last(tile) && team.rank() == larger(threads - 1, 0)) {
          advance_to(own_count);
          job.close(running);
        }
      }
      chain.leave(team);
    }
  };

  GpuByKey(const Context<Exec>& context, Arena& arena, std::int64_t count)
      : m_context(context),
        m_count(count),
        m_chain(context, arena, larger<std::int64_t>(divide_up(count, Tiles::size), 1)) {}

  template <class Keys, class Values, class Rule, class Job>
  void run(const Keys& keys, const Values& values, const Rule& rule, const Op& op,
           const Job& job) const {
    m_chain.launch(
        m_context, "runs",
        Kernel<Keys, Values, Rule, Job>{m_chain, keys, values, m_count, rule, {op}, job});
  }

 private:
  const Context<Exec>& m_context;
  std::int64_t m_count;
  Links m_chain;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
