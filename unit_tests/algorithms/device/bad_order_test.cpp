// SPDX-License-Identifier: Apache-2.0
// Whatever a comparator answers, a sort's output is a permutation of its input.

#include <Kohort/device/segmented_sort.hpp>
#include <Kohort/device/sort.hpp>

#include "support/bad_orders.hpp"
#include "support/whole_views.hpp"

namespace {
using namespace Support;

TEST(WholeSortInBadOrder, KeepsEveryPair) {
  for (const unsigned period : bad_periods) {
    // One to five passes, with the splits found by the teams and by a kernel of their own.
    for (const int count : {500, 3000, 7000, random_int(9000, 30000), long_length(2, 12000)}) {
      const BadSort sort(period == 0 ? count : std::min(count, 100000), period);
      Kohort::sort_by_key(busy_instance(), sort.keys(), sort.values(), sort.compare());
      EXPECT_TRUE(sort.kept_pairs()) << count << " items, period " << period;
    }
  }
}

TEST(WholeSortInBadOrder, KeepsEveryPairWhicheverLevelOfRanksFails) {
  Kohort::Workspace workspace(wide_instance());
  for (const unsigned period : {0U, 1U, 300000U, 1000000U, 3000000U}) {
    for (const int count : {700, 1500, std::min(wide_instance().concurrency() / 4, 40000)}) {
      const BadSort sort(count, period);
      Kohort::sort_by_key(workspace, sort.keys(), sort.values(), sort.compare());
      Kokkos::fence();
      EXPECT_TRUE(sort.kept_pairs()) << count << " items, period " << period;
    }
  }
  // No failure outlasts its call.
  const BadSort sort(1500, UINT32_MAX);
  Kohort::sort_by_key(workspace, sort.keys(), sort.values(), sort.compare());
  Kokkos::fence();
  const auto keys = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), sort.keys());
  EXPECT_TRUE(std::is_sorted(keys.data(), keys.data() + keys.size()));
}

TEST(WholeSortInBadOrder, KeepsEachRowsPairsInTheRow) {
  int turn = random_int(0, 1);
  for (const unsigned period : bad_periods) {
    const int count = long_length(64, 30000);
    // Few rows get a team each.
    const bool are_few = turn++ % 2 == 0;
    auto offsets = are_few ? std::vector{0, 40, 900, count / 2} : mixed_offsets(0, count / 2);
    offsets.resize(offsets.size() + (are_few ? 1 : 2200), count);
    const BadSort sort(count, period);
    Kohort::segmented_sort_by_key(are_few ? wide_instance() : busy_instance(),
                                  Input<int>(offsets).view(), sort.keys(), sort.values(),
                                  sort.compare());
    ASSERT_TRUE(sort.kept_pairs()) << period;
    const auto origins = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), sort.values());
    for (std::size_t row = 0; row + 1 < offsets.size(); ++row) {
      const int* first = origins.data() + offsets[row];
      const int* last = origins.data() + offsets[row + 1];
      ASSERT_TRUE(std::all_of(first, last,
                              [&](int i) { return i >= offsets[row] && i < offsets[row + 1]; }));
      // A NaN spoils no row but its own.
      const auto& keys = sort.input();
      if (period != 0 || std::any_of(first, last, [&](int i) { return std::isnan(keys[i]); }))
        continue;
      ASSERT_TRUE(std::is_sorted(first, last, [&](int a, int b) { return keys[a] < keys[b]; }));
    }
  }
}

#ifndef KOHORT_TEST_DEVICE
TEST(WholeSortInBadOrder, KeepsLongDoublesAmongNans) {
  auto keys = converted<long double>(random_ints(long_length(64, 5000), 0, 99));
  for (long double& key : keys) key = key < 3 ? NAN : key;
  const Output<long double> own(keys);
  Kohort::sort(busy_instance(), own.view());
  const auto narrowed = [](const auto& all) { return std::vector<double>(all.begin(), all.end()); };
  EXPECT_TRUE(same_in_any_order(narrowed(own.read()), narrowed(keys)));
}
#endif

}  // namespace
