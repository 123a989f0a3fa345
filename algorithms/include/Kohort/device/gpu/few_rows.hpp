// SPDX-License-Identifier: Apache-2.0
#pragma once

// Rows are checked before anything is written. If they are few, each team checks them all, which
// takes less time than a launch.

#include <Kohort/device/impl/row_offsets.hpp>
#include <Kohort/device/launch/teams.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

inline constexpr int few_rows = 4096;

/// Whether all of a few rows are valid. It uses scratch as `holds_in_team` does.
template <class Team, class Offsets>
KOHORT_IMPL_FUNCTION bool check_few_rows(const Team& team, const Offsets& rows) {
  const auto count = static_cast<int>(rows.rows);
  const auto group = team.subgroup();
  // Very few are checked by each subgroup, which saves a barrier.
  const bool alone = count <= 4 * group.width;
  const int first = alone ? group.lane() : team.rank();
  const int step = alone ? group.width : Team::threads;
  int valid = 1;
  KOHORT_IMPL_NO_UNROLL
  for (int row = first; row < count; row += 4 * step) {
    KOHORT_IMPL_UNROLL
    for (int i = 0; i < 4; ++i)
      valid &= rows.is_valid(rows[smaller(row + i * step, count - 1)]) ? 1 : 0;
  }
  KOHORT_IMPL_NO_UNROLL
  for (int row = first; valid == 0 && row < count; row += step) rows(row);
  return alone ? group.all(valid != 0) : holds_in_team(team, valid != 0);
}

/// For a kernel after a `RowSurvey`. It uses scratch as `holds_in_team` does.
template <class Team, class Offsets>
KOHORT_IMPL_FUNCTION bool rows_are_valid(const Team& team, const Offsets& rows) {
  return rows.rows <= few_rows ? check_few_rows(team, rows) : !rows.faults.any();
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
