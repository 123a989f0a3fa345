// SPDX-License-Identifier: Apache-2.0
// What a back end that launches kernels itself must do as Kokkos does. No test here launches one
// through Kokkos first.

#ifdef KOHORT_TEST_DEVICE

#include <Kohort/device/histogram.hpp>
#include <Kohort/device/reduce.hpp>

#include "support/whole_views.hpp"

namespace {

using namespace Support;

#ifndef KOKKOS_ENABLE_SYCL
struct Wide {
  std::int64_t parts[4];
};

/// Makes an atomic that takes one of Kokkos's locks.
struct Swap {
  Wide* place;

  KOKKOS_FUNCTION std::int64_t operator()(int item) const {
    const Wide old = Kokkos::atomic_exchange(place, Wide{{item, item, item, item}});
    return old.parts[0] == old.parts[3] ? 1 : 0;
  }
};

TEST(WholeLaunches, LetFunctionsTakeLocks) {
  const Output<Wide> place(std::vector<Wide>(1));
  EXPECT_EQ(Kohort::transform_reduce(MainSpace(), Input<int>(indices(500)).view(), std::int64_t{0},
                                     Kohort::Plus{}, Swap{place.data()}),
            500);
}
#endif

template <int Size>
struct Table {
  int values[Size];

  KOKKOS_FUNCTION int operator()(int item) const { return values[item % Size]; }
};

template <int Size>
void expect_looked_up() {
  const auto items = random_ints(100000, 0, 99999);
  Table<Size> table{};
  for (int& value : table.values) value = random_int(0, 9);
  std::vector<int> expected(10);
  int total = 0;
  for (const int item : items) {
    ++expected[table(item)];
    total += table(item);
  }
  const Input<int> in(items);
  const Output<int> counts(10);
  Kohort::histogram(MainSpace(), in.view(), counts.view(), table);
  EXPECT_TRUE(same(counts.read(), expected));
  EXPECT_EQ(Kohort::transform_reduce(MainSpace(), in.view(), 0, Kohort::Plus{}, table), total);
}

// With launch bounds, Kokkos 5.0 itself takes no kernel of over 32 KiB.
TEST(WholeLaunches, PassLargeFunctions) {
  expect_looked_up<900>();
  expect_looked_up<1100>();
  expect_looked_up<7000>();
}

}  // namespace
#endif
