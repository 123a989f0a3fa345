// SPDX-License-Identifier: Apache-2.0
#include <Kohort/append.hpp>
#include <Kohort/load.hpp>
#include <algorithm>

#include "support/spaces.hpp"

namespace {
using namespace Support;

KOHORT_TEST_SUITE(Append, TileCases);

/// Appends the odd items by predicate and the others by flags, straight after another use of
/// scratch.
template <class Plan, class T>
struct Split {
  View<const T> in;
  View<T> odd;
  View<T> even;
  int* odd_count;
  std::uint64_t* even_count;

  KOKKOS_FUNCTION void operator()(const typename Plan::member_type& member) const {
    const auto team = Plan::team(member);
    const auto tile =
        Kohort::load<Kohort::Blocked, Kohort::Transpose>(team, in, team.span(in.extent(0)), T(1));
    const auto flags = Kohort::transform(tile, [](const T& item) { return !IsOdd{}(item); });
    Kohort::append(team, tile, IsOdd{}, odd, odd_count);
    Kohort::append<Kohort::Streaming>(team, tile, flags, even, even_count);
  }
};

template <class Case>
using PlanOf = Kohort::Plan<typename Case::Space, typename Case::Shape,
                            Kohort::Append<typename Case::T>, Kohort::Exchange<typename Case::T>>;

TYPED_TEST(Append, WritesExactlyTheSelectedItemsAfterThoseAlreadyThere) {
  using T = typename TypeParam::T;
  using Plan = PlanOf<TypeParam>;
  for (const int length : lengths(Plan::tile_size)) {
    const auto values = random_items<T>(length);
    std::vector<T> odd;
    std::vector<T> even(2, poison<T>());
    for (const T& value : values) (IsOdd{}(value) ? odd : even).push_back(value);
    const Input<T> in(values);
    const Output<T> odd_out(odd.size()), even_out(even.size());
    const Output<int> odd_count(std::vector{0});
    const Output<std::uint64_t> even_count(std::vector<std::uint64_t>{2});
    launch(Plan::policy(any_instance<typename TypeParam::Space>(), length),
           Split<Plan, T>{in.view(), odd_out.view(), even_out.view(), odd_count.data(),
                          even_count.data()});
    EXPECT_TRUE(same_in_any_order(odd_out.read(), odd));
    EXPECT_TRUE(same_in_any_order(even_out.read(), even));
    EXPECT_EQ(odd_count.read()[0], static_cast<int>(odd.size()));
    EXPECT_EQ(even_count.read()[0], even.size());
#ifdef KOHORT_TEST_EMULATOR
    EXPECT_EQ(Emulator::atomics_issued(), 2 * Plan::tiles(length));
#endif
  }
}

TYPED_TEST(Append, AFullOutputIsNotOverrunAndTheCounterTellsTheSizeNeeded) {
  using T = typename TypeParam::T;
  using Plan = PlanOf<TypeParam>;
  constexpr int length = 2 * Plan::tile_size;
  const Input<T> in(std::vector<T>(length, T(3)));
  // A counter that has wrapped to a negative value finds no room either.
  const std::pair<int, int> outputs[] = {{0, 0}, {0, 1}, {0, length - 1}, {-2 * length, 5}};
  for (const auto& [start, room] : outputs) {
    const Output<T> out(room), unused(0);
    const Output<int> count(std::vector{start});
    const Output<std::uint64_t> unused_count(std::vector<std::uint64_t>{0});
    launch(Plan::policy(any_instance<typename TypeParam::Space>(), length),
           Split<Plan, T>{in.view(), out.view(), unused.view(), count.data(), unused_count.data()});
    EXPECT_TRUE(same(out.read(), std::vector<T>(room, start < 0 ? poison<T>() : T(3))));
    EXPECT_EQ(count.read()[0], start + length);
  }
}

}  // namespace
