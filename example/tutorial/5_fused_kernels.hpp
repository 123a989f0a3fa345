// SPDX-License-Identifier: Apache-2.0
#pragma once

// Tiles and whole Views together: one kernel that loads, computes, scans across all its tiles and
// stores.

#include <Kohort.hpp>

#include "matrix.hpp"

namespace tutorial {

/// Lists the columns of the symmetric matrix that has this one's upper triangle, each entry beside
/// its mirror image. `out` has room for two for each entry. Returns how many there are.
inline std::int64_t mirror(const Ints& rows, const Ints& columns, const Ints& out) {
  // snippet: mirror
  // An entry below the diagonal yields nothing, one on it its column, one above it also its row.
  using Plan = Kohort::Plan<Exec, Kohort::Load<int>, Kohort::TilePrefix<std::int64_t>>;
  using Prefix = Kohort::RunningPrefix<Exec, std::int64_t>;
  return Kohort::fused_scan<Plan>(
      "mirror", Exec(), rows.extent_int(0), std::int64_t{0}, Kohort::Plus{},
      KOKKOS_LAMBDA(const Plan::team_type& team, Kohort::Span span, Prefix& prefix) {
        const auto row = Kohort::load(team, rows, span);
        const auto column = Kohort::load(team, columns, span);
        auto at = row.like<std::int64_t>();
        Kohort::for_each_index(at, [&](int i) { at[i] = outputs(row[i], column[i]); });
        prefix.exclusive_scan(team, at);
        Kohort::for_each_index(at, [&](int i) {
          if (column[i] >= row[i]) out(at[i]) = column[i];
          if (column[i] > row[i]) out(at[i] + 1) = row[i];
        });
      });
  // end snippet
}

}  // namespace tutorial
