// SPDX-License-Identifier: Apache-2.0
// Selections, copies, searches and histograms.

#include <Kohort/team/adjacent_difference.hpp>
#include <Kohort/team/bounds.hpp>
#include <Kohort/team/copy.hpp>
#include <Kohort/team/histogram.hpp>
#include <Kohort/team/select.hpp>
#include <algorithm>
#include <cmath>
#include <numeric>

#include "support/teams.hpp"

namespace {
using namespace Support;
using Kokkos::Experimental::begin;

KOHORT_TEST_SUITE(TeamSelect, TeamSpaces);

template <class T>
struct Copies {
  View<const T> in;
  View<T> odd;
  View<T> passed;
  View<T> failed;
  View<T> distinct;
  std::ptrdiff_t* ends;

  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& member) const {
    const auto both = Kohort::partition_copy(member, in, passed, failed, IsOdd{});
    const std::ptrdiff_t found[] = {both.first - begin(passed), both.second - begin(failed),
                                    Kohort::copy_if(member, in, odd, IsOdd{}) - begin(odd),
                                    Kohort::unique_copy(member, in, distinct) - begin(distinct)};
    copy_in_last_thread(member, found, 4, ends);
  }
};

template <class Space, class T>
void check_copies(const Trial<Space>& trial) {
  const auto values = converted<T>(random_runs(trial.length, 200, random_int(0, 3) == 0 ? 300 : 2));
  std::vector<T> odd, even, distinct;
  for (const T& value : values) (IsOdd{}(value) ? odd : even).push_back(value);
  std::unique_copy(values.begin(), values.end(), std::back_inserter(distinct));
  const Input<T> in(values);
  const Output<T> a(odd.size()), b(odd.size()), c(even.size()), d(distinct.size());
  const Output<std::ptrdiff_t> ends(4);
  trial.run(Copies<T>{in.view(), a.view(), b.view(), c.view(), d.view(), ends.data()});
  EXPECT_TRUE(same(a.read(), odd));
  EXPECT_TRUE(same(b.read(), odd));
  EXPECT_TRUE(same(c.read(), even));
  EXPECT_TRUE(same(d.read(), distinct));
  EXPECT_TRUE(same(ends.read(),
                   {std::ssize(odd), std::ssize(even), std::ssize(odd), std::ssize(distinct)}));
}

TYPED_TEST(TeamSelect, CopiesAreStableAndFitOutputsOfTheExactSize) {
  for_trials<TypeParam>(check_copies<TypeParam, int>);
}
TEST(TeamSelectTypes, LargeItems) { for_trials<MainSpace>(check_copies<MainSpace, Bytes24>); }

/// Each step works in scratch, on what the one before it left there.
struct InPlace {
  View<const int> in;
  int* out;
  Kohort::ScratchArray<int, 1> array;

  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& member) const {
    const auto items = array.view(member);
    in_last_thread(member, [&] {
      for (std::size_t i = 0; i < items.size(); ++i) items(i) = -1;
    });
    auto end = Kohort::copy(member, in, items);
    end = Kohort::unique(member, begin(items), end);
    end = Kohort::remove_if(member, begin(items), end, [](int item) { return item % 3 == 0; });
    copy_in_last_thread(member, items.data(), end - begin(items), out);
  }
};

TYPED_TEST(TeamSelect, UniqueAndRemoveIfInPlace) {
  for_trials<TypeParam>([](const auto& trial) {
    auto values = random_runs(trial.length, 1000, random_int(1, 3));
    if (random_int(0, 2) == 0) {
      for (int i = 0; i < trial.length; ++i) values[i] = 1 + i / 2;
    }
    const Input<int> in(values);
    const Output<int> out(values.size());
    const Kohort::ScratchArray<int, 1> array(trial.length);
    trial.run(InPlace{in.view(), out.data(), array}, array);
    values.erase(std::unique(values.begin(), values.end()), values.end());
    std::erase_if(values, [](int item) { return item % 3 == 0; });
    EXPECT_TRUE(same(out.read(), padded(values, trial.length)));
  });
}

constexpr int bins = 13;

