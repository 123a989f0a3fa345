// SPDX-License-Identifier: Apache-2.0
#pragma once

// Ranking a tile's items by one digit: the heart of every GPU radix sort.

#include <Kohort/tile/impl/checked_counting.hpp>
#include <Kohort/tile/impl/scan.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// Each subgroup counts its own digits, an item at a time. Atomics give stable ranks if they prove
/// to serve the lanes in order. Otherwise ballots tell a lane which others have its digit. The tile
/// is SubgroupStriped<1>.
template <class Backend, int Threads, int Items>
class DigitRanker {
  static constexpr int subgroups = divide_up(Threads, Backend::width);
  static constexpr int most_counters = 4096;

 public:
  static constexpr int bits = [] {
    int most = 8;
    while ((subgroups << most) > most_counters) --most;
    return most;
  }();
  static constexpr int digits = 1 << bits;
  /// The digits for which one thread sums the subgroups' counts.
  static constexpr int share = divide_up(digits, Threads);
  static constexpr std::size_t totals_bytes = round_up(subgroups * sizeof(int), widest_access);
  static constexpr std::size_t scratch_bytes = totals_bytes + sizeof(int) * subgroups * digits;

  /// Sets `ranks[i]` for the digits `digit(i)`, and calls `counted(digit, start, count)` once in
  /// the team for each digit. Without `stable`, items of one digit may come in any order.
  /// With `Tight`, a digit waits in its rank's register, which costs an instruction or two.
  template <bool Tight = false, class Team, class Ranks, class DigitOf, class Counted>
  KOHORT_IMPL_FUNCTION static void rank(const Team& team, Ranks& ranks, const DigitOf& digit,
                                        bool stable, const Counted& counted) {
    const auto group = team.subgroup();
    int* counters = reinterpret_cast<int*>(team.impl_scratch() + totals_bytes);
    int* own = counters + group.id() * digits;

    team.barrier();
    clear(group, own);
    const auto keep = [&](int i, int rank, unsigned value) {
      ranks[i] = Tight ? with_digit(rank, value) : rank;
    };
    if (!stable) {
      KOHORT_IMPL_UNROLL
      for (int i = 0; i < Items; ++i) keep(i, Backend::increment(own + digit(i)), digit(i));
    } else if (!count_by_atomics(group, own, digit, keep)) {
      count_by_ballots(group, own, digit, keep);
    }
    team.barrier();
    counts_to_starts(team, counters, counted);
    team.barrier();
    KOHORT_IMPL_UNROLL
    for (int i = 0; i < Items; ++i)
      ranks[i] = Tight ? own[ranks[i] >> rank_bits] + (ranks[i] & low_bits<int>(rank_bits))
                       : own[digit(i)] + ranks[i];
  }

 private:
  static constexpr int rank_bits = 20;
  using Counting =
      CheckedCounting<Subgroup<Backend, Backend::width, Threads % Backend::width == 0>>;
  static constexpr bool tries_atomics = Backend::serves_lanes_in_order && Counting::holds(Items);

  KOHORT_IMPL_FUNCTION static int with_digit(int rank, unsigned value) {
    return Backend::unhoisted(rank + static_cast<int>(value << rank_bits));
  }

  template <class Group>
  KOHORT_IMPL_FUNCTION static void clear(const Group& group, int* counters) {
    constexpr int step = smaller(digits, widest_access / sizeof(int));
    const int zeros[step] = {};
    const auto clear_from = [&](int first) {
      const int at = first + step * group.lane();
      if (at < digits)
        write_accesses<Backend, Cache::normal, step * sizeof(int), step>(counters + at, zeros);
    };
    if constexpr (Group::is_whole) {
      KOHORT_IMPL_UNROLL
      for (int first = 0; first < digits; first += step * Group::width) clear_from(first);
    } else {
      // The size is no constant, and clang warns of a loop that it was told to unroll but cannot.
      for (int first = 0; first < digits; first += step * group.size()) clear_from(first);
    }
    group.barrier();
  }

  template <class Group, class DigitOf, class Keep>
  KOHORT_IMPL_FUNCTION static void count_by_ballots(const Group& group, int* counters,
                                                    const DigitOf& digit, const Keep& keep) {
    const auto higher_lanes = ~typename Backend::Mask{1} << group.lane();
    KOHORT_IMPL_UNROLL
    for (int i = 0; i < Items; ++i) {
      const unsigned value = digit(i);
      const auto peers = match(group, value);
      const int rank = counters[value] + group.rank_among(peers);
      group.barrier();
      if ((peers & higher_lanes) == 0) counters[value] = rank + 1;
      group.barrier();
      keep(i, rank, value);
    }
  }

  /// False, with the counters clear, if the ranks might not be stable.
  template <class Group, class DigitOf, class Keep>
  KOHORT_IMPL_FUNCTION static bool count_by_atomics(const Group& group, int* counters,
                                                    const DigitOf& digit, const Keep& keep) {
    if constexpr (tries_atomics) {
      // Lanes that have one digit take turns at its counter, so ballots are quicker if many do.
      // The first lane is its own twin.
      constexpr int most_twins = 3;
      constexpr int items_between_checks = 5;
      const unsigned first = digit(0);
      if (group.size_of(group.ballot(group.shuffle_up(first, 1) == first)) > most_twins)
        return false;
      Counting counting(group);
      KOHORT_IMPL_UNROLL
      for (int i = 0; i < Items; ++i) {
        const unsigned value = digit(i);
        keep(i, counting.take(reinterpret_cast<unsigned*>(counters + value)), value);
        if (((i + 1) % items_between_checks == 0 || i + 1 == Items) && !counting.was_in_order()) {
          clear(group, counters);
          return false;
        }
      }
    }
    return tries_atomics;
  }

  KOHORT_IMPL_FUNCTION static int count_in(int counter) {
    return tries_atomics ? Counting::count_in(counter) : counter;
  }

  template <class Group>
  KOHORT_IMPL_FUNCTION static auto match(const Group& group, unsigned value) {
    if constexpr (Group::is_whole) {
      auto peers = group.impl_mask();
      KOHORT_IMPL_UNROLL
      for (int bit = 0; bit < bits; ++bit) peers &= Backend::agree(value, 1U << bit);
      return peers;
    } else {
      return match_any<Backend>(group.impl_mask(), value);
    }
  }

  /// Replaces each subgroup's count of each digit by the rank of the first such item.
  template <class Team, class Counted>
  KOHORT_IMPL_FUNCTION static void counts_to_starts(const Team& team, int* counters,
                                                    const Counted& counted) {
    Tile<int, Layout<Backend, Threads, share, Blocked>> totals(team.rank(), digits);
    for_each_index(totals, [&](int i) {
      totals[i] = 0;
      KOHORT_IMPL_UNROLL
      for (int row = 0; row < subgroups; ++row)
        totals[i] += count_in(counters[row * digits + totals.position(i)]);
    });
    const auto set_starts = [&](int i, int start, int) {
      counted(totals.position(i), start, totals[i]);
      KOHORT_IMPL_UNROLL
      for (int row = 0; row < subgroups; ++row) {
        int& counter = counters[row * digits + totals.position(i)];
        const int count = count_in(counter);
        counter = start;
        start += count;
      }
    };
    scan_tile(
        team, totals, [&](int i) { return totals[i]; }, Partial<int, Plus>(), Plus{}, set_starts);
  }
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
