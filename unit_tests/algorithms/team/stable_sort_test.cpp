// SPDX-License-Identifier: Apache-2.0
#include <Kohort/team/stable_sort.hpp>

#include "support/keys.hpp"
#include "support/teams.hpp"

namespace {
using namespace Support;

KOHORT_TEST_SUITE(TeamStableSort, TeamSpaces);

/// The scratch is spoilt just before and just after, with no barrier of the caller's.
template <class Key, class Compare, int Level, bool WithValues>
struct Sort {
  View<Key> keys;
  View<double> values;
  Key* seen;
  Kohort::ScratchArray<char, Level> array;

  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& member) const {
    const auto scratch = array.view(member);
    const auto spoil = [&] {
      for (std::size_t i = 0; i < scratch.size(); ++i) scratch(i) = 0;
    };
    in_last_thread(member, spoil);
    if constexpr (WithValues) {
      Kohort::stable_sort_by_key_team(member, keys, values, scratch, Compare{});
    } else {
      Kohort::stable_sort_team(member, keys, scratch, Compare{});
    }
    in_last_thread(member, spoil);
    copy_in_last_thread(member, keys.data(), keys.size(), seen);
  }
};

template <class Compare, int Level, bool WithValues, class Space, class Key>
void check(const Trial<Space>& trial, const std::vector<Key>& input) {
  const Output<Key> keys(input), seen(input.size());
  const Output<double> values(converted<double>(indices(input.size())));
  const Kohort::ScratchArray<char, Level> array(
      WithValues ? Kohort::stable_sort_scratch_size<Key, double>(input.size())
                 : Kohort::stable_sort_scratch_size<Key>(input.size()));
  trial.run(Sort<Key, Compare, Level, WithValues>{keys.view(), values.view(), seen.data(), array},
            array);
  const auto order = stable_order(input, Compare{});
  EXPECT_TRUE(same(keys.read(), gathered(input, order)));
  EXPECT_TRUE(same(seen.read(), gathered(input, order)));
  if (WithValues) {
    EXPECT_TRUE(same(values.read(), converted<double>(order)));
  }
}

TYPED_TEST(TeamStableSort, KeysInLevelZero) {
  for_trials<TypeParam>(
      [](const auto& trial) {
        check<Coarse, 0, false>(trial, marked_items<unsigned>(trial.length));
      },
      5000);
}

TYPED_TEST(TeamStableSort, PairsInLevelOne) {
  for_trials<TypeParam>([](const auto& trial) {
    check<Kohort::Less, 1, true>(trial, random_ints(trial.length, -300, 300));
  });
}

// On a CPU, the first keys are settled by insertion after two passes. The second promise the same,
// but their high bytes agree, so the sort starts over.
TEST(TeamStableSortTypes, KeysThatHighBytesNearlyOrder) {
  const Trial<MainSpace> trial{MainSpace(), {Backend<MainSpace>::is_gpu ? 64 : 1}, 4000};
  auto keys = random_items<int>(trial.length);
  for (int i = 1; i < trial.length; i += 50) keys[i] = keys[i / 2];
  check<Kohort::Greater, 1, true>(trial, keys);
  for (int& key : keys) key = (key & ~0xff0000) | (key >> 8 & 0xff0000);
  check<Kohort::Less, 1, true>(trial, keys);
}

TEST(TeamStableSortTypes, IntegersZerosAndLargeKeys) {
  for_trials<MainSpace>([](const auto& trial) {
    auto zeros = converted<float>(random_ints(trial.length, -1, 1));
    for (int i = 0; i < trial.length; i += 2) zeros[i] = -zeros[i];
    check<Kohort::Greater, 1, false>(trial, zeros);
    check<Kohort::Less, 1, false>(trial, random_items<std::int16_t>(trial.length));
    check<Coarse, 1, true>(trial, marked_items<Bytes24>(trial.length));
  });
}

}  // namespace
