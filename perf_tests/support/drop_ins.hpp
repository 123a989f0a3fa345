// SPDX-License-Identifier: Apache-2.0
#pragma once

// One kernel for both namespaces: a team per row, under the same TeamPolicy.

#include <Kohort.hpp>
#include <Kokkos_NestedSort.hpp>

#include "rows.hpp"

namespace Bench {

/// Calls the algorithm of Kohort or of Kokkos, as the template argument `WithKohort` says.
#define BENCH_EITHER(...)                       \
  [&]() KOHORT_IMPL_INLINE_LAMBDA {             \
    if constexpr (WithKohort) {                 \
      return Kohort::__VA_ARGS__;               \
    } else {                                    \
      return Kokkos::Experimental::__VA_ARGS__; \
    }                                           \
  }()

/// The row lengths of the sweeps, whose cases are named `sweep_ALGORITHM_LENGTH`.
inline constexpr int sweep_lengths[] = {8, 32, 128, 512, 4096, 65536};

/// A team size that a user would pick for rows of this length.
constexpr int threads_for(int length) { return std::clamp(length / 2, 32, 256); }

}  // namespace Bench
