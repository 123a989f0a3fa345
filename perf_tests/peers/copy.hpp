// SPDX-License-Identifier: Apache-2.0
#pragma once

// The fastest plain copies, as the ceiling for anything that reads and writes its data once.

#include <cstring>

#include "support/data.hpp"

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

}  // namespace Bench
