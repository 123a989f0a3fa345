// SPDX-License-Identifier: Apache-2.0
#pragma once

// Breadth-first search with Kohort. A scan numbers the edges that leave the frontier, and each team
// takes an equal tile of them, so a hub is shared among many teams.

#include <Kohort.hpp>

#include "graph.hpp"

namespace bfs {

template <class Exec>
class KohortSearch {
 public:
  using Plan = Kohort::Plan<Exec, Kohort::Append<int>, Kohort::DeviceShape<256, 8>>;

  struct Degree {
    Vector<Exec, std::int64_t> offsets;

    KOKKOS_FUNCTION std::int64_t operator()(int vertex) const {
      return offsets(vertex + 1) - offsets(vertex);
    }
  };

  explicit KohortSearch(Search<Exec>& search)
      : m_search(search),
        m_workspace(search.exec),
        m_ends(uninitialized_vector<Exec, std::int64_t>("ends", search.graph.vertices)) {}

  void run(int root) {
    m_search.run(root, [&](int size, int level) { expand(size, level); });
  }

  void expand(int size, int level) {
    const auto offsets = m_search.graph.offsets;
    const auto targets = m_search.graph.targets;
    const auto levels = m_search.levels;
    const auto next = m_search.next;
    int* next_size = m_search.next_size.data();
    const Vector<Exec, int> frontier(m_search.frontier, std::pair(0, size));
    const Vector<Exec, std::int64_t> ends(m_ends, std::pair(0, size));

    Kohort::transform_inclusive_scan(m_workspace, frontier, ends, Kohort::Plus{}, Degree{offsets});
    std::int64_t edges = 0;
    Kokkos::deep_copy(m_search.exec, edges, Kokkos::subview(ends, size - 1));
    m_search.exec.fence();

    Kokkos::parallel_for(
        "bfs::kohort::expand", Plan::policy(m_search.exec, edges),
        KOKKOS_LAMBDA(const typename Plan::member_type& member) {
          const auto team = Plan::team(member);
          const auto span = team.span(edges);
          auto found = team.template tile<int, Kohort::Striped>(span.count);
          // A thread's edges rise, so it looks for the next owner only when it passes one's end.
          int owner = -1;
          std::int64_t end = 0;
          std::int64_t shift = 0;
          Kohort::for_each_index(found, [&](int i) {
            const std::int64_t edge = span.offset + found.position(i);
            if (edge >= end) {
              owner = owner_after(ends, owner, edge);
              end = ends(owner);
              shift = offsets(frontier(owner) + 1) - end;
            }
            found[i] = targets(edge + shift);
          });
          const auto seen = Kohort::transform(found, [&](int vertex) { return levels(vertex); });
          auto is_new = found.template like<bool>();
          Kohort::for_each_index(
              found, [&](int i) { is_new[i] = claim(&levels(found[i]), seen[i], level); });
          Kohort::append(team, found, is_new, next, next_size);
        });
  }

  /// The first frontier entry after `low` whose edges end beyond `edge`. It is seldom far away.
  KOKKOS_FUNCTION static int owner_after(const Vector<Exec, std::int64_t>& ends, int low,
                                         std::int64_t edge) {
    int high = static_cast<int>(ends.size()) - 1;
    for (std::int64_t step = 1; low >= 0 && step < high - low; step *= 4) {
      (ends(low + step) > edge ? high : low) = static_cast<int>(low + step);
    }
    while (high - low > 1) {
      const int middle = low + (high - low) / 2;
      (ends(middle) > edge ? high : low) = middle;
    }
    return high;
  }

 private:
  Search<Exec>& m_search;
  Kohort::Workspace<Exec> m_workspace;
  Vector<Exec, std::int64_t> m_ends;
};

}  // namespace bfs
