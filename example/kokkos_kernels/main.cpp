// SPDX-License-Identifier: Apache-2.0
// Builds a Kokkos Kernels matrix with Kohort and without, and solves a Poisson problem with it.

#include "check.hpp"
#include "kohort_assembly.hpp"
#include "kokkos_assembly.hpp"
#include "matrix_market/reader.hpp"
#include "solve.hpp"
#include "support/command_line.hpp"
#include "support/timing.hpp"

namespace kokkos_kernels {

constexpr const char* usage = R"(Usage: kokkos_kernels [FILE.mtx] [--side N] [--repeat N]

  FILE.mtx    only build the matrix of this Matrix Market file
  --side N    without a file, solve a Poisson problem on N x N x N elements (default 48)
  --repeat N  timed runs (default 5)
)";

Entries read_entries(const std::string& path) {
  const auto file = matrix_market::read(path);
  for (const std::string& warning : file.warnings)
    std::fprintf(stderr, "kokkos_kernels: warning: %s\n", warning.c_str());
  if (file.is_complex) throw std::runtime_error(path + " is complex, but this example is real");
  return {file.rows, file.columns, uploaded<Exec>("row", file.row),
          uploaded<Exec>("column", file.column), uploaded<Exec>("value", file.real)};
}

void solve(const Poisson& problem, const Matrix& matrix) {
  const auto load = problem.load();
  Solution solution;
  const double seconds = seconds_of([&] { solution = conjugate_gradients(matrix, load, 1e-10); });
  const double error = largest_error(problem, solution.x);
  std::printf("%d iterations in %.3f ms: residual %.1e, largest error %.2e\n", solution.iterations,
              seconds * 1e3, solution.residual, error);
  require(solution.residual <= 1e-9, "conjugate gradients converge");
  require(error <= problem.error_bound(), "the solution is close to the exact one");
}

void compare(CommandLine& options) {
  const int side = options.number("--side", 0, 1, 320);
  const int repeat = options.number("--repeat", 5, 1, 1000);
  const auto file = options.file();
  options.finish();
  if (file && side != 0) throw UsageError("give a file or --side, not both");

  const Poisson problem(side == 0 ? 48 : side);
  const Entries entries = file ? read_entries(*file) : problem.entries();
  KohortAssembly with_kohort(entries);
  const KokkosAssembly with_kokkos(entries);
  Matrix matrix, expected;
  const double kohort = median_seconds(repeat, [&] { matrix = with_kohort.run(); });
  const double kokkos = median_seconds(repeat, [&] { expected = with_kokkos.run(); });

  const double rounding = rounding_of(entries);
  require(are_same(matrix, expected, rounding), "the matrix is that of sort_crs_matrix, merged");
  const bool is_small = suits_coo2crs(entries);
  if (is_small) require(are_same(matrix, by_coo2crs(entries), rounding), "the matrix is coo2crs's");
  std::printf("%d x %d, %zu places from %d entries, the same as by sort_crs_matrix%s\n",
              matrix.numRows(), matrix.numCols(), matrix.values.size(), entries.count(),
              is_small ? " and coo2crs" : "");

  if (!file) solve(problem, matrix);
  print_heading();
  print_times("build the matrix", kohort, kokkos);
}

}  // namespace kokkos_kernels

int main(int argc, char** argv) {
  return example::run_main("kokkos_kernels", kokkos_kernels::usage, argc, argv,
                           kokkos_kernels::compare);
}
