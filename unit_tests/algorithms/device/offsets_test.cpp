// SPDX-License-Identifier: Apache-2.0
#include <Kohort/device/offsets.hpp>
#include <Kohort/device/select_indices.hpp>

#include "support/whole_views.hpp"

namespace {

using namespace Support;

template <class Offset, class Count>
std::vector<Offset> sums_of(const std::vector<Count>& counts) {
  std::vector<Offset> offsets{0};
  for (const Count count : counts) offsets.push_back(offsets.back() + count);
  return offsets;
}

std::vector<int> some_lengths() { return {0, 1, 300, 4096, long_length(4, 40000) - 3}; }

TEST(OffsetsFromCounts, GivesTheOffsetsAndTheTotal) {
  for (const int length : some_lengths()) {
    SCOPED_TRACE(length);
    const auto counts = random_ints(length, 0, 900);
    const auto expected = sums_of<int>(counts);
    const Input<int> in(counts, random_int(0, 1));
    const Output<int> out(length + 2);
    EXPECT_EQ(Kohort::offsets_from_counts(busy_instance(), in.view(), out.view()), expected.back());
    EXPECT_TRUE(same(out.read(), padded(expected, length + 2)));

    const Output<std::uint64_t> wide(length + 1);
    EXPECT_EQ(Kohort::offsets_from_counts("wide", busy_instance(), in.view(), wide.view()),
              expected.back());
    EXPECT_TRUE(same(wide.read(), sums_of<std::uint64_t>(counts)));

    const Output<int> own(padded(counts, length + 1));
    Kohort::Workspace workspace(busy_instance());
    const Result<> total;
    Kohort::offsets_from_counts(workspace, total.view(), own.view());
    EXPECT_EQ(total.read(), expected.back());
    EXPECT_TRUE(same(own.read(), expected));
  }
}

TEST(OffsetsFromCounts, RefusesAnOverflowOrANegativeCountAndKeepsTheCounts) {
  const int length = long_length(4, 30000);
  for (const int at : {0, 77, length / 2, length - 1}) {
    for (const int bad : {-1, INT32_MIN, INT32_MAX}) {
      std::vector<int> counts(length + 1, 1);
      counts[at] = bad;
      const Output<int> own(counts);
      const int first_bad = bad > 0 && at == 0 ? 1 : at;
      EXPECT_TRUE(throws_with([&] { Kohort::offsets_from_counts(busy_instance(), own.view()); },
                              "item " + std::to_string(first_bad) + " of the counts"));
      EXPECT_TRUE(same(own.read(), counts));

      Kohort::Workspace workspace(busy_instance());
      const Result<> total;
      Kohort::offsets_from_counts(workspace, total.view(), own.view());
      EXPECT_EQ(total.read(), -1);
      const auto wrapped = own.read();
      EXPECT_EQ(static_cast<unsigned>(wrapped[at + 1]) - wrapped[at], static_cast<unsigned>(bad));
    }
  }
}

TEST(OffsetsFromCounts, ReachesTheEndOfTheTypeAndChecksOtherTypesOfCounts) {
  const Input<int> full({INT32_MAX - 5, 0, 5});
  const Output<int> out(4);
  EXPECT_EQ(Kohort::offsets_from_counts(MainSpace(), full.view(), out.view()), INT32_MAX);
  const Input<int> negative({3, -1, 2});
  const Output<std::uint64_t> wide(4);
  EXPECT_TRUE(throws_with(
      [&] { Kohort::offsets_from_counts(MainSpace(), negative.view(), wide.view()); }, "item 1 "));
  const Output<int> too_short(3);
  EXPECT_TRUE(
      throws_with([&] { Kohort::offsets_from_counts(MainSpace(), full.view(), too_short.view()); },
                  "4 are needed"));
}

struct OddAt {
  View<const int> items;
  KOKKOS_FUNCTION bool operator()(int i) const { return (items(i) & 1) != 0; }
};

TEST(SelectIndices, ListsThemInOrderAndNeverOverruns) {
  for (const int length : some_lengths()) {
    SCOPED_TRACE(length);
    const auto items = random_runs(length, 64, random_int(1, 300));
    std::vector<int> expected;
    for (int i = 0; i < length; ++i) {
      if (items[i] % 2 != 0) expected.push_back(i);
    }
    const Input<int> in(items);
    const Output<int> list(expected.size() + 1);
    EXPECT_EQ(Kohort::select_indices(busy_instance(), length, OddAt{in.view()}, list.view()),
              std::ssize(expected));
    EXPECT_TRUE(same(list.read(), padded(expected, expected.size() + 1)));
    if (expected.empty()) continue;

    const Output<int> half(expected.size() / 2);
    EXPECT_THROW(Kohort::select_indices(busy_instance(), length, OddAt{in.view()}, half.view()),
                 std::length_error);
    expected.resize(expected.size() / 2);
    EXPECT_TRUE(same(half.read(), expected));
  }
  const Output<int> list(1);
  EXPECT_TRUE(throws_with(
      [&] { Kohort::select_indices(MainSpace(), std::int64_t{1} << 32, OddAt{}, list.view()); },
      "its type ends at"));
  EXPECT_THROW(Kohort::select_indices(MainSpace(), -1, OddAt{}, list.view()),
               std::invalid_argument);
}

TEST(RunOffsets, BoundEachRun) {
  for (const int length : some_lengths()) {
    SCOPED_TRACE(length);
    const auto keys = random_runs(length, 5, random_int(1, 9));
    std::vector<int> expected{0};
    for (int i = 1; i <= length; ++i) {
      if (i == length || keys[i] != keys[i - 1]) expected.push_back(i);
    }
    const Input<int> in(keys);
    const Output<int> offsets(expected.size());
    EXPECT_EQ(Kohort::run_offsets(busy_instance(), in.view(), offsets.view()),
              std::ssize(expected) - 1);
    EXPECT_TRUE(same(offsets.read(), expected));
    const Output<int> too_short(expected.size() - 1);
    EXPECT_THROW(Kohort::run_offsets(busy_instance(), in.view(), too_short.view()),
                 std::length_error);
    expected.pop_back();
    EXPECT_TRUE(same(too_short.read(), expected));
  }
}

}  // namespace
