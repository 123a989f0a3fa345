// SPDX-License-Identifier: Apache-2.0
#include <Kohort/device/gpu/scratch_tile.hpp>
#include <Kohort/load.hpp>
#include <Kohort/plan.hpp>
#include <array>
#include <cstdio>

struct Warps {
  static constexpr int width = 32;
  static constexpr auto architecture = Kohort::Impl::architectures[0];
};

// Under any tuning, a GPU's tiles hold items of every size up to 256 bytes.
static_assert([]<std::size_t... Less>(std::index_sequence<Less...>) {
  return (
      (Kohort::Impl::ScratchTileShape<Warps, Less + 1, std::array<char, Less + 1>>::items >= 1) &&
      ...);
}(std::make_index_sequence<256>()));

int main() {
  using Plan = Kohort::Plan<Kokkos::DefaultHostExecutionSpace, Kohort::Load<int>>;
  std::printf("tile %d, sort %d\n", Plan::tile_size, KOHORT_TUNED_CPU_SORT_BYTES);
}
