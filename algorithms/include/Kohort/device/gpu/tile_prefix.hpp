// SPDX-License-Identifier: Apache-2.0
#pragma once

// How each tile learns the combination of all before it, in a single pass or in several. Both group
// the operands alike.
//
// The kernel keeps its GpuTilePrefix in a member `tile_prefix`. Every team calls `join`, `scan` and
// `leave`. It writes no output before `scan`, and returns after it if the prefix `is_adding_up`.

#include <Kohort/device/gpu/multi_pass.hpp>
#include <Kohort/device/gpu/single_pass.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// The first bytes of a team's scratch.
template <class Backend, int Threads, class T, class Op>
struct PrefixSlots {
  SubgroupSlots<Backend, Threads, T> totals;
  Uninitialized<Partial<T, Op>> prefix;
  std::int64_t ticket;
  /// The scanner's: each subgroup's first thread that lacks its total, and whether to stop.
  std::int16_t gaps[divide_up(Threads, Backend::width)];
  bool resigned;
};

/// `Own` holds any one tile's total. The fewer its words, the sooner the scanner has read a page.
template <class Backend, class T, class Op, class Own = T, bool Several = is_multi_pass<Backend>>
class GpuTilePrefix : public std::conditional_t<Several, MultiPass<Backend, T, Op, Own>,
                                                SinglePass<Backend, T, Op, Own>> {
  using Passes =
      std::conditional_t<Several, MultiPass<Backend, T, Op, Own>, SinglePass<Backend, T, Op, Own>>;

 public:
  using Passes::Passes;
  using Sum = Partial<T, Op>;

  template <int Threads>
  using Slots = PrefixSlots<Backend, Threads, T, Op>;

  /// Given the totals of the first `groups` subgroups, each from its `holder`, returns the
  /// combination of `initial`, all earlier tiles and the subgroups before the caller's. Each thread
  /// calls `meanwhile()` after a team barrier, before the wait for earlier tiles.
  template <class Team, class Meanwhile>
  KOHORT_IMPL_FUNCTION Sum scan_subgroups(const Team& team, Slots<Team::threads>& slots,
                                          std::int64_t tile, const T& own, bool holder, int groups,
                                          const Sum& initial, const Op& op,
                                          const Meanwhile& meanwhile) const {
    const auto group = team.subgroup();
    T* totals = slots.totals.value;
    if (holder && group.id() < groups) totals[group.id()] = own;
    team.barrier();
    if (team.rank() == 0) {
      T total = totals[0];
      KOHORT_IMPL_UNROLL
      for (int i = 1; i < smaller(Team::subgroups, 8); ++i) {
        if (i < groups) totals[i] = total = static_cast<T>(op(total, totals[i]));
      }
      KOHORT_IMPL_NO_UNROLL
      for (int i = 8; i < smaller(Team::subgroups, groups); ++i)
        totals[i] = total = static_cast<T>(op(total, totals[i]));
      this->post(tile, total);
    }
    meanwhile();
    if (team.rank() == 0) slots.prefix.value = this->await(tile, initial);
    team.barrier();
    Sum prefix = slots.prefix.value;
    if (group.id() != 0 && group.id() < groups) prefix.add(totals[group.id() - 1], op);
    this->pass_on(team, slots, tile, initial, op);
    return prefix;
  }

  /// The same for one value from each of the first `threads` threads.
  template <class Team>
  KOHORT_IMPL_FUNCTION Sum scan(const Team& team, Slots<Team::threads>& slots, std::int64_t tile,
                                const T& own, int threads, const Sum& initial, const Op& op) const {
    return scan_threads(
               team, own, threads, op,
               [&](const T& total, bool holder, int groups) KOHORT_IMPL_INLINE_LAMBDA {
                 return SubgroupTotals<T, Op>{
                     scan_subgroups(team, slots, tile, total, holder, groups, initial, op, [] {}),
                     {}};
               })
        .before;
  }
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
