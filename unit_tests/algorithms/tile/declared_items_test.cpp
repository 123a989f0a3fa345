// SPDX-License-Identifier: Apache-2.0
#include <Kohort/tile/merge_sort.hpp>
#include <Kohort/tile/reduce.hpp>
#include <Kohort/tile/scan.hpp>
#include <algorithm>
#include <numeric>

#include "support/copied.hpp"
#include "support/tiles.hpp"

namespace {
using namespace Support;

static_assert(!std::is_trivially_copyable_v<Declared> && Kohort::moves_as_bytes<const Declared> &&
              Kohort::moves_as_bytes<const Declared[2]> &&
              Kohort::moves_as_bytes<Kokkos::pair<int, Kokkos::Array<Declared, 2>>> &&
              !Kohort::moves_as_bytes<Kokkos::pair<int, std::string>>);

struct SortThenScan {
  Declared* items;
  int* least;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Kohort::Span span, int round) const {
    auto tile = Kohort::load(team, items, span, Declared(0));
    const int position = Kohort::arg_min(team, tile).position;
    if (team.rank() == 0) least[round] = position;
    Kohort::merge_sort(team, tile);
    auto sums = tile;
    Kohort::inclusive_scan(team, sums);
    Kohort::store(team, sums, items, span);
  }
};

TEST(DeclaredItems, PassThroughTiles) {
  using Plan =
      Kohort::Plan<MainSpace, Kohort::Shape<odd_threads<MainSpace>, 4>, Kohort::MergeSort<Declared>,
                   Kohort::Scan<Declared>, Kohort::ArgReduce<Declared>>;
  for_tile_counts<Plan>([](const MainSpace& space, int count) {
    if (count == 0) return;
    const auto values = converted<Declared>(random_ints(2 * count, -99, 99));
    const Output<Declared> items(values);
    const Output<int> least(2);
    run_two_rounds<Plan>(space, count, SortThenScan{items.data(), least.data()});
    for (int round = 0; round < 2; ++round) {
      auto own = round_of(values, round);
      EXPECT_EQ(least.read()[round], std::min_element(own.begin(), own.end()) - own.begin());
      std::sort(own.begin(), own.end());
      std::partial_sum(own.begin(), own.end(), own.begin());
      EXPECT_TRUE(same(round_of(items.read(), round), own));
    }
  });
}

}  // namespace
