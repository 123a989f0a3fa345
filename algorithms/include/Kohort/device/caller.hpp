// SPDX-License-Identifier: Apache-2.0
#pragma once

// What a whole-View algorithm takes before its input.

#include <Kohort/concepts.hpp>
#include <Kohort/device/impl/forms.hpp>
#include <Kohort/device/workspace.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Concepts {

/// A Workspace. The call queues its work on the workspace's instance, and returns nothing.
template <class T>
concept WorkspaceCaller = Impl::is_workspace<Impl::RunnerOf<T>>;

/// Where a whole-View algorithm runs: an execution space instance, for which the call waits, or a
/// Workspace.
template <class T>
concept DeviceCaller =
    Kokkos::is_execution_space_v<std::remove_const_t<Impl::RunnerOf<T>>> || WorkspaceCaller<T>;

/// A View of rank 0, in which a call with a workspace leaves its result.
template <class T>
concept ResultView = View<T> && T::rank == 0;

}  // namespace Concepts
}  // namespace Kohort::inline KOHORT_MODE
