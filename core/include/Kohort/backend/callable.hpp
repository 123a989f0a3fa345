// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <Kohort/backend/config.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

#if defined(__CUDA_ARCH__) && defined(__NVCC__)
template <class Function, class... Arguments>
__device__ void kohort_needs_a_function_callable_on_the_device(Function& function,
                                                               Arguments&... arguments) {
  (void)function(arguments...);
}
#endif

/// In host code nvcc puts a stand-in, which has no const call, in the place of such a lambda.
template <class Function>
inline constexpr bool is_device_lambda =
#if defined(__NVCC__) && defined(__CUDACC_EXTENDED_LAMBDA__)
    __nv_is_extended_device_lambda_closure_type(Function);
#else
    false;
#endif

/// Stops the build if GPU code could not call `Function`. nvcc drops a host-device function's call
/// to a host-only one, silently in a system header, but rejects the same call from a device
/// function.
template <class Backend, class Function, class... Arguments>
KOHORT_IMPL_FUNCTION void require_callable() {
#if defined(__CUDA_ARCH__) && defined(__NVCC__)
  if constexpr (Backend::is_gpu) {
    (void)&kohort_needs_a_function_callable_on_the_device<Function, Arguments...>;
  }
#endif
}

/// A user's function of two arguments that keeps this guard inside other functions.
template <class Backend, class Function>
struct Guarded {
  Function function;

  template <class A, class B>
  KOHORT_IMPL_FUNCTION auto operator()(const A& a, const B& b) const {
    require_callable<Backend, const Function, const A, const B>();
    return function(a, b);
  }
};

#if defined(__CUDA_ARCH__) && defined(__NVCC__)
template <class Iterator>
__device__ void kohort_needs_an_iterator_usable_on_the_device(Iterator& iterator) {
  (void)iterator[0];
}
#endif

/// The same guard for an iterator's subscript.
template <class Backend, class Iterator>
KOHORT_IMPL_FUNCTION void require_subscript() {
#if defined(__CUDA_ARCH__) && defined(__NVCC__)
  if constexpr (Backend::is_gpu) {
    (void)&kohort_needs_an_iterator_usable_on_the_device<Iterator>;
  }
#endif
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
