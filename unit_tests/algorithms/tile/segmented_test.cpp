// SPDX-License-Identifier: Apache-2.0
// Neighbours, flags, and the segmented algorithms that take flags.

#include <Kohort/tile/segmented.hpp>

#include "support/tiles.hpp"

namespace {
using namespace Support;

KOHORT_TEST_SUITE(TileNeighbours, FewTileCases);
KOHORT_TEST_SUITE(TileSegmented, FewTileCases);

/// Each round sees the other's nearest item.
template <class T, class Arrangement>
struct Around {
  const T* in;
  T* previous;
  T* next;
  T* differences;
  int* heads;
  int* tails;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Kohort::Span span, int round) const {
    const auto tile = Kohort::load<Arrangement>(team, in, span, T(6));
    const T* before = round == 1 && span.count > 0 ? in + span.offset - 1 : nullptr;
    const T* after = round == 0 ? in + span.count : nullptr;
    Kohort::store(team, Kohort::shift_right(team, tile, before), previous, span);
    Kohort::store(team, Kohort::shift_left(team, tile, after), next, span);
    Kohort::store(team, Kohort::adjacent_difference(team, tile, before, Compose{}), differences,
                  span);
    Kohort::store(team, Kohort::head_flags(team, tile, before), heads, span);
    Kohort::store(team, Kohort::tail_flags(team, tile, after), tails, span);
  }
};

template <class Case, class Arrangement>
void check_neighbours() {
  using T = typename Case::T;
  using Plan = Kohort::Plan<typename Case::Space, typename Case::Shape, Kohort::Neighbours<T>>;
  for_tile_counts<Plan>([](const auto& space, int count) {
    const int total = 2 * count;
    const auto values = converted<T>(random_runs(total, 200, 2));
    const Input<T> in(values);
    const Output<T> previous(total), next(total), differences(total);
    const Output<int> heads(total), tails(total);
    run_two_rounds<Plan>(space, count,
                         Around<T, Arrangement>{in.data(), previous.data(), next.data(),
                                                differences.data(), heads.data(), tails.data()});
    auto earlier = values, later = values, combined = values;
    std::vector<int> begins(total, 1), ends(total, 1);
    for (int i = 1; i < total; ++i) {
      earlier[i] = values[i - 1];
      later[i - 1] = values[i];
      combined[i] = Compose{}(values[i], values[i - 1]);
      begins[i] = ends[i - 1] = values[i] == values[i - 1] ? 0 : 1;
    }
    EXPECT_TRUE(same(previous.read(), earlier));
    EXPECT_TRUE(same(next.read(), later));
    EXPECT_TRUE(same(differences.read(), combined));
    EXPECT_TRUE(same(heads.read(), begins));
    EXPECT_TRUE(same(tails.read(), ends));
  });
}

TYPED_TEST(TileNeighbours, ShiftsDifferencesAndFlags) {
  check_neighbours<TypeParam, Runs<TypeParam>>();
}

TEST(TileNeighboursBlocked, ShiftsDifferencesAndFlags) {
  check_neighbours<TileCase<MainSpace, odd_threads<MainSpace>, 3, unsigned>, Kohort::Blocked>();
}

/// Shifts flags after a selection has left the tile's other positions undefined.
struct ShiftSelectedFlags {
  const int* in;
  int* out;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Kohort::Span span, int) const {
    const auto tile = Kohort::load(team, in, span);
    auto flags = Kohort::transform(tile, IsOdd{});
    Kohort::select(team, flags, Kohort::transform(tile, [](int item) { return item > 1; }));
    Kohort::store(team, Kohort::shift_left(team, flags), out, span);
  }
};

TEST(TileFlags, InvalidOnesMoveHarmlessly) {
  using Plan = Kohort::Plan<MainSpace, Kohort::Shape<odd_threads<MainSpace>, 4>,
                            Kohort::Select<int>, Kohort::Neighbours<int>>;
  const Input<int> in({2, 1, 3, 4, 3, 3, 0, 2});
  const Output<int> out(8);
  run_two_rounds<Plan>(MainSpace(), 4, ShiftSelectedFlags{in.data(), out.data()});
  EXPECT_TRUE(same(out.read(), {1, 0, 0, poison<int>(), 1, 0, 0, poison<int>()}));
}

/// The scans carry on from round to round; `carries` has two per thread.
template <class T, class Arrangement>
struct Segments {
  const T* in;
  const int* heads;
  T* inclusive;
  T* exclusive;
  T* reduced;
  T* carries;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Kohort::Span span, int round) const {
    const auto tile = Kohort::load<Arrangement>(team, in, span, T(6));
    const auto flags = Kohort::load<Arrangement>(team, heads, span, 0);
    T* own = carries + 2 * team.rank();
    auto a = tile;
    auto b = tile;
    own[0] =
        Kohort::segmented_inclusive_scan(team, a, flags, Compose{}, round == 0 ? nullptr : own);
    own[1] = Kohort::segmented_exclusive_scan(team, b, flags, T(5), Compose{},
                                              round == 0 ? nullptr : own + 1);
    Kohort::store(team, a, inclusive, span);
    Kohort::store(team, b, exclusive, span);
    Kohort::store(team, Kohort::segmented_reduce(team, tile, flags, Compose{}), reduced, span);
  }
};

TYPED_TEST(TileSegmented, ScansAndReduce) {
  using T = typename TypeParam::T;
  using Plan = Kohort::Plan<typename TypeParam::Space, typename TypeParam::Shape,
                            Kohort::SegmentedReduce<T>>;
  for_tile_counts<Plan>([](const auto& space, int count) {
    const int total = 2 * count;
    const auto values = random_items<T>(total);
    auto flags = random_ints(total, 0, random_int(0, 1) == 0 ? 2 : count / 2);
    for (int& flag : flags) flag = flag == 0 ? 7 : 0;
    const Input<T> in(values);
    const Input<int> heads(flags);
    const Output<T> inclusive(total), exclusive(total), reduced(total), carries(2 * Plan::threads);
    run_two_rounds<Plan>(
        space, count,
        Segments<T, Runs<TypeParam>>{in.data(), heads.data(), inclusive.data(), exclusive.data(),
                                     reduced.data(), carries.data()});
    auto through = values;
    std::vector<T> before(total, T(5));
    std::vector<T> totals;
    for (int i = 0; i < total; ++i) {
      if (i > 0 && flags[i] == 0) {
        through[i] = Compose{}(through[i - 1], values[i]);
        before[i] = Compose{}(before[i - 1], values[i - 1]);
      }
      if (i == count) totals = padded(totals, count);
      if (i % count == 0 || flags[i] != 0) {
        totals.push_back(values[i]);
      } else {
        totals.back() = Compose{}(totals.back(), values[i]);
      }
    }
    EXPECT_TRUE(same(inclusive.read(), through));
    EXPECT_TRUE(same(exclusive.read(), before));
    EXPECT_TRUE(same(reduced.read(), padded(totals, total)));
  });
}

}  // namespace
