// SPDX-License-Identifier: Apache-2.0
#pragma once

// The handle through which a team works on tiles.

#include <Kohort/impl/lookahead.hpp>
#include <Kohort/impl/step.hpp>
#include <Kohort/scratch.hpp>
#include <Kohort/subgroup.hpp>
#include <Kohort/tile.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// One thread's handle on a team of a plan's shape, from `Plan::team(member)`. It refers to the
/// member and must not outlive it. Every thread makes each call that takes a team, outside any
/// nested parallel range.
///
/// The steps of a plan share one stretch of scratch. Each step waits at a team barrier before its
/// first write there, so any step may follow any other.
template <class Member, int Threads, int Items, class DefaultArrangement, class Listed,
          std::size_t ScratchBytes, std::size_t ScratchAlignment>
class Team {
 public:
  using member_type = Member;
  using comes_from_Plan_team = void;
  using steps_type = Listed;
  using backend_type = BackendOf<Member>;
  using subgroup_type =
      Subgroup<backend_type, backend_type::width, Threads % backend_type::width == 0>;
  using default_arrangement = DefaultArrangement;
  template <class T, class Arrangement = DefaultArrangement>
  using tile_type = Tile<T, Layout<backend_type, Threads, Items, Arrangement>>;

  static constexpr int threads = Threads;
  static constexpr int items = Items;
  static constexpr int tile_size = Threads * Items;
  static constexpr int subgroups = divide_up(Threads, backend_type::width);
  static constexpr std::size_t scratch_bytes = ScratchBytes;
  static constexpr std::size_t scratch_alignment = ScratchAlignment;

  /// @internal
  KOHORT_IMPL_FUNCTION Team(const Member& member, char* scratch)
      : m_member(member), m_scratch(scratch) {}

  /// Kokkos's member.
  KOHORT_IMPL_FUNCTION const Member& member() const { return m_member; }
  /// The thread's number, from 0. On a GPU's native back end, vector lanes count as threads.
  KOHORT_IMPL_FUNCTION int rank() const {
    return Threads == 1 ? 0 : backend_type::thread_rank(m_member);
  }
  /// The threads in the team.
  KOHORT_IMPL_FUNCTION static constexpr int size() { return Threads; }
  /// The caller's subgroup.
  KOHORT_IMPL_FUNCTION subgroup_type subgroup() const { return {rank(), Threads}; }

  /// Waits for all threads, and makes their earlier writes visible to one another. All threads
  /// call.
  KOHORT_IMPL_FUNCTION void barrier() const {
    if constexpr (Threads > 1) backend_type::barrier(m_member);
  }

  /// Tile number `index` of a sequence of `length` items; empty if it lies beyond the end.
  KOHORT_IMPL_FUNCTION static Span span(std::int64_t length, std::int64_t index) {
    const std::int64_t offset = index * tile_size;
    return {offset, clamp_count(length - offset, tile_size)};
  }

  /// The same within the items from `range.first` up to `range.second`, such as a row.
  template <class Begin, class End>
  KOHORT_IMPL_FUNCTION static Span span(const Kokkos::pair<Begin, End>& range, std::int64_t index) {
    const auto begin = static_cast<std::int64_t>(range.first);
    const Span within = span(static_cast<std::int64_t>(range.second) - begin, index);
    return {begin + within.offset, within.count};
  }

  /// The tile of this team's league rank.
  KOHORT_IMPL_FUNCTION Span span(std::int64_t length) const {
    return span(length, m_member.league_rank());
  }
  /// The tile of this team's league rank, which must be full. It saves the guards.
  KOHORT_IMPL_FUNCTION FullSpan full_span() const {
    return {std::int64_t{m_member.league_rank()} * tile_size};
  }

  /// An uninitialised tile with `count` valid positions.
  template <class T, class Arrangement = DefaultArrangement>
  KOHORT_IMPL_FUNCTION tile_type<T, Arrangement> tile(int count = tile_size) const {
    return {rank(), count};
  }

  KOHORT_IMPL_FUNCTION char* impl_scratch() const { return m_scratch; }
  KOHORT_IMPL_FUNCTION Lookahead& impl_lookahead() const { return m_lookahead; }

 private:
  const Member& m_member;
  char* m_scratch;
  mutable Lookahead m_lookahead;
};

/// Its name is what a compiler shows to one who passes a member in place of a team.
template <class T>
concept TeamHandle = requires {
  typename T::comes_from_Plan_team;
};

template <class Team, class Tile>
KOHORT_IMPL_FUNCTION void require_shape() {
  static_assert(Tile::layout_type::threads == Team::threads && Tile::items == Team::items,
                "Kohort: this tile has another shape than the team; use one plan for both");
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
