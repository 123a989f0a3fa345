// SPDX-License-Identifier: Apache-2.0
// What tiles are loaded from and stored to, and the teams that do it.

#include <Kohort/load.hpp>
#include <Kohort/store.hpp>
#include <Kokkos_StdAlgorithms.hpp>

#include "support/spaces.hpp"

namespace {
using namespace Support;
using Kohort::Blocked;

using Space = MainSpace;
using Plan = Kohort::Plan<Space, Kohort::Load<double, Blocked>>;
constexpr int length = 2 * Plan::tile_size + 5;

template <class Plan, class Source, class Destination, class StoreHint, class... LoadOptions>
struct Copy {
  Source in;
  Destination out;
  int count;

  KOKKOS_FUNCTION void operator()(const typename Plan::member_type& member) const {
    const auto team = Plan::team(member);
    const auto span = team.span(count);
    Kohort::store<StoreHint>(team, Kohort::load<LoadOptions...>(team, in, span), out, span);
  }
};

template <class StoreHint = Kohort::DefaultCaching, class... LoadOptions, class Source,
          class Destination>
void copy(const Source& in, const Destination& out) {
  launch(Plan::policy(any_instance<Space>(), length),
         Copy<Plan, Source, Destination, StoreHint, LoadOptions...>{in, out, length});
}

TEST(Sequences, TilesOfARowStartAtTheRow) {
  constexpr int size = Plan::tile_size;
  const auto span = [](int index) {
    const auto [offset, count] = Plan::team_type::span(Kokkos::make_pair(7, size + 12), index);
    return std::pair<std::int64_t, int>(offset, count);
  };
  EXPECT_EQ(span(0), std::make_pair(std::int64_t{7}, size));
  EXPECT_EQ(span(1), std::make_pair(std::int64_t{7} + size, 5));
  EXPECT_EQ(span(2).second, 0);
}

TEST(Sequences, CacheHintsChangeNoValue) {
  const auto values = random_items<int>(length);
  for (const int skew : {0, 1}) {
    const Input<int> in(values, skew);
    const Output<int> a(length, skew), b(length, skew), c(length, skew), d(length, skew);
    copy<Kohort::Streaming, Kohort::ReadOnly>(in.data(), a.data());
    copy<Kohort::L2Only, Kohort::Streaming, Blocked>(in.view(), b.view());
    copy<Kohort::DefaultCaching, Kohort::L2Only>(in.view(), c.data());
    copy(Kohort::read_only(in.view()), d.view());
    for (const auto* out : {&a, &b, &c, &d}) EXPECT_TRUE(same(out->read(), values));
  }
}

TEST(Sequences, StridedViewsSkipTheItemsBetween) {
  for (const int stride : {1, 3}) {
    const auto values = random_items<int>(length * stride);
    const Output<int> in(values);
    const Output<int> out(values.size());
    copy(in.every(stride), out.every(stride));
    auto expected = padded<int>({}, values.size());
    for (std::size_t i = 0; i < values.size(); i += stride) expected[i] = values[i];
    EXPECT_TRUE(same(out.read(), expected));
  }
}

struct Squares {
  KOKKOS_FUNCTION std::int64_t operator[](std::int64_t index) const { return index * index; }
};

TEST(Sequences, IteratorsAndAtomicViews) {
  std::vector<std::int64_t> squares(length);
  for (int i = 0; i < length; ++i) squares[i] = Squares{}[i];
  const Output<std::int64_t> first(length), second(length);
  copy(Squares{}, Kokkos::Experimental::begin(first.view()));
  copy(Kokkos::Experimental::cbegin(first.view()),
       Kokkos::View<std::int64_t*, MemorySpace, Kokkos::MemoryTraits<Kokkos::Atomic>>(second.data(),
                                                                                      length));
  EXPECT_TRUE(same(second.read(), squares));
}

TEST(Sequences, ItemsAreConvertedOnTheWayInAndOut) {
  const auto values = random_items<std::uint16_t>(length);
  const Input<std::uint16_t> in(values);
  const Output<double> out(length);
  copy<Kohort::DefaultCaching, Kohort::As<std::uint8_t>, Blocked>(in.view(), out.view());
  std::vector<double> expected(length);
  for (int i = 0; i < length; ++i) expected[i] = values[i] % 256;
  EXPECT_TRUE(same(out.read(), expected));
}

TEST(Sequences, TwoDimensionalTeams) {
  using Wide = Kohort::Plan<Space, Kohort::Load<int, Blocked, Kohort::Transpose>,
                            Kohort::DeviceShape<40, 4, 8>, Kohort::HostShape<1, 4>>;
  const auto values = random_items<int>(length);
  const Input<int> in(values);
  const Output<int> out(length);
  launch(Wide::policy(any_instance<Space>(), length),
         Copy<Wide, const int*, int*, Kohort::DefaultCaching, Blocked, Kohort::Transpose>{
             in.data(), out.data(), length});
  EXPECT_TRUE(same(out.read(), values));
}

TEST(Sequences, AStepHasRoomForTheArrangementOfThePlansLargestType) {
  using Mixed =
      Kohort::Plan<Space, Kohort::Load<double>, Kohort::Load<int, Kohort::SubgroupTranspose>>;
  const auto values = random_items<int>(length);
  const Input<int> in(values);
  const Output<int> out(length);
  launch(Mixed::policy(any_instance<Space>(), length),
         Copy<Mixed, const int*, int*, Kohort::DefaultCaching, Kohort::SubgroupTranspose>{
             in.data(), out.data(), length});
  EXPECT_TRUE(same(out.read(), values));
}

TEST(Sequences, TeamsBeyondTheEndTouchNothingUnderAPolicyOfTheUsersOwn) {
  const auto values = random_items<int>(3);
  const Input<int> in(values);
  const Output<int> out(3);
  auto policy = team_policy(any_instance<Space>(), 3, {Plan::threads});
  policy.set_scratch_size(0, Kokkos::PerTeam(Plan::scratch_size(0)));
  launch(policy, Copy<Plan, View<const int>, View<int>, Kohort::DefaultCaching, Blocked>{
                     in.view(), out.view(), 3});
  EXPECT_TRUE(same(out.read(), values));
}

struct StoreFewer {
  const int* in;
  int* out;

  KOKKOS_FUNCTION void operator()(const Plan::member_type& member) const {
    const auto team = Plan::team(member);
    const auto tile = Kohort::load(team, in, Kohort::Span{0, 4});
    Kohort::store(team, Kohort::transform(tile, [](int item) { return -item; }), out,
                  Kohort::Span{0, 2});
    Kohort::store(team, tile, out, Kohort::FullSpan{3});
  }
};

TEST(Sequences, AStoreWritesNoMoreThanTheSpanOrTheTileCounts) {
  const Input<int> in({1, 2, 3, 4});
  const Output<int> out(8);
  launch(Plan::policy(Space(), 1), StoreFewer{in.data(), out.data()});
  EXPECT_TRUE(same(out.read(), {-1, -2, poison<int>(), 1, 2, 3, 4, poison<int>()}));
}

TEST(Sequences, SpansAre64Bit) {
  constexpr std::int64_t tiles = std::int64_t{1} << 30;
  const auto span = Plan::team_type::span(tiles * Plan::tile_size + 3, tiles);
  EXPECT_EQ(span.offset, tiles * Plan::tile_size);
  EXPECT_EQ(span.count, 3);
}

}  // namespace
