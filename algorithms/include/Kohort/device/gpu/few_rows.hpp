// SPDX-License-Identifier: Apache-2.0
#pragma once

// Rows are checked before anything is written. If they are few, each team checks them all, which
// takes less time than a launch.

#include <Kohort/device/impl/row_offsets.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

inline constexpr int few_rows = 4096;

/// Whether all of a few rows are valid. It uses the team's first SubgroupSlots of int.
template <class Team, class Offsets>
KOHORT_IMPL_FUNCTION bool check_few_rows(const Team& team, const Offsets& rows) {
  const auto count = static_cast<int>(rows.rows);
  int valid = 1;
  for (int row = team.rank(); row < count; row += Team::threads)
    valid &= rows.is_valid(rows[row]) ? 1 : 0;
  KOHORT_IMPL_NO_UNROLL
  for (int row = team.rank(); valid == 0 && row < count; row += Team::threads) rows(row);
  const auto group = team.subgroup();
  valid = group.all(valid != 0) ? 1 : 0;
  return combine_subgroups<true>(team, valid, group.elect(), Team::subgroups, BitAnd{})
             .all.value() != 0;
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
