// SPDX-License-Identifier: Apache-2.0
#pragma once

// The steps of a radix select on GPUs. Each team has a share of every step, and the last to finish
// one prepares the next, so the host reads nothing.

#include <Kohort/device/gpu/select_share.hpp>
#include <Kohort/device/gpu/ticket.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// A `bound` lowers the window's end by the chunks' ranges alone.
enum class SelectStep { bound, bound_again, narrow, tally, deal };

/// All threads of a team make each call, and `rank` is the team's share.
template <class Backend, class Order, class Key>
struct SelectSteps {
  using Bits = RadixBits<Key>;
  using Window = SelectWindow<Bits>;
  static constexpr int threads = 256;
  static constexpr int subgroups = threads / Backend::width;

  struct Shared {
    SubgroupSlots<Backend, threads, SelectTally> totals;
    std::int64_t arrival;
    std::int64_t ticket;
    unsigned counts[Window::bins];
  };

  struct Progress {
    Window window;
    /// The window is narrowed until its keys are few or all equal.
    SelectStep next;
    /// For a launch of several steps: the shares taken, and the steps done. Teams that wait read
    /// the last again and again, so each has a cache line.
    alignas(128) std::uint64_t tickets;
    alignas(128) std::uint64_t done;
  };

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
  /// Whether to begin with `bound`, which needs at least k chunks and no groups.
  bool bounds;

  template <class Team, class Keys>
  KOHORT_IMPL_FUNCTION void note_ranges(const Team& team, int rank, const Keys& keys,
                                        std::int64_t k) const {
    std::uint64_t* group_lowest = words + Window::bins + 2;
    const int groups = chunks.groups;
    auto group = static_cast<int>(own_chunks(team, rank).begin % larger(groups, 1));
    if (team.subgroup().elect()) kept[worker(team, rank)] = {-1, 0};
    Bits last_low = 0;
    const auto own = share(team, rank, keys).note_ranges([&](const KeyRange<Bits>& range) {
      last_low = larger(last_low, range.low);
      if (groups == 0) return;
      Kokkos::atomic_max(group_lowest + group, ~std::uint64_t{range.low});
      group = group + 1 == groups ? 0 : group + 1;
    });
    note_extremes(team, {own.low, bounds ? last_low : own.high});
    if (!is_last(team)) return;
    Bits bound = 0;
    for (int i = team.rank(); i < groups; i += threads) {
      bound = larger(bound, static_cast<Bits>(~group_lowest[i]));
      group_lowest[i] = 0;
    }
    bound = of_team(team, reduce(team.subgroup(), bound, Max{}), Max{});
    if (team.rank() != 0) return;
    Window window{take_extremes(), k};
    if (groups != 0) window.high = bound;
    const SelectStep first = bounds ? SelectStep::bound : SelectStep::narrow;
    progress->window = window;
    progress->next = window.is_single() ? SelectStep::tally : first;
    progress->tickets = progress->done = 0;
  }

  /// Any `step` before the tally. True in the team that finished it.
  template <class Team, class Keys>
  KOHORT_IMPL_FUNCTION bool narrow(const Team& team, SelectStep step, int rank, const Keys& keys,
                                   std::int64_t slack) const {
    const Window window = progress->window;
    unsigned* counts = shared_of<Shared>(team).counts;
    for (int bin = team.rank(); bin < Window::bins; bin += threads) counts[bin] = 0;
    team.barrier();
    const int shift = window.shift();
    auto met = KeyRange<Bits>::none();
    const auto add = [&](Bits bits, int copies) {
      met.add({bits, bits});
      unsigned* count = counts + ((bits - window.low) >> shift);
      if (copies == 1) {
        Backend::increment(count);
      } else {
        Kokkos::atomic_add(count, static_cast<unsigned>(copies));
      }
    };
    if (step == SelectStep::narrow) {
      share(team, rank, keys).template survey<true>(window, kept[worker(team, rank)], add);
    } else {
      share(team, rank, keys).survey_ranges(window, add);
    }
    const auto group = team.subgroup();
    note_extremes(team, {reduce(group, met.low, Min{}), reduce(group, met.high, Max{})});
    for (int bin = team.rank(); bin < Window::bins; bin += threads) {
      if (counts[bin] != 0)
        Backend::template atomic<AddUpdate>(words + bin, std::uint64_t{counts[bin]});
    }
    if (!is_last(team)) return false;
    pick_bin(team, step, window, slack);
    return true;
  }

  /// True in the team that finished the step.
  template <class Team, class Keys>
  KOHORT_IMPL_FUNCTION bool tally(const Team& team, int rank, const Keys& keys) const {
    const auto group = team.subgroup();
    const Window window = progress->window;
    int ties = 0;
    const int ahead = share(team, rank, keys)
                          .template survey<false>(window, kept[worker(team, rank)],
                                                  [&](Bits, int copies) { ties += copies; });
    const auto sums = combine_subgroups(team, SelectTally{ahead, reduce(group, ties)},
                                        group.elect(), subgroups, Plus{});
    if (group.elect())
      before_subgroup[worker(team, rank)] = group.id() == 0 ? SelectTally{} : sums.before.value();
    if (team.rank() == 0) before_team[rank] = sums.all.value();
    if (!is_last(team)) return false;

    const Stretch teams = Stretch::part(team.member().league_size(), threads, team.rank());
    SelectTally own{};
    for (std::int64_t i = teams.begin; i < teams.end; ++i) own = own + before_team[i];
    const auto totals = combine_threads(team, own, threads, Plus{});
    SelectTally before = team.rank() == 0 ? SelectTally{} : totals.before.value();
    for (std::int64_t i = teams.begin; i < teams.end; ++i) {
      const SelectTally next = before + before_team[i];
      before_team[i] = before;
      before = next;
    }
    if (team.rank() == 0) {
      before_team[team.member().league_size()] = totals.all.value();
      progress->next = SelectStep::deal;
    }
    return true;
  }

