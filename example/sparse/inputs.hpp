// SPDX-License-Identifier: Apache-2.0
#pragma once

// The matrices to add and to multiply.

#include <numeric>

#include "matrix.hpp"
#include "support/mix.hpp"

namespace sparse {

/// A 27-point stencil on about a cube of points. Its lines join end to end in one ring, so any
/// number of points has 27 entries in each row, from 27 points on.
inline HostMatrix stencil(int points) {
  std::int64_t side = 1;
  while ((side + 1) * (side + 1) * (side + 1) <= points) ++side;
  HostMatrix matrix{points};
  std::vector<Entry> entries;
  for (std::int64_t row = 0; row < points; ++row) {
    for (int i = 0; i < 27; ++i) {
      const std::int64_t step = ((i / 9 - 1) * side + i / 3 % 3 - 1) * side + i % 3 - 1;
      entries.push_back({static_cast<int>((row + step + std::int64_t{3} * points) % points),
                         static_cast<double>(mix(27 * row + i) % 1000)});
    }
    matrix.add_row(entries);
  }
  return matrix;
}

/// From coordinate entries in any order.
inline HostMatrix compressed(int rows, int columns, const std::vector<int>& row,
                             const std::vector<int>& column, const std::vector<double>& value) {
  std::vector<std::size_t> order(row.size());
  std::iota(order.begin(), order.end(), std::size_t{0});
  std::stable_sort(order.begin(), order.end(),
                   [&](std::size_t a, std::size_t b) { return row[a] < row[b]; });
  HostMatrix matrix{columns};
  std::vector<Entry> entries;
  for (auto next = order.begin(); matrix.rows() < rows; matrix.add_row(entries)) {
    for (; next != order.end() && row[*next] == matrix.rows(); ++next)
      entries.push_back({column[*next], value[*next]});
  }
  return matrix;
}

inline HostMatrix transposed(const HostMatrix& a) {
  std::vector<int> row;
  for (int i = 0; i < a.rows(); ++i) row.resize(a.offsets[i + 1], i);
  return compressed(a.columns, a.rows(), a.column, row, a.value);
}

/// Each entry one column further, and those of the last column in the first.
inline HostMatrix rotated(const HostMatrix& a) {
  HostMatrix matrix{a.columns};
  std::vector<Entry> entries;
  for (int row = 0; row < a.rows(); ++row) {
    for (int i = a.offsets[row]; i < a.offsets[row + 1]; ++i)
      entries.push_back({(a.column[i] + 1) % a.columns, a.value[i]});
    matrix.add_row(entries);
  }
  return matrix;
}

}  // namespace sparse
