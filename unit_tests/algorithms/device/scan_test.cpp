// SPDX-License-Identifier: Apache-2.0
#include <Kohort/device/min_max.hpp>
#include <Kohort/device/scan.hpp>
#include <cmath>

#include "support/whole_views.hpp"

namespace {

using namespace Support;

template <class Space, class T>
std::vector<int> scan_lengths() {
  return whole_lengths(Kohort::Impl::ScratchTileShape<Backend<Space>, sizeof(T), T>::size,
                       long_length(sizeof(T), 400000));
}

KOHORT_TEST_SUITE(WholeScan, WholeCases);

TYPED_TEST(WholeScan, KeepsOperandsInOrder) {
  using T = typename TypeParam::T;
  using Space = typename TypeParam::Space;
  for (const int length : scan_lengths<Space, T>()) {
    SCOPED_TRACE(length);
    const auto items = random_items<T>(length);
    const Input<T> in(items, random_int(0, 1));
    const Output<T> out(length + 3, random_int(0, 1));
    const auto end =
        Kohort::inclusive_scan(busy_instance<Space>(), in.view(), out.view(), Compose{});
    auto expected = items;
    std::inclusive_scan(items.begin(), items.end(), expected.begin(), Compose{});
    EXPECT_EQ(index_of(end, out.view()), length);
    EXPECT_TRUE(same(out.read(), padded(expected, length + 3)));

    const T initial = random_items<T>(1)[0];
    EXPECT_EQ(Kohort::reduce(busy_instance<Space>(), in.view(), initial, Compose{}),
              std::accumulate(items.begin(), items.end(), initial, Compose{}));

    const Output<T> own(items);
    Kohort::exclusive_scan(busy_instance<Space>(), own.view(), own.view(), initial, Compose{});
    std::exclusive_scan(items.begin(), items.end(), expected.begin(), initial, Compose{});
    EXPECT_TRUE(same(own.read(), expected));
  }
}

// On a GPU, subgroups then have two tiles of these items that share their shuffles, and a third.
TEST(WholeSums, OfLongItemsKeepTheirOrderOverManyTiles) {
  const auto items = random_items<Bytes24>(2 * 512 * 512 + 300);
  const Bytes24 initial = random_items<Bytes24>(1)[0];
  EXPECT_TRUE(Kohort::reduce(busy_instance(), Input<Bytes24>(items).view(), initial, Compose{}) ==
              std::accumulate(items.begin(), items.end(), initial, Compose{}));
}

TEST(WholeSums, MatchTheStandardLibrary) {
  using T = std::uint32_t;
  for (const int length : scan_lengths<MainSpace, T>()) {
    SCOPED_TRACE(length);
    const auto items = random_items<T>(length);
    const Output<T> in(items, random_int(0, 4));
    const Output<T> out(length, random_int(0, 4));
    auto expected = items;
    Kohort::exclusive_scan(busy_instance(), in.view(), out.view(), T{5});
    std::exclusive_scan(items.begin(), items.end(), expected.begin(), T{5});
    EXPECT_TRUE(same(out.read(), expected));
    EXPECT_EQ(Kohort::reduce(busy_instance(), in.view()),
              std::accumulate(items.begin(), items.end(), T{0}));
    EXPECT_EQ(Kohort::transform_reduce(busy_instance(), in.view(), out.view(), T{1}),
              std::inner_product(items.begin(), items.end(), expected.begin(), T{1}));
    Kohort::inclusive_scan(busy_instance(), in.view(), in.view());
    std::inclusive_scan(items.begin(), items.end(), expected.begin());
    EXPECT_TRUE(same(in.read(), expected));
  }
}

TEST(WholeSums, AreFormedInTheInitialValuesTypeThroughStridedViews) {
  const int length = 40001;
  const Output<std::uint8_t> in(std::vector<std::uint8_t>(3 * length, 255));
  const Output<std::int64_t> out(2 * length);
  const std::int64_t initial = std::int64_t{1} << 40;
  Kohort::exclusive_scan(busy_instance(), in.every(3), out.every(2), initial);
  auto expected = padded<std::int64_t>({}, 2 * length);
  for (int i = 0; i < length; ++i) expected[2 * i] = initial + 255 * i;
  EXPECT_TRUE(same(out.read(), expected));
  EXPECT_EQ(Kohort::reduce(busy_instance(), in.every(3), initial), initial + 255 * length);
}

struct LastNonzero {
  KOKKOS_FUNCTION int operator()(int a, int b) const { return b != 0 ? b : a; }
};

struct Negate {
  KOKKOS_FUNCTION int operator()(int value) const { return -value; }
};

TEST(WholeSums, CarryTheLastNonzeroAcrossTiles) {
  std::vector<int> items(100000);
  items[0] = 5;
  items[70000] = 7;
  const Output<int> own(items);
  Kohort::transform_inclusive_scan(busy_instance(), own.view(), own.view(), LastNonzero{},
                                   Negate{});
  std::vector<int> expected(70000, -5);
  expected.resize(items.size(), -7);
  EXPECT_TRUE(same(own.read(), expected));
}

TEST(WholeSums, OfFlagsCountThem) {
  const Output<int> own(indices(8));
  Kohort::transform_inclusive_scan(busy_instance(), own.view(), own.view(), Kohort::Plus{},
                                   IsOdd{});
  EXPECT_TRUE(same(own.read(), {0, 1, 1, 2, 2, 3, 3, 4}));
}

TEST(WholeSums, OfFloatsGiveTheSameBitsInEveryRun) {
  std::vector<float> items;
  for (const int value : random_ints(long_length(sizeof(float), 400000), -999, 9999)) {
    items.push_back(static_cast<float>(value) / 7);
  }
  const Input<float> in(items);
  const Output<float> out(items.size());
  std::vector<float> first_scan;
  const float first_sum = Kohort::reduce(busy_instance(), in.view());
  const double exact = std::accumulate(items.begin(), items.end(), 0.0);
  EXPECT_NEAR(first_sum, exact, exact * 1e-4);
  for (int run = 0; run < 5; ++run) {
    Kohort::inclusive_scan(busy_instance(), in.view(), out.view());
    if (run == 0) first_scan = out.read();
    EXPECT_TRUE(same(out.read(), first_scan));
    EXPECT_EQ(Kohort::reduce(busy_instance(), in.view()), first_sum);
  }
  EXPECT_NEAR(first_scan.back(), exact, exact * 1e-3);
}

TEST(WholeExtremes, AreTheFirstOfEqualOnes) {
  for (const int length : whole_lengths(2048, 100000)) {
    const auto items = converted<double>(random_ints(length, 0, length / 8));
    const Input<double> in(items);
    EXPECT_EQ(index_of(Kohort::min_element(busy_instance(), in.view()), in.view()),
              std::min_element(items.begin(), items.end()) - items.begin());
    EXPECT_EQ(index_of(Kohort::max_element(busy_instance(), in.view()), in.view()),
              std::max_element(items.begin(), items.end()) - items.begin());
  }
  const Input<double> infinite(std::vector<double>(2, HUGE_VAL));
  EXPECT_EQ(index_of(Kohort::min_element(busy_instance(), infinite.view()), infinite.view()), 0);
}

TEST(WholeExtremes, SkipNaNs) {
  const auto check = [](const std::vector<double>& items, int low, int high) {
    const Input<double> in(items);
    EXPECT_EQ(index_of(Kohort::min_element(busy_instance(), in.view()), in.view()), low);
    EXPECT_EQ(index_of(Kohort::max_element(busy_instance(), in.view()), in.view()), high);
    const Output<double> out(items.size());
    Kohort::inclusive_scan(busy_instance(), in.view(), out.view(), Kohort::Max{});
    auto expected = items;
    std::inclusive_scan(items.begin(), items.end(), expected.begin(),
                        [](double a, double b) { return std::fmax(a, b); });
    EXPECT_TRUE(same(out.read(), expected));
    if (std::isnan(items[low])) return;
    EXPECT_EQ(Kohort::reduce(busy_instance(), in.view(), items[0], Kohort::Min{}), items[low]);
  };
  const int length = 10240;
  for (const int at : {0, 1, 32, 256, 1024, 2048, 5120, random_int(0, length - 4), length - 4}) {
    SCOPED_TRACE(at);
    std::vector<double> items(length, 5);
    items[at] = NAN;
    items[at + 1] = 1;
    items[at + 2] = 9;
    check(items, at + 1, at + 2);
    items.assign(length, NAN);
    items[at] = HUGE_VAL;
    check(items, at, at);
  }
  check(std::vector<double>(length, NAN), 0, 0);
}

}  // namespace
