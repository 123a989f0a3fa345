// SPDX-License-Identifier: Apache-2.0
// The ways into Kohort, each checked, and timed against plain Kokkos.

#include "1_swaps.hpp"
#include "2_team_algorithms.hpp"
#include "3_tiles.hpp"
#include "4_whole_views.hpp"
#include "5_fused_kernels.hpp"
#include "check.hpp"
#include "plain_kokkos.hpp"
#include "support/command_line.hpp"
#include "support/timing.hpp"

namespace tutorial {

using namespace example;

constexpr const char* usage = R"(Usage: tutorial [--rows N] [--repeat N]

  --rows N    the matrix's rows, of 32 entries on average (default 262144)
  --repeat N  timed runs (default 5)
)";

struct Part {
  std::string name;
  std::function<void()> reset, kohort, kokkos;
  std::function<bool()> is_right;
};

/// Every run starts from a reset, and the first of each version is not timed.
void compare(const Part& part, int repeat) {
  const auto seconds = [&](const std::function<void()>& version, const std::string& maker) {
    std::vector<double> times;
    for (int done = 0; done <= repeat; ++done) {
      part.reset();
      const double time = seconds_of(version);
      if (done != 0) times.push_back(time);
    }
    require(part.is_right(), maker + " gets '" + part.name + "' right");
    return median(times);
  };
  const double kohort = seconds(part.kohort, "Kohort");
  print_times(part.name.c_str(), kohort, seconds(part.kokkos, "Kokkos"));
}

void run(CommandLine& options) {
  const int size = options.number("--rows", 1 << 18, 0, 1 << 24);
  const int repeat = options.number("--repeat", 5, 1, 1000);
  options.finish();

  const Matrix matrix(size);
  const Ints counts = uploaded<Exec>("counts", matrix.counts);
  const Offsets offsets = uploaded<Exec>("offsets", matrix.offsets);
  const Ints rows = uploaded<Exec>("rows", matrix.rows);
  const Ints columns = uploaded<Exec>("columns", matrix.columns);
  const Reals values = uploaded<Exec>("values", matrix.values);
  const Reals x = uploaded<Exec>("x", matrix.x);
  std::printf("%d rows, %zu entries\n", size, values.size());
  print_heading();

  const Reals y("y", size);
  compare({.name = "1 multiply",
           .reset = [&] { Kokkos::deep_copy(y, 0); },
           .kohort = [&] { multiply(rows, columns, values, x, y); },
           .kokkos = [&] { plain::multiply(rows, columns, values, x, y); },
           .is_right = [&] { return is_product(matrix, y); }},
          repeat);

  const Ints new_columns("new columns", columns.size());
  const Reals new_values("new values", values.size());
  const auto unsort = [&] {
    Kokkos::deep_copy(new_columns, columns);
    Kokkos::deep_copy(new_values, values);
  };
  compare({.name = "2 sort rows",
           .reset = unsort,
           .kohort = [&] { sort_rows(offsets, new_columns, new_values); },
           .kokkos = [&] { plain::sort_rows(offsets, new_columns, new_values); },
           .is_right = [&] { return has_sorted_rows(matrix, new_columns, new_values); }},
          repeat);

  const Reals sums("sums", values.size());
  int tile_size = 0;  // Kohort's version runs first, and chooses it.
  compare({.name = "3 scan tiles",
           .reset = [&] { Kokkos::deep_copy(sums, -1); },
           .kohort = [&] { tile_size = scan_tiles(values, sums); },
           .kokkos = [&] { plain::scan_tiles(values, sums, tile_size); },
           .is_right = [&] { return has_scanned_tiles(matrix, sums, tile_size); }},
          repeat);

  const Offsets starts("starts", size);
  compare({.name = "4 find offsets",
           .reset = [&] { Kokkos::deep_copy(starts, -1); },
           .kohort = [&] { find_offsets(counts, starts); },
           .kokkos = [&] { plain::find_offsets(counts, starts); },
           .is_right = [&] { return has_offsets(matrix, starts); }},
          repeat);

  const Ints mirrored("mirrored", 2 * columns.size());
  std::int64_t count = 0;
  compare({.name = "5 mirror",
           .reset = [&] { Kokkos::deep_copy(mirrored, -1); },
           .kohort = [&] { count = mirror(rows, columns, mirrored); },
           .kokkos = [&] { count = plain::mirror(rows, columns, mirrored); },
           .is_right = [&] { return is_mirrored(matrix, mirrored, count); }},
          repeat);
}

}  // namespace tutorial

int main(int argc, char** argv) {
  return example::run_main("tutorial", tutorial::usage, argc, argv, tutorial::run);
}
