// SPDX-License-Identifier: Apache-2.0
// A sparse sum and the pattern of a sparse product with Kohort, checked against sequential ones,
// and beside Kokkos Kernels if there is one.

#include "check.hpp"
#include "inputs.hpp"
#include "kohort_product.hpp"
#include "kohort_sum.hpp"
#include "matrix_market/reader.hpp"
#include "support/command_line.hpp"
#include "support/timing.hpp"
#ifdef SPARSE_WITH_KOKKOS_KERNELS
#include "kokkos_kernels.hpp"
#endif

namespace sparse {

using Exec = Kokkos::DefaultExecutionSpace;

constexpr const char* usage = R"(Usage: sparse [FILE.mtx] [--side N] [--repeat N]

Adds to a matrix A the matrix B that has A's entries one column further, and finds the pattern of
A times A, or of A times its transpose if A is not square.

  FILE.mtx    A is this Matrix Market file, or its real part
  --side N    without a file, A is a 27-point stencil on N x N x N points (default 40)
  --repeat N  timed runs (default 5)
)";

HostMatrix read_matrix(const std::string& path) {
  const auto file = matrix_market::read(path);
  for (const std::string& warning : file.warnings)
    std::fprintf(stderr, "sparse: warning: %s\n", warning.c_str());
  if (file.is_complex) std::fprintf(stderr, "sparse: warning: only the real part is used\n");
  return compressed(file.rows, file.columns, file.row, file.column, file.real);
}

struct Stage {
  const char* name;
  double kohort;
  std::optional<double> kernels = {};
};

Stage add(const HostMatrix& host_a, int repeat) {
  const HostMatrix host_b = rotated(host_a), expected = serial_sum(host_a, host_b);
  const Matrix<Exec> a(host_a), b(host_b);
  Matrix<Exec> c(a.rows, a.columns);
  KohortSum sum(Exec(), a, b);
  Stage stage{"sum", median_seconds(repeat, [&] { sum.run(c); })};
  require(are_same(c.downloaded(), expected), "Kohort's sum is the sequential one");
#ifdef SPARSE_WITH_KOKKOS_KERNELS
  c = {a.rows, a.columns};
  stage.kernels = median_seconds(repeat, [&] { kernels_sum(Exec(), a, b, c); });
  require(are_same(c.downloaded(), expected), "Kokkos Kernels' sum is the sequential one");
#endif
  std::printf("the sum has %zu entries\n", c.column.size());
  return stage;
}

std::pair<Stage, Stage> multiply(const HostMatrix& host_a, int repeat) {
  const HostMatrix host_b = host_a.rows() == host_a.columns ? host_a : transposed(host_a);
  const Matrix<Exec> a(host_a), b(host_b);
  Matrix<Exec> c(a.rows, b.columns);
  KohortProduct product(Exec(), a, b);
  int entries = 0;
  Stage offsets{"product's row offsets",
                median_seconds(repeat, [&] { entries = product.count(c); })};
  const Stage columns{"product's columns",
                      median_seconds(repeat, [&] { product.fill(c, entries); })};
  const HostMatrix expected = serial_pattern(host_a, host_b);
  require(are_same(c.downloaded(), expected), "Kohort's pattern is the sequential one");
#ifdef SPARSE_WITH_KOKKOS_KERNELS
  c = {a.rows, b.columns};
  offsets.kernels = median_seconds(repeat, [&] { kernels_count(a, b, c); });
  require(c.downloaded().offsets == expected.offsets,
          "Kokkos Kernels' row offsets are the sequential ones");
#endif
  int longest = 0;
  for (int row = 0; row < expected.rows(); ++row)
    longest = std::max(longest, expected.offsets[row + 1] - expected.offsets[row]);
  std::printf("the product has %d entries, up to %d in a row\n", entries, longest);
  return {offsets, columns};
}

void compare(CommandLine& options) {
  const int side = options.number("--side", 0, 1, 256);
  const int repeat = options.number("--repeat", 5, 1, 1000);
  const auto file = options.file();
  options.finish();
  if (file && side != 0) throw UsageError("give a file or --side, not both");

  const HostMatrix a =
      file ? read_matrix(*file) : stencil(side == 0 ? 40 * 40 * 40 : side * side * side);
  std::printf("%d x %d with %zu entries\n", a.rows(), a.columns, a.column.size());
  const Stage sum = add(a, repeat);
  const auto [offsets, columns] = multiply(a, repeat);

  std::printf("\n%-24s %12s %12s %8s\n", Exec::name(), "Kohort ms", "Kernels ms", "ratio");
  for (const Stage& stage : {sum, offsets, columns}) {
    if (stage.kernels) {
      print_times(stage.name, stage.kohort, *stage.kernels);
    } else {
      std::printf("%-24s %12.3f %12s\n", stage.name, stage.kohort * 1e3, "-");
    }
  }
  if (!sum.kernels) std::printf("\nThis build has no Kokkos Kernels.\n");
}

}  // namespace sparse

int main(int argc, char** argv) {
  return example::run_main("sparse", sparse::usage, argc, argv, sparse::compare);
}
