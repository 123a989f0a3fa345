// SPDX-License-Identifier: Apache-2.0
#pragma once

// The levels that a serial search finds.

#include "graph.hpp"

namespace bfs {

template <class Exec>
std::vector<int> serial_levels(const Graph<Exec>& graph, int root) {
  const auto offsets = on_host(graph.offsets);
  const auto targets = on_host(graph.targets);
  std::vector<int> levels(graph.vertices, unreached);
  std::vector<int> queue{root};
  levels[root] = 0;
  for (std::size_t done = 0; done < queue.size(); ++done) {
    const int vertex = queue[done];
    for (std::int64_t edge = offsets(vertex); edge < offsets(vertex + 1); ++edge) {
      if (levels[targets(edge)] != unreached) continue;
      levels[targets(edge)] = levels[vertex] + 1;
      queue.push_back(targets(edge));
    }
  }
  return levels;
}

template <class Exec>
bool has_levels(const Search<Exec>& search, const std::vector<int>& expected) {
  return std::equal(expected.begin(), expected.end(), on_host(search.levels).data());
}

}  // namespace bfs
