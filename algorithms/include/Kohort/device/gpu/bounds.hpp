// SPDX-License-Identifier: Apache-2.0
#pragma once

// Many binary searches on GPUs. A team keeps evenly spaced samples of the sorted items in scratch,
// where the first steps of its searches cost no scattered reads of global memory.

#include <Kohort/device/impl/bounds.hpp>
#include <Kohort/device/launch/teams.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Exec, class Job>
struct GpuBounds {
  using Backend = BackendFor<Exec>;
  using Item = typename Job::Item;
  using Value = typename Job::Value;
  /// One less than a power of two would put the probes of a step in one bank.
  static constexpr int most_samples = larger<int>(7600 / larger<std::size_t>(sizeof(Item), 4), 1);
  using Samples = UninitializedArray<Item, most_samples>;
  using Plan = Kohort::Plan<Exec, Shape<256, (largest<sizeof(Item), sizeof(Value)> <= 16 ? 4 : 1)>,
                            SharedStep<Samples>>;
  Job job;
  /// Sample j is the last of the j-th stretch of this many items.
  std::int64_t spacing = 0;
  int sample_count = 0;

  void run(const Context<Exec>& context) {
    if (job.count == 0) return;
    const std::int64_t teams =
        smaller(Plan::tiles(job.count), 2 * teams_that_fill(context, Plan::threads));
    // Samples pay only if a team has more values than it fetches samples.
    spacing = job.sorted_count / (clamp_count(job.count / teams / 2, most_samples) + 1) + 1;
    sample_count = static_cast<int>(job.sorted_count / spacing);
    launch_teams(context, "search", teams, *this);
  }

  KOHORT_IMPL_FUNCTION void operator()(const typename Plan::member_type& member) const {
    const auto team = Plan::team(member);
    Item* samples = shared_of<Samples>(team).value;
    for (int i = team.rank(); i < sample_count; i += team.size())
      samples[i] = read<Backend>(job.sorted, (i + 1) * spacing - 1);
    team.barrier();
    KOHORT_IMPL_NO_UNROLL
    for (std::int64_t first = team.full_span().offset + team.rank(); first < job.count;
         first += std::int64_t{member.league_size()} * Plan::tile_size) {
      UninitializedArray<Value, Plan::items> sought;
      KOHORT_IMPL_UNROLL
      for (int i = 0; i < Plan::items; ++i)
        sought.value[i] =
            read<Backend>(job.values, smaller(first + i * Plan::threads, job.count - 1));
      int passed[Plan::items] = {};
      job.search(cursor<Backend>(samples), sample_count, sought.value, passed);
      std::int64_t places[Plan::items];
      KOHORT_IMPL_UNROLL
      for (int i = 0; i < Plan::items; ++i)
        places[i] = smaller(passed[i] * spacing, job.sorted_count - (spacing - 1));
      job.search(job.sorted, spacing - 1, sought.value, places);
      KOHORT_IMPL_UNROLL
      for (int i = 0; i < Plan::items; ++i) {
        if (const std::int64_t at = first + i * Plan::threads; at < job.count)
          write<Backend>(job.indices, at, places[i]);
      }
    }
  }
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
