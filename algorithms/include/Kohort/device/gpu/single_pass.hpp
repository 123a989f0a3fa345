// SPDX-License-Identifier: Apache-2.0
#pragma once

// The prefix across tiles within one kernel.
//
// A team takes its tile by ticket, posts the tile's total, and waits for the running total before
// it. One team, the scanner, turns totals into running totals, a page of tiles at a
// time. So each word has one reader, where a look-back by every team would crowd the same lines.
//
// The first team is the scanner. A scanner that has served every ticket hands the job to the next
// ticket, so no team waits for one that has not started. Tiles are scanned in fixed groups of a
// subgroup's width, and groups are added from the left, so timing does not alter the bits.

#include <Kohort/device/gpu/ticket.hpp>
#include <Kohort/device/gpu/tile_status.hpp>
#include <Kohort/device/launch/each_index.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// `Slots` are PrefixSlots.
template <class Backend, class T, class Op, class Own>
class SinglePass {
 public:
  using Sum = Partial<T, Op>;

  /// With `in_place`, a team's reads before `scan` precede later teams' writes after it.
  template <class Exec>
  SinglePass(const Context<Exec>& context, Arena& arena, std::int64_t tiles, bool in_place = false)
      : m_tiles(static_cast<int>(tiles)),
        m_in_place(in_place),
        m_zeros(words() <= Zeros::status_words ? context.zeros : nullptr),
        m_words(m_zeros != nullptr ? m_zeros->status : arena.take<std::uint64_t>(words())) {}

  template <class Exec, class Kernel>
  void launch(const Context<Exec>& context, const char* step, const Kernel& kernel, const Sum&,
              const Op&) const {
    launch_in(context, step, m_tiles, kernel);
  }

  /// Launches `teams` that between them `join` once for each tile.
  template <class Exec, class Kernel, class... Arrays>
  void launch_in(const Context<Exec>& context, const char* step, std::int64_t teams,
                 const Kernel& kernel, const Arrays&... arrays) const {
    if (m_zeros == nullptr) set_to_zero(context, m_words, words());
    launch_teams(context, step, teams, kernel, arrays...);
  }

  /// The team's tile.
  template <class Team, class Slots>
  KOHORT_IMPL_FUNCTION std::int64_t join(const Team& team, Slots& slots) const {
    return m_tiles == 1 ? 0 : tile_of(take_ticket(team, m_words, slots.ticket));
  }

  KOHORT_IMPL_FUNCTION bool is_last(std::int64_t tile) const { return tile == m_tiles - 1; }

  KOHORT_IMPL_FUNCTION static constexpr bool is_adding_up() { return false; }

  /// The last team to leave clears words that must be zero between calls.
  template <class Team>
  KOHORT_IMPL_FUNCTION void leave(const Team& team) const {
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

 protected:
  KOHORT_IMPL_FUNCTION void post(std::int64_t tile, const T& total) const {
    order_accesses();
    if (!is_last(tile)) own_totals().post(tile, static_cast<Own>(total));
  }

  KOHORT_IMPL_FUNCTION Sum await(std::int64_t tile, const Sum& initial) const {
    const Sum prefix = before(tile, initial);
    order_accesses();
    return prefix;
  }

  /// The whole team calls, once it has its own prefix.
  template <class Team, class Slots>
  KOHORT_IMPL_FUNCTION void pass_on(const Team& team, Slots& slots, std::int64_t tile,
                                    const Sum& initial, const Op& op) const {
    if (m_tiles != 1 && slots.ticket == ticket_of_scanner(static_cast<int>(tile)))
      serve(team, slots, static_cast<int>(tile), initial, op);
  }

 private:
  using OwnTotals = TileStatus<Backend, Own>;
  /// A line that many teams read is slow to write, so these lie apart.
  using RunningTotals = TileStatus<Backend, T, 4>;
  /// The ticket counter has a cache line of its own.
  static constexpr int ticket_words = 16;

  // A ticket is a tile, below the tile of the scanner.
  KOHORT_IMPL_FUNCTION static int tile_of(std::int64_t ticket) {
    return static_cast<int>(ticket & INT32_MAX);
  }
  KOHORT_IMPL_FUNCTION static std::int64_t ticket_of(int tile, int scanner) {
    return std::int64_t{scanner} << 32U | tile;
  }
  KOHORT_IMPL_FUNCTION static std::int64_t ticket_of_scanner(int tile) {
    return ticket_of(tile, tile);
  }

  KOHORT_IMPL_FUNCTION std::int64_t words() const {
    return ticket_words +
           std::int64_t{m_tiles} * (RunningTotals::words_each + OwnTotals::words_each);
  }
  KOHORT_IMPL_FUNCTION RunningTotals running_totals() const {
    return RunningTotals(m_words + ticket_words);
  }
  KOHORT_IMPL_FUNCTION OwnTotals own_totals() const {
    return OwnTotals(m_words + ticket_words + std::int64_t{m_tiles} * RunningTotals::words_each);
  }

  KOHORT_IMPL_FUNCTION void order_accesses() const {
    if (m_in_place) Kokkos::memory_fence();
  }

  KOHORT_IMPL_FUNCTION Sum before(std::int64_t tile, const Sum& initial) const {
    if (tile == 0) return initial;
    return Sum(running_totals().await(tile - 1));
  }

  /// Fails if any ticket from `next` on is taken.
  KOHORT_IMPL_FUNCTION bool hand_over(int scanner, int next) const {
    const auto expected = static_cast<std::uint64_t>(ticket_of(next, scanner));
    return Kokkos::atomic_compare_exchange(
               m_words, expected, static_cast<std::uint64_t>(ticket_of_scanner(next))) == expected;
  }

  /// Posts the running totals from the scanner's own tile on. `slots.prefix` is the one before the
  /// page.
  template <class Team, class Slots>
  KOHORT_IMPL_FUNCTION void serve(const Team& team, Slots& slots, int scanner, const Sum& initial,
                                  const Op& op) const {
    // Longer pages hinder the teams that post to them, but large totals make each turn slow.
    constexpr int page = smaller(Team::threads & -Backend::width, sizeof(Own) > 8 ? 192 : 128);
    const auto group = team.subgroup();
    team.barrier();
    if (team.rank() == 0) slots.prefix.value = before(scanner & -Backend::width, initial);
    bool idle = false;
    KOHORT_IMPL_NO_UNROLL
    for (int next = scanner; next < m_tiles - 1;) {
      const int first = next & -Backend::width;
      const int tile = first + team.rank();
      T total = blank<T>();
      if (team.rank() == team.size() - 1) slots.resigned = idle && hand_over(scanner, next);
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
        KOHORT_IMPL_NO_UNROLL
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
