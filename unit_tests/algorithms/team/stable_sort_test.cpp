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

/// Numbers alone, in level 0, which a GPU may spread over buckets.
template <class Space, class Key>
void check_both_orders(const Space& space, int threads, const std::vector<Key>& keys) {
  SCOPED_TRACE(testing::Message() << threads << " threads, length " << keys.size());
  const Trial<Space> trial{
      space, {Backend<Space>::is_gpu ? threads : 1}, static_cast<int>(keys.size())};
  check<Kohort::Less, 0, false>(trial, keys);
  check<Kohort::Greater, 0, false>(trial, keys);
}

TYPED_TEST(TeamStableSort, SpreadNumbersOnBothSidesOfEachLimit) {
  const auto space = any_instance<TypeParam>();
  for (const int length : {256, 257, 1023, 1024, 1025})
    check_both_orders(space, 128, random_items<int>(length));
  for (const int length : {127, 128, 131})
    check_both_orders(space, 128, converted<float>(random_ints(length, -9000, 9000)));
  check_both_orders(space, 128, random_items<unsigned>(999));
  check_both_orders(space, 100, random_items<int>(700));
  const bool has_room =
      Backend<TypeParam>::is_gpu && Backend<TypeParam>::architecture.team_scratch > 32768;
  check_both_orders(space, 1024, random_items<int>(has_room ? 8192 : 6500));
  // Each key has a bucket of its own while the range is shorter than the row.
  for (const int range : {0, 1, 999, 1000})
    check_both_orders(space, 128, random_ints(1000, INT32_MAX - range, INT32_MAX));
}

// A crowd that begins at the end of a thread covers the most threads.
TEST(TeamStableSortSpread, SettlesABucketWhereverItBegins) {
  for (const int crowd : {2, 9, 10, 17, 18, 64, 65}) {
    for (const int before : {0, 7, 15, 255}) {
      std::vector<int> keys(600);
      const auto places = random_permutation(600);
      const auto unequal = random_permutation(crowd);
      for (int i = 0; i < 600; ++i) {
        const bool crowds = i >= before && i < before + crowd;
        keys[places[i]] =
            crowds ? (before << 20) + (1 << 10) + unequal[i - before] : (i << 20) + (1 << 10);
      }
      check_both_orders(any_instance<MainSpace>(), 128, keys);
    }
  }
}

TEST(TeamStableSortSpread, TakesFloatsOfAnyRangeAndKeepsZerosInOrder) {
  using Limits = std::numeric_limits<float>;
  const auto check_keys = [](const std::vector<float>& keys) {
    check_both_orders(any_instance<MainSpace>(), 128, keys);
  };
  const auto whole = converted<float>(random_ints(401, -150, 150));
  for (const float unit : {0.1F, Limits::denorm_min(), Limits::max() / 160, 0.0F}) {
    auto keys = whole;
    for (float& key : keys) key *= unit;
    check_keys(keys);
  }
  for (const float odd : {Limits::infinity(), -Limits::infinity(), -0.0F}) {
    auto keys = whole;
    keys[3] = keys[200] = keys[400] = 0;
    keys[100] = keys[300] = odd;
    check_keys(keys);
  }
  check_keys(std::vector<float>(300, 1.0F));
}

}  // namespace
