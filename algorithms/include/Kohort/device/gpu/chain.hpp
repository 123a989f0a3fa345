// SPDX-License-Identifier: Apache-2.0
#pragma once

// Decoupled look-back: how each tile of a single pass learns the combination of all before it.
//
// A team takes its tile by ticket, so every earlier tile belongs to a team that is running, and
// waiting for it cannot hang. It publishes the tile's own total at once, and the total with all
// earlier tiles when it knows that. Each 64-bit word holds 32 bits of a total and says which of the
// two it is part of. A reader accepts only words that agree, so no fence is needed, and a total of
// any size is never seen stale.

#include <Kohort/device/gpu/strip.hpp>
#include <Kohort/device/impl/each_index.hpp>
#include <Kohort/impl/updates.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// The next number from a counter that starts at zero, given to the whole team through `slot`.
template <class Team>
KOHORT_FUNCTION std::int64_t take_ticket(const Team& team, std::uint64_t* counter,
                                         std::int64_t& slot) {
  if (team.rank() == 0) {
    slot = static_cast<std::int64_t>(
        Team::backend_type::template atomic_fetch<AddUpdate>(counter, std::uint64_t{1}));
  }
  team.barrier();
  return slot;
}

/// Tickets mostly follow league ranks, so a team can start its tile on the way to the cache before
/// it has one. If it guesses wrong, it has served a neighbour.
template <class Team, class Source>
KOHORT_FUNCTION void prefetch_likely_tile(const Team& team, const Source& source,
                                          std::int64_t count) {
  prefetch_items(team, source, team.span(count, team.member().league_rank()));
}

/// With `InOrder`, totals are combined strictly from the left, so timing cannot change the bits.
template <class Backend, class T, class Op, bool InOrder = false>
class Chain {
 public:
  using Sum = Partial<T, Op>;

  /// The first member of the kernel's `Shared`.
  template <int Threads>
  struct Slots {
    SubgroupSlots<Backend, Threads, T> totals;
    Uninitialized<Sum> prefix;
    std::int64_t tile;
  };

  template <class Exec>
  Chain(const Context<Exec>& context, Arena& arena, std::int64_t tiles)
      : m_tiles(tiles),
        m_zeros(words() <= Zeros::chain_words ? context.zeros : nullptr),
        m_words(m_zeros != nullptr ? m_zeros->chain : arena.take<std::uint64_t>(words())) {}

  /// Launches a kernel in which every team calls `join`, then `scan`, then `leave`. A team takes
  /// one tile: teams that stay for more start them less evenly, and then wait longer for one
  /// another.
  template <class Exec, class Kernel>
  void launch(const Context<Exec>& context, const char* step, const Kernel& kernel) const {
    if (m_zeros == nullptr) set_to_zero(context, m_words, words());
    launch_teams(context, step, m_tiles, kernel);
  }

  /// The team's tile.
  template <class Team>
  KOHORT_FUNCTION std::int64_t join(const Team& team, Slots<Team::threads>& slots) const {
    return m_tiles == 1 ? 0 : take_ticket(team, m_words, slots.tile);
  }

  KOHORT_FUNCTION bool is_last(std::int64_t tile) const { return tile == m_tiles - 1; }

  /// Given the totals of the first `groups` subgroups, each from its `holder`, returns the
  /// combination of `initial`, all earlier tiles and the subgroups before the caller's. With
  /// `ordered`, the earlier teams' reads before this call precede this team's writes after it.
  template <class Team>
  KOHORT_FUNCTION Sum scan_subgroups(const Team& team, Slots<Team::threads>& slots,
                                     std::int64_t tile, const T& own, bool holder, int groups,
                                     const Sum& initial, const Op& op, bool ordered = false) const {
    const auto group = team.subgroup();
    T* totals = slots.totals.value;
    if (holder && group.id() < groups) totals[group.id()] = own;
    team.barrier();
    if (group.id() == 0) {
      T total = blank<T>();
      if (group.elect()) {
        total = totals[0];
        KOHORT_UNROLL
        for (int i = 1; i < smaller(Team::subgroups, 8); ++i) {
          if (i < groups) totals[i] = total = static_cast<T>(op(total, totals[i]));
        }
        KOHORT_NO_UNROLL
        for (int i = 8; i < smaller(Team::subgroups, groups); ++i)
          totals[i] = total = static_cast<T>(op(total, totals[i]));
      }
      const Sum before = m_tiles == 1 ? initial : link(group, tile, total, initial, op, ordered);
      if (group.elect()) slots.prefix.value = before;
    }
    team.barrier();
    Sum prefix = slots.prefix.value;
    if (group.id() != 0 && group.id() < groups) prefix.add(totals[group.id() - 1], op);
    return prefix;
  }

  /// The same for one value from each of the first `threads` threads.
  template <class Team>
  KOHORT_FUNCTION Sum scan(const Team& team, Slots<Team::threads>& slots, std::int64_t tile,
                           const T& own, int threads, const Sum& initial, const Op& op) const {
    const auto group = team.subgroup();
    const int lanes = clamp_count(threads - group.id() * group.width, group.width);
    const T through = scan_lanes(group, own, op, lanes);
    Sum prefix = scan_subgroups(team, slots, tile, through, group.lane() == lanes - 1,
                                divide_up(threads, group.width), initial, op);
    prefix.add({group.shuffle_up(through, 1), group.lane() > 0 && group.lane() < lanes}, op);
    return prefix;
  }

