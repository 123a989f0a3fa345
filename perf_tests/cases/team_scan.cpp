// SPDX-License-Identifier: Apache-2.0
// The drop-in team scan and copy_if at the lengths that have targets.

#include "support/drop_ins.hpp"

namespace Bench::team_scan {

using T = RowScans::T;

template <bool WithKohort>
struct Scan {
  Vector<T> in;
  Vector<T> out;
  int row;

  KOKKOS_FUNCTION void operator()(const Member& member, std::int64_t index) const {
    BENCH_EITHER(exclusive_scan(member, row_of(in, index, row), row_of(out, index, row), T{0}));
  }
};

struct NestedScan {
  Vector<T> in;
  Vector<T> out;
  int row;

  KOKKOS_FUNCTION void operator()(const Member& member, std::int64_t index) const {
    const auto from = row_of(in, index, row);
    const auto to = row_of(out, index, row);
    Kokkos::parallel_scan(Kokkos::TeamThreadRange(member, row), [&](int i, T& sum, bool is_final) {
      const T item = from(i);
      if (is_final) to(i) = sum;
      sum += item;
    });
  }
};

struct IsOdd {
  KOKKOS_FUNCTION bool operator()(T value) const { return (value & 1U) != 0; }
};

template <bool WithKohort>
struct CopyIf {
  Vector<T> in;
  Vector<T> out;
  int row;

  KOKKOS_FUNCTION void operator()(const Member& member, std::int64_t index) const {
    BENCH_EITHER(copy_if(member, row_of(in, index, row), row_of(out, index, row), IsOdd{}));
  }
};

struct RowSelections : RowScans {
  RowSelections(std::int64_t size, int length) : RowScans(size, length, 1) { bytes = 6 * size; }

  bool correct() override {
    const auto from = in;
    const auto to = out;
    const std::int64_t length = row;
    return holds_for_all(
        in.size() / row, KOKKOS_LAMBDA(std::int64_t index) {
          bool right = true;
          for (std::int64_t i = index * length, next = i; i < (index + 1) * length; ++i) {
            if (IsOdd{}(from(i))) right = right && to(next++) == from(i);
          }
          return right;
        });
  }
};

/// Each team takes `Rows` rows in turn. With one short row a team, starting teams bounds the time.
template <class Kernel, int Rows>
struct InTurn {
  Kernel kernel;

  KOKKOS_FUNCTION void operator()(const Member& member) const {
    for (int i = 0; i < Rows; ++i) kernel(member, std::int64_t{member.league_rank()} * Rows + i);
  }
};

template <class Kernel, int Threads, int Rows = 1, class Case>
void run(Case& data) {
  Kokkos::parallel_for("rows", row_policy(data.in.size(), data.row * Rows, Threads),
                       InTurn<Kernel, Rows>{{data.in, data.out, data.row}});
}

// Kohort runs at the team size that suits Kokkos best; Kokkos also runs at the others.
const bool registered = [] {
  constexpr int log2_size = on_gpu ? 28 : 26;
  std::vector<Run<RowScans>> scans{{"kohort", run<Scan<true>, 128>},
                                   {"kokkos", run<Scan<false>, 128>},
                                   {"kokkos_nested", run<NestedScan, 128>}};
  std::vector<Run<RowSelections>> selections{{"kohort", run<CopyIf<true>, 128>},
                                             {"kokkos", run<CopyIf<false>, 128>}};
  if constexpr (on_gpu) {
    scans.insert(scans.end(), {{"kokkos_nested_64", run<NestedScan, 64>},
                               {"kokkos_nested_256", run<NestedScan, 256>}});
    selections.insert(selections.end(), {{"kokkos_64", run<CopyIf<false>, 64>},
                                         {"kokkos_256", run<CopyIf<false>, 256>}});
    add<RowScans>("team_scan_32", 26,
                  {{"kohort", run<Scan<true>, 32, 16>},
                   {"kokkos", run<Scan<false>, 32, 16>},
                   {"kokkos_nested", run<NestedScan, 32, 16>},
                   {"kohort_one_row", run<Scan<true>, 32>},
                   {"kokkos_one_row", run<Scan<false>, 32>},
                   {"kokkos_nested_one_row", run<NestedScan, 32>}},
                  32, 1);
  }
  add<RowScans>("team_scan_4096", log2_size, scans, 4096, 1);
  add<RowSelections>("team_copy_if_4096", log2_size, selections, 4096);
  return true;
}();

}  // namespace Bench::team_scan
