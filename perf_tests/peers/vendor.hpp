// SPDX-License-Identifier: Apache-2.0
#pragma once

// The peer on AMD's and Intel's GPUs. Where there is one, this defines KOHORT_BENCH_VENDOR, and the
// same calls in Bench::vendor for either library.

#include "storage.hpp"

#if defined(KOHORT_BENCH_GPU) && defined(KOKKOS_ENABLE_HIP) && __has_include(<rocprim/rocprim.hpp>)
#define KOHORT_BENCH_VENDOR
#include "rocprim.hpp"
#elif defined(KOHORT_BENCH_GPU) && defined(KOKKOS_ENABLE_ONEDPL)
#define KOHORT_BENCH_VENDOR
#include "onedpl.hpp"
#endif
