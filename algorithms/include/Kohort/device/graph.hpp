// SPDX-License-Identifier: Apache-2.0
#pragma once

// Whole-View algorithms as nodes of a Kokkos::Graph.

#include <Kohort/backend/lock_addresses.hpp>
#include <Kohort/common/expect.hpp>
#include <Kohort/device/workspace.hpp>
#include <exception>
#include <memory>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

/// The node keeps this, and with it the workspace's memory and the Views that `calls` holds.
template <class Exec, class Calls>
struct GraphCalls {
  Workspace<Exec> workspace;
  Calls calls;
  std::shared_ptr<std::exception_ptr> error;

  /// On a CPU, each time that the graph runs.
  void operator()() const { calls(workspace); }

  /// On a GPU, once. An exception must wait until Kokkos has ended the recording.
  void operator()(const Exec&) const {
    try {
      calls(workspace);
    } catch (...) {
      *error = std::current_exception();
    }
  }
};

template <class Node, class Exec, class Calls>
auto add_to_graph(const Node& node, const GraphCalls<Exec, Calls>& calls) {
  [[maybe_unused]] const Exec& exec = calls.workspace.space();
  if constexpr (!BackendFor<Exec>::is_gpu) {
    static_assert(
        requires { node.then_host("", calls); }, "Kohort::then needs Kokkos 4.7 or later");
    return node.then_host("Kohort::then", calls);
  } else if constexpr (requires { node.cuda_capture(exec, calls); }) {
    return node.cuda_capture(exec, calls);
  } else if constexpr (requires { node.hip_capture(exec, calls); }) {
    return node.hip_capture(exec, calls);
  } else {
    static_assert(
        requires { node.sycl_capture(exec, calls); },
        "Kohort::then needs a Kokkos that can record a stream: 4.7 or later");
    return node.sycl_capture(exec, calls);
  }
}

}  // namespace Impl

/// Adds a node after `node` in a Kokkos::Graph, and returns it. The host function
/// `calls(workspace)` makes whole-View calls with that workspace. A GPU records their kernels now,
/// and a CPU calls it each time that the graph runs. The workspace never grows again, so first
/// `reserve` what the calls need, or make them once. On a GPU it needs an instance with a stream of
/// its own. Needs Kokkos 4.7 or later.
template <class Node, class Exec, class Calls>
auto then(const Node& node, const Workspace<Exec>& workspace, const Calls& calls) {
  KOHORT_IMPL_EXPECT((std::is_invocable_v<const Calls&, const Workspace<Exec>&>), then, calls,
                     "must take (const Kohort::Workspace<Exec>&)");
  if constexpr (Impl::BackendFor<Exec>::is_gpu) Impl::copy_lock_addresses();
  workspace.impl_storage().fix(workspace.space());
  const auto error = std::make_shared<std::exception_ptr>();
  auto added = Impl::add_to_graph(node, Impl::GraphCalls<Exec, Calls>{workspace, calls, error});
  if (*error) std::rethrow_exception(*error);
  return added;
}

}  // namespace Kohort::inline KOHORT_MODE
