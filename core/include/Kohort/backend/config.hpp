// SPDX-License-Identifier: Apache-2.0
#pragma once

// Build modes and compiler spellings.

#include <Kohort/tuning/tuning.hpp>
#include <Kokkos_Core.hpp>

/// 10000 * major + 100 * minor + patch.
#define KOHORT_VERSION 100

#if KOKKOS_VERSION < 40500
#error "Kohort needs Kokkos 4.5 or later"
#endif

#if defined(KOKKOS_ENABLE_DEBUG_BOUNDS_CHECK) && !defined(KOHORT_ENABLE_CHECKS)
#define KOHORT_ENABLE_CHECKS
#endif

// Each mode has its own inline namespace, so files built in different modes can share a program.
#if defined(KOHORT_BACKEND_HEADER)
#define KOHORT_IMPL_BACKEND_NAME Custom
#elif defined(KOHORT_FORCE_PORTABLE)
#define KOHORT_IMPL_BACKEND_NAME Portable
#else
#define KOHORT_IMPL_BACKEND_NAME Native
#endif

#define KOHORT_IMPL_PASTE(a, b, c) a##b##c
#define KOHORT_IMPL_JOIN(a, b, c) KOHORT_IMPL_PASTE(a, b, c)
#ifdef KOHORT_ENABLE_CHECKS
#define KOHORT_MODE KOHORT_IMPL_JOIN(KOHORT_IMPL_BACKEND_NAME, Checked, KOHORT_TUNING_NAME)
#else
#define KOHORT_MODE KOHORT_IMPL_JOIN(KOHORT_IMPL_BACKEND_NAME, Unchecked, KOHORT_TUNING_NAME)
#endif

// On a GPU a tile stays in registers only if every call is inlined and every item loop unrolled.
// Host tiles are long, so there the compiler decides.
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__) || defined(__SYCL_DEVICE_ONLY__)
#define KOHORT_FUNCTION KOKKOS_FORCEINLINE_FUNCTION
#define KOHORT_INLINE_LAMBDA __attribute__((always_inline))
#define KOHORT_UNROLL _Pragma("unroll")
#define KOHORT_NO_UNROLL _Pragma("unroll 1")
#define KOHORT_RARELY(condition) (condition)
#else
#define KOHORT_FUNCTION KOKKOS_INLINE_FUNCTION
#define KOHORT_INLINE_LAMBDA
#define KOHORT_UNROLL
#define KOHORT_NO_UNROLL
#define KOHORT_RARELY(condition) __builtin_expect(static_cast<bool>(condition), false)
#endif

// One thread's loop over many items: short code on a GPU, and on a CPU enough work per branch that
// the loop's place in memory does not halve its speed.
#if defined(__GNUC__) && !defined(__CUDACC__) && !defined(__clang__)
#define KOHORT_LONG_LOOP _Pragma("GCC unroll 4")
#else
#define KOHORT_LONG_LOOP KOHORT_NO_UNROLL
#endif

// A short loop that should become vector instructions. GCC would unroll it first, and then fail to.
#if defined(__GNUC__) && !defined(__CUDACC__) && !defined(__clang__)
#define KOHORT_VECTOR_LOOP _Pragma("GCC unroll 1")
#else
#define KOHORT_VECTOR_LOOP
#endif

#if defined(__CUDACC__)
#define KOHORT_COLD_FUNCTION KOKKOS_FUNCTION __noinline__
#else
#define KOHORT_COLD_FUNCTION KOKKOS_FUNCTION __attribute__((noinline, cold))
#endif