  template <class Team, class Output>
  KOHORT_IMPL_FUNCTION void deal(const Team& team, int rank, const Output& output) const {
    const Window window = progress->window;
    const SelectTally before = before_team[rank] + before_subgroup[worker(team, rank)];
    const SelectTally all = before_team[team.member().league_size()];
    share(team, rank, output.from.keys).deal(window, before, all, output);
  }

 private:
  template <class Team>
  KOHORT_IMPL_FUNCTION static int worker(const Team& team, int rank) {
    return rank * subgroups + team.subgroup().id();
  }

  template <class Team>
  KOHORT_IMPL_FUNCTION Stretch own_chunks(const Team& team, int rank) const {
    return Stretch::part(chunks.count, team.member().league_size() * subgroups, worker(team, rank));
  }

  template <class Team, class Keys>
  KOHORT_IMPL_FUNCTION SelectShare<Order, Keys, typename Team::subgroup_type> share(
      const Team& team, int rank, const Keys& keys) const {
    return {team.subgroup(), keys, chunks, own_chunks(team, rank)};
  }

  template <class Team>
  KOHORT_IMPL_FUNCTION bool is_last(const Team& team) const {
    return is_last_to_arrive(team, arrivals, shared_of<Shared>(team).arrival);
  }

  /// Combines a value from each subgroup.
  template <class Team, class Op>
  KOHORT_IMPL_FUNCTION static Bits of_team(const Team& team, Bits own, const Op& op) {
    return combine_subgroups(team, own, team.subgroup().elect(), subgroups, op).all.value();
  }

  /// Adds a range from each subgroup to that of all teams. It passes a barrier.
  template <class Team>
  KOHORT_IMPL_FUNCTION void note_extremes(const Team& team, const KeyRange<Bits>& own) const {
    const auto join = [](KeyRange<Bits> a, const KeyRange<Bits>& b) {
      a.add(b);
      return a;
    };
    const auto all = combine_subgroups(team, own, team.subgroup().elect(), subgroups, join).all;
    if (team.rank() != 0 || all.value().low > all.value().high) return;
    Kokkos::atomic_max(words + Window::bins, std::uint64_t{all.value().high});
    Kokkos::atomic_max(words + Window::bins + 1, ~std::uint64_t{all.value().low});
  }

  /// For one thread of the last team. Clears them.
  KOHORT_IMPL_FUNCTION KeyRange<Bits> take_extremes() const {
    std::uint64_t* both = words + Window::bins;
    const KeyRange<Bits> range{static_cast<Bits>(~both[1]), static_cast<Bits>(both[0])};
    both[0] = both[1] = 0;
    return range;
  }

  /// Also clears the counts.
  template <class Team>
  KOHORT_IMPL_FUNCTION void pick_bin(const Team& team, SelectStep step, const Window& window,
                                     std::int64_t slack) const {
    constexpr int each = Window::bins / threads;
    std::uint64_t* own = words + team.rank() * each;
    std::int64_t counts[each];
    std::int64_t sum = 0;
    KOHORT_IMPL_UNROLL
    for (int i = 0; i < each; ++i) sum += counts[i] = static_cast<std::int64_t>(own[i]);
    std::int64_t before = combine_threads(team, sum, threads, Plus{}).before.value();
    KOHORT_IMPL_UNROLL
    for (int i = 0; i < each; ++i) own[i] = 0;
    if (window.wanted <= before || before + sum < window.wanted) return;
    int bin = team.rank() * each;
    std::int64_t count = counts[0];
    KOHORT_IMPL_UNROLL
    for (int i = 1; i < each; ++i) {
      if (window.wanted <= before + count) break;
      before += count;
      count = counts[i];
      ++bin;
    }
    Window next = window.narrowed(bin, before);
    // Many copies of one key would otherwise take a step for each few of its bits.
    const KeyRange<Bits> met = take_extremes();
    next.low = larger(next.low, met.low);
    next.high = smaller(next.high, met.high);
    if (step != SelectStep::narrow) next = {{window.low, next.high}, window.wanted};
    progress->window = next;
    const bool are_few = count == 1 || before + count - window.wanted < slack;
    if (next.is_single() || (step == SelectStep::narrow && are_few)) {
      progress->next = SelectStep::tally;
    } else {
      // Finer bins pay if these were far too wide, as for keys in order.
      const bool is_loose = step == SelectStep::bound && count > window.wanted && bin < 16;
      progress->next = is_loose ? SelectStep::bound_again : SelectStep::narrow;
    }
  }
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
