// SPDX-License-Identifier: Apache-2.0
#include <Kohort/exchange.hpp>
#include <Kohort/load.hpp>
#include <Kohort/store.hpp>

#include "support/positions.hpp"
#include "support/spaces.hpp"

namespace {
using namespace Support;
using Kohort::Blocked;
using Kohort::Striped;

KOHORT_TEST_SUITE(Exchange, TileCases);

template <class Case>
using Runs = Kohort::SubgroupStriped<Case::Shape::items % 4 == 0 ? 2 : 1>;

/// Takes a tile through all six changes between three arrangements, with no barrier of its own.
template <class Plan, class T, class Third, class... Slicing>
struct Tour {
  const T* in;
  T* held;

  template <class Tile>
  KOKKOS_FUNCTION Tile record(int stop, const Tile& tile) const {
    for (int i = 0; i < tile.items; ++i)
      held[stop * tile.capacity + tile.impl_thread() * tile.items + i] = tile[i];
    return tile;
  }

  KOKKOS_FUNCTION void operator()(const typename Plan::member_type& member) const {
    const auto team = Plan::team(member);
    const auto start = Kohort::load<Blocked, Kohort::Direct>(team, in, team.full_span());
    const auto a = record(0, Kohort::exchange<Striped, Slicing...>(team, start));
    const auto b = record(1, Kohort::exchange<Third, Slicing...>(team, a));
    const auto c = record(2, Kohort::exchange<Blocked, Slicing...>(team, b));
    const auto d = record(3, Kohort::exchange<Third, Slicing...>(team, c));
    const auto e = record(4, Kohort::exchange<Striped, Slicing...>(team, d));
    record(5, Kohort::exchange<Blocked, Slicing...>(team, e));
  }
};

template <class Case, class... Slicing>
void check_tour() {
  using T = typename Case::T;
  using Space = typename Case::Space;
  using Plan = Kohort::Plan<Space, typename Case::Shape, Kohort::Exchange<T, Slicing...>>;
  constexpr int width = Backend<Space>::width;
  const auto striped = positions<Striped>(width, Plan::threads, Plan::items);
  const auto blocked = positions<Blocked>(width, Plan::threads, Plan::items);
  const auto third = positions<Runs<Case>>(width, Plan::threads, Plan::items);
  for (const Space& space : instances<Space>()) {
    const auto values = random_items<T>(Plan::tile_size);
    const Input<T> in(values);
    const Output<T> held(6 * Plan::tile_size);
    launch(Plan::league_policy(space, 1),
           Tour<Plan, T, Runs<Case>, Slicing...>{in.data(), held.data()});
    std::vector<T> expected;
    for (const auto* stop : {&striped, &third, &blocked, &third, &striped, &blocked}) {
      for (const int position : *stop) expected.push_back(values[position]);
    }
    EXPECT_TRUE(same(held.read(), expected));
  }
}

TYPED_TEST(Exchange, EveryArrangementToEveryOther) { check_tour<TypeParam>(); }
TYPED_TEST(Exchange, TimeSliced) { check_tour<TypeParam, Kohort::TimeSliced>(); }

/// Scatters three ways, and straight to memory. Ranks that must be left out are negative, or
/// flagged off and shared.
template <class Plan, class T, class... Slicing>
struct Scatter {
  const T* in;
  const int* ranks;
  T* out;
  int count;

  KOKKOS_FUNCTION void operator()(const typename Plan::member_type& member) const {
    using Kohort::Span;
    const auto team = Plan::team(member);
    const auto tile = Kohort::load<Striped>(team, in, Span{0, count});
    const auto all = Kohort::load<Striped>(team, ranks, Span{0, count});
    const int half = count / 2;
    const auto guarded = Kohort::transform(all, [&](int rank) { return rank < half ? rank : -1; });
    const auto shared = Kohort::transform(all, [&](int rank) { return rank < half ? rank : 0; });
    const auto flags = Kohort::transform(all, [&](int rank) { return rank < half; });
    const auto a = Kohort::scatter<Slicing...>(team, tile, all);
    const auto b = Kohort::scatter_guarded<Blocked, Slicing...>(team, tile, guarded);
    const auto c = Kohort::scatter_flagged<Slicing...>(team, tile, shared, flags);
    Kohort::store<Kohort::Direct>(team, a, out, Span{0, count});
    Kohort::store<Kohort::Direct>(team, b, out, Span{count, half});
    Kohort::store<Kohort::Direct>(team, c, out, Span{count + half, half});
    Kohort::store_at(team, tile, out + count + 2 * half, all);
  }
};

template <class Space, class Shape, class T, class... Slicing>
void check_scatter() {
  using Plan = Kohort::Plan<Space, Shape, Kohort::Exchange<T, Slicing...>>;
  for (const Space& space : instances<Space>()) {
    for (const int count : {int{Plan::tile_size}, random_int(0, Plan::tile_size)}) {
      const auto values = random_items<T>(count);
      const auto order = random_permutation(count);
      const Input<T> in(values);
      const Input<int> ranks(order);
      const Output<T> out(2 * count + count / 2 * 2);
      launch(Plan::league_policy(space, 1),
             Scatter<Plan, T, Slicing...>{in.data(), ranks.data(), out.data(), count});
      std::vector<T> expected = padded<T>({}, 2 * count + count / 2 * 2);
      for (int i = 0; i < count; ++i) {
        expected[order[i]] = expected[count + count / 2 * 2 + order[i]] = values[i];
        if (order[i] >= count / 2) continue;
        expected[count + order[i]] = expected[count + count / 2 + order[i]] = values[i];
      }
      EXPECT_TRUE(same(out.read(), expected)) << count << " items";
    }
  }
}

TYPED_TEST(Exchange, ScatterPlainGuardedAndFlagged) {
  check_scatter<typename TypeParam::Space, typename TypeParam::Shape, typename TypeParam::T>();
}

TEST(Scatter, TimeSliced) {
  check_scatter<MainSpace, Kohort::Shape<odd_threads<MainSpace>, 3>, Bytes3, Kohort::TimeSliced>();
}

TEST(Scatter, OneSubgroupOfFifteenItemsWithHalfLeftOut) {
  check_scatter<MainSpace, Kohort::Shape<Backend<MainSpace>::is_gpu ? 32 : 1, 15>, int>();
}

}  // namespace
