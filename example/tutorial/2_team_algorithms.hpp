// SPDX-License-Identifier: Apache-2.0
#pragma once

// The second way in: call a team algorithm from any TeamPolicy kernel.

#include <Kohort.hpp>

#include "matrix.hpp"

namespace tutorial {

/// Sorts each row's entries by column, with a team for each row. The call has the signature of
/// Kokkos's, and needs no scratch and no barrier.
inline void sort_rows(const Offsets& offsets, const Ints& columns, const Reals& values) {
  const int rows = offsets.extent_int(0) - 1;
  // snippet: sort_rows
  using Policy = Kokkos::TeamPolicy<Exec>;
  Kokkos::parallel_for(
      "sort rows", Policy(rows, row_threads), KOKKOS_LAMBDA(const Policy::member_type& member) {
        const int row = member.league_rank();
        const auto entries = Kokkos::make_pair(offsets(row), offsets(row + 1));
        Kohort::sort_by_key_team(member, Kokkos::subview(columns, entries),
                                 Kokkos::subview(values, entries));
      });
  // end snippet
}

}  // namespace tutorial
