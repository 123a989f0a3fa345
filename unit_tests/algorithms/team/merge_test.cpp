// SPDX-License-Identifier: Apache-2.0
#include <Kohort/team/merge.hpp>
#include <Kohort/team/unique_thread.hpp>
#include <numeric>

#include "support/death.hpp"
#include "support/teams.hpp"

namespace {
using namespace Support;

KOHORT_TEST_SUITE(TeamMerge, TeamSpaces);

enum class Who { team, thread, alone };

struct Halves {
  KOKKOS_FUNCTION bool operator()(int a, int b) const { return a / 2 < b / 2; }
};

/// The last thread merges, with or without the others, and then drops repeated keys from a copy.
template <class Space>
struct MergeThenUnique {
  View<const int> a, b;
  const short* origins;
  View<int> keys, distinct;
  short* merged_origins;
  int* ends;
  Who who;

  KOKKOS_FUNCTION void operator()(const Member<Space>& member) const {
    const short* b_origins = origins + a.size();
    const auto report = [&](const auto& pair, const int* end, const int* unique_end) {
      ends[0] = static_cast<int>(pair.first - Kokkos::Experimental::begin(keys));
      ends[1] = static_cast<int>(pair.second - merged_origins);
      ends[2] = static_cast<int>(end - distinct.data());
      ends[3] = static_cast<int>(unique_end - distinct.data());
    };
    const auto in_last_lane = [&](const auto& work) {
      Kokkos::parallel_for(Kokkos::ThreadVectorRange(member, 63, 127), [&](int i) {
        if (i == 126) work();
      });
    };
    const bool is_last = member.team_rank() == member.team_size() - 1;
    int* first = distinct.data();
    if (who == Who::team) {
      const auto pair =
          Kohort::merge_by_key(member, a, origins, b, b_origins, keys, merged_origins, Halves{});
      int* end = Kohort::merge(member, a, b, first, Halves{});
      if (!is_last) return;
      const int* unique_end = Kohort::unique_thread(member, first, end);
      in_last_lane([&] { report(pair, end, unique_end); });
    } else if (who == Who::thread && is_last) {
      const auto pair = Kohort::merge_by_key_thread(member, a, origins, b, b_origins, keys,
                                                    merged_origins, Halves{});
      int* end = Kohort::merge_thread(member, a, b, first, Halves{});
      const int* unique_end = Kohort::unique_thread(member, first, end);
      in_last_lane([&] { report(pair, end, unique_end); });
    } else if (is_last) {
      in_last_lane([&] {
        const auto pair =
            Kohort::merge_by_key_thread(a, origins, b, b_origins, keys, merged_origins, Halves{});
        int* end = Kohort::merge_thread(a, b, first, Halves{});
        report(pair, end, Kohort::unique_thread(first, end));
      });
    }
  }
};

struct Merged {
  std::vector<int> keys, distinct, ends;
  std::vector<short> origins;
};

template <class Space>
Merged run(const Trial<Space>& trial, const std::vector<int>& items, int a_count, Who who,
           int missing = 0) {
  const Input<int> a({items.begin(), items.begin() + a_count});
  const Input<int> b({items.begin() + a_count, items.end()});
  std::vector<short> numbers(items.size());
  std::iota(numbers.begin(), numbers.end(), short{0});
  const Input<short> origins(numbers);
  const Output<int> keys(items.size() - missing);
  const Output<int> distinct(items.size());
  const Output<short> merged_origins(items.size());
  const Output<int> ends(4);
  trial.run(MergeThenUnique<Space>{a.view(), b.view(), origins.data(), keys.view(), distinct.view(),
                                   merged_origins.data(), ends.data(), who});
  return {keys.read(), distinct.read(), ends.read(), merged_origins.read()};
}

template <class Space>
void check(const Trial<Space>& trial) {
  const int count = trial.length;
  const int cuts[] = {0, count, count / 2, random_int(0, count), random_int(0, count)};
  for (const Who who : {Who::team, Who::thread, Who::alone}) {
    SCOPED_TRACE(testing::Message() << "form " << static_cast<int>(who));
    const int a_count = cuts[random_int(0, 4)];
    auto items = random_ints(count, 0, random_int(0, 1) == 0 ? 9 : 2 * count);
    std::stable_sort(items.begin(), items.begin() + a_count, Halves{});
    std::stable_sort(items.begin() + a_count, items.end(), Halves{});
    Merged found = run(trial, items, a_count, who);

    std::vector<short> origins(count);
    std::iota(origins.begin(), origins.end(), short{0});
    std::stable_sort(origins.begin(), origins.end(),
                     [&](int i, int j) { return Halves{}(items[i], items[j]); });
    std::stable_sort(items.begin(), items.end(), Halves{});
    EXPECT_TRUE(same(found.keys, items));
    EXPECT_TRUE(same(found.origins, origins));
    items.erase(std::unique(items.begin(), items.end()), items.end());
    EXPECT_TRUE(same(found.ends, {count, count, count, static_cast<int>(items.size())}));
    found.distinct.resize(items.size());
    EXPECT_TRUE(same(found.distinct, items));
  }
}

TYPED_TEST(TeamMerge, IsStableAndUniqueFollows) { for_trials<TypeParam>(check<TypeParam>); }

TEST(TeamMergeOfUnsortedItems, LosesNoneInOneThread) {
  const auto items = random_permutation(200);
  EXPECT_TRUE(same_in_any_order(run<MainSpace>({{}, {1}, 0}, items, 90, Who::team).keys, items));
}

#ifndef KOHORT_TEST_DEVICE
TEST(TeamMergeDeathTest, NamesAShortOutput) {
  KOHORT_EXPECT_ABORT(run<MainSpace>({{}, {1}, 0}, {1, 2, 3, 4}, 2, Who::thread, 1),
                      "needs a View of 4 items, but it has 3");
}
#endif

#ifdef KOHORT_TEST_EMULATOR
TEST(TeamMergeDeathTest, NamesUnsortedItemsThatWouldBeLost) {
  KOHORT_EXPECT_ABORT(run<MainSpace>({{}, {256}, 0}, random_permutation(2000), 900, Who::team),
                      "the inputs are not sorted");
}
#endif

}  // namespace
