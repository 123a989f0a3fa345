// SPDX-License-Identifier: Apache-2.0
#pragma once

// Which GPU the default execution space runs on.

#include <Kokkos_Core.hpp>
#include <string>

namespace Bench {

/// `address` tells apart the GPUs of one host.
struct Gpu {
  std::string name, address;
};

/// Both are empty if there is none.
inline Gpu default_gpu() {
  [[maybe_unused]] char address[32] = {};
#if defined(KOKKOS_ENABLE_CUDA)
  const Kokkos::Cuda exec;
  cudaDeviceGetPCIBusId(address, sizeof(address), exec.cuda_device());
  return {exec.cuda_device_prop().name, address};
#elif defined(KOKKOS_ENABLE_HIP)
  const Kokkos::HIP exec;
  static_cast<void>(hipDeviceGetPCIBusId(address, sizeof(address), exec.hip_device()));
  return {exec.hip_device_prop().name, address};
#elif defined(KOKKOS_ENABLE_SYCL)
  // The tiles of one card share a PCI address.
  const sycl::device device = Kokkos::SYCL().sycl_queue().get_device();
  std::string identity = "device " + std::to_string(Kokkos::device_id());
  if (device.has(sycl::aspect::ext_intel_device_info_uuid)) {
    identity = "UUID ";
    for (const unsigned byte : device.get_info<sycl::ext::intel::info::device::uuid>())
      identity += {"0123456789abcdef"[byte / 16], "0123456789abcdef"[byte % 16]};
  }
  return {device.get_info<sycl::info::device::name>(), identity};
#else
  return {};
#endif
}

}  // namespace Bench