  /// The last team to leave clears words that must be zero between calls.
  template <class Team>
  KOHORT_FUNCTION void leave(const Team& team) const {
    const auto group = team.subgroup();
    if (m_zeros == nullptr || m_tiles == 1 || group.id() != 0) return;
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
  enum Kind : std::uint32_t { nothing, own_total, running_total };
  static constexpr int parts = LaneWords<T>::count;
  /// Writes slow down when other teams are reading the same line, so states lie apart.
  static constexpr int state_words = round_up(parts, 8);
  static constexpr int crowd = 1024;
  /// The ticket counter has a cache line of its own.
  static constexpr int ticket_words = 16;

  KOHORT_FUNCTION std::int64_t words() const { return ticket_words + m_tiles * state_words; }
  KOHORT_FUNCTION std::uint64_t* state(std::int64_t tile) const {
    return m_words + ticket_words + tile * state_words;
  }

  /// Publishes lane 0's total, and gives lane 0 the combination of all before the tile.
  template <class Group>
  KOHORT_FUNCTION Sum link(const Group& group, std::int64_t tile, const T& total, Sum before,
                           const Op& op, bool ordered) const {
    if (ordered) Kokkos::memory_fence();
    if (tile != 0) {
      if (group.elect()) publish(tile, total, own_total);
      // On a full device the nearest tiles are seldom ready at once, and early reads hinder them.
      if (tile >= crowd) Backend::pause(2500);
      before = Sum(look_back(group, tile, op));
      if (ordered) Kokkos::memory_fence();
    }
    if (group.elect()) {
      Sum through = before;
      through.add(total, op);
      publish(tile, through.value(), running_total);
    }
    return before;
  }

  KOHORT_FUNCTION void publish(std::int64_t tile, const T& total, Kind kind) const {
    const LaneWords<T> bits(total);
    std::uint64_t words[parts];
    KOHORT_UNROLL
    for (int i = 0; i < parts; ++i) words[i] = std::uint64_t{kind} << 32U | bits.words[i];
    Backend::publish(state(tile), words);
  }

  /// Sets `total` unless the kind is `nothing`.
  KOHORT_FUNCTION Kind observe(std::int64_t tile, T& total) const {
    std::uint64_t words[parts];
    Backend::observe(state(tile), words);
    std::uint32_t bits[parts];
    std::uint32_t kind = own_total | running_total;
    KOHORT_UNROLL
    for (int i = 0; i < parts; ++i) {
      bits[i] = static_cast<std::uint32_t>(words[i]);
      kind &= static_cast<std::uint32_t>(words[i] >> 32U);
    }
    if (kind != nothing) copy_bytes(&total, bits, sizeof(T));
    return static_cast<Kind>(kind);
  }

  /// Gives lane 0 the combination of the lanes from `first` on. An operator may offer a shortcut.
  template <class Group>
  KOHORT_FUNCTION static T fold_lanes(const Group& group, const T& own, int first, const Op& op) {
    if constexpr (Sum::has_identity) {
      return reduce(group, Sum(own, group.lane() >= first).value(), op);
    } else if constexpr (requires { fold_tiles(group, own, first, op); }) {
      return fold_tiles(group, own, first, op);
    } else {
      return reduce_lanes(group, group.shuffle_down(own, first), op, Group::width - first);
    }
  }

  /// Gives lane 0 the combination of all tiles before `end`, a subgroup's width at a time.
  template <class Group>
  KOHORT_FUNCTION T look_back(const Group& group, std::int64_t end, const Op& op) const {
    Sum later;
    KOHORT_NO_UNROLL
    for (;; end -= Group::width) {
      const std::int64_t tile = end - Group::width + group.lane();
      T total = blank<T>();
      LaneMask complete = 0;
      int first = 0;
      KOHORT_NO_UNROLL
      for (Kind kind = tile < 0 ? own_total : nothing;; Backend::pause(end >= crowd ? 500 : 100)) {
        if (kind == nothing || (InOrder && tile >= 0)) kind = observe(tile, total);
        complete = group.ballot(kind == running_total);
        first = complete == 0 ? 0 : highest_bit(static_cast<typename Backend::Mask>(complete));
        if (group.ballot(kind == nothing) >> first == 0 && (!InOrder || complete != 0)) break;
      }
      if constexpr (InOrder) {
        T sum = group.broadcast(total, first);
        KOHORT_NO_UNROLL
        while (++first < Group::width) sum = static_cast<T>(op(sum, group.broadcast(total, first)));
        return sum;
      } else {
        Sum window(fold_lanes(group, total, first, op));
        if (group.elect()) window.add(later, op);
        if (complete != 0) return window.value();
        later = window;
      }
    }
  }

  std::int64_t m_tiles;
  Zeros* m_zeros;
  std::uint64_t* m_words;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
