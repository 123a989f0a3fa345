// SPDX-License-Identifier: Apache-2.0
#pragma once

// The radix select on GPUs. The last team to finish a kernel prepares the next one, so no team
// waits and the host reads nothing. Passes that the keys do not need return at once.

#include <Kohort/device/gpu/select_share.hpp>
#include <Kohort/device/gpu/ticket.hpp>
#include <Kohort/device/launch/each_index.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Exec, class Order, class Key>
class GpuRadixSelect {
  using Backend = BackendFor<Exec>;
  using Bits = RadixBits<Key>;
  using Window = SelectWindow<Bits>;
  static constexpr int threads = 256;
  static constexpr int subgroups = threads / Backend::width;
  static constexpr int resident_teams = 4;

 public:
  struct Shared {
    SubgroupSlots<Backend, threads, SelectTally> totals;
    std::int64_t arrival;
    unsigned counts[Window::bins];
  };
  using SelectPlan =
      Kohort::Plan<Exec, Shape<threads, 1>, SharedStep<Shared>, ResidentTeams<resident_teams>>;

  /// What the kernels hand on to one another.
  struct State {
    SelectChunks<Key> chunks;
    /// These start at zero: the bins' counts, then the highest bits, the complement of the lowest,
    /// and that of each group's lowest.
    std::uint64_t* words;
    Window* window;
    /// For each subgroup.
    KeptKeys* kept;
    SelectTally* before_subgroup;
    /// For each team, and then the total.
    SelectTally* before_team;
    std::uint64_t* arrivals;

    KOHORT_IMPL_FUNCTION std::uint64_t* highest() const { return words + Window::bins; }
    KOHORT_IMPL_FUNCTION std::uint64_t* lowest() const { return highest() + 1; }
    KOHORT_IMPL_FUNCTION std::uint64_t* group_lowest() const { return highest() + 2; }

    template <class Team>
    KOHORT_IMPL_FUNCTION static int worker(const Team& team) {
      return team.member().league_rank() * subgroups + team.subgroup().id();
    }

    template <class Team>
    KOHORT_IMPL_FUNCTION Stretch own_chunks(const Team& team) const {
      return Stretch::part(chunks.count, team.member().league_size() * subgroups, worker(team));
    }

    template <class Team, class Keys>
    KOHORT_IMPL_FUNCTION SelectShare<Order, Keys, typename Team::subgroup_type> share(
        const Team& team, const Keys& keys) const {
      return {team.subgroup(), keys, chunks, own_chunks(team)};
    }

    /// True for the last team to call, which then sees what the others wrote before.
    template <class Team>
    KOHORT_IMPL_FUNCTION bool is_last(const Team& team) const {
      team.barrier();
      if (team.rank() == 0) Kokkos::memory_fence();
      if (take_ticket(team, arrivals, shared_of<Shared>(team).arrival) !=
          team.member().league_size() - 1)
        return false;
      Kokkos::memory_fence();
      if (team.rank() == 0) *arrivals = 0;
      return true;
    }
  };

  template <class Keys>
  struct RangesKernel {
    using Plan = SelectPlan;
    State state;
    Keys keys;
    std::int64_t k;

    KOHORT_IMPL_FUNCTION void operator()(const typename Plan::member_type& member) const {
      const auto team = Plan::team(member);
      const int groups = state.chunks.groups;
      auto group = static_cast<int>(state.own_chunks(team).begin % larger(groups, 1));
      if (team.subgroup().elect()) state.kept[State::worker(team)] = {-1, 0};
      const auto own = state.share(team, keys).note_ranges([&](const KeyRange<Bits>& range) {
        if (groups == 0) return;
        Kokkos::atomic_max(state.group_lowest() + group, ~std::uint64_t{range.low});
        group = group + 1 == groups ? 0 : group + 1;
      });
      const Bits low = of_team(team, own.low, Min{});
      const Bits high = of_team(team, own.high, Max{});
      if (team.rank() == 0) {
        Kokkos::atomic_max(state.lowest(), ~std::uint64_t{low});
        Kokkos::atomic_max(state.highest(), std::uint64_t{high});
      }
      if (!state.is_last(team)) return;
      Bits bound = groups == 0 ? static_cast<Bits>(*state.highest()) : 0;
      for (int i = team.rank(); i < groups; i += threads)
        bound = larger(bound, static_cast<Bits>(~state.group_lowest()[i]));
      bound = of_team(team, reduce(team.subgroup(), bound, Max{}), Max{});
      if (team.rank() == 0) *state.window = {{static_cast<Bits>(~*state.lowest()), bound}, k};
    }

    /// Combines a value from each subgroup.
    template <class Team, class Op>
    KOHORT_IMPL_FUNCTION static Bits of_team(const Team& team, Bits own, const Op& op) {
      return combine_subgroups(team, own, team.subgroup().elect(), subgroups, op).all.value();
    }
  };

  template <class Keys>
  struct NarrowKernel {
    using Plan = SelectPlan;
    State state;
    Keys keys;

    KOHORT_IMPL_FUNCTION void operator()(const typename Plan::member_type& member) const {
      const Window window = *state.window;
      if (window.is_single()) return;
      const auto team = Plan::team(member);
      unsigned* counts = shared_of<Shared>(team).counts;
      for (int bin = team.rank(); bin < Window::bins; bin += threads) counts[bin] = 0;
      team.barrier();
      const int shift = window.shift();
      state.share(team, keys)
          .template survey<true>(window, state.kept[State::worker(team)],
                                 [&](Bits bits, int copies) {
                                   unsigned* count = counts + ((bits - window.low) >> shift);
                                   if (copies == 1) {
                                     Backend::increment(count);
                                   } else {
                                     Kokkos::atomic_add(count, static_cast<unsigned>(copies));
                                   }
                                 });
      team.barrier();
      for (int bin = team.rank(); bin < Window::bins; bin += threads) {
        if (counts[bin] != 0)
          Backend::template atomic<AddUpdate>(state.words + bin, std::uint64_t{counts[bin]});
      }
      if (state.is_last(team)) pick_bin(team, window);
    }

