// SPDX-License-Identifier: Apache-2.0
#pragma once

// Making moves on GPUs.

#include <Kohort/device/impl/moves.hpp>
#include <Kohort/load.hpp>
#include <Kohort/store.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Exec, class Job>
struct GpuGather {
  using Plan = KernelPlan<Exec, Shape<256, (Job::widest_item <= 8 ? 2 : 1)>, ResidentTeams<6>>;
  Job job;

  void run(const Context<Exec>& context, const char* step) const {
    launch_teams(context, step, Plan::tiles(job.count), *this);
  }

  KOHORT_IMPL_FUNCTION void operator()(const typename Plan::member_type& member) const {
    const auto team = Plan::team(member);
    const std::int64_t moving = job.moving();
    if (team.full_span().offset >= moving) return;
    const Span span = team.span(moving);
    auto sources = team.template tile<std::int64_t, Striped>(span.count);
    for_each_index(sources,
                   [&](int i) { sources[i] = job.source_of(span.offset + sources.position(i)); });
    for_each_index(sources,
                   [&](int i) { job.check(span.offset + sources.position(i), sources[i]); });
    job.moves.impl_each([&]<class T>(const Move<T>& move) KOHORT_IMPL_INLINE_LAMBDA {
      KOHORT_IMPL_NO_UNROLL
      for (int column = 0; column < move.columns; ++column) {
        const auto from = move.from.column(column);
        auto items = sources.template like<T>();
        for_each_index(items, [&](int i) { items[i] = from[sources[i]]; });
        store<Direct>(team, items, move.to.column(column), span);
      }
    });
  }
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
