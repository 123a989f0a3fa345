// SPDX-License-Identifier: Apache-2.0
#pragma once

// What every use of CUB as a peer needs. Defines KOHORT_BENCH_CUB where CUB can run.

#include "storage.hpp"

#if defined(KOHORT_BENCH_GPU) && defined(KOKKOS_ENABLE_CUDA)
#define KOHORT_BENCH_CUB

namespace Bench {

inline cudaStream_t stream() { return Exec().cuda_stream(); }

}  // namespace Bench
#endif
