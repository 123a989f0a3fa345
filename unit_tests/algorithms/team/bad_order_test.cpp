// SPDX-License-Identifier: Apache-2.0
// Whatever a comparator answers, the sorts inside a kernel leave a permutation of their input.

#include <Kohort/subgroup_sort.hpp>
#include <Kohort/team/sort.hpp>
#include <Kohort/team/stable_sort.hpp>
#include <Kohort/tile/merge_sort.hpp>

#include "support/bad_orders.hpp"
#include "support/teams.hpp"

namespace {
using namespace Support;

#ifdef KOHORT_TEST_EMULATOR
using BadOrderSpaces = testing::Types<Gpu<1>, Gpu<8>>;
#else
using BadOrderSpaces = testing::Types<MainSpace>;
#endif
template <class Space>
using SortInBadOrder = Typed<Space>;
TYPED_TEST_SUITE(SortInBadOrder, BadOrderSpaces, );

enum class Way { team, stable, thread, subgroup };

template <Way How>
struct Sort {
  View<double> keys;
  View<int> values;
  Erratic compare;
  Kohort::ScratchArray<char, 1> room;

  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& member) const {
    if constexpr (How == Way::team) {
      Kohort::sort_by_key_team(member, keys, values, compare);
    } else if constexpr (How == Way::stable) {
      Kohort::stable_sort_by_key_team(member, keys, values, room.view(member), compare);
    } else if constexpr (How == Way::thread) {
      if (member.team_rank() == 0) Kohort::sort_by_key_thread(member, keys, values, compare);
    } else if (const auto group = Kohort::subgroup(member); group.id() == 0) {
      Kohort::sort_by_key(group, keys(group.lane()), values(group.lane()), compare);
    }
  }
};

template <Way How, class Space>
void check(const Trial<Space>& trial, unsigned period) {
  const BadSort sort(trial.length, period);
  const Kohort::ScratchArray<char, 1> room(
      Kohort::stable_sort_scratch_size<double, int>(trial.length));
  trial.run(Sort<How>{sort.keys(), sort.values(), sort.compare(), room}, room);
  EXPECT_TRUE(sort.kept_pairs()) << "period " << period;
}

TYPED_TEST(SortInBadOrder, TeamsAndThreadsKeepEveryPair) {
  for_trials<TypeParam>([](const auto& trial) {
    check<Way::team>(trial, bad_periods[random_int(0, 2)]);
    check<Way::thread>(trial, bad_periods[random_int(0, 2)]);
    for (const unsigned period : bad_periods) check<Way::stable>(trial, period);
  });
}

TYPED_TEST(SortInBadOrder, SubgroupsKeepEveryPair) {
  for (const int threads : {1, is_serial<TypeParam> ? 1 : 5, odd_threads<TypeParam>}) {
    for (const unsigned period : bad_periods)
      check<Way::subgroup>(Trial<TypeParam>{TypeParam(), {threads}, 64}, period);
  }
}

template <class Space, bool WithValues>
struct SortTile {
  using Plan =
      Kohort::Plan<Space, Kohort::Shape<odd_threads<Space>, 4>, Kohort::MergeSort<double, int>>;
  View<double> keys;
  View<int> values;
  Erratic compare;

  KOKKOS_FUNCTION void operator()(const typename Plan::member_type& member) const {
    const auto team = Plan::team(member);
    const auto span = team.span(keys.size());
    auto own = Kohort::load<Kohort::Blocked, Kohort::Direct>(team, keys, span);
    if constexpr (WithValues) {
      auto moved = Kohort::load<Kohort::Blocked, Kohort::Direct>(team, values, span);
      Kohort::merge_sort_by_key(team, own, moved, compare);
      Kohort::store<Kohort::Direct>(team, moved, values, span);
    } else {
      Kohort::merge_sort(team, own, compare);
    }
    Kohort::store<Kohort::Direct>(team, own, keys, span);
  }
};

template <class Space, bool WithValues>
void check_tiles(unsigned period) {
  using Kernel = SortTile<Space, WithValues>;
  const int count = 8 * Kernel::Plan::tile_size - random_int(0, Kernel::Plan::tile_size);
  const BadSort sort(count, period);
  launch(Kernel::Plan::policy(any_instance<Space>(), count),
         Kernel{sort.keys(), sort.values(), sort.compare()});
  EXPECT_TRUE(WithValues ? sort.kept_pairs() : sort.kept_keys()) << "period " << period;
}

TYPED_TEST(SortInBadOrder, TilesKeepEveryItem) {
  for (const unsigned period : bad_periods) {
    check_tiles<TypeParam, false>(period);
    check_tiles<TypeParam, true>(period);
  }
}

}  // namespace
