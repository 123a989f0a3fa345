// SPDX-License-Identifier: Apache-2.0
#pragma once

// How each tile of a single pass learns the combination of all before it.
//
// A team takes its tile by ticket, posts the tile's total, and waits for the running total before
// it. One team, the clerk, turns totals into running totals, a page of tiles at a
// time. So each word has one reader, where a look-back by every team would crowd the same lines.
//
// The first team is the clerk. A clerk that has served every ticket hands the job to the next
// ticket, so no team waits for one that has not started. Tiles are scanned in fixed groups of a
// subgroup's width, and groups are added from the left, so timing does not alter the bits.

#include <Kohort/device/gpu/board.hpp>
#include <Kohort/device/gpu/ticket.hpp>
#include <Kohort/device/impl/each_index.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// `Own` holds any one tile's total. The fewer its words, the sooner the clerk has read a page.
template <class Backend, class T, class Op, class Own = T>
class Chain {
 public:
  using Sum = Partial<T, Op>;

  /// The first member of the kernel's `Shared`.
  template <int Threads>
  struct Slots {
    SubgroupSlots<Backend, Threads, T> totals;
    Uninitialized<Sum> prefix;
    std::int64_t ticket;
    /// The clerk's: each subgroup's first thread that lacks its total, and whether to stop.
    std::int16_t gaps[divide_up(Threads, Backend::width)];
    bool resigned;
  };

  /// With `in_place`, a team's reads before `scan` precede later teams' writes after it.
  template <class Exec>
  Chain(const Context<Exec>& context, Arena& arena, std::int64_t tiles, bool in_place = false)
      : m_tiles(static_cast<int>(tiles)),
        m_in_place(in_place),
        m_zeros(words() <= Zeros::chain_words ? context.zeros : nullptr),
        m_words(m_zeros != nullptr ? m_zeros->chain : arena.take<std::uint64_t>(words())) {}

  /// Launches a kernel in which every team calls `join`, then `scan`, then `leave`.
  template <class Exec, class Kernel>
  void launch(const Context<Exec>& context, const char* step, const Kernel& kernel) const {
    if (m_zeros == nullptr) set_to_zero(context, m_words, words());
    launch_teams(context, step, m_tiles, kernel);
  }

  /// The team's tile.
  template <class Team>
  KOHORT_FUNCTION std::int64_t join(const Team& team, Slots<Team::threads>& slots) const {
    return m_tiles == 1 ? 0 : tile_of(take_ticket(team, m_words, slots.ticket));
  }

  KOHORT_FUNCTION bool is_last(std::int64_t tile) const { return tile == m_tiles - 1; }

  /// Given the totals of the first `groups` subgroups, each from its `holder`, returns the
  /// combination of `initial`, all earlier tiles and the subgroups before the caller's. Each thread
  /// calls `meanwhile()` after a team barrier, before the wait for earlier tiles.
  template <class Team, class Meanwhile>
  KOHORT_FUNCTION Sum scan_subgroups(const Team& team, Slots<Team::threads>& slots,
                                     std::int64_t tile, const T& own, bool holder, int groups,
                                     const Sum& initial, const Op& op,
                                     const Meanwhile& meanwhile) const {
    const auto group = team.subgroup();
    T* totals = slots.totals.value;
    if (holder && group.id() < groups) totals[group.id()] = own;
    team.barrier();
    if (team.rank() == 0) {
      T total = totals[0];
      KOHORT_UNROLL
      for (int i = 1; i < smaller(Team::subgroups, 8); ++i) {
        if (i < groups) totals[i] = total = static_cast<T>(op(total, totals[i]));
      }
      KOHORT_NO_UNROLL
      for (int i = 8; i < smaller(Team::subgroups, groups); ++i)
        totals[i] = total = static_cast<T>(op(total, totals[i]));
      order_accesses();
      if (!is_last(tile)) own_totals().post(tile, static_cast<Own>(total));
    }
    meanwhile();
    if (team.rank() == 0) {
      slots.prefix.value = before(tile, initial);
      order_accesses();
    }
    team.barrier();
    Sum prefix = slots.prefix.value;
    if (group.id() != 0 && group.id() < groups) prefix.add(totals[group.id() - 1], op);
    if (m_tiles != 1 && slots.ticket == ticket_of_clerk(static_cast<int>(tile)))
      serve(team, slots, static_cast<int>(tile), initial, op);
    return prefix;
  }

  /// The same for one value from each of the first `threads` threads.
  template <class Team>
  KOHORT_FUNCTION Sum scan(const Team& team, Slots<Team::threads>& slots, std::int64_t tile,
                           const T& own, int threads, const Sum& initial, const Op& op) const {
    return scan_threads(
               team, own, threads, op,
               [&](const T& total, bool holder, int groups) KOHORT_INLINE_LAMBDA {
                 return SubgroupTotals<T, Op>{
                     scan_subgroups(team, slots, tile, total, holder, groups, initial, op, [] {}),
                     {}};
               })
        .before;
  }

