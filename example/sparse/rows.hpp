// SPDX-License-Identifier: Apache-2.0
#pragma once

// Work on a matrix's rows: kernels in which a subgroup takes one, which on a CPU is one thread, and
// placing the rows of a result.

#include <Kohort/device/offsets.hpp>
#include <Kohort/plan.hpp>

#include "matrix.hpp"

namespace sparse {

/// Beyond every column.
inline constexpr int no_column = INT32_MAX;

template <class Exec>
struct RowTeams {
  using Plan = Kohort::Plan<Exec, Kohort::DeviceShape<256, 1>, Kohort::HostShape<1, 1>>;
  using Member = typename Plan::member_type;
  using Group = typename Plan::team_type::subgroup_type;
  static constexpr int subgroups = Plan::threads / Group::width;
  static constexpr int rows_each = 4 * subgroups;

  template <class... Arrays>
  static auto policy(const Exec& exec, std::int64_t rows, const Arrays&... arrays) {
    return Plan::league_policy(exec, (rows + rows_each - 1) / rows_each, arrays...);
  }

  /// Calls `work(row)` for each of the subgroup's rows.
  template <class Work>
  KOKKOS_FUNCTION static void for_rows(const Member& member, const Group& group, int rows,
                                       const Work& work) {
    const int first = member.league_rank() * rows_each;
    for (int i = group.id(); i < rows_each && i < rows - first; i += subgroups) work(first + i);
  }
};

template <class Exec>
struct RowPlacer {
  /// Turns the rows' lengths in `offsets` into their offsets, and returns the total.
  int place(const Vector<Exec, int>& offsets) {
    Kohort::offsets_from_counts(workspace, result, offsets);
    std::int64_t total = 0;
    Kokkos::deep_copy(exec, total, result);
    exec.fence();
    if (total < 0)
      throw std::overflow_error("a result has over 2^31 - 1 entries, but offsets here are int");
    return static_cast<int>(total);
  }

  Exec exec;
  Kohort::Workspace<Exec> workspace{exec};
  Kokkos::View<std::int64_t, typename Exec::memory_space> result{"total"};
};

}  // namespace sparse
