// SPDX-License-Identifier: Apache-2.0
#pragma once

// Merging two Views on GPUs.

#include <Kohort/device/gpu/merge_tile.hpp>
#include <Kohort/device/launch/each_index.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Exec, class Key, class Value>
class GpuMerge {
  using Tiles = MergeShape<BackendFor<Exec>, Key, Value, true>;

 public:
  template <class A, class B, class Destination, class Compare>
  struct Kernel {
    using Plan = typename Tiles::template Plan<Exec>;
    A a;
    std::int64_t a_count;
    B b;
    std::int64_t b_count;
    Destination destination;
    Compare compare;
    /// How many of a's items come before each tile. If null, the teams search for themselves.
    std::int64_t* splits;

    KOHORT_IMPL_FUNCTION void operator()(std::int64_t tile) const {
      splits[tile] =
          tile_split([&](std::int64_t i) { return read<BackendFor<Exec>>(a.keys, i); }, a_count,
                     [&](std::int64_t i) { return read<BackendFor<Exec>>(b.keys, i); }, b_count,
                     tile * Tiles::size, compare);
    }

    KOHORT_IMPL_FUNCTION void operator()(const typename Plan::member_type& member) const {
      const auto team = Plan::team(member);
      const Span span = team.span(a_count + b_count);
      merge_tile<Tiles, false, false>(team, a, a_count, b, b_count, span,
                                      splits == nullptr ? nullptr : splits + member.league_rank(),
                                      destination + span.offset, compare);
    }
  };

  GpuMerge(const Context<Exec>& context, Arena& arena, std::int64_t a_count, std::int64_t b_count)
      : m_context(context),
        m_a_count(a_count),
        m_b_count(b_count),
        m_tiles(divide_up(a_count + b_count, Tiles::size)),
        // The teams' own searches read as much as their tiles. From six waves on, a launch costs
        // less.
        m_splits(m_tiles > 6 * teams_that_fill(context, Tiles::threads)
                     ? arena.take<std::int64_t>(m_tiles)
                     : nullptr) {}

  /// Takes Pairs.
  template <class A, class B, class Destination, class Compare>
  void run(const A& a, const B& b, const Destination& destination, const Compare& compare) const {
    const Kernel<A, B, Destination, Compare> kernel{a,           m_a_count, b,       m_b_count,
                                                    destination, compare,   m_splits};
    if (m_splits != nullptr) each_index<64>(m_context, "split", m_tiles, kernel);
    launch_teams(m_context, "merge", m_tiles, kernel);
  }

 private:
  const Context<Exec>& m_context;
  std::int64_t m_a_count;
  std::int64_t m_b_count;
  std::int64_t m_tiles;
  std::int64_t* m_splits;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
