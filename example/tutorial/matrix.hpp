// SPDX-License-Identifier: Apache-2.0
#pragma once

// The sparse matrix that all parts work on.

#include "support/mix.hpp"
#include "support/vector.hpp"

namespace tutorial {

using Exec = Kokkos::DefaultExecutionSpace;
using Ints = example::Vector<Exec, int>;
using Offsets = example::Vector<Exec, std::int64_t>;
using Reals = example::Vector<Exec, double>;

/// The team for one row, with Kohort and without: a warp's worth of threads on a GPU.
constexpr int row_threads = std::is_same_v<Exec::memory_space, Kokkos::HostSpace> ? 1 : 32;

/// What an entry becomes in the symmetric matrix that has the same upper triangle.
KOKKOS_INLINE_FUNCTION int outputs(int row, int column) {
  return (column >= row ? 1 : 0) + (column > row ? 1 : 0);
}

/// A square matrix whose rows have 0 to 64 entries, in no order, and a vector x. All values are
/// small whole numbers, so that sums are exact in any order.
struct Matrix {
  explicit Matrix(int size) : offsets{0} {
    for (int row = 0; row < size; ++row) {
      counts.push_back(static_cast<int>(example::mix(row) % 65));
      for (int entry = 0; entry < counts.back(); ++entry) {
        const std::uint64_t bits = example::mix(~rows.size());
        rows.push_back(row);
        columns.push_back(static_cast<int>((row + bits % 4096) % size));
        values.push_back(static_cast<double>(1 + (bits >> 32) % 9));
      }
      offsets.push_back(std::ssize(rows));
      x.push_back(1 + row % 7);
    }
  }

  std::vector<int> counts;            // For each row.
  std::vector<std::int64_t> offsets;  // For each row, and the end of the last.
  std::vector<int> rows, columns;     // For each entry.
  std::vector<double> values;
  std::vector<double> x;
};

}  // namespace tutorial
