// Assembles a sparse matrix with Kohort and in plain Kokkos, and compares results and times.
#include <unistd.h>

#include <Kokkos_Core.hpp>
#include <cstdio>
#include <optional>

#include "check.hpp"
#include "generate.hpp"
#include "kohort_stages.hpp"
#include "kokkos_stages.hpp"
#include "matrix_market/reader.hpp"
#include "norm.hpp"
#include "options.hpp"
#include "report.hpp"
#include "run_stages.hpp"
#include "upload.hpp"

namespace assemble {

using Exec = Kokkos::DefaultExecutionSpace;
constexpr bool on_host = std::is_same_v<Exec::memory_space, Kokkos::HostSpace>;
constexpr std::int64_t default_size = std::int64_t{1} << (on_host ? 24 : 26);

// A GPU refuses an allocation that does not fit. A host grants it, and kills the program later.
template <class Scalar>
void require_memory(std::int64_t rows, std::int64_t columns, std::int64_t entries) {
  const std::int64_t needed = 2 * Workspace<Exec, Scalar>::bytes(rows, entries) +
                              entries * sizeof(Entry<Scalar>) + columns * sizeof(double);
  const std::int64_t installed = std::int64_t{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE);
  if (on_host && installed > 0 && needed > installed) {
    throw std::runtime_error("this matrix needs " + std::to_string(needed >> 20) +
                             " MiB of memory, and the machine has " +
                             std::to_string(installed >> 20));
  }
}

template <class Scalar>
Report compare(const Exec& exec, const Problem<Exec, Scalar>& problem, int repeat) {
  using WithKohort = KohortStages<Exec, Scalar>;
  using WithKokkos = KokkosStages<Exec, Scalar>;
  Workspace<Exec, Scalar> kohort(exec, problem);
  Workspace<Exec, Scalar> kokkos(exec, problem);
  run_stages<WithKohort>(kohort);
  run_stages<WithKokkos>(kokkos);

  Report report;
  for (int run = 0; run < repeat; ++run) {
    report.kohort_runs.push_back(time_stages<WithKohort>(kohort));
    report.kokkos_runs.push_back(time_stages<WithKokkos>(kokkos));
  }
  check(kohort, kokkos);

  report.backend = Exec::name();
  report.concurrency = exec.concurrency();
  report.is_complex = is_complex<Scalar>;
  report.rows = problem.rows;
  report.columns = problem.columns;
  report.entries = kohort.kept_count;
  report.zeros = static_cast<std::int64_t>(problem.entries.size()) - kohort.kept_count;
  report.y_norm = norm<Exec, Scalar>(exec, kohort.y);
  return report;
}

template <class Scalar>
Report compare_on_matrix(matrix_market::Matrix matrix, int repeat) {
  require_memory<Scalar>(matrix.rows, matrix.columns, std::ssize(matrix.row));
  const Exec exec;
  const auto problem = upload<Exec, Scalar>(exec, matrix);
  matrix = {};
  return compare(exec, problem, repeat);
}

Report compare_on_mesh(std::int64_t size, int repeat) {
  const int nodes = Mesh(size).nodes();
  require_memory<double>(nodes, nodes, size);
  const Exec exec;
  return compare(exec, generate<Exec, double>(exec, size), repeat);
}

Report run(const Options& options, int argc, char** argv) {
  std::optional<matrix_market::Matrix> matrix;
  if (options.file) {
    matrix = matrix_market::read(*options.file);
    for (const std::string& warning : matrix->warnings) {
      std::fprintf(stderr, "assemble: warning: %s\n", warning.c_str());
    }
  }
  const Kokkos::ScopeGuard kokkos(argc, argv);
  if (!matrix) return compare_on_mesh(options.size.value_or(default_size), options.repeat);
  if (matrix->is_complex) {
    return compare_on_matrix<Kokkos::complex<double>>(std::move(*matrix), options.repeat);
  }
  return compare_on_matrix<double>(std::move(*matrix), options.repeat);
}

}  // namespace assemble

int main(int argc, char** argv) {
  try {
    const assemble::Options options = assemble::parse_options(argc, argv);
    if (options.help) {
      std::fputs(assemble::usage, stdout);
    } else if (options.json) {
      print_json(assemble::run(options, argc, argv));
    } else {
      print_table(assemble::run(options, argc, argv));
    }
    return 0;
  } catch (const assemble::UsageError& error) {
    std::fprintf(stderr, "assemble: %s\n\n%s", error.what(), assemble::usage);
    return 2;
  } catch (const std::bad_alloc&) {
    std::fprintf(stderr, "assemble: out of memory\n");
    return 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "assemble: %s\n", error.what());
    return 1;
  }
}
