// Everything that the stages read and write, allocated before any is timed.
#pragma once

#include <Kohort/device/workspace.hpp>

#include "problem.hpp"

namespace assemble {

template <class Exec, class Scalar>
struct Workspace {
  Workspace(const Exec& space, const Problem<Exec, Scalar>& input)
      : exec(space),
        problem(input),
        temporary(space),
        kept(uninitialized_vector<Exec, Entry<Scalar>>("kept", input.entries.size())),
        kept_counter("kept_counter"),
        counts(uninitialized_vector<Exec, int>("counts", input.rows)),
        offsets(uninitialized_vector<Exec, int>("offsets", input.rows + 1)),
        cursors(uninitialized_vector<Exec, int>("cursors", input.rows)),
        crs_columns(uninitialized_vector<Exec, int>("crs_columns", input.entries.size())),
        crs_values(uninitialized_vector<Exec, Scalar>("crs_values", input.entries.size())),
        y(uninitialized_vector<Exec, Scalar>("y", input.rows)) {}

  /// What the constructor allocates.
  static constexpr std::int64_t bytes(std::int64_t rows, std::int64_t entries) {
    return entries * (sizeof(Entry<Scalar>) + sizeof(int) + sizeof(Scalar)) +
           rows * (3 * sizeof(int) + sizeof(Scalar));
  }

  Exec exec;
  Problem<Exec, Scalar> problem;
  /// Lets Kohort's scan run without an allocation or a fence.
  Kohort::Workspace<Exec> temporary;

  // drop_zeros: the first `kept_count` items of `kept` are the nonzero entries, in any order.
  Vector<Exec, Entry<Scalar>> kept;
  Kokkos::View<std::int64_t, typename Exec::memory_space> kept_counter;
  std::int64_t kept_count = 0;

  // count_rows
  Vector<Exec, int> counts;

  // offsets: row r is at [offsets(r), offsets(r + 1)), and cursors(r) is its next free slot.
  Vector<Exec, int> offsets;
  Vector<Exec, int> cursors;

  // fill: each row's entries, in any order. It uses up the cursors.
  Vector<Exec, int> crs_columns;
  Vector<Exec, Scalar> crs_values;

  // multiply
  Vector<Exec, Scalar> y;
};

}  // namespace assemble
