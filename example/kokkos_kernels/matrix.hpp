// SPDX-License-Identifier: Apache-2.0
#pragma once

// A sparse matrix as coordinate entries, and as Kokkos Kernels takes it.

#include <KokkosSparse_CrsMatrix.hpp>

#include "support/vector.hpp"

namespace kokkos_kernels {

using namespace example;

using Exec = Kokkos::DefaultExecutionSpace;
using Matrix = KokkosSparse::CrsMatrix<double, int, Exec::device_type>;
using RowMap = Matrix::row_map_type::non_const_type;

/// In any order. Entries at the same place add up.
struct Entries {
  int count() const { return static_cast<int>(value.size()); }

  int rows;
  int columns;
  Vector<Exec, int> row;
  Vector<Exec, int> column;
  Vector<Exec, double> value;
};

}  // namespace kokkos_kernels
