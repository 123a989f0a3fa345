// SPDX-License-Identifier: Apache-2.0
#pragma once

// What the GPU kernels of whole-View algorithms have in common: their scratch, and their launch.

#include <Kohort/backend/lock_addresses.hpp>
#include <Kohort/device/launch/context.hpp>
#include <Kohort/device/launch/kernel_plan.hpp>
#include <Kohort/impl/cursor.hpp>
#include <Kohort/tile/impl/subgroup_totals.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// The step that makes a team's scratch a `Shared`. Other steps use its first bytes.
template <class Shared>
struct SharedStep : Step<char> {
  static constexpr std::size_t alignment = alignof(Shared);
  template <class Other>
  static constexpr bool includes = true;
  template <class Backend, int Threads, int Items>
  static constexpr std::size_t scratch_bytes = sizeof(Shared);
};

template <class Shared, class Team>
KOHORT_IMPL_FUNCTION Shared& shared_of(const Team& team) {
  static_assert(has_room<Team, SharedStep<Shared>>);
  return *reinterpret_cast<Shared*>(team.impl_scratch());
}

/// The first member of a `Shared` whose kernel combines values of type `T` across subgroups.
template <class Backend, int Threads, class T>
using SubgroupSlots = UninitializedArray<T, divide_up(Threads, Backend::width)>;

using Experimental::ResidentTeams;

/// Scans one value from each of the first `threads` threads. `across(total, holder, groups)` takes
/// the step across subgroups, as `combine_subgroups` does.
template <class Team, class T, class Op, class Across>
KOHORT_IMPL_FUNCTION SubgroupTotals<T, Op> scan_threads(const Team& team, const T& own, int threads,
                                                        const Op& op, const Across& across) {
  const auto group = team.subgroup();
  const int lanes = clamp_count(threads - group.id() * group.width, group.width);
  const T through = scan_lanes(group, own, op, lanes);
  auto totals = across(through, group.lane() == lanes - 1, divide_up(threads, group.width));
  totals.before.add({group.shuffle_up(through, 1), group.lane() > 0 && group.lane() < lanes}, op);
  return totals;
}

/// The combination of one value from each of the first `threads` threads, and of those before the
/// caller's.
template <class Team, class T, class Op>
KOHORT_IMPL_FUNCTION SubgroupTotals<T, Op> combine_threads(const Team& team, const T& own,
                                                           int threads, const Op& op) {
  return scan_threads(team, own, threads, op,
                      [&](const T& total, bool holder, int groups) KOHORT_IMPL_INLINE_LAMBDA {
                        return combine_subgroups(team, total, holder, groups, op);
                      });
}

/// Whether `own` is true in every thread. It takes the first SubgroupSlots of int, and any earlier
/// use of scratch must have ended at a barrier.
template <class Team>
KOHORT_IMPL_FUNCTION bool holds_in_team(const Team& team, bool own) {
  const auto group = team.subgroup();
  return combine_subgroups<true>(team, group.all(own) ? 1 : 0, group.elect(), Team::subgroups,
                                 BitAnd{})
             .all.value() != 0;
}

/// The combination of all threads' values. It uses scratch as `holds_in_team` does, with slots of
/// `T`.
template <class Team, class T, class Op>
KOHORT_IMPL_FUNCTION T reduce_in_team(const Team& team, const T& own, const Op& op) {
  const auto group = team.subgroup();
  return combine_subgroups<true>(team, reduce(group, own, op), group.elect(), Team::subgroups, op)
      .all.value();
}

/// One of `threads` starts to bring its lines of a span into the cache that all teams share.
template <class Backend, class Source>
KOHORT_IMPL_FUNCTION void prefetch_lines([[maybe_unused]] const Source& source,
                                         [[maybe_unused]] const Span& span,
                                         [[maybe_unused]] int thread,
                                         [[maybe_unused]] int threads) {
  if constexpr (requires { requires Source::in_memory; }) {
    constexpr int step = larger<int>(128 / sizeof(*source.first), 1);
    KOHORT_IMPL_NO_UNROLL
    for (int i = thread * step; source.contiguous() && i < span.count; i += threads * step)
      Backend::prefetch(source.first + span.offset + i);
  }
}

template <class Team, class Source>
KOHORT_IMPL_FUNCTION void prefetch_items(const Team& team, const Source& source, const Span& span) {
  prefetch_lines<typename Team::backend_type>(source, span, team.rank(), Team::threads);
}

template <class Exec, class Kernel, class... Arrays>
void launch_teams(const Context<Exec>& context, const char* step, std::int64_t teams,
                  const Kernel& kernel, const Arrays&... arrays) {
  using Plan = typename Kernel::Plan;
  static_assert(BackendFor<Exec>::architecture.holds(Plan::threads, Plan::scratch_size(0)),
                "Kohort: this GPU's teams have no room for items of this size");
  if (teams == 0) return;
  if constexpr (requires { Plan::is_direct; }) {
    Plan::launch(
        context.exec, [&] { return context.label(step); }, teams, kernel, arrays...);
  } else {
    BackendFor<Exec>::launch(context.label(step),
                             Plan::league_policy(context.exec, teams, arrays...), kernel);
  }
}

/// As many teams as the multiprocessors have threads for.
template <class Exec>
std::int64_t teams_that_fill(const Context<Exec>& context, int threads) {
  constexpr int resident = BackendFor<Exec>::architecture.resident_threads;
  return divide_up(std::int64_t{context.exec.concurrency()} * larger(resident / threads, 1),
                   resident);
}

/// As many teams as run at a time, if a multiprocessor holds up to `resident` of them.
template <class Exec>
std::int64_t teams_in_a_wave(const Context<Exec>& context, int threads, int resident) {
  const int fill = larger(BackendFor<Exec>::architecture.resident_threads / threads, 1);
  return divide_up(teams_that_fill(context, threads) * smaller(resident, fill), fill);
}

/// With this many, no team gets 2^31 of the items, so each may count its own in an int.
constexpr std::int64_t fewest_teams(std::int64_t count) { return count >> 29; }

/// Launches a kernel whose teams loop over the tiles of `count` items: enough to fill the device
/// `Waves` times.
template <int Waves = 2, class Exec, class Kernel, class... Arrays>
void launch_looping(const Context<Exec>& context, const char* step, std::int64_t count,
                    const Kernel& kernel, const Arrays&... arrays) {
  using Plan = typename Kernel::Plan;
  const std::int64_t full = teams_that_fill(context, Plan::threads);
  launch_teams(context, step,
               smaller(Plan::tiles(count), larger(Waves * full, fewest_teams(count))), kernel,
               arrays...);
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
