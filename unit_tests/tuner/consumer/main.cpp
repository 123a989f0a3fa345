// SPDX-License-Identifier: Apache-2.0
#include <Kohort/load.hpp>
#include <Kohort/plan.hpp>
#include <cstdio>

int main() {
  using Plan = Kohort::Plan<Kokkos::DefaultHostExecutionSpace, Kohort::Load<int>>;
  std::printf("tile %d, sort %d\n", Plan::tile_size, KOHORT_TUNED_CPU_SORT_BYTES);
}