  /// The last team to leave clears words that must be zero between calls.
  template <class Team>
  KOHORT_FUNCTION void leave(const Team& team) const {
    if (m_zeros == nullptr || m_tiles == 1) return;
    const auto group = team.subgroup();
    if (group.id() != 0) return;
    std::uint64_t earlier = 0;
    if (group.elect()) {
      Kokkos::memory_fence();
      earlier = Backend::template atomic_fetch<AddUpdate>(&m_zeros->arrivals, std::uint64_t{1});
      Kokkos::memory_fence();
    }
    group.barrier();
    if (!is_last(static_cast<std::int64_t>(group.broadcast(earlier)))) return;
    for (int i = group.lane(); i < words(); i += group.size()) m_words[i] = 0;
    if (group.elect()) m_zeros->arrivals = 0;
  }

 private:
  using OwnTotals = Board<Backend, Own>;
  /// A line that many teams read is slow to write, so these lie apart.
  using RunningTotals = Board<Backend, T, 4>;
  /// The ticket counter has a cache line of its own.
  static constexpr int ticket_words = 16;

  // A ticket is a tile, below the tile of the clerk.
  KOHORT_FUNCTION static int tile_of(std::int64_t ticket) {
    return static_cast<int>(ticket & INT32_MAX);
  }
  KOHORT_FUNCTION static std::int64_t ticket_of(int tile, int clerk) {
    return std::int64_t{clerk} << 32U | tile;
  }
  KOHORT_FUNCTION static std::int64_t ticket_of_clerk(int tile) { return ticket_of(tile, tile); }

  KOHORT_FUNCTION std::int64_t words() const {
    return ticket_words +
           std::int64_t{m_tiles} * (RunningTotals::words_each + OwnTotals::words_each);
  }
  KOHORT_FUNCTION RunningTotals running_totals() const {
    return RunningTotals(m_words + ticket_words);
  }
  KOHORT_FUNCTION OwnTotals own_totals() const {
    return OwnTotals(m_words + ticket_words + std::int64_t{m_tiles} * RunningTotals::words_each);
  }

  KOHORT_FUNCTION void order_accesses() const {
    if (m_in_place) Kokkos::memory_fence();
  }

  KOHORT_FUNCTION Sum before(std::int64_t tile, const Sum& initial) const {
    if (tile == 0) return initial;
    return Sum(running_totals().await(tile - 1));
  }

  /// Fails if any ticket from `next` on is taken.
  KOHORT_FUNCTION bool hand_over(int clerk, int next) const {
    const auto expected = static_cast<std::uint64_t>(ticket_of(next, clerk));
    return Kokkos::atomic_compare_exchange(
               m_words, expected, static_cast<std::uint64_t>(ticket_of_clerk(next))) == expected;
  }

  /// Posts the running totals from the clerk's own tile on. `slots.prefix` is the one before the
  /// page.
  template <class Team>
  KOHORT_FUNCTION void serve(const Team& team, Slots<Team::threads>& slots, int clerk,
                             const Sum& initial, const Op& op) const {
    // Longer pages hinder the teams that post to them, but large totals make each turn slow.
    constexpr int page = smaller(Team::threads, sizeof(Own) > 8 ? 192 : 128);
    const auto group = team.subgroup();
    team.barrier();
    if (team.rank() == 0) slots.prefix.value = before(clerk & -Backend::width, initial);
    bool idle = false;
    KOHORT_NO_UNROLL
    for (int next = clerk; next < m_tiles - 1;) {
      const int first = next & -Backend::width;
      const int tile = first + team.rank();
      T total = blank<T>();
      if (team.rank() == team.size() - 1) slots.resigned = idle && hand_over(clerk, next);
      if (team.rank() < page) {
        Own own = blank<Own>();
        const LaneMask absent = group.ballot(tile >= m_tiles - 1 || !own_totals().peek(tile, own));
        const int lanes = absent == 0 ? group.width : group.leader(absent);
        total = scan_lanes(group, static_cast<T>(own), op, lanes);
        if (group.lane() == group.width - 1) {
          slots.totals.value[group.id()] = total;
          slots.gaps[group.id()] =
              static_cast<std::int16_t>(absent == 0 ? page : group.id() * group.width + lanes);
        }
      }
      team.barrier();

      int ready = page;
      for (int i = 0; i < page / Backend::width; ++i) ready = smaller<int>(ready, slots.gaps[i]);
      const bool resigned = slots.resigned;
      Sum running = slots.prefix.value;
      if (!resigned && tile >= next && team.rank() < ready) {
        KOHORT_NO_UNROLL
        for (int i = 0; i < group.id(); ++i) running.add(slots.totals.value[i], op);
        running.add(total, op);
        order_accesses();
        running_totals().post(tile, running.value());
      }
      team.barrier();
      if (resigned) return;
      if (team.rank() == (ready & -Backend::width) - 1) slots.prefix.value = running;
      idle = first + ready <= next;
      if (idle) Backend::pause(100);
      next = larger(next, first + ready);
    }
  }

  int m_tiles;
  bool m_in_place;
  Zeros* m_zeros;
  std::uint64_t* m_words;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
