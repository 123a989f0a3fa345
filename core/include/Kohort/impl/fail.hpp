// SPDX-License-Identifier: Apache-2.0
#pragma once

// The checks of checked mode, for host or device code.

#include <Kohort/backend/abort.hpp>
#include <cstdint>

namespace Kohort::inline KOHORT_MODE::Impl {

#ifdef KOHORT_ENABLE_CHECKS
inline constexpr bool checks_enabled = true;
#else
inline constexpr bool checks_enabled = false;
#endif

KOHORT_IMPL_FUNCTION bool overlap(const void* a, std::size_t a_bytes, const void* b,
                                  std::size_t b_bytes) {
  const auto a_first = reinterpret_cast<std::uintptr_t>(a);
  const auto b_first = reinterpret_cast<std::uintptr_t>(b);
  return a_bytes != 0 && b_bytes != 0 && a_first < b_first + b_bytes && b_first < a_first + a_bytes;
}

}  // namespace Kohort::inline KOHORT_MODE::Impl

/// In checked mode, aborts with a message and figures unless the condition holds.
#define KOHORT_IMPL_CHECK(condition, ...)              \
  do {                                                 \
    if constexpr (::Kohort::Impl::checks_enabled) {    \
      if (!(condition)) KOHORT_IMPL_FAIL(__VA_ARGS__); \
    }                                                  \
  } while (false)
