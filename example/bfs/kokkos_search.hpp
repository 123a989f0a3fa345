// SPDX-License-Identifier: Apache-2.0
#pragma once

// Breadth-first search in plain Kokkos, in the two usual ways.

#include "graph.hpp"

namespace bfs {

template <class Exec>
struct Visit {
  Visit(const Search<Exec>& search, int new_level)
      : offsets(search.graph.offsets),
        targets(search.graph.targets),
        levels(search.levels),
        frontier(search.frontier),
        next(search.next),
        next_size(search.next_size.data()),
        level(new_level) {}

  KOKKOS_FUNCTION void follow(std::int64_t edge) const {
    const int vertex = targets(edge);
    if (claim(&levels(vertex), levels(vertex), level))
      next(Kokkos::atomic_fetch_add(next_size, 1)) = vertex;
  }

  KOKKOS_FUNCTION void operator()(int i) const {
    const std::int64_t end = offsets(frontier(i) + 1);
    for (std::int64_t edge = offsets(frontier(i)); edge < end; ++edge) follow(edge);
  }

  KOKKOS_FUNCTION void operator()(
      const typename Kokkos::TeamPolicy<Exec>::member_type& member) const {
    const int vertex = frontier(member.league_rank());
    Kokkos::parallel_for(Kokkos::TeamThreadRange(member, offsets(vertex), offsets(vertex + 1)),
                         [&](std::int64_t edge) { follow(edge); });
  }

  Vector<Exec, std::int64_t> offsets;
  Vector<Exec, int> targets, levels, frontier, next;
  int* next_size;
  int level;
};

using Dynamic = Kokkos::Schedule<Kokkos::Dynamic>;

template <class Exec>
void search_with_threads(Search<Exec>& search, int root) {
  search.run(root, [&](int size, int level) {
    const Kokkos::RangePolicy<Exec, Dynamic, Kokkos::IndexType<int>> policy(search.exec, 0, size);
    Kokkos::parallel_for("bfs::kokkos::threads", policy, Visit<Exec>(search, level));
  });
}

template <class Exec>
void search_with_teams(Search<Exec>& search, int root) {
  search.run(root, [&](int size, int level) {
    const Kokkos::TeamPolicy<Exec, Dynamic> policy(search.exec, size, Kokkos::AUTO);
    Kokkos::parallel_for("bfs::kokkos::teams", policy, Visit<Exec>(search, level));
  });
}

}  // namespace bfs
