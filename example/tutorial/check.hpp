// SPDX-License-Identifier: Apache-2.0
#pragma once

// Each part's result against a sequential loop on the host.

#include <algorithm>
#include <utility>

#include "matrix.hpp"

namespace tutorial {

inline bool is_product(const Matrix& matrix, const Reals& y) {
  std::vector<double> expected(matrix.x.size());
  for (std::size_t i = 0; i < matrix.values.size(); ++i) {
    expected[matrix.rows[i]] += matrix.values[i] * matrix.x[matrix.columns[i]];
  }
  return std::equal(expected.begin(), expected.end(), example::on_host(y).data());
}

/// Entries that share a column may be in any order.
inline bool has_sorted_rows(const Matrix& matrix, const Ints& columns, const Reals& values) {
  const auto new_columns = example::on_host(columns);
  const auto new_values = example::on_host(values);
  for (std::size_t row = 0; row < matrix.counts.size(); ++row) {
    std::vector<std::pair<int, double>> before, after;
    for (std::int64_t i = matrix.offsets[row]; i < matrix.offsets[row + 1]; ++i) {
      if (!after.empty() && new_columns(i) < after.back().first) return false;
      before.emplace_back(matrix.columns[i], matrix.values[i]);
      after.emplace_back(new_columns(i), new_values(i));
    }
    std::sort(before.begin(), before.end());
    std::sort(after.begin(), after.end());
    if (before != after) return false;
  }
  return true;
}

inline bool has_scanned_tiles(const Matrix& matrix, const Reals& sums, int tile_size) {
  const auto found = example::on_host(sums);
  double sum = 0;
  for (std::size_t i = 0; i < matrix.values.size(); ++i) {
    if (i % tile_size == 0) sum = 0;
    if (found(i) != sum) return false;
    sum += matrix.values[i];
  }
  return true;
}

inline bool has_offsets(const Matrix& matrix, const Offsets& starts) {
  return std::equal(matrix.offsets.begin(), matrix.offsets.end() - 1,
                    example::on_host(starts).data());
}

inline bool is_mirrored(const Matrix& matrix, const Ints& out, std::int64_t count) {
  std::vector<int> expected;
  for (std::size_t i = 0; i < matrix.rows.size(); ++i) {
    if (matrix.columns[i] >= matrix.rows[i]) expected.push_back(matrix.columns[i]);
    if (matrix.columns[i] > matrix.rows[i]) expected.push_back(matrix.rows[i]);
  }
  return count == std::ssize(expected) &&
         std::equal(expected.begin(), expected.end(), example::on_host(out).data());
}

}  // namespace tutorial
