// SPDX-License-Identifier: Apache-2.0
#pragma once

// Build modes and compiler spellings.

#include <Kohort/tuning/tuning.hpp>
#include <Kokkos_Core.hpp>

/// 10000 * major + 100 * minor + patch.
#define KOHORT_VERSION 200

#if KOKKOS_VERSION < 40500
#error "Kohort needs Kokkos 4.5 or later"
#endif

#if defined(KOKKOS_ENABLE_DEBUG_BOUNDS_CHECK) && !defined(KOHORT_ENABLE_CHECKS)
#define KOHORT_ENABLE_CHECKS
#endif

// The least subgroup size of the Intel GPU that Kokkos is built for, unless the user names one.
#if defined(KOKKOS_ENABLE_SYCL) && defined(__INTEL_LLVM_COMPILER) && \
    __INTEL_LLVM_COMPILER >= 20250000
#if defined(KOHORT_SYCL_WIDTH)
#define KOHORT_IMPL_SYCL_WIDTH KOHORT_SYCL_WIDTH
#elif defined(KOKKOS_ARCH_INTEL_PVC)
#define KOHORT_IMPL_SYCL_WIDTH 16
#elif defined(KOKKOS_ARCH_INTEL_GPU)
#define KOHORT_IMPL_SYCL_WIDTH 8
#endif
#endif

// Each mode has its own inline namespace, so files built in different modes can share a program.
#if defined(KOHORT_BACKEND_HEADER)
#define KOHORT_IMPL_BACKEND_NAME Custom
#elif defined(KOHORT_FORCE_PORTABLE)
#define KOHORT_IMPL_BACKEND_NAME Portable
#elif defined(KOHORT_IMPL_SYCL_WIDTH)
#define KOHORT_IMPL_BACKEND_NAME KOHORT_IMPL_NUMBERED(Native, KOHORT_IMPL_SYCL_WIDTH)
#else
#define KOHORT_IMPL_BACKEND_NAME Native
#endif

#ifdef KOHORT_FORCE_MULTI_PASS
#define KOHORT_IMPL_PASSES_NAME MultiPass
#else
#define KOHORT_IMPL_PASSES_NAME
#endif

#define KOHORT_IMPL_PASTE(a, b, c, d) a##b##c##d
#define KOHORT_IMPL_NUMBERED(name, number) KOHORT_IMPL_PASTE(name, number, , )
#define KOHORT_IMPL_JOIN(a, b, c, d) KOHORT_IMPL_PASTE(a, b, c, d)
#ifdef KOHORT_ENABLE_CHECKS
#define KOHORT_MODE \
  KOHORT_IMPL_JOIN(KOHORT_IMPL_BACKEND_NAME, KOHORT_IMPL_PASSES_NAME, Checked, KOHORT_TUNING_NAME)
#else
#define KOHORT_MODE \
  KOHORT_IMPL_JOIN(KOHORT_IMPL_BACKEND_NAME, KOHORT_IMPL_PASSES_NAME, Unchecked, KOHORT_TUNING_NAME)
#endif

// On a GPU a tile stays in registers only if every call is inlined and every item loop unrolled.
// Host tiles are long, so there the compiler decides.
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__) || defined(__SYCL_DEVICE_ONLY__)
#define KOHORT_IMPL_FUNCTION KOKKOS_FORCEINLINE_FUNCTION
#define KOHORT_IMPL_INLINE_LAMBDA __attribute__((always_inline))
#define KOHORT_IMPL_UNROLL _Pragma("unroll")
#define KOHORT_IMPL_NO_UNROLL _Pragma("unroll 1")
#define KOHORT_IMPL_RARELY(condition) (condition)
#else
#define KOHORT_IMPL_FUNCTION KOKKOS_INLINE_FUNCTION
#define KOHORT_IMPL_INLINE_LAMBDA
#define KOHORT_IMPL_UNROLL
#define KOHORT_IMPL_NO_UNROLL
#define KOHORT_IMPL_RARELY(condition) __builtin_expect(static_cast<bool>(condition), false)
#endif

// Goes before a template for any side, to which CPU code passes its own functions. nvcc would warn
// of each call.
#ifdef __NVCC__
#define KOHORT_IMPL_TAKES_HOST_FUNCTIONS _Pragma("nv_exec_check_disable")
#else
#define KOHORT_IMPL_TAKES_HOST_FUNCTIONS
#endif

// One thread's loop over many items: short code on a GPU, and on a CPU enough work per branch that
// the loop's place in memory does not halve its speed.
#if defined(__GNUC__) && !defined(__CUDACC__) && !defined(__clang__)
#define KOHORT_IMPL_LONG_LOOP _Pragma("GCC unroll 4")
#else
#define KOHORT_IMPL_LONG_LOOP KOHORT_IMPL_NO_UNROLL
#endif

// A short loop that should become vector instructions. GCC would unroll it first, and then fail to.
#if defined(__GNUC__) && !defined(__CUDACC__) && !defined(__clang__)
#define KOHORT_IMPL_VECTOR_LOOP _Pragma("GCC unroll 1")
#else
#define KOHORT_IMPL_VECTOR_LOOP
#endif

// With relocatable device code, a function that is not inlined does not keep to the registers that
// its callers' launch bounds allow, and the program fails to link. SYCL's CPU device makes such a
// call even if no lane wants it, and can misalign the stack for it.
#if (defined(__CUDA_ARCH__) && (defined(__CUDACC_RDC__) || defined(__CLANG_RDC__))) || \
    defined(__SYCL_DEVICE_ONLY__)
#define KOHORT_IMPL_COLD_FUNCTION KOKKOS_FORCEINLINE_FUNCTION
#elif defined(__CUDACC__) && !defined(__clang__)
#define KOHORT_IMPL_COLD_FUNCTION KOKKOS_FUNCTION __noinline__
#else
#define KOHORT_IMPL_COLD_FUNCTION KOKKOS_FUNCTION __attribute__((noinline, cold))
#endif

// Begins a block whose floating-point sums keep their order, which by default icpx may change.
#if defined(__clang__) && !defined(__NVCC__)
#define KOHORT_IMPL_SUMS_IN_ORDER _Pragma("clang fp reassociate(off)")
#else
#define KOHORT_IMPL_SUMS_IN_ORDER
#endif

// HIP's own memcpy and memset are loops over bytes, of which shifts and masks remain.
#ifdef __HIP__
#define KOHORT_IMPL_MEMCPY __builtin_memcpy
#define KOHORT_IMPL_MEMSET __builtin_memset
#else
#define KOHORT_IMPL_MEMCPY memcpy
#define KOHORT_IMPL_MEMSET memset
#endif

// Returns a variable that a lambda has captured. For AMD's GPUs, clang 21 gives the lambda a wrong
// address if it builds the variable in the place of the result.
#ifdef __HIP_DEVICE_COMPILE__
#define KOHORT_IMPL_CAPTURED(variable) static_cast<decltype(variable)&&>(variable)
#else
#define KOHORT_IMPL_CAPTURED(variable) variable
#endif
