// The five stages in plain Kokkos.
#pragma once

#include "workspace.hpp"

namespace assemble {

template <class Exec, class Scalar>
struct KokkosStages {
  using Work = Workspace<Exec, Scalar>;

  /// A scan is what Kokkos's copy_if runs, and it keeps the entries' order for the later stages.
  static void drop_zeros(Work& work) {
    const auto entries = work.problem.entries;
    const auto kept = work.kept;
    int count = 0;
    Kokkos::parallel_scan(
        "assemble::kokkos::drop_zeros", Range<Exec>(work.exec, 0, entries.size()),
        KOKKOS_LAMBDA(std::int64_t i, int& slot, bool is_final) {
          const Entry<Scalar> entry = entries(i);
          const bool keep = entry.value != Scalar(0);
          if (is_final && keep) kept(slot) = entry;
          slot += keep;
        },
        count);
    work.kept_count = count;
  }

  static void count_rows(Work& work) {
    const auto kept = work.kept;
    const auto counts = work.counts;
    Kokkos::deep_copy(work.exec, counts, 0);
    Kokkos::parallel_for(
        "assemble::kokkos::count_rows", Range<Exec>(work.exec, 0, work.kept_count),
        KOKKOS_LAMBDA(std::int64_t i) { Kokkos::atomic_inc(&counts(kept(i).row)); });
  }

  static void offsets(Work& work) {
    const auto counts = work.counts;
    const auto starts = work.offsets;
    const auto cursors = work.cursors;
    const int rows = work.problem.rows;
    Kokkos::parallel_scan(
        "assemble::offsets", Range<Exec>(work.exec, 0, rows + 1),
        KOKKOS_LAMBDA(std::int64_t row, int& start, bool is_final) {
          if (is_final) starts(row) = start;
          if (row == rows) return;
          if (is_final) cursors(row) = start;
          start += counts(row);
        });
  }

  static void fill(Work& work) {
    const auto kept = work.kept;
    const auto cursors = work.cursors;
    const auto columns = work.crs_columns;
    const auto values = work.crs_values;
    Kokkos::parallel_for(
        "assemble::kokkos::fill", Range<Exec>(work.exec, 0, work.kept_count),
        KOKKOS_LAMBDA(std::int64_t i) {
          const Entry<Scalar> entry = kept(i);
          const int slot = Kokkos::atomic_fetch_add(&cursors(entry.row), 1);
          columns(slot) = entry.column;
          values(slot) = entry.value;
        });
  }

  static void multiply(Work& work) {
    using Gathered = Kokkos::View<const double*, typename Exec::memory_space,
                                  Kokkos::MemoryTraits<Kokkos::RandomAccess>>;
    const Gathered x = work.problem.x;
    const auto kept = work.kept;
    const auto y = work.y;
    Kokkos::deep_copy(work.exec, y, Scalar(0));
    Kokkos::parallel_for(
        "assemble::kokkos::multiply", Range<Exec>(work.exec, 0, work.kept_count),
        KOKKOS_LAMBDA(std::int64_t i) {
          const Entry<Scalar> entry = kept(i);
          add_atomically(y(entry.row), entry.value * x(entry.column));
        });
  }

  /// Part by part: a 16-byte atomic takes a lock on most back ends.
  KOKKOS_FUNCTION static void add_atomically(Scalar& sum, const Scalar& term) {
    if constexpr (is_complex<Scalar>) {
      Kokkos::atomic_add(&sum.real(), term.real());
      Kokkos::atomic_add(&sum.imag(), term.imag());
    } else {
      Kokkos::atomic_add(&sum, term);
    }
  }
};

}  // namespace assemble
