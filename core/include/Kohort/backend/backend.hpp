// SPDX-License-Identifier: Apache-2.0
#pragma once

// Chooses the back end: by execution space for team operations, by side for handle-free ones.

#include <Kohort/backend/callable.hpp>
#include <Kohort/backend/cuda.hpp>
#include <Kohort/backend/portable.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Exec>
struct SelectBackend {
  using type = PortableBackend<!std::is_same_v<typename Exec::memory_space, Kokkos::HostSpace>>;
};

#if defined(KOKKOS_ENABLE_CUDA) && !defined(KOHORT_FORCE_PORTABLE)
template <>
struct SelectBackend<Kokkos::Cuda> {
  using type = CudaBackend;
};
using DeviceLanes = CudaBackend;
#else
using DeviceLanes = PortableBackend<true>;
#endif

}  // namespace Kohort::inline KOHORT_MODE::Impl

// An override header specialises SelectBackend for its execution spaces and defines HostLanes.
#ifdef KOHORT_BACKEND_HEADER
#include KOHORT_BACKEND_HEADER
#else
namespace Kohort::inline KOHORT_MODE::Impl {
using HostLanes = PortableBackend<false>;
}  // namespace Kohort::inline KOHORT_MODE::Impl
#endif

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Exec>
using BackendFor = typename SelectBackend<Exec>::type;

template <class Member>
using BackendOf = BackendFor<typename Member::execution_space>;

/// Returns `work(backend)` for the back end of the side that the caller runs on.
template <class Result, class Work>
KOHORT_FUNCTION Result with_lanes(const Work& work) {
  KOKKOS_IF_ON_DEVICE((return work(DeviceLanes{});))
  KOKKOS_IF_ON_HOST((return work(HostLanes{});))
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
