// SPDX-License-Identifier: Apache-2.0
// Searches, selections by rank and calls on ranges, from functions and into sinks.

#include <Kohort/device/adjacent_difference.hpp>
#include <Kohort/device/batched_copy.hpp>
#include <Kohort/device/bounds.hpp>
#include <Kohort/device/merge.hpp>
#include <Kohort/device/nth_element.hpp>
#include <Kohort/device/segmented_scan.hpp>
#include <Kohort/device/top_k.hpp>
#include <Kohort/sequences.hpp>

#include "support/whole_views.hpp"

namespace {

using namespace Support;

constexpr int length = 9000;

struct Multiples {
  int factor;

  KOKKOS_FUNCTION int operator()(std::int64_t i) const { return factor * static_cast<int>(i); }
};

auto multiples(int count, int factor) { return Kohort::indexed(count, Multiples{factor}); }

struct WriteTo {
  int* items;

  KOKKOS_FUNCTION void operator()(std::int64_t i, std::int64_t item) const {
    items[i] = static_cast<int>(item);
  }
};

/// `write(sink)` gives it `expected(i)` for each i below `count`.
template <class Write, class Expected>
void expect_sunk(int count, const Write& write, const Expected& expected) {
  const Output<int> out(count);
  write(Kohort::sink(WriteTo{out.data()}));
  auto items = indices(count);
  for (int& item : items) item = expected(item);
  EXPECT_TRUE(same(out.read(), items));
}

TEST(LazySearches, ReadFunctionsAndWriteToSinks) {
  const auto space = busy_instance();
  const auto evens = multiples(length, 2);
  const auto all = multiples(length, 1);
  expect_sunk(
      length, [&](const auto& out) { Kohort::adjacent_difference(space, evens, out); },
      [](int i) { return i == 0 ? 0 : 2; });
  expect_sunk(
      length, [&](const auto& out) { Kohort::lower_bound(space, evens, all, out); },
      [](int i) { return (i + 1) / 2; });
  expect_sunk(
      2 * length,
      [&](const auto& out) {
        Kohort::merge_by_key(space, all, evens, all, all, Kohort::discard, out);
      },
      [](int i) { return i % 2 == 0 ? i : i / 2; });
  expect_sunk(
      5, [&](const auto& out) { Kohort::top_k_indices(space, evens, 5, out); },
      [](int i) { return length - 1 - i; });
  const auto thirds = multiples(length / 3 + 1, 3);
  expect_sunk(
      length, [&](const auto& out) { Kohort::segmented_inclusive_scan(space, thirds, all, out); },
      [](int i) { return (i % 3 + 1) * (2 * i - i % 3) / 2; });
  const Input<int> lengths(std::vector<int>(length / 3, 3));
  expect_sunk(
      length,
      [&](const auto& out) {
        Kohort::batched_copy(space, evens, out, thirds, thirds, lengths.view());
      },
      [](int i) { return 2 * i; });
}

TEST(LazyNthElement, ReordersAGather) {
  const auto order = random_permutation(length);
  const Input<int> places(order);
  const Output<int> keys(indices(length));
  Kohort::nth_element(busy_instance(), Kohort::gathered(keys.view(), places.view()), 1234);
  const auto after = gathered(keys.read(), order);
  EXPECT_TRUE(same_in_any_order(after, order));
  EXPECT_EQ(after[1234], 1234);
  EXPECT_EQ(*std::max_element(after.begin(), after.begin() + 1234), 1233);
}

}  // namespace
