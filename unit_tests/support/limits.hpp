// SPDX-License-Identifier: Apache-2.0
#pragma once

// Holding a real CUDA card to the limits of a smaller one. Kokkos checks launches against its own
// copy of the card's properties, and only that copy changes.

#include <Kohort/backend/architecture.hpp>

#ifdef KOKKOS_ENABLE_CUDA
namespace Support {

class LoweredLimits {
 public:
  explicit LoweredLimits(const Kohort::Impl::Architecture& card) {
    const auto lower = [](auto& limit, int to) {
      limit = std::min<std::remove_reference_t<decltype(limit)>>(limit, to);
    };
    lower(m_properties.maxThreadsPerMultiProcessor, card.resident_threads);
    lower(m_properties.sharedMemPerMultiprocessor, card.resident_scratch);
    lower(m_properties.maxBlocksPerMultiProcessor, card.resident_teams);
  }
  ~LoweredLimits() { m_properties = m_before; }
  LoweredLimits(const LoweredLimits&) = delete;
  LoweredLimits& operator=(const LoweredLimits&) = delete;

 private:
  cudaDeviceProp& m_properties = const_cast<cudaDeviceProp&>(Kokkos::Cuda().cuda_device_prop());
  cudaDeviceProp m_before = m_properties;
};

}  // namespace Support
#endif
