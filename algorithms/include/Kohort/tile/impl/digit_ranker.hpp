// SPDX-License-Identifier: Apache-2.0
#pragma once

// Ranking a tile's items by one digit: the heart of every GPU radix sort.

#include <Kohort/tile/impl/scan.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// Each subgroup counts its own digits, an item at a time. Ballots tell a lane which others have
/// its digit, so the counts need no atomics and the ranks are stable. The tile is
/// SubgroupStriped<1>.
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
    group.barrier();
    if (stable) {
      const auto higher_lanes = ~typename Backend::Mask{1} << group.lane();
      KOHORT_IMPL_UNROLL
      for (int i = 0; i < Items; ++i) {
        const unsigned value = digit(i);
        const auto peers = match(group, value);
        const int rank = own[value] + group.rank_among(peers);
        group.barrier();
        if ((peers & higher_lanes) == 0) own[value] = rank + 1;
        group.barrier();
        ranks[i] = Tight ? with_digit(rank, value) : rank;
      }
    } else {
      KOHORT_IMPL_UNROLL
      for (int i = 0; i < Items; ++i) {
        const int rank = Backend::increment(own + digit(i));
        ranks[i] = Tight ? with_digit(rank, digit(i)) : rank;
      }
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

  KOHORT_IMPL_FUNCTION static int with_digit(int rank, unsigned value) {
    return Backend::unhoisted(rank + static_cast<int>(value << rank_bits));
  }

  template <class Group>
  KOHORT_IMPL_FUNCTION static void clear(const Group& group, int* counters) {
    constexpr int step = smaller(digits, widest_access / sizeof(int));
    const int zeros[step] = {};
    KOHORT_IMPL_UNROLL
    for (int first = 0; first < digits; first += step * group.size()) {
      const int at = first + step * group.lane();
      if (at < digits)
        write_accesses<Backend, Cache::normal, step * sizeof(int), step>(counters + at, zeros);
    }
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
        totals[i] += counters[row * digits + totals.position(i)];
    });
    const auto set_starts = [&](int i, int start, int) {
      counted(totals.position(i), start, totals[i]);
      KOHORT_IMPL_UNROLL
      for (int row = 0; row < subgroups; ++row) {
        int& counter = counters[row * digits + totals.position(i)];
        const int count = counter;
        counter = start;
        start += count;
      }
    };
    scan_tile(
        team, totals, [&](int i) { return totals[i]; }, Partial<int, Plus>(), Plus{}, set_starts);
  }
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
