// SPDX-License-Identifier: Apache-2.0
#pragma once

// Chooses the back end: by execution space for team operations, by side for handle-free ones.

#include <Kohort/backend/callable.hpp>
#include <Kohort/backend/cuda.hpp>
#include <Kohort/backend/hip.hpp>
#include <Kohort/backend/portable.hpp>
#include <Kohort/backend/sycl.hpp>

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
#elif defined(KOKKOS_ENABLE_HIP) && !defined(KOHORT_FORCE_PORTABLE)
// The width of a GPU that is not in the table is not known.
using DeviceLanes =
    std::conditional_t<amd_architecture == unknown_architecture, PortableBackend<true>, HipBackend>;
template <>
struct SelectBackend<Kokkos::HIP> {
  using type = DeviceLanes;
};
#elif defined(KOHORT_IMPL_SYCL_WIDTH) && !defined(KOHORT_FORCE_PORTABLE)
template <>
struct SelectBackend<Kokkos::SYCL> {
  using type = SyclBackend;
};
using DeviceLanes = SyclDeviceLanes;
#else
using DeviceLanes = PortableBackend<true>;
#endif

}  // namespace Kohort::inline KOHORT_MODE::Impl

// An override header specialises SelectBackend for its execution spaces and defines HostLanes.
#ifdef KOHORT_BACKEND_HEADER
// It may use these two names, as one written for 0.1 does.
#define KOHORT_FUNCTION KOHORT_IMPL_FUNCTION
namespace Kohort::inline KOHORT_MODE::Impl {
template <int Bytes>
using Word = Access<Bytes>;
}  // namespace Kohort::inline KOHORT_MODE::Impl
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
KOHORT_IMPL_FUNCTION Result with_lanes(const Work& work) {
  KOKKOS_IF_ON_DEVICE((return work(DeviceLanes{});))
  KOKKOS_IF_ON_HOST((return work(HostLanes{});))
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
