// SPDX-License-Identifier: Apache-2.0
// The CPU sorts on inputs that make them change their method.

#if !defined(KOHORT_TEST_EMULATOR) && !defined(KOHORT_TEST_DEVICE)
#include <Kohort/device/sort.hpp>

#include "support/whole_views.hpp"

namespace {

using namespace Support;

/// Numbers below 2^62.
std::vector<std::vector<std::int64_t>> shapes(int count) {
  std::vector<std::vector<std::int64_t>> all(12, std::vector<std::int64_t>(count));
  for (int i = 0; i < count; ++i) {
    const auto any = static_cast<std::int64_t>(random_bits() >> 2U);
    const auto among = [&](int distinct) { return any % distinct * 0x1234567890bLL; };
    all[0][i] = any >> random_int(0, 61);
    all[1][i] = among(20);
    all[2][i] = among(256);
    all[3][i] = among(257);
    all[4][i] = i == count - 300 || any % 499 == 0 ? any : among(5);
    all[5][i] = any % 2 == 0 ? 77 : any >> random_int(0, 40);
    all[6][i] = i / 3;
    all[7][i] = count - i;
    all[8][i] = (count - i) / 2;
    all[9][i] = i == count - 1 ? 0 : i + 1;
    all[10][i] = any % 50 == 0 ? any / 50 % count : i;
    all[11][i] = i < count / 10 || i > count / 10 * 9 ? any % count : i;
  }
  return all;
}

template <class Key, class Compare, class Convert>
void expect_stable_sorts(const Compare& compare, const Convert& convert) {
  for (const int count : {2, 97, 2049, 9000, 90000}) {
    int shape = 0;
    for (const auto& numbers : shapes(count)) {
      SCOPED_TRACE(std::to_string(count) + " of shape " + std::to_string(shape++));
      std::vector<Key> keys(count);
      std::transform(numbers.begin(), numbers.end(), keys.begin(), convert);
      const auto order = stable_order(keys, compare);
      const auto sort = [&](const auto&... arguments) {
        constexpr bool by_key = sizeof...(arguments) == 2;
        const auto on = [&](const auto& space) {
          if constexpr (by_key) {
            Kohort::sort_by_key(space, arguments..., compare);
          } else {
            Kohort::sort(space, arguments..., compare);
          }
        };
        random_int(0, 1) == 0 ? on(MainSpace()) : on(Single());
      };
      const Output<Key> alone(keys);
      sort(alone.view());
      EXPECT_TRUE(same(alone.read(), gathered(keys, order)));
      const Output<Key> paired(keys);
      const Output<int> places(indices(count));
      sort(paired.view(), places.view());
      EXPECT_TRUE(same(places.read(), order));
    }
  }
}

// Empty slots hold the bits of 0 and 1, so those keys are among the counted ones.
TEST(CpuSorts, CountFewKeysRightUnderEveryChosenHash) {
  using Counts = Kohort::Impl::KeyCounts<std::uint64_t>;
  std::vector<std::uint64_t> keys(Counts::most);
  for (std::uint64_t i = 0; i < keys.size(); ++i) keys[i] = i * i * i;
  Counts first;
  for (const auto key : keys) ASSERT_TRUE(first.add(key, 1));
  EXPECT_NE(first.best_factor(1000), first.best_factor(0));
  for (const int tries : {0, 2, 8, 64, 1000}) {
    Counts counts(first.best_factor(tries));
    for (int i = 0; i < 2 * Counts::most; ++i)
      ASSERT_TRUE(counts.add(keys[i % Counts::most], i + 1));
    EXPECT_FALSE(counts.add(2, 1));
    ASSERT_EQ(counts.size(), Counts::most);
    for (int i = 0; i < Counts::most; ++i) {
      EXPECT_EQ(counts[i].key, keys[i]);
      EXPECT_EQ(counts[i].count, 2 * i + 2 + Counts::most);
    }
  }
}

TEST(CpuSorts, AdaptToIntegers) {
  expect_stable_sorts<std::int64_t>(Kohort::Less{}, Kohort::Identity{});
}

// Both zeros occur, and must keep their order.
TEST(CpuSorts, AdaptToFloats) {
  expect_stable_sorts<float>(Kohort::Greater{}, [](std::int64_t number) {
    return number == 0 && random_int(0, 1) == 0 ? -0.0F : static_cast<float>(number);
  });
}

struct ByHalf {
  bool operator()(int a, int b) const { return a / 2 < b / 2; }
};

TEST(CpuSorts, AdaptUnderAComparator) {
  expect_stable_sorts<int>(
      ByHalf{}, [](std::int64_t number) { return static_cast<int>(number % INT32_MAX); });
}

TEST(CpuSorts, KeepTheOrderOfFewKeysThatDifferOutsideTheBits) {
  const auto keys = converted<std::int64_t>(random_ints(90000, 0, 63));
  const Output<std::int64_t> own(keys);
  Kohort::sort(MainSpace(), own.view(), Kohort::BitRange{2, 5});
  const auto by_bits = [](std::int64_t a, std::int64_t b) { return a / 4 % 8 < b / 4 % 8; };
  EXPECT_TRUE(same(own.read(), gathered(keys, stable_order(keys, by_bits))));
}

}  // namespace
#endif
