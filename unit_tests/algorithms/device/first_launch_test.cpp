// SPDX-License-Identifier: Apache-2.0
// A graph that records a source file's first launch. Another test in this file would spoil that.

#include <Kohort/device/graph.hpp>
#include <Kohort/device/sort.hpp>

#include "support/whole_views.hpp"

#if KOKKOS_VERSION >= 40700 && !defined(KOKKOS_ENABLE_SYCL) && !defined(KOHORT_TEST_EMULATOR)
#include <Kokkos_Graph.hpp>

namespace {

using namespace Support;
using Workspace = Kohort::Workspace<MainSpace>;

/// No other file has the kernels for this type.
struct OwnOrder {
  KOKKOS_FUNCTION bool operator()(int a, int b) const { return a < b; }
};

TEST(FirstLaunch, MayBeRecordedInAGraph) {
  constexpr int length = 1500000;
  const Output<int> compared(random_permutation(length));
  const Output<int> numbers(random_permutation(length));
  const MainSpace exec = Kokkos::Experimental::partition_space(MainSpace(), std::vector{1})[0];
  Kokkos::Experimental::Graph<MainSpace> graph;
  const Workspace workspace(exec);
  workspace.reserve(1 << 24);
  Kohort::then(graph.root_node(), workspace, [&](const Workspace& own) {
    Kohort::sort(own, compared.view(), OwnOrder{});
    // On CUDA, only these passes are launched by Kokkos.
    Kohort::sort(own, numbers.view());
  });
  graph.submit(exec);
  exec.fence();
  EXPECT_TRUE(same(compared.read(), indices(length)));
  EXPECT_TRUE(same(numbers.read(), indices(length)));
}

}  // namespace

#endif
