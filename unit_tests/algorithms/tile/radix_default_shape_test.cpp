// SPDX-License-Identifier: Apache-2.0
// The radix sort of a tile in the shape that users get. The other tests take few items a thread on
// GPUs, to compile quickly.

#include <Kohort/tile/radix_sort.hpp>

#include "support/keys.hpp"
#include "support/tiles.hpp"

namespace {
using namespace Support;

/// With `Pairs`, `origins` gets each sorted key's first position.
template <bool Pairs>
struct Sort {
  int* keys;
  int* origins;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Kohort::Span span, int) const {
    auto tile = Kohort::load(team, keys, span);
    if constexpr (Pairs) {
      auto positions = tile;
      Kohort::for_each_index(tile, [&](int i) { positions[i] = tile.position(i); });
      Kohort::radix_sort_by_key(team, tile, positions);
      Kohort::store(team, positions, origins, span);
    } else {
      Kohort::radix_sort(team, tile);
    }
    Kohort::store(team, tile, keys, span);
  }
};

/// The first round has spread keys, and the second has few distinct ones.
template <class Step, bool Pairs>
void check() {
  using Plan = Kohort::Plan<MainSpace, Step>;
  constexpr int size = Plan::tile_size;
  for (const int count : {size, size - 1, size - random_int(size / 32, size / 16)}) {
    SCOPED_TRACE(testing::Message() << count << " of " << size << " items");
    auto input = random_items<int>(count);
    for (const int key : random_ints(count, -1, 6)) input.push_back(key);
    const Output<int> keys(input), origins(input.size());
    run_two_rounds<Plan>(any_instance<MainSpace>(), count,
                         Sort<Pairs>{keys.data(), origins.data()});
    for (int round = 0; round < 2; ++round) {
      const auto own = round_of(input, round);
      const auto order = stable_order(own, std::less<>());
      EXPECT_TRUE(same(round_of(keys.read(), round), gathered(own, order)));
      if (Pairs) {
        EXPECT_TRUE(same(round_of(origins.read(), round), order));
      }
    }
  }
}

TEST(TileRadixDefaultShape, Keys) { check<Kohort::RadixSort<int>, false>(); }
TEST(TileRadixDefaultShape, Pairs) { check<Kohort::RadixSort<int, int>, true>(); }

}  // namespace
