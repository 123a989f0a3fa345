// SPDX-License-Identifier: Apache-2.0
#pragma once

// Cache control on CPUs.

#include <Kohort/backend/access.hpp>
#include <algorithm>
#include <cstring>

#if defined(__SSE2__) && !defined(__CUDA_ARCH__) && !defined(__HIP_DEVICE_COMPILE__) && \
    !defined(__SYCL_DEVICE_ONLY__)
#include <emmintrin.h>
#define KOHORT_IMPL_HAS_SSE2
#endif

namespace Kohort::inline KOHORT_MODE::Impl {

inline constexpr std::size_t cache_line = 64;

/// GCC drops a call to a function that only prefetches, unless it also has a statement like this.
inline void keep_prefetch() { asm volatile(""); }

/// Starts taking a cache line for writing. Compilers emit this instruction only for a named CPU,
/// but every x86-64 accepts it.
inline void host_prefetch_for_write(const void* address) {
#if defined(KOHORT_IMPL_HAS_SSE2) && defined(__x86_64__)
  asm volatile("prefetchw (%0)" : : "r"(address));
#else
  __builtin_prefetch(address, 1);
  keep_prefetch();
#endif
}

inline void host_prefetch(const void* address) {
  __builtin_prefetch(address, 0, 2);
  keep_prefetch();
}

/// Requests, into the second-level cache, the memory some way beyond `bytes` at `address`. A CPU's
/// own prefetcher stops at each page, and has few requests in flight.
inline void host_read_ahead(const void* address, std::size_t bytes) {
  constexpr std::size_t distance = 8192;
  const std::uintptr_t first = reinterpret_cast<std::uintptr_t>(address) + distance;
  for (std::size_t at = 0; at < bytes; at += cache_line) {
    host_prefetch(reinterpret_cast<const void*>(first + at));  // NOLINT: never read
  }
}

/// Copies past the caches where the CPU can, which saves reading the destination first.
/// `host_end_streaming` must follow before other threads read it.
__attribute__((noinline)) inline void host_start_streaming(void* destination, const void* source,
                                                           std::size_t bytes) {
#ifdef KOHORT_IMPL_HAS_SSE2
  auto* to = static_cast<char*>(destination);
  const auto* from = static_cast<const char*>(source);
  std::size_t done = std::min(bytes, (0 - reinterpret_cast<std::uintptr_t>(to)) % cache_line);
  if (done != 0) std::memcpy(to, from, done);
  for (; done + cache_line <= bytes; done += cache_line) {
    for (std::size_t at = done; at < done + cache_line; at += sizeof(__m128i)) {
      _mm_stream_si128(reinterpret_cast<__m128i*>(to + at),
                       _mm_loadu_si128(reinterpret_cast<const __m128i*>(from + at)));
    }
  }
  if (done != bytes) std::memcpy(to + done, from + done, bytes - done);
#else
  std::memcpy(destination, source, bytes);
#endif
}

/// Makes later barriers and atomics order streamed stores like any others.
inline void host_end_streaming() {
#ifdef KOHORT_IMPL_HAS_SSE2
  _mm_sfence();
#endif
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
