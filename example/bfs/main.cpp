// SPDX-License-Identifier: Apache-2.0
// Breadth-first search with Kohort and in plain Kokkos, checked against a serial one.

#include "check.hpp"
#include "kohort_search.hpp"
#include "kokkos_search.hpp"
#include "matrix_market/reader.hpp"
#include "support/command_line.hpp"
#include "support/timing.hpp"

namespace bfs {

using Exec = Kokkos::DefaultExecutionSpace;

constexpr const char* usage = R"(Usage: bfs [FILE.mtx] [--scale N] [--root N] [--repeat N]

  FILE.mtx    a square Matrix Market file; entry (i, j) is an edge from i to j
  --scale N   without a file, search an R-MAT graph of 2^N vertices (default 20)
  --root N    the vertex to start from, counted from 0 (default 0)
  --repeat N  timed runs (default 5)
)";

Graph<Exec> read_graph(const std::string& path) {
  const auto matrix = matrix_market::read(path);
  for (const std::string& warning : matrix.warnings)
    std::fprintf(stderr, "bfs: warning: %s\n", warning.c_str());
  if (matrix.rows != matrix.columns) {
    throw std::runtime_error(path + " has " + std::to_string(matrix.rows) + " rows and " +
                             std::to_string(matrix.columns) +
                             " columns, but a graph's matrix is square");
  }
  return {Exec(), matrix.rows, uploaded<Exec>("sources", matrix.row),
          uploaded<Exec>("ends", matrix.column)};
}

void compare(CommandLine& options) {
  const int scale = options.number("--scale", -1, 0, 26);
  const int root = options.number("--root", 0, 0, INT32_MAX);
  const int repeat = options.number("--repeat", 5, 1, 1000);
  const auto file = options.file();
  options.finish();
  if (file && scale >= 0) throw UsageError("give a file or --scale, not both");

  const Graph<Exec> graph = file ? read_graph(*file) : rmat(Exec(), scale < 0 ? 20 : scale);
  if (root >= graph.vertices) {
    throw std::runtime_error("there is no vertex " + std::to_string(root) + " among " +
                             std::to_string(graph.vertices));
  }
  const auto expected = serial_levels(graph, root);
  Search<Exec> search(Exec(), graph);
  KohortSearch<Exec> with_kohort(search);
  const auto time = [&](const std::string& name, const std::function<void()>& run) {
    const double seconds = median_seconds(repeat, run);
    require(has_levels(search, expected), name + " finds the serial search's levels");
    return seconds;
  };
  const double kohort = time("Kohort", [&] { with_kohort.run(root); });
  const double threads = time("a thread per vertex", [&] { search_with_threads(search, root); });
  const double teams = time("a team per vertex", [&] { search_with_teams(search, root); });

  std::printf("%d vertices, %zu edges, %td reached, depth %d\n", graph.vertices,
              graph.targets.size(),
              graph.vertices - std::count(expected.begin(), expected.end(), unreached),
              *std::max_element(expected.begin(), expected.end()));
  print_heading();
  print_times("a thread per vertex", kohort, threads);
  print_times("a team per vertex", kohort, teams);
}

}  // namespace bfs

int main(int argc, char** argv) {
  return example::run_main("bfs", bfs::usage, argc, argv, bfs::compare);
}
