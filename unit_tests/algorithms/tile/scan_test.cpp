// SPDX-License-Identifier: Apache-2.0
#include <Kohort.hpp>  // All of it, so that the overloads of one name meet.
#include <cmath>
#include <limits>
#include <numeric>

#include "support/keys.hpp"
#include "support/tiles.hpp"

namespace {
using namespace Support;

KOHORT_TEST_SUITE(TileScan, TileCases);

/// The last thread reports the totals. The exclusive scan carries its prefix from round to round.
template <class T, class Arrangement, class Op>
struct Scans {
  const T* in;
  T* inclusive;
  T* exclusive;
  T* totals;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Kohort::Span span, int round) const {
    const auto tile = Kohort::load<Arrangement>(team, in, span, T(6));
    T* own = totals + 3 * (round * team.size() + team.rank());
    auto a = tile;
    auto b = tile;
    own[0] = Kohort::reduce(team, tile, T(5), Op{});
    own[1] = Kohort::exclusive_scan(team, a, round == 0 ? T(5) : own[1 - 3 * team.size()], Op{});
    const T total = Kohort::inclusive_scan(team, b, Op{});
    own[2] = span.count == 0 ? T(5) : total;
    Kohort::store(team, a, exclusive, span);
    Kohort::store(team, b, inclusive, span);
  }
};

template <class Plan, class Arrangement, class Op, class T>
std::vector<T> check_scans(const typename Plan::execution_space& space,
                           const std::vector<T>& values) {
  const Input<T> in(values);
  const Output<T> inclusive(values.size()), exclusive(values.size()), totals(6 * Plan::threads);
  run_two_rounds<Plan>(
      space, static_cast<int>(values.size() / 2),
      Scans<T, Arrangement, Op>{in.data(), inclusive.data(), exclusive.data(), totals.data()});
  auto expected = values;
  std::exclusive_scan(values.begin(), values.end(), expected.begin(), T(5), Op{});
  EXPECT_TRUE(same(exclusive.read(), expected));
  std::vector<T> expected_totals;
  T carried(5);
  for (int round = 0; round < 2; ++round) {
    const auto own = round_of(values, round);
    auto sums = own;
    std::partial_sum(own.begin(), own.end(), sums.begin(), Op{});
    EXPECT_TRUE(same(round_of(inclusive.read(), round), sums));
    carried = std::accumulate(own.begin(), own.end(), carried, Op{});
    const std::vector<T> each{std::accumulate(own.begin(), own.end(), T(5), Op{}), carried,
                              own.empty() ? T(5) : sums.back()};
    for (int thread = 0; thread < Plan::threads; ++thread)
      expected_totals.insert(expected_totals.end(), each.begin(), each.end());
  }
  EXPECT_TRUE(same(totals.read(), expected_totals));
  return inclusive.read();
}

template <class Case, class T, class Arrangement, class Op>
void check() {
  using Plan =
      Kohort::Plan<typename Case::Space, typename Case::Shape, Kohort::Scan<T>, Kohort::Reduce<T>>;
  for_tile_counts<Plan>([](const auto& space, int count) {
    check_scans<Plan, Arrangement, Op>(space, random_items<T>(2 * count));
  });
}

TYPED_TEST(TileScan, KeepsOperandOrderAcrossRows) {
  check<TypeParam, typename TypeParam::T, Runs<TypeParam>, Compose>();
}

TYPED_TEST(TileScan, SumsBlocked) {
  check<TypeParam, std::conditional_t<sizeof(typename TypeParam::T) == 8, std::uint64_t, unsigned>,
        Kohort::Blocked, Kohort::Plus>();
}

TEST(TileScanSums, AcrossRows) {
  using Case = TileCase<MainSpace, odd_threads<MainSpace>, 8, unsigned>;
  check<Case, unsigned, Runs<Case>, Kohort::Plus>();
}

template <class T, int Threads, int Items>
using SmallPlan =
    Kohort::Plan<MainSpace, Kohort::Reduce<T>, Kohort::ArgReduce<T>, Kohort::Scan<T>,
                 Kohort::DeviceShape<Threads, Items>, Kohort::HostShape<1, Threads * Items>>;

struct AddParts {
  KOKKOS_FUNCTION Bytes3 operator()(Bytes3 a, const Bytes3& b) const {
    for (int i = 0; i < 3; ++i) a.parts[i] += b.parts[i];
    return a;
  }
};

TEST(TileScanCases, SixtyFiveThreeByteItems) {
  Bytes3 item(1);
  item.parts[1] = 2;
  item.parts[2] = 3;
  const auto last = check_scans<SmallPlan<Bytes3, 65, 1>, Kohort::Blocked, AddParts>(
                        MainSpace(), std::vector(130, item))
                        .back();
  EXPECT_EQ(std::vector<int>(last.parts, last.parts + 3), (std::vector{65, 130, 195}));
}

struct LastNonzero {
  KOKKOS_FUNCTION int operator()(int a, int b) const { return b != 0 ? b : a; }
};

