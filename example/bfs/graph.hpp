// SPDX-License-Identifier: Apache-2.0
#pragma once

// A directed graph in CRS form, from a list of edges or from the R-MAT generator.

#include <Kohort/device/bin.hpp>
#include <Kohort/device/permute.hpp>

#include "support/mix.hpp"
#include "support/vector.hpp"

namespace bfs {

using namespace example;

inline constexpr int unreached = -1;

template <class Exec>
struct Graph {
  Graph(const Exec& exec, int vertex_count, const Vector<Exec, int>& sources,
        const Vector<Exec, int>& ends)
      : vertices(vertex_count),
        offsets(uninitialized_vector<Exec, std::int64_t>("offsets", std::int64_t{vertices} + 1)),
        targets(uninitialized_vector<Exec, int>("targets", ends.size())) {
    const auto order = uninitialized_vector<Exec, std::int64_t>("order", ends.size());
    Kohort::bin(exec, sources, offsets, order);
    Kohort::permute(exec, order, std::pair(ends, targets));
  }

  int vertices;
  Vector<Exec, std::int64_t> offsets;
  Vector<Exec, int> targets;
};

/// 2^scale vertices and 16 edges for each, in both directions. Each bit of an edge's ends picks a
/// quarter of the adjacency matrix, with the odds 57 : 19 : 19 : 5. Vertex 0 is the largest hub.
template <class Exec>
Graph<Exec> rmat(const Exec& exec, int scale) {
  const std::int64_t edges = std::int64_t{16} << scale;
  const auto sources = uninitialized_vector<Exec, int>("sources", 2 * edges);
  const auto ends = uninitialized_vector<Exec, int>("ends", 2 * edges);
  Kokkos::parallel_for(
      "bfs::rmat", Range<Exec>(exec, 0, edges), KOKKOS_LAMBDA(std::int64_t edge) {
        unsigned from = 0;
        unsigned to = 0;
        for (int bit = 0; bit < scale; ++bit) {
          const std::uint64_t draw = mix(edge * 32 + bit) % 100;
          from = 2 * from + (draw >= 76 ? 1 : 0);
          to = 2 * to + ((draw >= 57 && draw < 76) || draw >= 95 ? 1 : 0);
        }
        // An odd factor renames the vertices, so that the hubs are not neighbours in memory.
        const unsigned last = (1U << scale) - 1;
        sources(edge) = ends(edges + edge) = static_cast<int>(from * 2654435761U & last);
        ends(edge) = sources(edges + edge) = static_cast<int>(to * 2654435761U & last);
      });
  return {exec, 1 << scale, sources, ends};
}

/// The state of a search, which goes a level at a time.
template <class Exec>
struct Search {
  Search(const Exec& space, const Graph<Exec>& input) : exec(space), graph(input) {}

  /// Calls `expand(size, level)`, which gives that level to the unreached neighbours of the first
  /// `size` vertices of the frontier, and appends them to `next`.
  template <class Expand>
  void run(int root, const Expand& expand) {
    Kokkos::deep_copy(exec, levels, unreached);
    Kokkos::deep_copy(exec, Kokkos::subview(levels, root), 0);
    Kokkos::deep_copy(exec, Kokkos::subview(frontier, 0), root);
    for (int size = 1, level = 1; size != 0; ++level) {
      Kokkos::deep_copy(exec, next_size, 0);
      expand(size, level);
      Kokkos::deep_copy(exec, size, next_size);
      exec.fence();
      std::swap(frontier, next);
    }
  }

  Exec exec;
  Graph<Exec> graph;
  Vector<Exec, int> levels = uninitialized_vector<Exec, int>("levels", graph.vertices);
  Vector<Exec, int> frontier = uninitialized_vector<Exec, int>("frontier", graph.vertices);
  Vector<Exec, int> next = uninitialized_vector<Exec, int>("next", graph.vertices);
  Kokkos::View<int, typename Exec::memory_space> next_size{"next_size"};
};

/// True for the one caller that reaches a vertex first. Most find it reached, and skip the atomic.
KOKKOS_INLINE_FUNCTION bool claim(int* slot, int seen, int level) {
  return seen == unreached && Kokkos::atomic_compare_exchange(slot, unreached, level) == unreached;
}

}  // namespace bfs
