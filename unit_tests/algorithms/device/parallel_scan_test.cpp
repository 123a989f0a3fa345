// SPDX-License-Identifier: Apache-2.0
#include <Kohort/device/parallel_scan.hpp>

#include "support/whole_views.hpp"

namespace {

using namespace Support;

std::vector<int> some_lengths() { return {0, 1, 65, 4097, long_length(8, 40000) - 3}; }

/// Replaces counts by offsets, and counts its final calls.
struct Offsets {
  View<int> items;
  View<int> finals;

  KOKKOS_FUNCTION void operator()(int i, int& sum, bool is_final) const {
    const int count = items(i);
    if (is_final) {
      items(i) = sum;
      Kokkos::atomic_inc(&finals(i));
    }
    sum += count;
  }
};

std::vector<int> offsets_of(std::vector<int> counts) {
  std::exclusive_scan(counts.begin(), counts.end(), counts.begin(), 0);
  return counts;
}

TEST(ParallelScan, MakesOneFinalCallForEachIndex) {
  for (const int length : some_lengths()) {
    SCOPED_TRACE(length);
    const auto counts = random_ints(length, -9, 99);
    const Output<int> items(counts);
    const Output<int> finals(std::vector<int>(length, 0));
    int total = -1;
    Kohort::parallel_scan("offsets", busy_instance(), length, Offsets{items.view(), finals.view()},
                          total);
    EXPECT_EQ(total, std::accumulate(counts.begin(), counts.end(), 0));
    EXPECT_TRUE(same(items.read(), offsets_of(counts)));
    EXPECT_TRUE(same(finals.read(), std::vector<int>(length, 1)));

    const Output<int> again(counts);
    Kohort::Workspace workspace(busy_instance());
    const Result<int> result;
    Kohort::parallel_scan(workspace, length, Offsets{again.view(), finals.view()}, result.view());
    EXPECT_EQ(result.read(), total);
    EXPECT_TRUE(same(again.read(), offsets_of(counts)));
  }
  EXPECT_TRUE(throws_with([] { Kohort::parallel_scan(MainSpace(), -2, Offsets{}); }, "is -2"));
}

struct Chain {};
struct Unused {};

/// Has several tags, an identity that is not zero, and a join that does not commute.
struct Tagged {
  static constexpr std::uint64_t identity = std::uint64_t{1} << 32U;
  View<const std::uint64_t> in;
  View<std::uint64_t> out;
  int first;

  KOKKOS_FUNCTION void operator()(const Chain&, std::int64_t i, std::uint64_t& sum,
                                  const bool is_final) const {
    if (is_final) out(i - first) = sum;
    sum = Compose{}(sum, in(i - first));
  }
  void operator()(Unused, int, double&, bool) const = delete;
  KOKKOS_FUNCTION void init(Chain, std::uint64_t& sum) const { sum = identity; }
  KOKKOS_FUNCTION static void join(std::uint64_t& sum, const std::uint64_t& later) {
    sum = Compose{}(sum, later);
  }
};

#ifdef KOHORT_TEST_EMULATOR
/// Kokkos's policies do not take the emulator.
struct ChainPolicy {
  using work_tag = Chain;
  using index_type = int;
  MainSpace exec;
  int first;
  int last;

  const MainSpace& space() const { return exec; }
  int begin() const { return first; }
  int end() const { return last; }
};
#else
using ChainPolicy = Kokkos::RangePolicy<MainSpace, Chain, Kokkos::IndexType<int>>;
#endif

TEST(ParallelScan, FollowsTagsInitAndJoin) {
  for (const int length : some_lengths()) {
    SCOPED_TRACE(length);
    const auto items = random_items<std::uint64_t>(length);
    std::vector<std::uint64_t> expected{Tagged::identity};
    for (const auto item : items) expected.push_back(Compose{}(expected.back(), item));
    const Input<std::uint64_t> in(items);
    const Output<std::uint64_t> out(length);
    const int first = random_int(-50, 50);
    const Kokkos::View<std::uint64_t, Kokkos::HostSpace> total("total");
    Kohort::parallel_scan(ChainPolicy{busy_instance(), first, first + length},
                          Tagged{in.view(), out.view(), first}, total);
    EXPECT_EQ(total(), expected.back());
    expected.pop_back();
    EXPECT_TRUE(same(out.read(), expected));
  }
}

#ifndef KOHORT_TEST_EMULATOR

struct Counted {
  int value = 0;

  KOKKOS_DEFAULTED_FUNCTION Counted() = default;
  KOKKOS_FUNCTION Counted(const Counted& other) : value(other.value) {}  // NOLINT: not trivial
  KOKKOS_DEFAULTED_FUNCTION Counted& operator=(const Counted&) = default;
  KOKKOS_FUNCTION void operator+=(const Counted& other) { value += other.value; }
};

struct CountInClass {
  using execution_space = MainSpace;
  KOKKOS_FUNCTION void operator()(int, Counted& sum, bool) const { ++sum.value; }
};

double halves(const View<double>& out) {
  double total = 0;
  const auto body = KOKKOS_LAMBDA(int i, double& sum, bool is_final) {
    if (is_final) out(i) = sum;
    sum += 0.5;
  };
  Kohort::parallel_scan(Kokkos::RangePolicy<MainSpace>(0, out.size()), body);
  Kohort::parallel_scan("halves", Kokkos::RangePolicy<MainSpace>(0, out.size()), body, total);
  return total;
}

TEST(ParallelScan, TakesKokkossOwnForms) {
  const Output<double> out(3);
  EXPECT_EQ(halves(out.view()), 1.5);
  EXPECT_TRUE(same(out.read(), {0.0, 0.5, 1.0}));
  Counted total;
  Kohort::parallel_scan(std::size_t{5000}, CountInClass{}, total);
  EXPECT_EQ(total.value, 5000);
}

#endif

}  // namespace
