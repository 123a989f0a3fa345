// SPDX-License-Identifier: Apache-2.0
#include <Kohort/team/sort.hpp>

#include "support/keys.hpp"
#include "support/teams.hpp"

namespace {
using namespace Support;

KOHORT_TEST_SUITE(TeamSort, TeamSpaces);

template <class Key, class Compare>
struct SortKeys {
  View<Key> keys;
  Key* seen;

  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& member) const {
    // The sort must wait for this write, and the copy below for the sort.
    copy_in_last_thread(member, seen, keys.size(), keys.data());
    Kohort::sort_team(member, keys, Compare{});
    copy_in_last_thread(member, keys.data(), keys.size(), seen);
  }
};

template <class Compare, class Space, class Key>
void check_keys(const Trial<Space>& trial, const std::vector<Key>& values) {
  const Output<Key> keys(values.size(), random_int(0, 1)), seen(values);
  trial.run(SortKeys<Key, Compare>{keys.view(), seen.data()});
  const auto found = keys.read();
  EXPECT_TRUE(std::is_sorted(found.begin(), found.end(), Compare{}));
  EXPECT_TRUE(same_in_any_order(found, values));
  EXPECT_TRUE(same(seen.read(), found));
}

TYPED_TEST(TeamSort, IntegersUpToTheLargest) {
  for_trials<TypeParam>([](const auto& trial) {
    auto values = random_items<int>(trial.length);
    for (int i = 0; i < trial.length; i += 7) values[i] = std::numeric_limits<int>::max();
    check_keys<Kohort::Less>(trial, values);
  });
}

TEST(TeamSortTypes, DescendingDoublesAndLargeKeys) {
  for_trials<MainSpace>([](const auto& trial) {
    check_keys<Kohort::Greater>(trial, converted<double>(random_ints(trial.length, -500, 500)));
    check_keys<Coarse>(trial, marked_items<Overaligned>(trial.length));
  });
}

/// Sorted keys, each still with its value.
template <class Key>
void expect_sorted_pairs(const std::vector<Key>& input, const std::vector<Key>& keys,
                         const std::vector<double>& origins) {
  const std::vector<int> order(origins.begin(), origins.end());
  ASSERT_TRUE(same_in_any_order(order, indices(input.size())));
  EXPECT_TRUE(same(keys, gathered(input, order)));
  EXPECT_TRUE(std::is_sorted(keys.begin(), keys.end(), Coarse{}));
}

struct SortPairs {
  View<unsigned> keys;
  StridedView<double> values;

  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& member) const {
    Kohort::sort_by_key_team(member, keys, values, Coarse{});
  }
};

TYPED_TEST(TeamSort, PairsWithAComparatorThatNeverSeesPadding) {
  for_trials<TypeParam>([](const auto& trial) {
    const auto input = marked_items<unsigned>(trial.length);
    const Output<unsigned> keys(input);
    const Output<double> values(converted<double>(indices(input.size())));
    trial.run(SortPairs{keys.view(), values.every(1)});
    expect_sorted_pairs(input, keys.read(), values.read());
  });
}

/// Threads take rows in turn and skip every third, so they call unevenly.
struct SortSomeRows {
  unsigned* keys;
  double* values;
  unsigned* alone;
  View<const int> offsets;

  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& member) const {
    for (std::size_t row = member.team_rank(); row + 1 < offsets.size();
         row += member.team_size()) {
      if (row % 3 == 2) continue;
      const int first = offsets(row);
      const int count = offsets(row + 1) - first;
      Kohort::sort_by_key_thread(member, View<unsigned>(keys + first, count),
                                 View<double>(values + first, count), Coarse{});
      Kohort::sort_thread(member, View<unsigned>(alone + first, count));
    }
  }
};

TYPED_TEST(TeamSort, ThreadSortsOfSomeRowsOnly) {
  for (const TeamSize size : team_sizes<TypeParam>(true)) {
    SCOPED_TRACE(size);
    std::vector<int> offsets{0}, origins;
    for (int row = 0; row < 12; ++row) {
      const auto own = indices(row == 0 ? 300 : random_int(0, 40));
      origins.insert(origins.end(), own.begin(), own.end());
      offsets.push_back(static_cast<int>(origins.size()));
    }
    const auto input = marked_items<unsigned>(origins.size());
    const Output<unsigned> keys(input), alone(input);
    const Output<double> values(converted<double>(origins));
    const Input<int> offset_data(offsets);
    launch(team_policy(any_instance<TypeParam>(), 1, size),
           SortSomeRows{keys.data(), values.data(), alone.data(), offset_data.view()});
    auto expected = input;
    for (int row = 0; row < 12; ++row) {
      if (row % 3 == 2) continue;
      const auto part = [&](const auto& all) {
        return std::vector(all.begin() + offsets[row], all.begin() + offsets[row + 1]);
      };
      expect_sorted_pairs(part(input), part(keys.read()), part(values.read()));
      std::sort(expected.begin() + offsets[row], expected.begin() + offsets[row + 1]);
    }
    EXPECT_TRUE(same(alone.read(), expected));
  }
}

#ifndef KOHORT_TEST_EMULATOR

TEST(TeamSortHuge, MillionsOfKeysInAwkwardOrders) {
  constexpr int length = 1200000;
  const Trial<MainSpace> trial{MainSpace(), {Backend<MainSpace>::is_gpu ? 1024 : 1}, length};
  auto pipe = indices(length);
  for (int& key : pipe) key = std::min(key, length - key);
  for (const auto& values : {random_items<int>(length), random_ints(length, 0, 1), pipe}) {
    check_keys<Kohort::Less>(trial, values);
  }
}

#endif

}  // namespace
