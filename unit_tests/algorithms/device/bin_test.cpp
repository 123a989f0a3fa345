// SPDX-License-Identifier: Apache-2.0
#include <Kohort/device/bin.hpp>
#include <Kohort/device/histogram.hpp>

#include "support/whole_views.hpp"

namespace {

using namespace Support;

TEST(WholeHistogram, CountsAndWeighsFewBinsAndMillions) {
  for (const int bins :
       {2, 256, 4111, 4112, 8192, 8193, 8224, 24669, 24670, long_length(3, 30000)}) {
    for (const int length : {0, 1, 4097, long_length(32, 20000)}) {
      SCOPED_TRACE(std::to_string(length) + " in " + std::to_string(bins));
      auto samples = random_runs(length, bins + 1, 5);
      const auto weights = converted<float>(random_ints(length, -8, 8));
      std::vector<int> counts(bins);
      std::vector<double> sums(bins);
      for (int i = 0; i < length; ++i) {
        if (--samples[i] == Kohort::no_bin) continue;
        ++counts[samples[i]];
        sums[samples[i]] += weights[i];
      }
      const Input<int> in(samples, random_int(0, 1));
      const Output<int> counted(bins);
      const Output<double> weighed(bins);
      Kohort::histogram(busy_instance(), in.view(), counted.view());
      Kohort::histogram(busy_instance(), in.view(), Input<float>(weights).view(), weighed.view());
      EXPECT_TRUE(same(counted.read(), counts));
      EXPECT_TRUE(same(weighed.read(), sums));
    }
  }
}

TEST(WholeHistogram, CountsSamplesThatCrowdIntoOneBinAfterAnother) {
  auto samples = random_runs(long_length(16, 30000), 9, 20000);
  std::vector<int> counts(8);
  for (int& sample : samples) {
    sample = (random_int(0, 2) == 0 ? random_int(0, 8) : sample) - 1;
    if (sample != Kohort::no_bin) ++counts[sample];
  }
  const Output<int> counted(8);
  Kohort::histogram(busy_instance(), Input<int>(samples).view(), counted.view());
  EXPECT_TRUE(same(counted.read(), counts));
}

TEST(WholeHistogram, TakesEvenBinsAndEdges) {
  const Output<std::int64_t> counts(7);
  const Input<int> samples({1, 2, 3, 4, 11, 12, -1});
  Kohort::histogram(busy_instance(), samples.view(), counts.view(), Kohort::EvenBins(7, 0, 12));
  EXPECT_TRUE(same(counts.read(), {1, 2, 1, 0, 0, 0, 1}));
  EXPECT_TRUE(throws_with(
      [&] {
        Kohort::histogram(busy_instance(), samples.view(), counts.view(),
                          Kohort::EvenBins(8, 0, 12));
      },
      "the counts has 7 items, but 8 are needed"));

  // Samples keep their own type, whatever that of the bounds.
  EXPECT_EQ(Kohort::EvenBins(4, 0, 1)(0.3), 1);
  EXPECT_EQ(Kohort::EvenBins(4, 0, 1)(-0.5), Kohort::no_bin);
  EXPECT_EQ(Kohort::EvenBins(4, 0, 4)((std::int64_t{1} << 32) + 1), Kohort::no_bin);
  EXPECT_EQ(Kohort::EvenBins(4, -2, 2)(UINT32_MAX), Kohort::no_bin);
  EXPECT_EQ(Kohort::EvenBins(4, -2, 2)(1U), 3);
  const int signed_edges[] = {-5, 0, 5};
  const Kohort::EdgeBins around_zero(Kokkos::View<const int*, Kokkos::HostSpace>(+signed_edges, 3));
  EXPECT_EQ(around_zero(0U), 1);
  EXPECT_EQ(around_zero(UINT32_MAX), Kohort::no_bin);

  const Input<double> edges({0, 1, 1, 2.5, 10});
  const Input<double> reals({-1, 0, 0.5, 1, 2.5, 9.9, 3, 10, std::nan("")});
  Kohort::histogram(busy_instance(), reals.view(), counts.view(), Kohort::EdgeBins(edges.view()));
  EXPECT_TRUE(same(counts.read(), {2, 0, 1, 3, 0, 0, 0}));
}

TEST(WholeHistogram, ReportsTheFirstBinOutOfRangeAndCountsTheRest) {
  std::vector<int> samples(30000, 1);
  samples[20000] = 3;
  samples[29000] = -2;
  const Input<int> in(samples);
  const Output<int> counts(3);
  EXPECT_TRUE(throws_with([&] { Kohort::histogram(busy_instance(), in.view(), counts.view()); },
                          "the bin of item 20000 of the input is not among the 3 of the counts"));
  EXPECT_TRUE(same(counts.read(), {0, 29998, 0}));

  Kohort::Workspace workspace(busy_instance());
  const Result fault;
  Kohort::histogram(workspace, fault.view(), in.view(), counts.view());
  EXPECT_EQ(fault.read(), 20000);
  Kohort::histogram(workspace, fault.view(), in.view(), Output<int>(3).view(),
                    Kohort::EvenBins(3, 0, 3));
  EXPECT_EQ(fault.read(), -1);
}

#ifndef KOKKOS_ENABLE_SYCL  // Its devices have no 128-bit integers.
__extension__ using Wide = __int128;

struct BeyondSixtyFourBits {
  KOKKOS_FUNCTION Wide operator()(int sample) const { return (Wide{sample} << 64U) + 1; }
};

TEST(WholeHistogram, SeesEveryBitOfAWideBin) {
  const Output<int> counts(3);
  EXPECT_TRUE(throws_with(
      [&] {
        Kohort::histogram(busy_instance(), Input<int>({0, 0, 1}).view(), counts.view(),
                          BeyondSixtyFourBits{});
      },
      "the bin of item 2 of the input"));
  EXPECT_TRUE(same(counts.read(), {0, 2, 0}));
}
#endif

void count_a_bad_bin_with_nowhere_to_report() {
  Kohort::Workspace<MainSpace> workspace;
  Kohort::histogram(workspace, Input<int>({0, 0, 5}).view(), Output<int>(3).view());
  Kokkos::fence();
}

TEST(WholeHistogramDeathTest, AbortsIfItCannotReport) {
  KOHORT_EXPECT_ABORT(count_a_bad_bin_with_nowhere_to_report(), "at position 2 is out of range");
}

std::vector<std::int64_t> starts_of(const std::vector<int>& keys, int bins) {
  std::vector<std::int64_t> starts(bins + 1);
  for (const int key : keys) ++starts[key + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  return starts;
}

/// Checks `bin` with any caller.
template <class Caller>
void expect_binned(const Caller& caller, const std::vector<int>& keys, int bins) {
  SCOPED_TRACE(std::to_string(keys.size()) + " in " + std::to_string(bins));
  const auto starts = starts_of(keys, bins);
  const Input<int> in(keys);
  const Output<std::int64_t> offsets(bins + 1);
  const Output<int> order(keys.size());
  Kohort::bin(caller, in.view(), offsets.view(), order.view());
  Kokkos::fence();
  EXPECT_TRUE(same(offsets.read(), starts));
  // An index that is listed twice leaves another without a bin.
  const auto found = order.read();
  std::vector<int> listed_in(keys.size(), -1);
  for (int bin = 0; bin < bins; ++bin) {
    for (auto i = starts[bin]; i < starts[bin + 1]; ++i) listed_in.at(found[i]) = bin;
  }
  EXPECT_TRUE(same(listed_in, keys));
}

TEST(WholeBin, GroupsIndicesByKey) {
  for (const int length : {0, 1, 2049, long_length(64, 20000)}) {
    for (const int bins : {1, 3, length / 32 + 1, 2 * length + 1}) {
      const auto keys = random_runs(length, bins, 6);
      const auto expected = stable_order(keys, std::less<>());
      expect_binned(busy_instance(), keys, bins);

      const Input<int> in(keys);
      const Output<std::int64_t> offsets(bins + 1);
      const Output<int> order(length + 1);
      Kohort::stable_bin(busy_instance(), in.view(), offsets.view(), order.view());
      EXPECT_TRUE(same(offsets.read(), starts_of(keys, bins)));
      EXPECT_TRUE(same(order.read(), padded(expected, length + 1))) << length << " in " << bins;
    }
  }
}

TEST(WholeBin, TakesEachMethodOfAGpu) {
  const int sampled = std::max(8 * busy_instance().concurrency(), 4096);
  for (const int bins : {256, 257, 4096, 4097, 65537}) {
    std::vector<int> sorted;
    for (std::int64_t i = 0; i < sampled; ++i)
      sorted.push_back(static_cast<int>(i * bins / sampled / (bins > 9000 ? 4 : 1)));
    auto nearly_sorted = sorted;
    for (int i = 0; i < sampled; i += 10) nearly_sorted[i] = random_int(0, bins - 1);
    for (const auto& keys : {sorted, nearly_sorted, random_ints(sampled, 0, bins - 1)}) {
      expect_binned(busy_instance(), keys, bins);
      expect_binned(Kohort::Workspace(busy_instance()), keys, bins);
    }
    expect_binned(busy_instance(), random_ints(sampled - 1, 0, bins - 1), bins);
  }
}

// The keys and bins of one launch, and more of either.
TEST(WholeBin, RanksAShortView) {
  for (const int length : {3100, 3300, 6144, 6145})
    expect_binned(wide_instance(), random_ints(length, 0, 99), 100);
  for (const int bins :
       {1, 255, 256, 257, 65535, 65536, 529920, 32 * wide_instance().concurrency()}) {
    auto keys = random_ints(700, 0, bins - 1);
    keys[9] = bins - 1;
    expect_binned(wide_instance(), keys, bins);
  }
}

TEST(WholeBin, MakesDoWithOneCopyOfTheData) {
  constexpr int length = 30000;
  const Output<char> buffer(length * 8 * 115 / 100);
  const Kohort::Workspace workspace(busy_instance(), buffer.view());
  const auto keys = random_ints(length, 0, 999);
  expect_binned(workspace, keys, 1000);
  const Input<int> in(keys);
  const Output<std::int64_t> offsets(1001);
  const Output<int> order(length);
  Kohort::stable_bin(workspace, in.view(), offsets.view(), order.view());
  Kokkos::fence();
  EXPECT_TRUE(same(order.read(), stable_order(keys, std::less<>())));
}

TEST(WholeBin, ReportsAKeyOutOfRangeAndDoesNotFollowIt) {
  for (const int length : {100, 30000}) {
    for (const int bins : {10, 100000}) {
      auto keys = random_ints(length, 0, bins - 1);
      keys[77] = length == 100 ? -1 : bins;
      keys[99] = INT32_MAX;
      const Output<std::int64_t> offsets(bins + 1);
      const Output<int> order(length);
      EXPECT_TRUE(throws_with(
          [&] {
            Kohort::stable_bin(busy_instance(), Input<int>(keys).view(), offsets.view(),
                               order.view());
          },
          "key 77 of the keys is not among the " + std::to_string(bins) + " bins"));
      EXPECT_TRUE(same(order.read(), padded<int>({}, length)));
      EXPECT_EQ(offsets.read().size(), bins + 1U);
    }
  }
}

TEST(WholeBin, AndHistogramNeedMemoryForTheSamplesNotForTheBins) {
  const int bins = long_length(1, 300000);
  const Output<std::int64_t> offsets(bins + 1);
  for (const int length : {1000, 10000}) {
    const auto keys = random_ints(length, 0, bins - 1);
    auto samples = keys;
    samples[5] = Kohort::no_bin;
    samples[700] = bins + 1;
    std::vector<std::int64_t> expected(bins + 1);
    for (int i = 0; i < length; ++i) expected[keys[i]] += samples[i] == keys[i] ? 1 : 0;
    const Input<int> in(keys), faulty(samples);
    const Result fault;
    const Output<int> order(length);
    Kohort::Workspace workspace(busy_instance());
    Kohort::histogram(workspace, fault.view(), faulty.view(), offsets.view());
    EXPECT_EQ(fault.read(), 700);
    EXPECT_TRUE(same(offsets.read(), expected));
    EXPECT_EQ(workspace.needed(), 0U);
    if (Backend<MainSpace>::is_gpu) continue;
    Kohort::bin(workspace, in.view(), offsets.view(), order.view());
    Kohort::stable_bin(workspace, in.view(), offsets.view(), order.view());
    EXPECT_TRUE(same(order.read(), stable_order(keys, std::less<>())));
    const std::size_t threads = Kokkos::DefaultHostExecutionSpace().concurrency();
    EXPECT_LE(workspace.needed(), 2 * sizeof(int) * length + 4096 * threads);
  }
}

TEST(WholeBin, TakesAByteAKeyForFewBinsOnAGpu) {
  if (!Backend<MainSpace>::is_gpu) GTEST_SKIP() << "a CPU has another bound";
  constexpr int length = 36000;
  constexpr int bins = std::min(16 * Backend<MainSpace>::width, 256) - 1;
  const auto keys = random_ints(length, 0, bins - 1);
  Kohort::Workspace workspace(wide_instance());
  const Output<std::int64_t> offsets(bins + 1), order(length);
  Kohort::stable_bin(workspace, Input<int>(keys).view(), offsets.view(), order.view());
  Kokkos::fence();
  EXPECT_TRUE(same(order.read(), converted<std::int64_t>(stable_order(keys, std::less<>()))));
  EXPECT_LE(workspace.needed(), length + 4096U);
}

TEST(WholeBin, RefusesOutputsTooNarrowForTheIndices) {
  const Input<int> keys(std::vector<int>(40000));
  EXPECT_TRUE(throws_with(
      [&] {
        Kohort::bin(busy_instance(), keys.view(), Output<std::int64_t>(2).view(),
                    Output<short>(40000).view());
      },
      "the permutation must hold 39999, but its type ends at 32767"));
}

struct BinUnlessThird {
  KOKKOS_FUNCTION int operator()(int item) const {
    return item % 3 == 0 ? Kohort::no_bin : item / 3;
  }
};

TEST(WholeBin, TakesAKeyFunctionThatDropsItems) {
  for (const int bins : {1, 40, 50000}) {
    for (const int length : {0, 300, 20000}) {
      auto items = random_runs(length, 3 * bins, random_int(0, 1) == 0 ? 1 : 50);
      std::vector<int> offsets(bins + 1);
      std::vector<int> order;
      for (const int i : stable_order(items, [](int a, int b) { return a / 3 < b / 3; })) {
        if (items[i] % 3 == 0) continue;
        order.push_back(i);
        ++offsets[items[i] / 3 + 1];
      }
      std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
      const Output<int> starts(bins + 1);
      const Output<int> listed(length);
      const auto run = [&] {
        Kohort::stable_bin(busy_instance(), Input<int>(items).view(), starts.view(), listed.view(),
                           BinUnlessThird{});
      };
      run();
      EXPECT_TRUE(same(starts.read(), offsets)) << bins << " " << length;
      auto found = listed.read();
      found.resize(order.size());
      EXPECT_TRUE(same(found, order)) << bins << " " << length;
      if (length == 0) continue;
      items[length - 9] = 3 * bins + 1;
      EXPECT_TRUE(throws_with(run, "key " + std::to_string(length - 9) + " of"));
    }
  }
}

}  // namespace
