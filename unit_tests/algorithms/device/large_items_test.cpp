// SPDX-License-Identifier: Apache-2.0
// Items that only CPUs take, up to the largest.

#if !defined(KOHORT_TEST_EMULATOR) && !defined(KOHORT_TEST_DEVICE)

#include <Kohort/device/permute.hpp>
#include <Kohort/device/scan.hpp>
#include <Kohort/device/select.hpp>
#include <Kohort/team/scan.hpp>
#include <Kohort/team/sort.hpp>
#include <numeric>

#include "support/teams.hpp"
#include "support/whole_views.hpp"

namespace {

using namespace Support;

template <std::size_t Size>
using Sized = Record<std::uint64_t, Size / 8>;
using Largest = Sized<Kohort::Impl::largest_item_bytes>;

template <class T>
void check_scan_and_selections(int length) {
  const auto items = random_items<T>(length);
  const Output<T> own(items), out(length), rest(length);
  auto expected = items;
  Kohort::inclusive_scan(MainSpace(), own.view(), out.view(), Compose{});
  std::inclusive_scan(items.begin(), items.end(), expected.begin(), Compose{});
  EXPECT_TRUE(same(out.read(), expected));

  std::vector<T> odd, even;
  std::partition_copy(items.begin(), items.end(), std::back_inserter(odd), std::back_inserter(even),
                      IsOdd{});
  const auto front = [](const Output<T>& output, const auto& end) {
    return std::vector<T>(output.data(), output.data() + index_of(end, output.view()));
  };
  EXPECT_TRUE(same(front(out, Kohort::copy_if(MainSpace(), own.view(), out.view(), IsOdd{})), odd));
  const auto ends =
      Kohort::partition_copy(MainSpace(), own.view(), own.view(), rest.view(), IsOdd{});
  EXPECT_TRUE(same(front(own, ends.first), odd));
  EXPECT_TRUE(same(front(rest, ends.second), even));
}

TEST(LargeItems, AreScannedAndSelected) {
  check_scan_and_selections<Largest>(20);
  // Enough for several workers, in blocks of a few items, and for streaming.
  check_scan_and_selections<Sized<8008>>(4200);
}

struct SortAndScan {
  View<int> keys;
  View<Largest> items;

  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& member) const {
    Kohort::sort_by_key_team(member, keys, items);
    Kohort::inclusive_scan(member, items, items, Compose{});
  }
};

TEST(LargeItems, AreSortedAndScannedByATeam) {
  const int length = 40;
  const auto keys = random_permutation(length);
  const auto items = random_items<Largest>(length);
  const Output<int> own_keys(keys);
  const Output<Largest> own(items);
  Trial<MainSpace>{MainSpace(), {1}, length}.run(SortAndScan{own_keys.view(), own.view()});
  auto expected = gathered(items, stable_order(keys, std::less<>()));
  std::inclusive_scan(expected.begin(), expected.end(), expected.begin(), Compose{});
  EXPECT_TRUE(same(own.read(), expected));
}

TEST(LargeItems, ArePermutedWhateverTheirSize) {
  struct Huge {
    char bytes[9 << 20];
  };
  std::vector<char> bytes(2 * sizeof(Huge));
  auto* items = reinterpret_cast<Huge*>(bytes.data());
  items[0].bytes[sizeof(Huge) - 1] = 7;
  Kohort::permute(MainSpace(), Input<int>({1, 0}).view(), View<Huge>(items, 2));
  EXPECT_EQ(items[0].bytes[sizeof(Huge) - 1], 0);
  EXPECT_EQ(items[1].bytes[sizeof(Huge) - 1], 7);
}

}  // namespace

#endif
