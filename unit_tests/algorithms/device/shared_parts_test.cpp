// SPDX-License-Identifier: Apache-2.0
// How a CPU's workers help one another.

#if !defined(KOHORT_TEST_EMULATOR) && !defined(KOHORT_TEST_DEVICE)
#include <Kohort/device/histogram.hpp>
#include <Kohort/device/launch/shared_parts.hpp>
#include <thread>

#include "support/whole_views.hpp"

namespace {

using namespace Support;
using Kohort::Impl::SharedParts;
using Kohort::Impl::Stretch;

constexpr std::int64_t long_part = 4 * SharedParts::step;

std::vector<Stretch> taken_by(SharedParts& parts, int worker) {
  std::vector<Stretch> taken;
  parts.take(worker, [&](const Stretch& stretch) { taken.push_back(stretch); });
  return taken;
}

void expect_cover(std::vector<Stretch> all, std::int64_t count) {
  std::sort(all.begin(), all.end(), [](auto& a, auto& b) { return a.begin < b.begin; });
  std::int64_t end = 0;
  for (const Stretch& stretch : all) ASSERT_EQ(stretch.begin, std::exchange(end, stretch.end));
  EXPECT_EQ(end, count);
}

TEST(SharedParts, GiveOutEachItemOnce) {
  for (const int workers : {1, 2, 7, 64, 65, 200}) {
    for (const std::int64_t each : {std::int64_t{300}, long_part, long_part + 1001}) {
      const std::int64_t count = each * workers + 3;
      SharedParts parts(count, workers, true);
      std::vector<std::vector<Stretch>> taken(workers);
      std::vector<std::thread> threads;
      threads.reserve(workers);
      for (int worker = 0; worker < workers; ++worker)
        threads.emplace_back([&, worker] { taken[worker] = taken_by(parts, worker); });
      std::vector<Stretch> all;
      for (int worker = 0; worker < workers; ++worker) {
        threads[worker].join();
        all.insert(all.end(), taken[worker].begin(), taken[worker].end());
      }
      expect_cover(all, count);
    }
  }
}

TEST(SharedParts, AnEarlyWorkerStartsAtHomeAndTakesAll) {
  constexpr std::int64_t part = std::int64_t{1} << 30;
  SharedParts parts(3 * part, 3, true);
  const auto taken = taken_by(parts, 2);
  EXPECT_EQ(taken[0].begin, 2 * part);
  expect_cover(taken, 3 * part);
  EXPECT_TRUE(taken_by(parts, 0).empty());
}

TEST(SharedParts, StayFixedIfNoneMayHelp) {
  SharedParts parts(3 * long_part, 3, false);
  const auto taken = taken_by(parts, 1);
  ASSERT_EQ(taken.size(), 1U);
  EXPECT_EQ(taken[0].begin, long_part);
  EXPECT_EQ(taken[0].end, 2 * long_part);
}

TEST(SharedParts, LetAHistogramCountEachSampleOnce) {
  const int length = static_cast<int>(long_part) * MainSpace().concurrency() + 1234;
  for (const int bins : {256, 2 * length}) {
    auto samples = random_ints(length, 0, bins - 1);
    std::vector<int> counts(bins);
    for (int i = 0; i < length; ++i) ++counts[samples[i] %= i < length / 2 ? 3 : bins];
    const Output<int> counted(bins);
    Kohort::histogram(MainSpace(), Input<int>(samples).view(), counted.view());
    EXPECT_TRUE(same(counted.read(), counts));
  }
}

}  // namespace
#endif
