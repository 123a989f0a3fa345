// SPDX-License-Identifier: Apache-2.0
#pragma once

// The fastest plain copies, as the ceiling for anything that reads and writes its data once.

#include <cstring>

#include "support/data.hpp"

#if defined(__SSE2__) && !defined(KOHORT_BENCH_GPU)
#include <immintrin.h>
#define KOHORT_BENCH_STREAMING
#endif

namespace Bench {

template <class Case>
void deep_copy(Case& data) {
  Kokkos::deep_copy(Exec(), data.out, data.in);
}

/// One memcpy per thread, which the C library may stream past the caches.
template <class Case>
void parallel_memcpy(Case& data) {
  const std::size_t threads = Kokkos::DefaultHostExecutionSpace().concurrency();
  const std::size_t size = data.in.size();
  Kokkos::parallel_for(
      Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace>(0, threads), [&](std::size_t thread) {
        const std::size_t first = size * thread / threads;
        std::memcpy(data.out.data() + first, data.in.data() + first,
                    (size * (thread + 1) / threads - first) * sizeof(*data.in.data()));
      });
}

#ifdef KOHORT_BENCH_STREAMING
inline constexpr std::size_t line_bytes = 64;

/// Copies one cache line, to an aligned address, with non-temporal stores.
inline void stream_line(const char* from, char* to) {
#if defined(__AVX512F__)
  _mm512_stream_si512(reinterpret_cast<__m512i*>(to), _mm512_loadu_si512(from));
#elif defined(__AVX__)
  for (int i = 0; i < 2; ++i) {
    _mm256_stream_si256(reinterpret_cast<__m256i*>(to) + i,
                        _mm256_loadu_si256(reinterpret_cast<const __m256i*>(from) + i));
  }
#else
  for (int i = 0; i < 4; ++i) {
    _mm_stream_si128(reinterpret_cast<__m128i*>(to) + i,
                     _mm_loadu_si128(reinterpret_cast<const __m128i*>(from) + i));
  }
#endif
}

/// Never reads the output's lines, as plain stores do. Each thread walks `Walks` stretches at once,
/// since the hardware prefetches only so far along one. Views begin on a line. Under a dynamic
/// schedule, there are many parts to a thread.
template <std::size_t Walks, class Case, class Schedule = Kokkos::Static>
void streaming_copy(Case& data) {
  const std::size_t parts =
      Exec().concurrency() * (std::is_same_v<Schedule, Kokkos::Static> ? 1UL : 16UL);
  const std::size_t bytes = data.in.size() * sizeof(*data.in.data());
  const std::size_t stretch = bytes / line_bytes / parts / Walks * line_bytes;
  const auto* from = reinterpret_cast<const char*>(data.in.data());
  auto* to = reinterpret_cast<char*>(data.out.data());
  Kokkos::parallel_for(Kokkos::RangePolicy<Exec, Kokkos::Schedule<Schedule>>(0, parts),
                       [=](std::size_t part) {
                         const std::size_t first = part * Walks * stretch;
                         for (std::size_t at = first; at < first + stretch; at += line_bytes) {
                           for (std::size_t walk = 0; walk < Walks; ++walk)
                             stream_line(from + at + walk * stretch, to + at + walk * stretch);
                         }
                         _mm_sfence();
                       });
  const std::size_t done = parts * Walks * stretch;
  std::memcpy(to + done, from + done, bytes - done);
}
#endif

/// A case whose job is not a copy has a flag `is_copy`, which tells it what result to expect.
template <class Case, void (*Copy)(Case&)>
void flagged(Case& data) {
  Copy(data);
  if constexpr (requires { data.is_copy; }) data.is_copy = true;
}

/// The variants of the peer `copy`.
template <class Case>
std::vector<Run<Case>> copies() {
  std::vector<Run<Case>> runs{{"copy", flagged<Case, deep_copy<Case>>}};
  if constexpr (!on_gpu) runs.push_back({"copy_memcpy", flagged<Case, parallel_memcpy<Case>>});
#ifdef KOHORT_BENCH_STREAMING
  runs.push_back({"copy_streaming", flagged<Case, streaming_copy<1, Case>>});
  runs.push_back({"copy_streaming_4", flagged<Case, streaming_copy<4, Case>>});
  runs.push_back(
      {"copy_streaming_dynamic", flagged<Case, streaming_copy<4, Case, Kokkos::Dynamic>>});
#endif
  return runs;
}

}  // namespace Bench
