// SPDX-License-Identifier: Apache-2.0
#pragma once

// What every use of CUB as a peer needs. Defines KOHORT_BENCH_CUB where CUB can run.

#include "support/data.hpp"

#if defined(KOHORT_BENCH_GPU) && defined(KOKKOS_ENABLE_CUDA)
#define KOHORT_BENCH_CUB

namespace Bench {

inline cudaStream_t stream() { return Exec().cuda_stream(); }

/// Runs `call(storage, bytes)`. The storage grows only in the first, untimed, run.
template <class Call>
void with_cub_storage(Vector<char>& storage, const Call& call) {
  std::size_t bytes = 0;
  call(nullptr, bytes);
  if (storage.size() < bytes) storage = allocate<char>(static_cast<std::int64_t>(bytes));
  call(storage.data(), bytes);
}

}  // namespace Bench
#endif
