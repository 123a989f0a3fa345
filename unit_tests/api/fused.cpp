// SPDX-License-Identifier: Apache-2.0
// Kernels that scan across their tiles.

#include <Kohort/device/fused_scan.hpp>

#include "common.hpp"

namespace Api {

using FusedPlan = Kohort::Plan<Exec, Kohort::TilePrefix<int>>;

struct FusedBody {
  KOKKOS_FUNCTION void operator()(const FusedPlan::team_type& team, Kohort::Span span,
                                  Kohort::RunningPrefix<Exec, int, Kohort::Max>& prefix) const {
    auto tile = team.tile<int>(0);
    if (span.count == 1) return prefix.exclusive_scan(team, tile);
    if (span.count == 2) return prefix.inclusive_scan(team, tile);
    gives<int>(prefix.advance(team, span.count));
  }
};

void fused(const Exec& exec, Kohort::Workspace<Exec>& workspace, const Kokkos::View<int>& result) {
  const Kohort::Max op;
  const FusedBody body;
  gives<int>(Kohort::fused_scan<FusedPlan>(exec, 9, 0, op, body));
  gives<int>(
      Kohort::fused_scan<FusedPlan>("label", exec, 9, 0, op, body, Kohort::ScratchArray<int>(9)));
  Kohort::fused_scan<FusedPlan>(workspace, 9, 0, op, body);
  Kohort::fused_scan<FusedPlan>("label", workspace, result, 9, 0, op, body);
}

}  // namespace Api