TEST(TileScanCases, LastNonzeroWithinAndAcrossTiles) {
  EXPECT_TRUE(same(check_scans<SmallPlan<int, 4, 1>, Kohort::Blocked, LastNonzero>(
                       MainSpace(), std::vector{5, 0, 7, 0, 0, 0, 9, 0}),
                   {5, 5, 7, 7, 0, 0, 9, 9}));
}

TEST(TileScanCases, ASumOfNegativeZerosIsNegativeZero) {
  EXPECT_TRUE(same(check_scans<SmallPlan<double, 65, 1>, Kohort::Blocked, Kohort::Plus>(
                       MainSpace(), std::vector(80, -0.0)),
                   std::vector(80, -0.0)));
}

/// In a Striped tile, which only commutative reductions accept; reducers get a Blocked one.
template <class T>
struct Extremes {
  const T* in;
  T* values;
  int* positions;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Kohort::Span span, int round) const {
    const auto tile = Kohort::load<Kohort::Striped>(team, in, span, T(-1000));
    const auto low = Kohort::arg_min(team, tile);
    const auto high = Kohort::arg_max(team, tile);
    const T sum = Kohort::reduce(team, tile, T(3));
    T largest;
    Kohort::reduce(team, Kohort::load<Kohort::Blocked>(team, in, span), Kokkos::Max<T>(largest));
    if (team.rank() != team.size() - 1) return;
    positions[2 * round] = low.position;
    positions[2 * round + 1] = high.position;
    values[3 * round] = span.count == 0 ? T(0) : low.value;
    values[3 * round + 1] = largest;
    values[3 * round + 2] = sum;
  }
};

template <class Plan, class T>
void check_extremes(const typename Plan::execution_space& space, const std::vector<T>& items) {
  const Input<T> in(items);
  const Output<T> values(6);
  const Output<int> positions(4);
  run_two_rounds<Plan>(space, static_cast<int>(items.size() / 2),
                       Extremes<T>{in.data(), values.data(), positions.data()});
  for (int round = 0; round < 2; ++round) {
    const auto own = round_of(items, round);
    const int low =
        own.empty() ? -1 : static_cast<int>(std::min_element(own.begin(), own.end()) - own.begin());
    const int high =
        own.empty() ? -1 : static_cast<int>(std::max_element(own.begin(), own.end()) - own.begin());
    EXPECT_TRUE(same(round_of(positions.read(), round), {low, high}));
    EXPECT_TRUE(same(round_of(values.read(), round),
                     {own.empty() ? T(0) : own[low],
                      own.empty() ? Kokkos::reduction_identity<T>::max() : own[high],
                      std::accumulate(own.begin(), own.end(), T(3))}));
  }
}

KOHORT_TEST_SUITE(TileReduce, FewTileCases);

TYPED_TEST(TileReduce, ArgMinArgMaxSumAndKokkosReducers) {
  using Plan = Kohort::Plan<typename TypeParam::Space, typename TypeParam::Shape,
                            Kohort::ArgReduce<int>, Kohort::Reduce<int>>;
  for_tile_counts<Plan>([](const auto& space, int count) {
    check_extremes<Plan>(space, random_ints(2 * count, -60, -2));
  });
}

TEST(TileReduceCases, FloatingPointSumsInTeamsOfOneTwoAndFourSubgroups) {
  const auto check_plan = []<class Plan>(Plan) {
    for_tile_counts<Plan>([](const auto& space, int count) {
      check_extremes<Plan>(space, converted<double>(random_ints(2 * count, -60, -2)));
    });
  };
  check_plan(SmallPlan<double, 32, 4>{});
  check_plan(SmallPlan<double, 64, 8>{});
  check_plan(SmallPlan<double, 128, 8>{});
}

TEST(TileReduceCases, ArgMinOfInfinitiesIsTheFirst) {
  check_extremes<SmallPlan<double, 65, 1>>(MainSpace(),
                                           std::vector(4, std::numeric_limits<double>::infinity()));
}

TEST(TileReduceCases, ExtremesSkipNaNs) {
  using Plan = SmallPlan<double, 64, 8>;
  constexpr int count = Plan::tile_size;
  for (const int at : {0, 1, 9, count / 2 + 1, random_int(0, count - 2), count - 2}) {
    SCOPED_TRACE(at);
    // The second round has only NaNs.
    std::vector<double> items(2 * count, NAN);
    items[at] = 9;
    items[at + 1] = 1;
    const Input<double> in(items);
    const Output<double> values(6);
    const Output<int> positions(4);
    run_two_rounds<Plan>(MainSpace(), count,
                         Extremes<double>{in.data(), values.data(), positions.data()});
    EXPECT_TRUE(same(positions.read(), {at + 1, at, 0, 0}));
    EXPECT_EQ(values.read()[1], 9);
    EXPECT_EQ(values.read()[4], Kokkos::reduction_identity<double>::max());
  }
}

}  // namespace
