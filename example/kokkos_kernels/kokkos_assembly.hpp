// SPDX-License-Identifier: Apache-2.0
#pragma once

// The same without Kohort: a counting sort by row in plain Kokkos, and then Kokkos Kernels'
// sort_and_merge_matrix, which is sort_crs_matrix and a merge of each row.

#include <KokkosSparse_SortCrs.hpp>

#include "matrix.hpp"

namespace kokkos_kernels {

class KokkosAssembly {
 public:
  explicit KokkosAssembly(const Entries& entries)
      : m_entries(entries),
        m_next("next", entries.rows + std::int64_t{1}),
        m_starts("starts", m_next.size()),
        m_columns("columns", entries.count()),
        m_values("values", entries.count()) {}

  /// Where there are no duplicates, the next run overwrites the result.
  Matrix run() const {
    const Exec exec;
    const Entries entries = m_entries;
    const auto next = m_next;
    const auto starts = m_starts;
    const auto columns = m_columns;
    const auto values = m_values;
    const Range<Exec> each_entry(exec, 0, entries.count());
    Kokkos::deep_copy(exec, next, 0);
    Kokkos::parallel_for(
        "kokkos_kernels::kokkos::count", each_entry,
        KOKKOS_LAMBDA(std::int64_t i) { Kokkos::atomic_inc(&next(entries.row(i))); });
    Kokkos::parallel_scan(
        "kokkos_kernels::kokkos::starts", Range<Exec>(exec, 0, next.size()),
        KOKKOS_LAMBDA(std::int64_t row, int& start, bool is_final) {
          const int own = next(row);
          if (is_final) starts(row) = next(row) = start;
          start += own;
        });
    Kokkos::parallel_for(
        "kokkos_kernels::kokkos::deal", each_entry, KOKKOS_LAMBDA(std::int64_t i) {
          const int place = Kokkos::atomic_fetch_inc(&next(entries.row(i)));
          columns(place) = entries.column(i);
          values(place) = entries.value(i);
        });
    return KokkosSparse::sort_and_merge_matrix(
        exec, Matrix("unsorted", entries.rows, entries.columns, entries.count(), values, starts,
                     columns));
  }

 private:
  Entries m_entries;
  Vector<Exec, int> m_next;
  RowMap m_starts;
  Matrix::index_type m_columns;
  Matrix::values_type m_values;
};

}  // namespace kokkos_kernels
