// SPDX-License-Identifier: Apache-2.0
#include <Kohort.hpp>  // All of it, so that the overloads of one name meet.

#include "support/keys.hpp"
#include "support/tiles.hpp"

namespace {
using namespace Support;

KOHORT_TEST_SUITE(TileMergeSort, FewTileCases);

template <class T, class Arrangement, bool WithValues>
struct Sort {
  T* keys;
  double* origins;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Kohort::Span span, int) const {
    auto tile = Kohort::load<Arrangement>(team, keys, span, T(0));
    if constexpr (WithValues) {
      auto values = tile.template like<double>();
      for (int i = 0; i < tile.items; ++i) values[i] = tile.position(i);
      Kohort::merge_sort_by_key(team, tile, values, Coarse{});
      Kohort::store(team, values, origins, span);
    } else {
      Kohort::merge_sort(team, tile, Coarse{});
    }
    Kohort::store(team, tile, keys, span);
  }
};

template <class Case, class Arrangement, bool WithValues>
void check() {
  using T = typename Case::T;
  using Plan =
      Kohort::Plan<typename Case::Space, typename Case::Shape, Kohort::MergeSort<T, double>>;
  for_tile_counts<Plan>([](const auto& space, int count) {
    const auto values = marked_items<T>(2 * count);
    const Output<T> keys(values);
    const Output<double> origins(values.size());
    run_two_rounds<Plan>(space, count,
                         Sort<T, Arrangement, WithValues>{keys.data(), origins.data()});
    for (int round = 0; round < 2; ++round) {
      const auto own = round_of(values, round);
      const auto order = stable_order(own, Coarse{});
      EXPECT_TRUE(same(round_of(keys.read(), round), gathered(own, order)));
      if (WithValues) {
        EXPECT_TRUE(same(round_of(origins.read(), round), converted<double>(order)));
      }
    }
  });
}

TYPED_TEST(TileMergeSort, KeysAreStableAndPaddingIsNeverCompared) {
  check<TypeParam, Kohort::Blocked, false>();
}
TYPED_TEST(TileMergeSort, PairsInAnotherArrangement) { check<TypeParam, Kohort::Striped, true>(); }

template <class T, class Compare>
struct SortNumbers {
  T* keys;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Kohort::Span span, int) const {
    auto tile = Kohort::load<Kohort::Blocked>(team, keys, span, T(0));
    Kohort::merge_sort(team, tile, Compare{});
    Kohort::store(team, tile, keys, span);
  }
};

template <class T, int Items, class Compare>
void check_numbers() {
  using Plan = Kohort::Plan<MainSpace, Kohort::DeviceShape<32, Items>, Kohort::MergeSort<T>>;
  for_tile_counts<Plan>([](const auto& space, int count) {
    auto values = converted<T>(random_ints(2 * count, -20, 20));
    for (int i = 0; i < count; i += 5) values[i] = -T(0);
    const Output<T> keys(values);
    run_two_rounds<Plan>(space, count, SortNumbers<T, Compare>{keys.data()});
    std::stable_sort(values.begin(), values.begin() + count, Compare{});
    std::stable_sort(values.begin() + count, values.end(), Compare{});
    const auto found = keys.read();
    EXPECT_TRUE(same(found, values));
    for (int i = 0; i < count; ++i) ASSERT_EQ(std::signbit(found[i]), std::signbit(values[i]));
  });
}

TEST(TileMergeSortOfNumbers, KeepsZerosOfEitherSignInOrder) {
  check_numbers<double, 16, Kohort::Less>();
  check_numbers<float, 11, Kohort::Greater>();
  check_numbers<int, 23, Kohort::Less>();
}

KOHORT_TEST_SUITE(SubgroupSort, Spaces);

struct SortLanes {
  Bytes3* keys;
  int* origins;
  unsigned* alone;
  int count;

  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& member) const {
    const auto group = Kohort::subgroup(member);
    const int thread = group.id() * group.width + group.lane();
    Bytes3 key = keys[thread];
    int origin = group.lane();
    Kohort::sort_by_key(group, key, origin, Coarse{}, count);
    keys[thread] = key;
    origins[thread] = origin;
    Kohort::sort(group.template split<4>(), alone[thread]);
  }
};

TYPED_TEST(SubgroupSort, SortsTheFirstLanesStably) {
  constexpr int width = Backend<TypeParam>::width;
  for (const TeamSize size : team_sizes<TypeParam>()) {
    const int threads = size.threads<TypeParam>();
    const int count = random_int(0, 1) == 0 ? width : random_int(0, width);
    auto values = marked_items<Bytes3>(threads);
    for (int i = 0; i < threads; ++i) values[i] = i % width < count ? values[i] : Bytes3(0);
    auto numbers = random_items<unsigned>(threads);
    const Output<Bytes3> keys(values);
    const Output<int> origins(threads);
    const Output<unsigned> alone(numbers);
    launch(team_policy(any_instance<TypeParam>(), 1, size),
           SortLanes{keys.data(), origins.data(), alone.data(), count});

    auto order = indices(threads);
    for (int first = 0; first < threads; first += width) {
      std::stable_sort(order.begin() + first, order.begin() + std::min(first + count, threads),
                       [&](int a, int b) { return Coarse{}(values[a], values[b]); });
    }
    for (int first = 0; first < threads; first += std::min(width, 4)) {
      std::sort(numbers.begin() + first,
                numbers.begin() + std::min(first + std::min(width, 4), threads));
    }
    EXPECT_TRUE(same(keys.read(), gathered(values, order))) << size;
    for (int& origin : order) origin %= width;
    EXPECT_TRUE(same(origins.read(), order)) << size;
    EXPECT_TRUE(same(alone.read(), numbers)) << size;
  }
}

}  // namespace
