// SPDX-License-Identifier: Apache-2.0
#pragma once

// Rows are checked before anything is written. If they are few, each team checks them all, which
// takes less time than a launch.

#include <Kohort/device/impl/row_offsets.hpp>
#include <Kohort/device/launch/teams.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

inline constexpr int few_rows = 4096;

enum class RowVerdict { short_rows, long_row, bad_row };

/// Whether some of a few rows is bad, or else has more than `longest` items. It uses scratch as
/// `holds_in_team` does.
template <class Team, class Offsets>
KOHORT_IMPL_FUNCTION RowVerdict judge_few_rows(const Team& team, const Offsets& rows,
                                               std::int64_t longest = INT64_MAX) {
  const auto count = static_cast<int>(rows.rows);
  const auto group = team.subgroup();
  // Very few are checked by each subgroup, which saves a barrier.
  const bool alone = count <= 4 * group.width;
  const int first = alone ? group.lane() : team.rank();
  const int step = alone ? group.width : Team::threads;
  bool are_valid = true;
  bool are_short = true;
  KOHORT_IMPL_NO_UNROLL
  for (int row = first; row < count; row += 4 * step) {
    KOHORT_IMPL_UNROLL
    for (int i = 0; i < 4; ++i) {
      const Stretch items = rows[smaller(row + i * step, count - 1)];
      are_valid &= rows.is_valid(items);
      are_short &= longest == INT64_MAX || static_cast<std::uint64_t>(items.end) - items.begin <=
                                               static_cast<std::uint64_t>(longest);
    }
  }
  KOHORT_IMPL_NO_UNROLL
  for (int row = first; !are_valid && row < count; row += step) rows(row);
  const int own = are_valid ? (are_short ? 0 : 1) : 2;
  return static_cast<RowVerdict>(alone ? reduce(group, own, Max{})
                                       : reduce_in_team(team, own, Max{}));
}

/// For a kernel after a `RowSurvey`. It uses scratch as `holds_in_team` does.
template <class Team, class Offsets>
KOHORT_IMPL_FUNCTION bool rows_are_valid(const Team& team, const Offsets& rows) {
  return rows.rows <= few_rows ? judge_few_rows(team, rows) != RowVerdict::bad_row
                               : !rows.faults.any();
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
