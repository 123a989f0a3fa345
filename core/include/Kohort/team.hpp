// SPDX-License-Identifier: Apache-2.0
#pragma once

// The handle through which a team works on tiles.

#include <Kohort/scratch.hpp>
#include <Kohort/subgroup.hpp>
#include <Kohort/tile.hpp>

namespace Kohort::inline KOHORT_MODE {

/// One thread's handle on a team of a plan's shape, from `Plan::team(member)`. It refers to the
/// member and must not outlive it. Every thread makes each call that takes a team, outside any
/// nested parallel range.
///
/// The steps of a plan share one stretch of scratch. Each step waits at a team barrier before its
/// first write there, so any step may follow any other.
template <class Member, int Threads, int Items, class DefaultArrangement, std::size_t ScratchBytes,
          std::size_t ScratchAlignment>
class Team {
 public:
  using member_type = Member;
  using backend_type = Impl::BackendOf<Member>;
  using subgroup_type =
      Subgroup<backend_type, backend_type::width, Threads % backend_type::width == 0>;
  using default_arrangement = DefaultArrangement;
  template <class T, class Arrangement = DefaultArrangement>
  using tile_type = Tile<T, Impl::Layout<backend_type, Threads, Items, Arrangement>>;

  static constexpr int threads = Threads;
  static constexpr int items = Items;
  static constexpr int tile_size = Threads * Items;
  static constexpr int subgroups = Impl::divide_up(Threads, backend_type::width);
  static constexpr std::size_t scratch_bytes = ScratchBytes;
  static constexpr std::size_t scratch_alignment = ScratchAlignment;

  KOHORT_FUNCTION Team(const Member& member, char* scratch)
      : m_member(member), m_scratch(scratch) {}

  KOHORT_FUNCTION const Member& member() const { return m_member; }
  KOHORT_FUNCTION int rank() const {
    return Threads == 1 ? 0 : backend_type::thread_rank(m_member);
  }
  KOHORT_FUNCTION static constexpr int size() { return Threads; }
  KOHORT_FUNCTION subgroup_type subgroup() const { return {rank(), Threads}; }

  KOHORT_FUNCTION void barrier() const {
    if constexpr (Threads > 1) backend_type::barrier(m_member);
  }

  /// Tile number `index` of a sequence of `length` items; empty if it lies beyond the end.
  KOHORT_FUNCTION static Span span(std::int64_t length, std::int64_t index) {
    const std::int64_t offset = index * tile_size;
    return {offset, Impl::clamp_count(length - offset, tile_size)};
  }

  /// The tile of this team's league rank.
  KOHORT_FUNCTION Span span(std::int64_t length) const {
    return span(length, m_member.league_rank());
  }
  KOHORT_FUNCTION FullSpan full_span() const {
    return {std::int64_t{m_member.league_rank()} * tile_size};
  }

  /// An uninitialised tile with `count` valid positions.
  template <class T, class Arrangement = DefaultArrangement>
  KOHORT_FUNCTION tile_type<T, Arrangement> tile(int count = tile_size) const {
    return {rank(), count};
  }

  KOHORT_FUNCTION char* impl_scratch() const { return m_scratch; }

 private:
  const Member& m_member;
  char* m_scratch;
};

namespace Impl {

template <class T>
inline constexpr bool is_team = false;
template <class Member, int Threads, int Items, class Arrangement, std::size_t Bytes,
          std::size_t Alignment>
inline constexpr bool is_team<Team<Member, Threads, Items, Arrangement, Bytes, Alignment>> = true;

template <class T>
concept TeamHandle = is_team<T>;

/// The base of a plan's steps. `T` is the largest type that the step holds in a tile. Each step
/// adds `template <class Backend, int Threads, int Items> static constexpr std::size_t
/// scratch_bytes`.
template <class T>
struct Step {
  static constexpr std::size_t item_bytes = sizeof(T);
  static constexpr std::size_t alignment = alignof(T);
};

/// A step on items of type `T` that is made of other steps, or of none.
template <class T, class... Parts>
struct Steps : Step<T> {
  template <class Backend, int Threads, int Items>
  static constexpr std::size_t scratch_bytes =
      largest<0, Parts::template scratch_bytes<Backend, Threads, Items>...>;
};

template <class Team, class Step>
inline constexpr bool has_room = [] {
  constexpr std::size_t bytes =
      Step::template scratch_bytes<typename Team::backend_type, Team::threads, Team::items>;
  return bytes == 0 || (bytes <= Team::scratch_bytes && Step::alignment <= Team::scratch_alignment);
}();

template <class Team, class Tile>
KOHORT_FUNCTION void require_shape() {
  static_assert(Tile::layout_type::threads == Team::threads && Tile::items == Team::items,
                "Kohort: this tile has another shape than the team; use one plan for both");
}

}  // namespace Impl
}  // namespace Kohort::inline KOHORT_MODE
