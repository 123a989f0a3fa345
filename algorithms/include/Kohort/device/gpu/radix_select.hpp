// SPDX-License-Identifier: Apache-2.0
#pragma once

// The radix select on GPUs. One launch notes the keys' ranges, and another takes all further steps:
// a ticket is one team's share of one step, and starts when the earlier steps are done. Where no
// team may wait, each step that might be needed has a launch.

#include <Kohort/device/gpu/select_steps.hpp>
#include <Kohort/device/launch/each_index.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Exec, class Order, class Key>
class GpuRadixSelect {
  using Backend = BackendFor<Exec>;
  using Steps = SelectSteps<Backend, Order, Key>;
  using Window = typename Steps::Window;
  static constexpr int resident_teams = 4;

 public:
  using SelectPlan = KernelPlan<Exec, Shape<Steps::threads, 1>, SharedStep<typename Steps::Shared>,
                                ResidentTeams<resident_teams>>;

  template <class Keys>
  struct RangesKernel {
    using Plan = SelectPlan;
    Steps steps;
    Keys keys;
    std::int64_t k;

    KOHORT_IMPL_FUNCTION void operator()(const typename Plan::member_type& member) const {
      steps.note_ranges(Plan::team(member), member.league_rank(), keys, k);
    }
  };

  template <class Output>
  struct StepsKernel {
    using Plan = SelectPlan;
    Steps steps;
    Output output;
    std::int64_t slack;
    /// Where no team may wait, the launch's step.
    SelectStep only;

    KOHORT_IMPL_FUNCTION void operator()(const typename Plan::member_type& member) const {
      const auto team = Plan::team(member);
      auto& progress = *steps.progress;
      if constexpr (is_multi_pass<Backend>) {
        if (progress.next == only) take(team, only, member.league_rank());
      } else {
        KOHORT_IMPL_NO_UNROLL
        for (SelectStep step = SelectStep::narrow; step != SelectStep::deal;) {
          const auto ticket = static_cast<int>(
              take_ticket(team, &progress.tickets, shared_of<typename Steps::Shared>(team).ticket));
          const std::uint64_t earlier = ticket / member.league_size();
          if (team.rank() == 0 && earlier != 0) {
            while (Backend::observe(&progress.done) < earlier) Backend::pause(100);
            Kokkos::memory_fence();
          }
          team.barrier();
          step = progress.next;
          if (!take(team, step, ticket % member.league_size())) continue;
          team.barrier();
          if (team.rank() != 0) continue;
          Kokkos::memory_fence();
          Backend::publish(&progress.done, earlier + 1);
        }
      }
    }

    template <class Team>
    KOHORT_IMPL_FUNCTION bool take(const Team& team, SelectStep step, int rank) const {
      if (step < SelectStep::tally) return steps.narrow(team, step, rank, output.from.keys, slack);
      if (step == SelectStep::tally) return steps.tally(team, rank, output.from.keys);
      steps.deal(team, rank, output);
      return false;
    }
  };

  /// `k` is from 1 to `count`.
  GpuRadixSelect(const Context<Exec>& context, Arena& arena, std::int64_t count, std::int64_t k)
      : m_context(context),
        m_k(k),
        m_teams(teams_for(context, count)),
        m_steps{{arena, count, k, !bounds(count, k)},
                nullptr,
                arena.take<typename Steps::Progress>(1),
                arena.take<KeptKeys>(m_teams * Steps::subgroups),
                arena.take<SelectTally>(m_teams * Steps::subgroups),
                arena.take<SelectTally>(m_teams + 1),
                &context.zeros->arrivals,
                bounds(count, k)} {
    m_steps.words = fits_zeros() ? context.zeros->status : arena.take<std::uint64_t>(words());
  }

  /// Writes the first `room` pairs of the dealt order. Up to `slack` keys near the k-th may pass
  /// for its ties.
  template <class From, class To>
  void run(const From& from, const To& to, std::int64_t room, std::int64_t slack = 0) const {
    if (!fits_zeros()) set_to_zero(m_context, m_steps.words, words());
    launch_teams(m_context, "ranges", m_teams,
                 RangesKernel<decltype(from.keys)>{m_steps, from.keys, m_k});
    const auto launch = [&](SelectStep step) {
      launch_teams(
          m_context, "select", m_teams,
          StepsKernel<SelectOutput<Backend, From, To>>{m_steps, {from, to, room}, slack, step});
    };
    if constexpr (is_multi_pass<Backend>) {
      if (m_steps.bounds) {
        launch(SelectStep::bound);
        launch(SelectStep::bound_again);
      }
      for (std::size_t bits = 0; bits < 8 * sizeof(Key); bits += Window::bin_bits)
        launch(SelectStep::narrow);
      launch(SelectStep::tally);
    }
    launch(SelectStep::deal);
  }

 private:
  /// So many groups would let most chunks reach into the window, and so be read twice.
  static bool bounds(std::int64_t count, std::int64_t k) {
    return k > 1024 && k <= count / SelectChunks<Key>::size / 2;
  }

  /// One wave, and enough that a team can count its keys in an int.
  static std::int64_t teams_for(const Context<Exec>& context, std::int64_t count) {
    const std::int64_t wave = teams_in_a_wave(context, Steps::threads, resident_teams);
    return smaller(divide_up(count, Steps::subgroups * SelectChunks<Key>::size),
                   larger(wave, (count >> 30) + 1));
  }

  std::int64_t words() const { return Window::bins + 2 + m_steps.chunks.groups; }
  bool fits_zeros() const { return words() <= Zeros::status_words; }

  const Context<Exec>& m_context;
  std::int64_t m_k;
  std::int64_t m_teams;
  Steps m_steps;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
