// SPDX-License-Identifier: Apache-2.0
#include <Kohort/keyed.hpp>
#include <Kohort/load.hpp>
#include <Kohort/merged.hpp>
#include <Kohort/store.hpp>
#include <Kokkos_ScatterView.hpp>

#include "support/spaces.hpp"

namespace {
using namespace Support;
namespace Scatter = Kokkos::Experimental;

using Plan = Kohort::Plan<MainSpace, Kohort::DeviceShape<64, 4>, Kohort::HostShape<1, 64>>;
constexpr int bins = 37;
constexpr int length = 5000;

/// A ScatterView needs one of Kokkos's own spaces.
#ifdef KOHORT_TEST_EMULATOR
using Device = Kokkos::DefaultHostExecutionSpace::device_type;
#else
using Device = MainSpace::device_type;
#endif

template <class Data, class Layout = Kokkos::LayoutRight>
using AtomicView = Kokkos::View<Data, Layout, Device, Kokkos::MemoryTraits<Kokkos::Atomic>>;

template <class Op, class Duplication, class Contribution>
using Scattered =
    Scatter::ScatterView<int*, Kokkos::LayoutRight, Device, Op, Duplication, Contribution>;

/// Calls `kernel(team, tile of keys)` for each tile.
template <class Kernel>
struct OnTiles {
  View<const int> keys;
  Kernel kernel;

  KOKKOS_FUNCTION void operator()(const Plan::member_type& member) const {
    const auto team = Plan::team(member);
    kernel(team, Kohort::load<Kohort::Striped>(team, keys, team.span(length)));
  }
};

template <class Kernel>
void run(const std::vector<int>& keys, const Kernel& kernel) {
  const Input<int> in(keys);
  launch(Plan::policy(MainSpace(), length), OnTiles<Kernel>{in.view(), kernel});
}

using Keys = Plan::tile_type<int, Kohort::Striped>;

std::vector<int> counts_of(const std::vector<int>& keys) {
  std::vector<int> counts(bins);
  for (const int key : keys) ++counts[key];
  return counts;
}

/// Only the emulator counts them.
void expect_atomics([[maybe_unused]] std::int64_t least, [[maybe_unused]] std::int64_t most) {
#ifdef KOHORT_TEST_EMULATOR
  EXPECT_GE(Emulator::atomics_issued(), least);
  EXPECT_LE(Emulator::atomics_issued(), most);
#endif
}

struct UpdateViews {
  Kohort::MergedView<AtomicView<int**, Kokkos::LayoutLeft>> table;
  Kohort::MergedView<Kokkos::View<int, Device>> total;
  int* slots;

  KOKKOS_FUNCTION void operator()(const Plan::team_type&, const Keys& keys) const {
    Kohort::for_each_index(keys, [&](int i) {
      const int key = keys[i];
      table(key, 0) += 5;
      table(key, 0) -= 2;
      ++table(key, 1);
      --table(key, 2);
      table(key, 2)--;
      table(key, 3) |= 6;
      table(key, 4) &= 6;
      Kohort::atomic_max(table(key, 5).address(), key);
      slots[total()++] = key;
    });
  }
};

TEST(Merged, ViewsOfAnyRankTakeEveryUpdate) {
  const auto keys = random_runs(length, bins, 200);
  const auto counts = counts_of(keys);
  std::vector<int> expected(6 * bins, 3);
  const Output<int> table(expected), total(std::vector{0}), slots(length);
  run(keys,
      UpdateViews{Kohort::merged(AtomicView<int**, Kokkos::LayoutLeft>(table.data(), bins, 6)),
                  Kohort::merged(Kokkos::View<int, Device>(total.data())), slots.data()});
  expect_atomics(9, 9 * length / 8);
  for (int key = 0; key < bins; ++key) {
    const int count = counts[key];
    const int row[] = {3 + 3 * count, 3 + count, 3 - 2 * count, 7, 2, std::max(3, key)};
    for (int j = 0; j < 6 && count != 0; ++j) expected[j * bins + key] = row[j];
  }
  EXPECT_TRUE(same(table.read(), expected));
  EXPECT_TRUE(same_in_any_order(slots.read(), keys));
}

struct KeyedOnView {
  AtomicView<int*, Kokkos::LayoutStride> counts;

