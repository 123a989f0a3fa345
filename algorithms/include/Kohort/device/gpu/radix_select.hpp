// SPDX-License-Identifier: Apache-2.0
#pragma once

// The radix select on GPUs. The last team to finish a step prepares the next one, so the host reads
// nothing. One launch makes all the passes that narrow the window, or where no team may wait, one
// each.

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
    std::int64_t ticket;
    unsigned counts[Window::bins];
  };
  using SelectPlan =
      Kohort::Plan<Exec, Shape<threads, 1>, SharedStep<Shared>, ResidentTeams<resident_teams>>;

  struct Progress {
    Window window;
    /// Whether all keys in the window are equal.
    bool is_found;
    /// A ticket is one team's share of one pass.
    std::uint64_t tickets;
    std::uint64_t passes_done;
  };

  /// What the kernels hand on to one another.
  struct State {
    SelectChunks<Key> chunks;
    /// These start and end as zeros: the bins' counts, then the highest bits, the complement of the
    /// lowest, and that of each group's lowest.
    std::uint64_t* words;
    Progress* progress;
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
    KOHORT_IMPL_FUNCTION static int worker(const Team& team, int rank) {
      return rank * subgroups + team.subgroup().id();
    }

    template <class Team>
    KOHORT_IMPL_FUNCTION Stretch own_chunks(const Team& team, int worker) const {
      return Stretch::part(chunks.count, team.member().league_size() * subgroups, worker);
    }

    template <class Team, class Keys>
    KOHORT_IMPL_FUNCTION SelectShare<Order, Keys, typename Team::subgroup_type> share(
        const Team& team, int worker, const Keys& keys) const {
      return {team.subgroup(), keys, chunks, own_chunks(team, worker)};
    }

    template <class Team>
    KOHORT_IMPL_FUNCTION bool is_last(const Team& team) const {
      return is_last_to_arrive(team, arrivals, shared_of<Shared>(team).arrival);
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
      const int worker = State::worker(team, member.league_rank());
      auto group = static_cast<int>(state.own_chunks(team, worker).begin % larger(groups, 1));
      if (team.subgroup().elect()) state.kept[worker] = {-1, 0};
      const auto own =
          state.share(team, worker, keys).note_ranges([&](const KeyRange<Bits>& range) {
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
      for (int i = team.rank(); i < groups; i += threads) state.group_lowest()[i] = 0;
      if (team.rank() != 0) return;
      const Window window{{static_cast<Bits>(~*state.lowest()), bound}, k};
      *state.progress = {window, window.is_single(), 0, 0};
      *state.lowest() = *state.highest() = 0;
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
      const auto team = Plan::team(member);
      Progress& progress = *state.progress;
      if constexpr (is_multi_pass<Backend>) {
        if (!progress.is_found) narrow(team, member.league_rank());
      } else {
        KOHORT_IMPL_NO_UNROLL
        for (;;) {
          const auto ticket = static_cast<int>(
              take_ticket(team, &progress.tickets, shared_of<Shared>(team).ticket));
          const std::uint64_t pass = ticket / member.league_size();
          if (team.rank() == 0 && pass != 0) {
            while (Backend::observe(&progress.passes_done) < pass) Backend::pause(100);
            Kokkos::memory_fence();
          }
          team.barrier();
          if (progress.is_found) return;
          if (!narrow(team, ticket % member.league_size())) continue;
          team.barrier();
          if (team.rank() != 0) continue;
          Kokkos::memory_fence();
          Backend::publish(&progress.passes_done, pass + 1);
        }
      }
    }

    /// One team's share of a pass. True if it was the last, and has narrowed the window.
    template <class Team>
    KOHORT_IMPL_FUNCTION bool narrow(const Team& team, int rank) const {
      const Window window = state.progress->window;
      const int worker = State::worker(team, rank);
      unsigned* counts = shared_of<Shared>(team).counts;
      for (int bin = team.rank(); bin < Window::bins; bin += threads) counts[bin] = 0;
      team.barrier();
      const int shift = window.shift();
      state.share(team, worker, keys)
          .template survey<true>(window, state.kept[worker], [&](Bits bits, int copies) {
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
      if (!state.is_last(team)) return false;
      pick_bin(team, window);
      return true;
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
        if (before < window.wanted && window.wanted <= before + counts[i]) {
          state.progress->window = window.narrowed(team.rank() * each + i, before);
          state.progress->is_found = counts[i] == 1 || state.progress->window.is_single();
        }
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
      const Window window = state.progress->window;
      const int worker = State::worker(team, member.league_rank());
      int ties = 0;
      const int ahead = state.share(team, worker, keys)
                            .template survey<false>(window, state.kept[worker],
                                                    [&](Bits, int copies) { ties += copies; });
      const auto sums = combine_subgroups(team, SelectTally{ahead, reduce(group, ties)},
                                          group.elect(), subgroups, Plus{});
      if (group.elect())
        state.before_subgroup[worker] = group.id() == 0 ? SelectTally{} : sums.before.value();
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
      const int worker = State::worker(team, member.league_rank());
      const SelectTally before =
          state.before_team[member.league_rank()] + state.before_subgroup[worker];
      const SelectTally all = state.before_team[member.league_size()];
      state.share(team, worker, output.from.keys).deal(state.progress->window, before, all, output);
    }
  };

  /// `k` is from 1 to `count`.
  GpuRadixSelect(const Context<Exec>& context, Arena& arena, std::int64_t count, std::int64_t k)
      : m_context(context),
        m_k(k),
        m_teams(teams_for(context, count)),
        m_state{{arena, count, k},
                nullptr,
                arena.take<Progress>(1),
                arena.take<KeptKeys>(m_teams * subgroups),
                arena.take<SelectTally>(m_teams * subgroups),
                arena.take<SelectTally>(m_teams + 1),
                &context.zeros->arrivals} {
    m_state.words = fits_zeros() ? context.zeros->status : arena.take<std::uint64_t>(words());
  }

  /// Writes the first `room` pairs of the dealt order.
  template <class From, class To>
  void run(const From& from, const To& to, std::int64_t room) const {
    using Keys = decltype(from.keys);
    if (!fits_zeros()) set_to_zero(m_context, m_state.words, words());
    launch_teams(m_context, "ranges", m_teams, RangesKernel<Keys>{m_state, from.keys, m_k});
    const int launches =
        is_multi_pass<Backend> ? divide_up<int>(8 * sizeof(Key), Window::bin_bits) : 1;
    for (int launch = 0; launch < launches; ++launch)
      launch_teams(m_context, "narrow", m_teams, NarrowKernel<Keys>{m_state, from.keys});
    launch_teams(m_context, "tally", m_teams, TallyKernel<Keys>{m_state, from.keys});
    launch_teams(m_context, "deal", m_teams,
                 DealKernel<SelectOutput<Backend, From, To>>{m_state, {from, to, room}});
  }

 private:
  /// One wave, and enough that a team can count its keys in an int.
  static std::int64_t teams_for(const Context<Exec>& context, std::int64_t count) {
    const std::int64_t wave = teams_in_a_wave(context, threads, resident_teams);
    return smaller(divide_up(count, subgroups * SelectChunks<Key>::size),
                   larger(wave, (count >> 30) + 1));
  }

  std::int64_t words() const { return Window::bins + 2 + m_state.chunks.groups; }
  bool fits_zeros() const { return words() <= Zeros::status_words; }

  const Context<Exec>& m_context;
  std::int64_t m_k;
  std::int64_t m_teams;
  State m_state;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
