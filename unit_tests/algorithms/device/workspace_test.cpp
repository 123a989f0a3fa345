// SPDX-License-Identifier: Apache-2.0
// Workspaces in users' classes and in graphs.

#include <Kohort/device/graph.hpp>
#include <Kohort/device/offsets.hpp>
#include <Kohort/device/sort.hpp>

#include "support/whole_views.hpp"

// The emulator takes neither a RangePolicy nor a graph.
#ifndef KOHORT_TEST_EMULATOR
#include <Kokkos_Graph.hpp>

namespace {

using namespace Support;
using Workspace = Kohort::Workspace<MainSpace>;

struct Simulation {
  Workspace workspace;
  View<int> items;

  KOKKOS_FUNCTION void operator()(int i) const { items(i) = -items(i); }

  void step() const {
    Kokkos::parallel_for(Kokkos::RangePolicy<MainSpace>(workspace.space(), 0, items.size()), *this);
    Kohort::sort(workspace, items);
  }
};

TEST(Workspaces, AreHeldByValueAndSharedByCopies) {
  const Output<int> items(random_permutation(50000));
  const Simulation first{Workspace(), items.view()};
  Simulation copy = first;
  copy.step();
  EXPECT_GT(first.workspace.size(), 0U);
  const Workspace moved = std::move(copy.workspace);
  EXPECT_EQ(moved.size(), first.workspace.size());
  EXPECT_EQ(copy.workspace.size(), 0U);  // NOLINT(bugprone-use-after-move): its state is promised
  copy.step();
  Kokkos::fence();
  EXPECT_TRUE(same(items.read(), indices(50000)));
}

#if KOKKOS_VERSION >= 40700 && !defined(KOKKOS_ENABLE_SYCL)

struct Refill {
  View<int> counts;
  KOKKOS_FUNCTION void operator()(int i) const { counts(i) = 1 - i % 2; }
};

TEST(Workspaces, MakeCallsInAGraph) {
  constexpr int length = 60000;
  const Output<int> counts(length);
  const Output<int> offsets(length + 1);
  const Result<> total;
  const auto calls = [&](const Workspace& workspace) {
    Kohort::sort(workspace, counts.view());
    Kohort::offsets_from_counts(workspace, total.view(), counts.view(), offsets.view());
  };
  const MainSpace exec = Kokkos::Experimental::partition_space(MainSpace(), std::vector{1})[0];
  Kokkos::Experimental::Graph<MainSpace> graph;
  const Workspace workspace(exec);
  workspace.reserve(1 << 20);
  Kohort::then(graph.root_node().then_parallel_for(Kokkos::RangePolicy<MainSpace>(0, length),
                                                   Refill{counts.view()}),
               workspace, calls);
  for (int round = 0; round < 3; ++round) {
    Kokkos::deep_copy(offsets.view(), -1);
    graph.submit(exec);
    EXPECT_EQ(total.read(), length / 2);
    EXPECT_EQ(offsets.read()[length / 2 + 7], 7);
  }
  EXPECT_TRUE(throws_with([&] { workspace.reserve(2 << 20); }, "cannot reserve"));
}

#endif

}  // namespace

#endif
