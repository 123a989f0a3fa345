// SPDX-License-Identifier: Apache-2.0
// Outputs so large that CPUs write them past the caches.

#include <Kohort/device/permute.hpp>
#include <Kohort/device/scan.hpp>
#include <Kohort/device/select.hpp>

#include "support/whole_views.hpp"

#if !defined(KOHORT_TEST_EMULATOR) && !defined(KOHORT_TEST_DEVICE)
namespace {

using namespace Support;
using Word = std::uint64_t;

/// A little over 32 MiB of items.
constexpr int many = (4 << 20) + 13;

std::vector<Word> spread(int length) {
  std::vector<Word> items(length);
  for (int i = 0; i < length; ++i) items[i] = i * Word{0x9E3779B97F4A7C15} >> 40U;
  return items;
}

TEST(WholeStreams, OfSumsStartAndEndWithinLines) {
  auto items = spread(many);
  const Output<Word> out(many + 9, random_int(1, 7));
  Kohort::inclusive_scan(MainSpace(), Input<Word>(items).view(), out.view());
  std::inclusive_scan(items.begin(), items.end(), items.begin());
  EXPECT_TRUE(out.read() == padded(items, many + 9));
}

TEST(WholeStreams, OfSelectedItemsStopAtAShortOutput) {
  auto items = spread(2 * many);
  const Input<Word> in(items);
  std::erase_if(items, [](Word item) { return !IsOdd{}(item); });
  const auto room = static_cast<int>(items.size()) - 1001;
  const Output<Word> out(room + 9, random_int(1, 7));
  EXPECT_THROW(Kohort::copy_if(MainSpace(), in.view(),
                               Kokkos::subview(out.view(), std::pair(0, room)), IsOdd{}),
               std::length_error);
  items.resize(room);
  EXPECT_TRUE(out.read() == padded(items, room + 9));
}

TEST(WholeStreams, OfPermutedRowsComeFromNearAndFar) {
  const auto items = spread(many);
  auto order = indices(many);
  for (int i = 0; i < many; i += 37) std::swap(order[i], order[items[i] % many]);
  const Output<Word> own(items, random_int(1, 7));
  Kohort::permute(MainSpace(), Input<int>(order).view(), own.view());
  EXPECT_TRUE(own.read() == gathered(items, order));
}

}  // namespace
#endif
