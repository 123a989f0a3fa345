// SPDX-License-Identifier: Apache-2.0
// Whole-View algorithms on sequences that lie in no single View.

#include <Kohort/device/argsort.hpp>
#include <Kohort/device/by_key.hpp>
#include <Kohort/device/histogram.hpp>
#include <Kohort/device/merge.hpp>
#include <Kohort/device/min_max.hpp>
#include <Kohort/device/scan.hpp>
#include <Kohort/device/segmented_reduce.hpp>
#include <Kohort/device/segmented_sort.hpp>
#include <Kohort/sequences.hpp>
#include <Kokkos_DynamicView.hpp>

#include "support/whole_views.hpp"

namespace {

using namespace Support;
using Pair = Kohort::Tuple<int, int>;

std::vector<int> some_lengths() { return {0, 1, 300, long_length(32, 12000) - 3}; }

struct Remainder {
  KOKKOS_FUNCTION int operator()(std::int64_t i) const { return static_cast<int>(i % 7); }
};

struct StoreDoubled {
  View<int> out;
  KOKKOS_FUNCTION void operator()(std::int64_t i, int item) const { out(i) = 2 * item; }
};

struct FirstIsOdd {
  KOKKOS_FUNCTION bool operator()(const Pair& pair) const {
    const auto [first, second] = pair;
    return (first & 1) != 0 && second >= 0;
  }
};

struct Particle {
  double mass;
  int cell;
  int id;
  Particle(int key, int index = 0) : mass(index), cell(key), id(index) {}  // NOLINT: from a key
};

struct CellOf {
  template <class P>
  KOKKOS_FUNCTION auto& operator()(P& particle) const {
    return particle.cell;
  }
};

std::vector<Particle> particles_in(const std::vector<int>& cells) {
  std::vector<Particle> all;
  for (const int cell : cells) all.emplace_back(cell, static_cast<int>(all.size()));
  return all;
}

TEST(Lazy, FunctionsServeAsInputsAndOutputs) {
  for (const int length : some_lengths()) {
    SCOPED_TRACE(length);
    const auto items = Kohort::indexed(length, Remainder{});
    std::vector<int> doubled;
    int total = 0;
    for (int i = 0; i < length; ++i) doubled.push_back(2 * (total += i % 7));
    const Output<int> out(length);
    const auto to = Kohort::sink(StoreDoubled{out.view()});
    EXPECT_EQ(Kohort::inclusive_scan(busy_instance(), items, to).index(), length);
    EXPECT_TRUE(same(out.read(), doubled));
    EXPECT_EQ(Kohort::reduce(busy_instance(), items), total);
    EXPECT_EQ(Kohort::max_element(busy_instance(), items).index(), std::clamp(length - 1, 0, 6));

    const Output<int> counts(7);
    Kohort::histogram(busy_instance(), items, counts.view());
    EXPECT_EQ(counts.read()[0], (length + 6) / 7);
    const Input<int> offsets({0, length / 2, length});
    const Output<int> sums(2);
    Kohort::segmented_reduce(busy_instance(), offsets.view(), items,
                             Kohort::sink(StoreDoubled{sums.view()}));
    EXPECT_EQ(sums.read()[0] + sums.read()[1], 2 * total);
  }
}

TEST(Lazy, ZipsAreSelectedInPlaceAndPartlyDiscarded) {
  for (const int length : some_lengths()) {
    SCOPED_TRACE(length);
    const auto keys = random_runs(length, 9, 4);
    std::vector<int> kept;
    for (int i = 0; i < length; ++i) {
      if (keys[i] % 2 != 0) kept.push_back(i);
    }
    const Output<int> a(keys);
    const Output<int> b(indices(length));
    const auto both = Kohort::zip(a.view(), b.view());
    const Output<int> list(kept.size());
    Kohort::copy_if(busy_instance(), both, Kohort::zip(Kohort::discard, list.view()), FirstIsOdd{});
    EXPECT_TRUE(same(list.read(), kept));

    auto runs = keys;
    runs.erase(std::unique(runs.begin(), runs.end()), runs.end());
    EXPECT_EQ(Kohort::run_length_encode(busy_instance(), a.view(), Kohort::discard, Kohort::discard)
                  .first.index(),
              std::ssize(runs));

    EXPECT_EQ(Kohort::copy_if(busy_instance(), both, both, FirstIsOdd{}).index(), std::ssize(kept));
    auto moved = a.read();
    moved.resize(kept.size());
    EXPECT_TRUE(same(moved, gathered(keys, kept)));
  }
}

TEST(Lazy, SortsGoByAPointerToAMember) {
  const auto keys = random_ints(300, -40, 40);
  const Output<Particle> particles(particles_in(keys));
  Kohort::sort(busy_instance(), particles.view(), Kohort::order_by(&Particle::cell));
  EXPECT_TRUE(
      same(particles.read(), gathered(particles_in(keys), stable_order(keys, std::less<>()))));
}

TEST(Tuples, CompareByTheirFirstPartThatDiffers) {
  const Kohort::Tuple low(1, 9.0), high(2, 0.0), same_as_low(1, 9.0);
  EXPECT_TRUE(low <= high && high >= low && low <= same_as_low && low >= same_as_low);
  EXPECT_FALSE(high <= low || low >= high);
}

TEST(Lazy, SortsTakeZipsAndProjections) {
  for (const int length : some_lengths()) {
    SCOPED_TRACE(length);
    const auto keys = random_ints(length, -40, 40);
    const auto order = stable_order(keys, std::less<>());
    const Output<int> a(keys);
    const Output<int> b(indices(length));
    Kohort::sort(busy_instance(), Kohort::zip(a.view(), b.view()));
    EXPECT_TRUE(same(a.read(), gathered(keys, order)));
    EXPECT_TRUE(same(b.read(), order));

    const Output<Particle> particles(particles_in(keys));
    const Output<int> found(length);
    Kohort::argsort(busy_instance(), particles.view(), found.view(), Kohort::order_by(CellOf{}));
    EXPECT_TRUE(same(found.read(), order));
    EXPECT_TRUE(same(particles.read(), particles_in(keys)));
    Kohort::sort(busy_instance(), particles.view(), Kohort::order_by(CellOf{}, Kohort::Greater{}));
    EXPECT_TRUE(
        same(particles.read(), gathered(particles_in(keys), stable_order(keys, std::greater<>()))));

    // Only the member moves.
    const Output<Particle> members(particles_in(keys));
    const Input<int> row({0, length});
    Kohort::segmented_sort(busy_instance(), row.view(),
                           Kohort::transformed(members.view(), CellOf{}));
    EXPECT_TRUE(same(members.read(), particles_in(gathered(keys, order))));
  }
}

TEST(Lazy, GathersAndScattersCheckTheirIndicesFirst) {
  const int length = 9000;
  const auto items = random_ints(length, 0, 99);
  auto order = random_permutation(length);
  const Input<int> in(items);
  const Output<int> out(length);
  const auto scan = [&](const View<const int>& from, const View<const int>& list) {
    Kohort::inclusive_scan(busy_instance(), Kohort::gathered(from, list),
                           Kohort::gathered(out.view(), list));
  };
  const Input<int> list(order);
  scan(in.view(), list.view());
  auto sums = gathered(items, order);
  std::partial_sum(sums.begin(), sums.end(), sums.begin());
  const auto scattered = out.read();
  EXPECT_TRUE(same(gathered(scattered, order), sums));

  EXPECT_TRUE(throws_with([&] { scan(out.view(), list.view()); }, "overlaps"));
  order[8000] = length;
  order[8500] = -1;
  EXPECT_TRUE(throws_with([&] { scan(in.view(), Input<int>(order).view()); },
                          "index 8000 of the gathered input is not among its 9000 items"));
  EXPECT_TRUE(same(out.read(), scattered));
  EXPECT_TRUE(throws_with([&] { Kohort::zip(in.view(), View<int>()); }, "9000 and 0"));
}

TEST(Lazy, DynamicViewsAreSequences) {
  const int length = 3000;
  Kokkos::Experimental::DynamicView<int*, MemorySpace> chunks("chunks", 256, 2 * length);
  chunks.resize_serial(length);
  auto items = random_ints(length, 0, 999);
  std::sort(items.begin(), items.begin() + 1000);
  std::sort(items.begin() + 1000, items.end());
  const Input<int> in(items);
  const auto first = Kokkos::subview(in.view(), std::pair(0, 1000));
  const auto second = Kokkos::subview(in.view(), std::pair(1000, length));
  Kohort::merge(busy_instance(), first, second, chunks);
  const Output<int> out(length);
  const auto end = Kohort::unique_copy(busy_instance(), chunks, out.view());
  std::sort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());
  EXPECT_EQ(index_of(end, out.view()), std::ssize(items));
  EXPECT_TRUE(same(out.read(), padded(items, length)));
}

}  // namespace
