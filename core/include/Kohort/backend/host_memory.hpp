// SPDX-License-Identifier: Apache-2.0
#pragma once

// Cache control on CPUs.

#include <Kohort/backend/word.hpp>
#include <algorithm>
#include <cstring>

#if defined(__SSE2__) && !defined(__CUDA_ARCH__) && !defined(__HIP_DEVICE_COMPILE__) && \
    !defined(__SYCL_DEVICE_ONLY__)
#include <emmintrin.h>
#define KOHORT_IMPL_HAS_SSE2
#endif

namespace Kohort::inline KOHORT_MODE::Impl {

/// Copies past the caches where the CPU can, which saves reading the destination first.
inline void host_stream_bytes(void* destination, const void* source, std::size_t bytes) {
#ifdef KOHORT_IMPL_HAS_SSE2
  constexpr std::size_t line = 64;
  auto* to = static_cast<char*>(destination);
  const auto* from = static_cast<const char*>(source);
  std::size_t done = std::min(bytes, (line - reinterpret_cast<std::uintptr_t>(to) % line) % line);
  std::memcpy(to, from, done);
  for (; done + line <= bytes; done += line) {
    for (std::size_t at = done; at < done + line; at += sizeof(__m128i)) {
      _mm_stream_si128(reinterpret_cast<__m128i*>(to + at),
                       _mm_loadu_si128(reinterpret_cast<const __m128i*>(from + at)));
    }
  }
  std::memcpy(to + done, from + done, bytes - done);
  _mm_sfence();  // Later barriers and atomics must order these stores like any others.
#else
  std::memcpy(destination, source, bytes);
#endif
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
