// SPDX-License-Identifier: Apache-2.0
#pragma once

// The prefix across tiles with no team that waits for another. The algorithm's kernel runs twice.
// The first run only adds up each tile, one team then turns those totals into running totals, and
// the second run reads them.

#include <Kohort/device/launch/teams.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// Scans the totals in groups of a subgroup's width, and adds the groups from the left.
template <class Exec, class T, class Op, class Own>
struct RunningTotalsKernel {
  using Backend = BackendFor<Exec>;
  using Sum = Partial<T, Op>;
  static constexpr int page = smaller((sizeof(T) <= 16 ? 32 : 8) * larger(Backend::width, 4),
                                      Backend::architecture.team_threads);
  struct Shared {
    SubgroupSlots<Backend, page, T> totals;
    SubgroupSlots<Backend, page, Sum> prefixes;
  };
  using Plan = KernelPlan<Exec, Shape<page, 1>, SharedStep<Shared>>;
  const Own* own_totals;
  T* running_totals;
  std::int64_t count;
  Sum initial;
  Op op;

  KOHORT_IMPL_FUNCTION void operator()(const typename Plan::member_type& member) const {
    const auto team = Plan::team(member);
    const auto group = team.subgroup();
    auto& shared = shared_of<Shared>(team);
    const auto fetch = [&](std::int64_t tile) {
      return tile < count ? own_totals[tile] : blank<Own>();
    };
    Sum carried = initial;
    Own next = fetch(team.rank());
    KOHORT_IMPL_NO_UNROLL
    for (std::int64_t first = 0; first < count; first += page) {
      const int present = clamp_count(count - first, page);
      const auto own = static_cast<T>(next);
      next = fetch(first + page + team.rank());
      const T through =
          scan_lanes(group, own, op, clamp_count(present - group.id() * group.width, group.width));
      if (group.lane() == group.width - 1) shared.totals.value[group.id()] = through;
      team.barrier();
      for (int i = 0; team.rank() == 0 && i * group.width < present; ++i) {
        shared.prefixes.value[i] = carried;
        if ((i + 1) * group.width <= present) carried.add(shared.totals.value[i], op);
      }
      team.barrier();
      if (team.rank() < present) {
        Sum running = shared.prefixes.value[group.id()];
        running.add(through, op);
        running_totals[first + team.rank()] = running.value();
      }
    }
  }
};

template <class Backend, class T, class Op, class Own>
class MultiPass {
 public:
  using Sum = Partial<T, Op>;

  template <class Exec>
  MultiPass(const Context<Exec>&, Arena& arena, std::int64_t tiles, bool = false)
      : m_tiles(tiles),
        m_own_totals(arena.take<Own>(tiles > 1 ? tiles : 0)),
        m_running_totals(arena.take<T>(tiles > 1 ? tiles - 1 : 0)) {}

  /// In the second run a tile may write only over its own input.
  template <class Exec, class Kernel>
  void launch(const Context<Exec>& context, const char* step, const Kernel& kernel,
              const Sum& initial, const Op& op) const {
    if (m_tiles > 1) add_up(context, kernel, initial, op);
    launch_teams(context, step, m_tiles, kernel);
  }

  /// All but the second run, for more than one tile.
  template <class Exec, class Kernel>
  void add_up(const Context<Exec>& context, Kernel kernel, const Sum& initial, const Op& op) const {
    kernel.tile_prefix.m_is_adding_up = true;
    launch_teams(context, "totals", m_tiles, kernel);
    launch_teams(context, "prefixes", 1,
                 RunningTotalsKernel<Exec, T, Op, Own>{m_own_totals, m_running_totals, m_tiles - 1,
                                                       initial, op});
  }

  template <class Team, class Slots>
  KOHORT_IMPL_FUNCTION std::int64_t join(const Team& team, Slots&) const {
    return team.member().league_rank();
  }

  KOHORT_IMPL_FUNCTION bool is_last(std::int64_t tile) const { return tile == m_tiles - 1; }

  /// In the first run, `scan` leaves out the earlier tiles.
  KOHORT_IMPL_FUNCTION bool is_adding_up() const { return m_is_adding_up; }

  template <class Team>
  KOHORT_IMPL_FUNCTION void leave(const Team&) const {}

  KOHORT_IMPL_FUNCTION void post(std::int64_t tile, const T& total) const {
    if (m_is_adding_up) m_own_totals[tile] = static_cast<Own>(total);
  }

  KOHORT_IMPL_FUNCTION const Own& total_of(std::int64_t tile) const { return m_own_totals[tile]; }

  KOHORT_IMPL_FUNCTION Sum await(std::int64_t tile, const Sum& initial) const {
    if (m_is_adding_up) return Sum();
    return tile == 0 ? initial : Sum(m_running_totals[tile - 1]);
  }

 protected:
  template <class Team, class Slots>
  KOHORT_IMPL_FUNCTION void pass_on(const Team&, Slots&, std::int64_t, const Sum&,
                                    const Op&) const {}

 private:
  std::int64_t m_tiles;
  Own* m_own_totals;
  T* m_running_totals;
  bool m_is_adding_up = false;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
