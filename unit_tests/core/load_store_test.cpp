// SPDX-License-Identifier: Apache-2.0
#include <Kohort/load.hpp>
#include <Kohort/store.hpp>

#include "support/positions.hpp"
#include "support/spaces.hpp"

namespace {
using namespace Support;
using Kohort::Blocked;
using Kohort::Striped;

KOHORT_TEST_SUITE(LoadStore, TileCases);

/// Loads with a fill value, writes out what each thread holds and knows, and stores the tile.
template <class Plan, class T, class Arrangement, class... Method>
struct RoundTrip {
  View<const T> in;
  View<T> out;
  T* held;
  int* places;

  KOKKOS_FUNCTION void operator()(const typename Plan::member_type& member) const {
    const auto team = Plan::team(member);
    const auto span = team.span(in.extent(0));
    const auto tile = Kohort::load<Arrangement, Method...>(team, in, span, T(9));
    for (int i = 0; i < tile.items; ++i) {
      const auto slot = span.offset + team.rank() * tile.items + i;
      held[slot] = tile[i];
      places[slot] = tile.valid(i) != (i < tile.own_count()) ? -2
                     : tile.valid(i)                         ? tile.position(i)
                                                             : -1;
    }
    Kohort::store<Method...>(team, tile, out, span);
  }
};

template <class Case, class Arrangement, class... Method>
void check() {
  using T = typename Case::T;
  using Space = typename Case::Space;
  using Plan = Kohort::Plan<Space, typename Case::Shape, Kohort::Load<T, Arrangement, Method...>,
                            Kohort::Store<T, Arrangement, Method...>>;
  constexpr int size = Plan::tile_size;
  const auto dealt = positions<Arrangement>(Backend<Space>::width, Plan::threads, Plan::items);
  const auto run = [&](const Space& space, int length, int skew) {
    SCOPED_TRACE(testing::Message() << "length " << length << ", offset " << skew);
    const auto values = random_items<T>(length);
    const int slots = static_cast<int>(Plan::tiles(length)) * size;
    const Input<T> in(values, skew);
    const Output<T> out(length, skew);
    const Output<T> held(slots);
    const Output<int> places(slots);
    launch(Plan::policy(space, length), RoundTrip<Plan, T, Arrangement, Method...>{
                                            in.view(), out.view(), held.data(), places.data()});
    std::vector<T> expected_held(slots, T(9));
    std::vector<int> expected_places(slots, -1);
    for (int slot = 0; slot < slots; ++slot) {
      const int index = slot / size * size + dealt[slot % size];
      if (index >= length) continue;
      expected_held[slot] = values[index];
      expected_places[slot] = index % size;
    }
    EXPECT_TRUE(same(held.read(), expected_held));
    EXPECT_TRUE(same(places.read(), expected_places));
    EXPECT_TRUE(same(out.read(), values));
  };
  for (const int length : lengths(size)) run(any_instance<Space>(), length, 0);
  for (const Space& space : instances<Space>()) run(space, size, 0);
  for (int skew = 1; skew <= 4; ++skew) run(any_instance<Space>(), size + skew, skew);
}

template <class Case>
using Runs = Kohort::SubgroupStriped<Case::Shape::items % 4 == 0 ? Case::Shape::items / 2 : 1>;

TYPED_TEST(LoadStore, SubgroupStripedByDefault) { check<TypeParam, Runs<TypeParam>>(); }
TYPED_TEST(LoadStore, StripedDirect) { check<TypeParam, Striped, Kohort::Direct>(); }
TYPED_TEST(LoadStore, BlockedVectorized) { check<TypeParam, Blocked, Kohort::Vectorized>(); }
TYPED_TEST(LoadStore, BlockedTranspose) { check<TypeParam, Blocked, Kohort::Transpose>(); }
TYPED_TEST(LoadStore, BlockedSubgroupTranspose) {
  check<TypeParam, Blocked, Kohort::SubgroupTranspose>();
}
TYPED_TEST(LoadStore, BlockedTimeSliced) { check<TypeParam, Blocked, Kohort::TimeSliced>(); }

TEST(SpanCount, IsTheSameByHalves) {
  for (int bit = 0; bit < 63; ++bit) {
    for (const std::int64_t base : {std::int64_t{1} << bit, -(std::int64_t{1} << bit)}) {
      for (const std::int64_t count : {base - 1, base, base + 1}) {
        for (const int most : {0, 2048, INT32_MAX}) {
          EXPECT_EQ(Kohort::Impl::clamp_count_by_halves(count, most),
                    std::clamp<std::int64_t>(count, 0, most));
        }
      }
    }
  }
}

}  // namespace
