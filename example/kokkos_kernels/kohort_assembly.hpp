// SPDX-License-Identifier: Apache-2.0
#pragma once

// A CrsMatrix from coordinate entries, with Kohort. Work is divided by entries, so rows may have
// any length. The last steps write straight into the Views that the matrix keeps.

#include <Kohort.hpp>

#include "matrix.hpp"

namespace kokkos_kernels {

class KohortAssembly {
 public:
  explicit KohortAssembly(const Entries& entries)
      : m_entries(entries),
        m_starts(uninitialized_vector<Exec, int>("starts", entries.rows + std::int64_t{1})),
        m_order(uninitialized_vector<Exec, int>("order", entries.count())),
        m_slots(uninitialized_vector<Exec, int>("slots", entries.count() + std::int64_t{1})),
        m_columns(uninitialized_vector<Exec, int>("columns", entries.count())),
        m_values(uninitialized_vector<Exec, double>("values", entries.count())) {}

  Matrix run() {
    Kohort::bin(m_workspace, m_entries.row, m_starts, m_order);
    Kohort::permute(m_workspace, m_order, std::pair(m_entries.column, m_columns),
                    std::pair(m_entries.value, m_values));
    Kohort::segmented_sort_by_key(m_workspace, m_starts, m_columns, m_values);
    return merge_duplicates(find_slots());
  }

  /// Gives each sorted entry its slot in the matrix, which duplicates share. Returns their number.
  int find_slots() {
    const auto starts = m_starts, columns = m_columns, slots = m_slots;
    const int count = m_entries.count();
    // A slot ends where the column changes, and where a row does.
    Kokkos::parallel_for(
        "kokkos_kernels::kohort::column_ends", Range<Exec>(m_exec, 0, slots.size()),
        KOKKOS_LAMBDA(std::int64_t i) {
          slots(i) = i + 1 < count && columns(i) != columns(i + 1);
        });
    Kokkos::parallel_for(
        "kokkos_kernels::kohort::row_ends", Range<Exec>(m_exec, 0, m_entries.rows),
        KOKKOS_LAMBDA(std::int64_t row) {
          if (starts(row + 1) > starts(row)) slots(starts(row + 1) - 1) = 1;
        });
    Kohort::exclusive_scan(m_workspace, slots, slots, 0);
    int total = 0;
    Kokkos::deep_copy(m_exec, total, Kokkos::subview(slots, count));
    m_exec.fence();
    return total;
  }

  Matrix merge_duplicates(int total) {
    const auto starts = m_starts, sorted_columns = m_columns, slots = m_slots;
    const auto unset = [](const std::string& label) {
      return Kokkos::view_alloc(Kokkos::WithoutInitializing, label);
    };
    const RowMap row_map(unset("row map"), starts.size());
    const Matrix::index_type columns(unset("matrix columns"), total);
    const Matrix::values_type values(unset("matrix values"), total);

    // The runs' keys are of no use, and go where the permutation was.
    Kohort::reduce_by_key(m_workspace, m_runs,
                          Kokkos::subview(slots, std::pair(0, m_entries.count())), m_values,
                          m_order, values);
    Kokkos::parallel_for(
        "kokkos_kernels::kohort::columns", Range<Exec>(m_exec, 0, m_entries.count()),
        KOKKOS_LAMBDA(std::int64_t i) {
          if (slots(i) != slots(i + 1)) columns(slots(i)) = sorted_columns(i);
        });
    Kokkos::parallel_for(
        "kokkos_kernels::kohort::row_map", Range<Exec>(m_exec, 0, row_map.size()),
        KOKKOS_LAMBDA(std::int64_t row) { row_map(row) = slots(starts(row)); });
    return Matrix("matrix", m_entries.rows, m_entries.columns, total, values, row_map, columns);
  }

 private:
  Exec m_exec;
  Kohort::Workspace<Exec> m_workspace{m_exec};
  Entries m_entries;
  Vector<Exec, int> m_starts, m_order, m_slots, m_columns;
  Vector<Exec, double> m_values;
  Kokkos::View<std::int64_t, Exec::memory_space> m_runs{"runs"};
};

}  // namespace kokkos_kernels
