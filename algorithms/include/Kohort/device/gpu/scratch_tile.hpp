// SPDX-License-Identifier: Apache-2.0
#pragma once

// A tile that stays in scratch, in order. A team that waits for others then holds few registers, so
// more tiles are on their way at a time. Each thread has an odd number of consecutive items, which
// needs no padding against bank conflicts.

#include <Kohort/device/gpu/scratch_copies.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// The largest tile within the tuned bytes and the card's room, if each position takes `ItemBytes`
/// and each subgroup a `Sum`.
template <class Backend, std::size_t ItemBytes, class Sum, int MostItems = 63>
class ScratchTileShape {
  static constexpr std::size_t bytes(int team, int each) {
    return team * each * ItemBytes + divide_up(team, Backend::width) * sizeof(Sum);
  }
  /// What is left for each of `teams` tiles by a lead item, the tile prefix's slots and alignment.
  static constexpr std::size_t room(int teams, int team) {
    return Backend::architecture.scratch_each(teams, team) -
           (ItemBytes + sizeof(Sum) + 2 * divide_up(team, Backend::width) + 640);
  }
  static constexpr std::size_t budget(int team) {
    return smaller(room(KOHORT_IMPL_SCAN_TILES_TO_FIT, team), KOHORT_TUNED_GPU_SCAN_BYTES);
  }
  // A fixed limit, so that no card, back end or tuning changes which items are accepted.
  static_assert(64 * ItemBytes + sizeof(Sum) <= 35200,
                "Kohort: on a GPU, whole-View algorithms take items of up to 256 bytes");

 public:
  static constexpr int threads = [] {
    int team = KOHORT_TUNED_GPU_SCAN_THREADS;
    while (team > 64 && bytes(team, 1) > budget(team)) team /= 2;
    return bytes(team, 1) > room(1, team) ? team / 2 : team;
  }();
  static constexpr int items =
      smaller(odd_floor((larger(budget(threads), bytes(threads, 1)) - bytes(threads, 0)) /
                        (threads * ItemBytes)),
              MostItems);
  static constexpr int size = threads * items;

  template <class Exec, class Shared>
  using Plan = KernelPlan<Exec, Shape<threads, items>, SharedStep<Shared>,
                          ResidentTeams<(sizeof(Sum) <= 16 ? KOHORT_TUNED_GPU_SCAN_TEAMS : 0)>>;
};

/// With `Lead`, there is also an item at index -1.
template <class T, int Size, bool Lead = false>
class ScratchTile {
  static constexpr std::size_t alignment = largest<line_bytes, alignof(T)>;
  static constexpr std::size_t lead_bytes = Lead ? round_up(sizeof(T), alignment) : 0;

 public:
  KOHORT_IMPL_FUNCTION T* data() { return reinterpret_cast<T*>(m_bytes + lead_bytes); }

  /// Starts to copy the items of `span`, converting them, and `with_lead` the one before if there
  /// is one. `await_copies` ends it.
  template <class Team, class Source>
  KOHORT_IMPL_FUNCTION void fill(const Team& team, const Source& source, const Span& span,
                                 bool with_lead = Lead) {
    start_copies(team, data(), source + span.offset, span.count);
    if (with_lead && team.rank() == 0 && span.offset != 0)
      data()[-1] = read<typename Team::backend_type>(source, span.offset - 1);
  }

  /// Waits for the team's writes to the tile, and copies the items of `span` out. This kernel
  /// must not read them again.
  template <class Team, class Destination>
  KOHORT_IMPL_FUNCTION void empty(const Team& team, const Destination& destination,
                                  const Span& span) {
    send_out(team, data(), destination + span.offset, span.count);
  }

 private:
  alignas(alignment) char m_bytes[lead_bytes + Size * sizeof(T)];
};

/// Calls `visit(i)` for each i below `count`, which is mostly `Items`.
template <int Items, class Visit>
KOHORT_IMPL_FUNCTION void for_up_to(int count, const Visit& visit) {
  if (count == Items) {
    KOHORT_IMPL_UNROLL
    for (int i = 0; i < Items; ++i) visit(i);
  } else {
    KOHORT_IMPL_NO_UNROLL
    for (int i = 0; i < count; ++i) visit(i);
  }
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
