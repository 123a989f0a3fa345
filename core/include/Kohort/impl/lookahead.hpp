// SPDX-License-Identifier: Apache-2.0
#pragma once

// On CPUs: fetching a later tile during the work on this one. A core has few requests in flight, so
// a load that asks for a whole tile waits for it, and memory then idles until the next load.

#include <Kohort/backend/host_memory.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

class Lookahead {
 public:
  /// A load has read these bytes, and the next one probably reads as many behind them.
  KOHORT_IMPL_FUNCTION void follow(const void* first, std::size_t bytes) {
    m_next = reinterpret_cast<std::uintptr_t>(first) + bytes;
    m_end = m_next + bytes;
  }

  /// Makes some of the requests that the next load would.
  KOHORT_IMPL_FUNCTION void fetch(std::size_t bytes = cache_line) {
    if (m_next >= m_end) return;
    if (bytes > cache_line && bytes > m_end - m_next) bytes = m_end - m_next;
    [[maybe_unused]] const auto* next =
        reinterpret_cast<const void*>(m_next);  // NOLINT: never read
    KOKKOS_IF_ON_HOST((host_read_ahead(next, bytes);))
    m_next += bytes;
  }

 private:
  std::uintptr_t m_next = 0;
  std::uintptr_t m_end = 0;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