  KOKKOS_FUNCTION void operator()(const Plan::team_type& team, const Keys& keys) const {
    Kohort::keyed_add(team, keys, keys, counts);
    Kohort::keyed_inc(team, keys, counts);
    Kohort::keyed_fetch_inc(team, keys, counts);
  }
};

TEST(Merged, KeyedUpdatesTakeAStridedAtomicView) {
  const auto keys = random_runs(length, bins, 200);
  std::vector<int> expected(2 * bins);
  const Output<int> out(expected);
  run(keys, KeyedOnView{decltype(KeyedOnView::counts)(out.data(), Kokkos::LayoutStride(bins, 2))});
  for (const int key : keys) expected[2 * key] += key + 2;
  EXPECT_TRUE(same(out.read(), expected));
}

template <class Target, class Contribution>
struct ScatterSums {
  Target target;

  KOKKOS_FUNCTION void operator()(const Plan::team_type& team, const Keys& keys) const {
    const auto access = target.template access<Contribution>();
    const auto sums = Kohort::merged(access);
    Kohort::for_each_index(keys, [&](int i) {
      sums(keys[i]) += 9;
      sums(keys[i]) -= 2;
      ++sums(keys[i]);
      sums(keys[i])--;
    });
    Kohort::keyed_add(team, keys, keys, access);
    Kohort::keyed_inc(team, keys, access);
  }
};

template <class Target>
struct ScatterUpdates {
  Target target;

  KOKKOS_FUNCTION void operator()(const Plan::team_type&, const Keys& keys) const {
    const auto extremes = Kohort::merged(target.access());
    Kohort::for_each_index(keys, [&](int i) { extremes(keys[i] / 2).update(keys[i] % 2 * 2 - 1); });
  }
};

/// The result of a kernel that scatters into `bins` items of `initial`.
template <class Kernel>
std::vector<int> scatter(const std::vector<int>& keys, int initial) {
  const Output<int> out(std::vector<int>(bins, initial));
  const Kokkos::View<int*, Kokkos::LayoutRight, Device> view(out.data(), bins);
  const decltype(Kernel::target) target(view);
  run(keys, Kernel{target});
  target.contribute_into(view);
  Kokkos::fence();
  return out.read();
}

template <class Duplication, class Default, class Contribution>
void check_sums(std::int64_t least_atomics, std::int64_t most_atomics) {
  const auto keys = random_runs(length, bins, 200);
  std::vector<int> expected(bins);
  for (const int key : keys) expected[key] += 8 + key;
  using Target = Scattered<Scatter::ScatterSum, Duplication, Default>;
  EXPECT_TRUE(same(scatter<ScatterSums<Target, Contribution>>(keys, 0), expected));
  expect_atomics(least_atomics, most_atomics);
}

TEST(Merged, AnAtomicAccessMergesWhateverTheScatterViewsDefault) {
  check_sums<Scatter::ScatterNonDuplicated, Scatter::ScatterNonAtomic, Scatter::ScatterAtomic>(
      6, 6 * length / 8);
}

#ifndef KOHORT_TEST_DEVICE
TEST(Merged, ADuplicatedScatterViewStaysWithoutAtomics) {
  check_sums<Scatter::ScatterDuplicated, Scatter::ScatterNonAtomic, Scatter::ScatterNonAtomic>(0,
                                                                                               0);
}
#endif

template <class Op, class Combine>
void check_updates(int initial) {
  const auto keys = random_runs(length, bins, 20);
  std::vector<int> expected(bins, initial);
  for (const int key : keys) expected[key / 2] = Combine{}(expected[key / 2], key % 2 * 2 - 1);
  using Target = Scattered<Op, Scatter::ScatterNonDuplicated, Scatter::ScatterAtomic>;
  EXPECT_TRUE(same(scatter<ScatterUpdates<Target>>(keys, initial), expected));
}

TEST(Merged, UpdateFollowsTheScatterViewsOperation) {
  check_updates<Scatter::ScatterMin, Kohort::Min>(5);
  check_updates<Scatter::ScatterMax, Kohort::Max>(-5);
#if KOKKOS_VERSION >= 50200  // Kokkos's own atomic product does not compile in earlier ones.
  check_updates<Scatter::ScatterProd, Kohort::Multiplies>(5);
#endif
}

}  // namespace
