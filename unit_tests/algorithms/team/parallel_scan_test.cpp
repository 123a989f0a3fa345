// SPDX-License-Identifier: Apache-2.0
#include <Kohort/team/parallel_scan.hpp>
#include <climits>
#include <numeric>

#include "support/copied.hpp"
#include "support/teams.hpp"

namespace {
using namespace Support;

KOHORT_TEST_SUITE(NestedScan, TeamSpaces);

using Word = std::uint64_t;
constexpr Word no_change = Word{1} << 32U;

/// Scans in place, and counts the final calls. Outside a vector range every lane runs it.
template <class Member, bool OverLanes>
struct Composing {
  using value_type = Word;
  const Member& member;
  Word* items;
  int* finals;
  int first;

  KOKKOS_FUNCTION void init(Word& sum) const { sum = no_change; }
  KOKKOS_FUNCTION void join(Word& a, const Word& b) const { a = Compose{}(a, b); }

  KOKKOS_FUNCTION void operator()(int index, Word& sum, bool is_final) const {
    const int i = index - first;
    const Word before = sum;
    join(sum, items[i]);
    const auto write = [&] {
      items[i] = before;
      ++finals[i];
    };
    if (!is_final) return;
    if constexpr (OverLanes) {
      write();
    } else {
      Kokkos::parallel_for(Kokkos::ThreadVectorRange(member, 0, 1), [](int) {});
      Kokkos::parallel_for(Kokkos::ThreadVectorRange(member, 0, 1), [&](int) { write(); });
    }
  }
};

/// With `OverLanes`, only the last thread takes part.
template <class Space, bool OverLanes>
struct InPlace {
  Word* items;
  int* finals;
  Word* totals;
  int first;
  int count;

  KOKKOS_FUNCTION void operator()(const Member<Space>& member) const {
    const Composing<Member<Space>, OverLanes> body{member, items, finals, first};
    Word total = 0;
    if constexpr (OverLanes) {
      if (member.team_rank() != member.team_size() - 1) return;
      Kohort::parallel_scan(Kokkos::ThreadVectorRange(member, first, first + count), body, total);
    } else {
      Kohort::parallel_scan(Kokkos::TeamThreadRange(member, first, first + count), body, total);
    }
    Kokkos::parallel_for(Kokkos::ThreadVectorRange(member, 0, 64),
                         [&](int lane) { totals[64 * member.team_rank() + lane] = total; });
  }
};

template <class Space, bool OverLanes>
void check_in_place(const Trial<Space>& trial) {
  const auto values = random_items<Word>(trial.length);
  const Output<Word> items(values);
  const Output<int> finals(std::vector<int>(trial.length, 0));
  const Output<Word> totals(64 * trial.size.team);
  const int firsts[] = {0, -7, 1000, INT_MAX - 1024 - trial.length};
  trial.run(InPlace<Space, OverLanes>{items.data(), finals.data(), totals.data(),
                                      firsts[random_int(0, 3)], trial.length});
  std::vector<Word> expected(values.size());
  std::exclusive_scan(values.begin(), values.end(), expected.begin(), no_change, Compose{});
  EXPECT_TRUE(same(items.read(), expected));
  EXPECT_TRUE(same(finals.read(), std::vector<int>(trial.length, 1)));
  std::vector<Word> all(64 * trial.size.team,
                        std::accumulate(values.begin(), values.end(), no_change, Compose{}));
  if (OverLanes) std::fill(all.begin(), all.end() - 64, poison<Word>());
  EXPECT_TRUE(same(totals.read(), all));
}

TYPED_TEST(NestedScan, OverThreadsKeepsOrderAndFinishesEachIndexOnce) {
  for_trials<TypeParam>(check_in_place<TypeParam, false>);
}

TYPED_TEST(NestedScan, OverLanesKeepsOrderAndFinishesEachIndexOnce) {
  for (const TeamSize size : team_sizes<TypeParam>(true)) {
    for (const int length : {0, 1, size.vector, random_int(2, 300)}) {
      SCOPED_TRACE(testing::Message() << size << ", length " << length);
      check_in_place<TypeParam, true>({any_instance<TypeParam>(), size, length});
    }
  }
}

/// Sums of `T` without a total, a running maximum by a reducer, and a range that runs backwards.
template <class Space, class T>
struct Forms {
  const int* items;
  int* results;
  std::size_t count;

  template <class Range>
  KOKKOS_FUNCTION void scan(const Range& range, const Range& backwards, int* out) const {
    Kohort::parallel_scan(range, [&](std::size_t i, T& sum, const bool is_final) {
      if (is_final) out[i] = static_cast<int>(sum);
      sum = sum + T(items[i]);
    });
    int largest = 0;
    Kohort::parallel_scan(
        range,
        [&](std::size_t i, auto& most, bool is_final) {
          most = most < items[i] ? items[i] : most;
          if (is_final) out[count + i] = most;
        },
        Kokkos::Max<int>(largest));
    int none = 1;
    Kohort::parallel_scan(
        backwards, [](std::size_t, int& sum, bool) { ++sum; }, none);
    out[2 * count] = largest + none;
  }

  KOKKOS_FUNCTION void operator()(const Member<Space>& member) const {
    const std::size_t zero = 0;
    scan(Kokkos::TeamThreadRange(member, zero, count),
         Kokkos::TeamThreadRange(member, count, count), results);
    if (member.team_rank() != 0) return;
    scan(Kokkos::ThreadVectorRange(member, zero, count),
         Kokkos::ThreadVectorRange(member, count, zero), results + 2 * count + 1);
  }
};

template <class Space, class T>
void check_forms(const Trial<Space>& trial) {
  const auto values = random_ints(trial.length, 0, 9999);
  const Input<int> items(values);
  const Output<int> results(4 * values.size() + 2);
  trial.run(Forms<Space, T>{items.data(), results.data(), values.size()});
  std::vector<int> once;
  std::exclusive_scan(values.begin(), values.end(), std::back_inserter(once), 0);
  std::inclusive_scan(values.begin(), values.end(), std::back_inserter(once), Kohort::Max{});
  once.push_back(values.empty() ? INT_MIN : once.back());
  auto twice = once;
  twice.insert(twice.end(), once.begin(), once.end());
  EXPECT_TRUE(same(results.read(), twice));
}

TEST(NestedScanForms, TakeLambdasAndReducers) {
  for_trials<MainSpace>(check_forms<MainSpace, double>);
}

TEST(NestedScanForms, TakeSumsWithACopyConstructor) {
  for_trials<MainSpace>(check_forms<MainSpace, Pinned>, 600);
}

}  // namespace
