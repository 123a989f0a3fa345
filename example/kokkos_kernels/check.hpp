// SPDX-License-Identifier: Apache-2.0
#pragma once

// Comparisons with Kokkos Kernels' matrices, and with the exact solution.

#include <KokkosSparse_SortCrs.hpp>
#include <KokkosSparse_coo2crs.hpp>

#include "poisson.hpp"

namespace kokkos_kernels {

/// coo2crs takes tens of seconds for a few million entries on a GPU.
inline bool suits_coo2crs(const Entries& entries) {
  return entries.count() > 0 && entries.count() <= 50'000 && entries.rows <= 5'000;
}

inline auto by_coo2crs(const Entries& entries) {
  auto matrix = KokkosSparse::coo2crs(entries.rows, entries.columns, entries.row, entries.column,
                                      entries.value);
  KokkosSparse::sort_crs_matrix(matrix);
  return matrix;
}

/// How far sums of the same entries in different orders may lie apart.
inline double rounding_of(const Entries& entries) {
  const auto values = on_host(entries.value);
  double largest = 0;
  for (int i = 0; i < entries.count(); ++i) {
    if (std::isfinite(values(i))) largest = std::max(largest, std::abs(values(i)));
  }
  return 1e-10 * largest;
}

template <class Other>
bool are_same(const Matrix& a, const Other& b, double rounding) {
  const auto all = [](const auto& left, const auto& right, const auto& agree) {
    const auto x = on_host(left);
    const auto y = on_host(right);
    return std::equal(x.data(), x.data() + x.size(), y.data(), y.data() + y.size(), agree);
  };
  const auto equal = [](auto x, auto y) { return std::cmp_equal(x, y); };
  const auto close = [&](double x, double y) {
    return x == y || std::abs(x - y) <= rounding || (std::isnan(x) && std::isnan(y));
  };
  // Kokkos Kernels gives a matrix without rows a row map of either length, 0 or 1.
  return a.numRows() == b.numRows() && a.numCols() == b.numCols() &&
         (a.numRows() == 0 || all(a.graph.row_map, b.graph.row_map, equal)) &&
         all(a.graph.entries, b.graph.entries, equal) && all(a.values, b.values, close);
}

inline double largest_error(const Poisson& problem, const Vector<Exec, double>& solution) {
  const auto found = on_host(solution);
  double largest = 0;
  for (int i = 0; i < problem.unknowns(); ++i)
    largest = std::max(largest, std::abs(found(i) - problem.exact(i)));
  return largest;
}

}  // namespace kokkos_kernels
