// SPDX-License-Identifier: Apache-2.0
#pragma once

// A matrix in compressed rows, on the host and in an execution space's memory. The columns of a row
// rise strictly.

#include <algorithm>
#include <stdexcept>

#include "support/vector.hpp"

namespace sparse {

using namespace example;

struct Entry {
  int column;
  double value;
};

struct HostMatrix {
  int rows() const { return static_cast<int>(offsets.size() - 1); }

  /// Appends a row, from entries in any order. Those in one column add up.
  void add_row(std::vector<Entry>& entries) {
    std::stable_sort(entries.begin(), entries.end(),
                     [](const Entry& a, const Entry& b) { return a.column < b.column; });
    for (std::size_t i = 0; i < entries.size(); ++i) {
      if (i > 0 && entries[i].column == column.back()) {
        value.back() += entries[i].value;
      } else {
        column.push_back(entries[i].column);
        value.push_back(entries[i].value);
      }
    }
    end_row();
    entries.clear();
  }

  void end_row() {
    if (column.size() > INT32_MAX)
      throw std::overflow_error("a matrix has over 2^31 - 1 entries, but offsets here are int");
    offsets.push_back(static_cast<int>(column.size()));
  }

  int columns = 0;
  std::vector<int> offsets{0};
  std::vector<int> column{};
  std::vector<double> value{};  ///< Empty in a pattern.
};

template <class Exec>
struct Matrix {
  explicit Matrix(const HostMatrix& matrix)
      : rows(matrix.rows()),
        columns(matrix.columns),
        offsets(uploaded<Exec>("offsets", matrix.offsets)),
        column(uploaded<Exec>("column", matrix.column)),
        value(uploaded<Exec>("value", matrix.value)) {}

  /// A result that is yet to be worked out.
  Matrix(int row_count, int column_count)
      : rows(row_count),
        columns(column_count),
        offsets(uninitialized_vector<Exec, int>("offsets", rows + std::int64_t{1})) {}

  HostMatrix downloaded() const {
    const auto list = [](const auto& view) {
      const auto copy = on_host(view);
      return std::vector(copy.data(), copy.data() + copy.size());
    };
    return {columns, list(offsets), list(column), list(value)};
  }

  int rows;
  int columns;
  Vector<Exec, int> offsets;
  Vector<Exec, int> column;
  Vector<Exec, double> value;
};

/// Allocates only if the size changes, so that repeated runs time no allocation.
template <class View>
void set_size(View& view, std::size_t size) {
  if (view.size() != size) view = View(Kokkos::view_alloc(Kokkos::WithoutInitializing, "C"), size);
}

}  // namespace sparse