    /// Also clears the counts.
    template <class Team>
    KOHORT_IMPL_FUNCTION void pick_bin(const Team& team, const Window& window) const {
      constexpr int each = Window::bins / threads;
      std::uint64_t* own = state.words + team.rank() * each;
      std::int64_t counts[each];
      std::int64_t sum = 0;
      KOHORT_IMPL_UNROLL
      for (int i = 0; i < each; ++i) sum += counts[i] = static_cast<std::int64_t>(own[i]);
      std::int64_t before = combine_threads(team, sum, threads, Plus{}).before.value();
      KOHORT_IMPL_UNROLL
      for (int i = 0; i < each; ++i) {
        own[i] = 0;
        if (before < window.wanted && window.wanted <= before + counts[i])
          *state.window = window.narrowed(team.rank() * each + i, before);
        before += counts[i];
      }
    }
  };

  template <class Keys>
  struct TallyKernel {
    using Plan = SelectPlan;
    State state;
    Keys keys;

    KOHORT_IMPL_FUNCTION void operator()(const typename Plan::member_type& member) const {
      const auto team = Plan::team(member);
      const auto group = team.subgroup();
      const Window window = *state.window;
      int ties = 0;
      const int ahead = state.share(team, keys)
                            .template survey<false>(window, state.kept[State::worker(team)],
                                                    [&](Bits, int copies) { ties += copies; });
      const auto sums = combine_subgroups(team, SelectTally{ahead, reduce(group, ties)},
                                          group.elect(), subgroups, Plus{});
      if (group.elect())
        state.before_subgroup[State::worker(team)] =
            group.id() == 0 ? SelectTally{} : sums.before.value();
      if (team.rank() == 0) state.before_team[member.league_rank()] = sums.all.value();
      if (!state.is_last(team)) return;

      const Stretch teams = Stretch::part(member.league_size(), threads, team.rank());
      SelectTally own{};
      for (std::int64_t i = teams.begin; i < teams.end; ++i) own = own + state.before_team[i];
      const auto totals = combine_threads(team, own, threads, Plus{});
      SelectTally before = team.rank() == 0 ? SelectTally{} : totals.before.value();
      for (std::int64_t i = teams.begin; i < teams.end; ++i) {
        const SelectTally next = before + state.before_team[i];
        state.before_team[i] = before;
        before = next;
      }
      if (team.rank() == 0) state.before_team[member.league_size()] = totals.all.value();
    }
  };

  template <class Output>
  struct DealKernel {
    using Plan = Kohort::Plan<Exec, Shape<threads, 1>, ResidentTeams<resident_teams>>;
    State state;
    Output output;

    KOHORT_IMPL_FUNCTION void operator()(const typename Plan::member_type& member) const {
      const auto team = Plan::team(member);
      const SelectTally before =
          state.before_team[member.league_rank()] + state.before_subgroup[State::worker(team)];
      const SelectTally all = state.before_team[member.league_size()];
      state.share(team, output.from.keys).deal(state.window->low, before, all, output);
    }
  };

  /// `k` is from 1 to `count`.
  GpuRadixSelect(const Context<Exec>& context, Arena& arena, std::int64_t count, std::int64_t k)
      : m_context(context),
        m_k(k),
        m_teams(teams_for(context, count)),
        m_state{{arena, count, k},
                nullptr,
                arena.take<Window>(1),
                arena.take<KeptKeys>(m_teams * subgroups),
                arena.take<SelectTally>(m_teams * subgroups),
                arena.take<SelectTally>(m_teams + 1),
                &context.zeros->arrivals} {
    m_state.words = arena.take<std::uint64_t>(words());
  }

  /// Writes the first `room` pairs of the dealt order.
  template <class From, class To>
  void run(const From& from, const To& to, std::int64_t room) const {
    using Keys = decltype(from.keys);
    set_to_zero(m_context, m_state.words, words());
    launch_teams(m_context, "ranges", m_teams, RangesKernel<Keys>{m_state, from.keys, m_k});
    for (std::size_t bits = 0; bits < 8 * sizeof(Key); bits += Window::bin_bits)
      launch_teams(m_context, "narrow", m_teams, NarrowKernel<Keys>{m_state, from.keys});
    launch_teams(m_context, "tally", m_teams, TallyKernel<Keys>{m_state, from.keys});
    launch_teams(m_context, "deal", m_teams,
                 DealKernel<SelectOutput<Backend, From, To>>{m_state, {from, to, room}});
  }

 private:
  /// One wave, and enough that a team can count its keys in an int.
  static std::int64_t teams_for(const Context<Exec>& context, std::int64_t count) {
    constexpr int fill = larger(Backend::architecture.resident_threads / threads, 1);
    const std::int64_t wave =
        divide_up(teams_that_fill(context, threads) * smaller(resident_teams, fill), fill);
    return smaller(divide_up(count, subgroups * SelectChunks<Key>::size),
                   larger(wave, (count >> 30) + 1));
  }

  std::int64_t words() const { return Window::bins + 2 + m_state.chunks.groups; }

  const Context<Exec>& m_context;
  std::int64_t m_k;
  std::int64_t m_teams;
  State m_state;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