struct PerItem {
  View<const int> sorted;
  View<const int> in;
  View<int> differences;
  View<int> lower;
  View<int> upper;
  Kohort::ScratchArray<int> array;
  int* report;

  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& member) const {
    const auto counts = array.view(member);
    Kohort::adjacent_difference(member, in, differences);
    Kohort::lower_bound(member, sorted, in, lower);
    Kohort::upper_bound(member, sorted, in, upper);
    Kohort::histogram(member, lower, counts, [](int index) { return index % bins; });
    copy_in_last_thread(member, counts.data(), bins, report);
    in_last_thread(member, [&] {
      report[bins] = static_cast<int>(Kohort::lower_bound(member, sorted, 20) - begin(sorted));
      report[bins + 1] = static_cast<int>(Kohort::upper_bound(member, sorted, 20) - begin(sorted));
    });
  }
};

TYPED_TEST(TeamSelect, DifferencesBoundsAndHistogram) {
  for_trials<TypeParam>([](const auto& trial) {
    auto table = random_ints(random_int(0, 100), 0, 40);
    std::sort(table.begin(), table.end());
    const auto values = random_ints(trial.length, -2, 42);
    const Input<int> sorted(table), in(values);
    const Output<int> differences(values.size()), lower(values.size()), upper(values.size()),
        report(bins + 2);
    const Kohort::ScratchArray<int> array(bins);
    trial.run(PerItem{sorted.view(), in.view(), differences.view(), lower.view(), upper.view(),
                      array, report.data()},
              array);

    const auto low = [&](int value) {
      return static_cast<int>(std::lower_bound(table.begin(), table.end(), value) - table.begin());
    };
    auto expected = values;
    std::adjacent_difference(values.begin(), values.end(), expected.begin());
    EXPECT_TRUE(same(differences.read(), expected));
    std::transform(values.begin(), values.end(), expected.begin(),
                   [&](int value) { return low(value + 1); });
    EXPECT_TRUE(same(upper.read(), expected));
    std::transform(values.begin(), values.end(), expected.begin(), low);
    EXPECT_TRUE(same(lower.read(), expected));
    std::vector<int> counts(bins);
    for (const int index : expected) ++counts[index % bins];
    counts.insert(counts.end(), {low(20), low(21)});
    EXPECT_TRUE(same(report.read(), counts));
  });
}

template <class T>
struct CountEvenly {
  View<const T> samples;
  View<int> counts;
  Kohort::EvenBins<T> bin_of;

  KOKKOS_FUNCTION void operator()(const Member<MainSpace>& member) const {
    Kohort::histogram(member, samples, counts, bin_of);
  }
};

template <class T>
std::vector<int> count_evenly(const std::vector<T>& values, int count, T low, T high) {
  const Input<T> samples(values);
  const Output<int> counts(count);
  launch(team_policy(any_instance<MainSpace>(), 1, {odd_threads<MainSpace>}),
         CountEvenly<T>{samples.view(), counts.view(), {count, low, high}});
  return counts.read();
}

TEST(TeamHistogram, EvenBinsLeaveOutSamplesBeyondTheirRange) {
  const std::vector<int> samples{1, 2, 3, 4, 11, 12, -1};
  EXPECT_TRUE(same(count_evenly(samples, 7, 0, 12), {1, 2, 1, 0, 0, 0, 1}));
  EXPECT_TRUE(same(count_evenly(converted<float>(samples), 7, 0.0F, 12.0F), {1, 2, 1, 0, 0, 0, 1}));
  EXPECT_TRUE(
      same(count_evenly<float>({std::nanf(""), std::nextafter(1.0F, 0.0F)}, 2, 0, 1), {0, 1}));
  EXPECT_TRUE(
      same(count_evenly<std::int64_t>({INT64_MIN, -1, 0, INT64_MAX - 1}, 2, INT64_MIN, INT64_MAX),
           {2, 2}));
}

#ifndef KOHORT_TEST_EMULATOR
TEST(TeamSelectHuge, MillionsOfItems) { check_copies<MainSpace, int>(huge_trial()); }
#endif

}  // namespace
