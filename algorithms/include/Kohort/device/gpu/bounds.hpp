// SPDX-License-Identifier: Apache-2.0
#pragma once

// Many binary searches on GPUs. A team keeps evenly spaced samples of the sorted items in scratch,
// where the first steps of its searches cost no scattered reads of global memory. Each subgroup
// takes consecutive values. While their bounds rise slowly, it first searches just beyond the last
// ones.

#include <Kohort/common/stretch.hpp>
#include <Kohort/device/impl/bounds.hpp>
#include <Kohort/device/launch/teams.hpp>
#include <Kohort/tile.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Exec, class Job>
struct GpuBounds {
  using Backend = BackendFor<Exec>;
  using Item = typename Job::Item;
  using Value = typename Job::Value;
  /// One less than a power of two would put the probes of a step in one bank.
  static constexpr int most_samples = larger<int>(7600 / larger<std::size_t>(sizeof(Item), 4), 1);
  using Samples = UninitializedArray<Item, most_samples>;
  /// More searches at a time would push one another's lines out of the caches.
  static constexpr int resident_teams = 4;
  static constexpr int items = largest<sizeof(Item), sizeof(Value)> <= 16 ? 4 : 1;
  using Plan = KernelPlan<Exec, Shape<256, items>, SharedStep<Samples>,
                          ResidentTeams<(items == 1 ? 0 : resident_teams)>>;
  Job job;
  /// Sample j is the last of the j-th stretch of this many items.
  std::int64_t spacing = 0;
  int sample_count = 0;

  void run(const Context<Exec>& context) {
    if (job.count == 0) return;
    const std::int64_t teams =
        smaller(Plan::tiles(job.count), teams_in_a_wave(context, Plan::threads, resident_teams));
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
    const auto group = team.subgroup();
    constexpr int turn = Backend::width * items;
    const Stretch turns =
        Stretch::part(divide_up(job.count, turn), member.league_size() * team.subgroups,
                      member.league_rank() * team.subgroups + group.id());
    Span near{0, 0};
    KOHORT_IMPL_NO_UNROLL
    for (std::int64_t first = turns.begin * turn; first < turns.end * turn; first += turn) {
      const auto index = [&](int i) { return first + i * Backend::width + group.lane(); };
      UninitializedArray<Value, items> sought;
      KOHORT_IMPL_UNROLL
      for (int i = 0; i < items; ++i)
        sought.value[i] = read<Backend>(job.values, smaller(index(i), job.count - 1));
      std::int64_t places[items] = {};
      if (near.count == 0 || !group.all(search_near(near, sought.value, places)))
        search_all(samples, sought.value, places);
      KOHORT_IMPL_UNROLL
      for (int i = 0; i < items; ++i) {
        if (index(i) < job.count) write<Backend>(job.indices, index(i), places[i]);
      }
      near = guess_after(group, places);
    }
  }

  KOHORT_IMPL_FUNCTION void search_all(const Item* samples, const Value* sought,
                                       std::int64_t (&places)[items]) const {
    int passed[items] = {};
    job.search(cursor<Backend>(samples), sample_count, sought, passed);
    KOHORT_IMPL_UNROLL
    for (int i = 0; i < items; ++i)
      places[i] = smaller(passed[i] * spacing, job.sorted_count - (spacing - 1));
    job.search(job.sorted, spacing - 1, sought, places);
  }

  /// False if a bound may lie beyond these items.
  KOHORT_IMPL_FUNCTION bool search_near(const Span& near, const Value* sought,
                                        std::int64_t (&places)[items]) const {
    int passed[items] = {};
    job.search(job.sorted + near.offset, near.count, sought, passed);
    bool are_inside = true;
    KOHORT_IMPL_UNROLL
    for (int i = 0; i < items; ++i) {
      places[i] = near.offset + passed[i];
      are_inside &= (passed[i] != 0 || near.offset == 0) &&
                    (passed[i] != near.count || places[i] == job.sorted_count);
    }
    return are_inside;
  }

  /// The items among which the next bounds should lie, or none.
  template <class Group>
  KOHORT_IMPL_FUNCTION Span guess_after(const Group& group,
                                        const std::int64_t (&places)[items]) const {
    const std::int64_t low = group.broadcast(places[0]);
    const std::int64_t high = group.broadcast(places[items - 1], Backend::width - 1);
    bool rise = high - low < 4096;
    KOHORT_IMPL_UNROLL
    for (int i = 0; i < items; ++i) rise &= low <= places[i] && places[i] <= high;
    if (!group.all(rise)) return {0, 0};
    const std::int64_t offset = larger<std::int64_t>(high - 1, 0);
    return {offset,
            clamp_count(job.sorted_count - offset, static_cast<int>(high - low) * 3 / 2 + 15)};
  }
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
