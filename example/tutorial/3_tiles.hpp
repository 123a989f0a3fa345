// SPDX-License-Identifier: Apache-2.0
#pragma once

// The third way in: build a kernel from steps on a tile, which stays in a GPU's registers.

#include <Kohort.hpp>

#include "matrix.hpp"

namespace tutorial {

/// Returns the size of the tiles, which depends on the back end.
inline int scan_tiles(const Reals& in, const Reals& out) {
  const std::int64_t n = in.extent_int(0);
  // snippet: scan_tiles
  // Prefix sums of each tile of `in`. The plan chooses the team's shape and sizes its scratch.
  using Plan =
      Kohort::Plan<Exec, Kohort::Load<double>, Kohort::Scan<double>, Kohort::Store<double>>;
  Kokkos::parallel_for(
      "prefix", Plan::policy(Exec(), n), KOKKOS_LAMBDA(const Plan::member_type& member) {
        const auto team = Plan::team(member);
        const auto span = team.span(n);
        auto tile = Kohort::load(team, in, span);
        Kohort::exclusive_scan(team, tile, 0.0);
        Kohort::store(team, tile, out, span);
      });
  // end snippet
  return Plan::tile_size;
}

}  // namespace tutorial
