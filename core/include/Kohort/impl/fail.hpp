// SPDX-License-Identifier: Apache-2.0
#pragma once

// Aborting with figures, from host or device code.

#include <Kohort/backend/config.hpp>
#include <cstdint>

namespace Kohort::inline KOHORT_MODE::Impl {

/// Aborts with `text`, in which each `{}` stands for the next figure.
template <class = void>
[[noreturn]] KOHORT_COLD_FUNCTION void fail(const char* text, std::int64_t first = 0,
                                            std::int64_t second = 0, std::int64_t third = 0) {
  constexpr int capacity = 224;
  constexpr int longest_figure = 20;
  char message[capacity + longest_figure + 1];
  int length = 0;
  for (; *text != '\0' && length < capacity; ++text) {
    if (text[0] != '{' || text[1] != '}') {
      message[length++] = *text;
      continue;
    }
    auto magnitude = static_cast<std::uint64_t>(first);
    if (first < 0) {
      message[length++] = '-';
      magnitude = 0 - magnitude;
    }
    for (auto rest = magnitude; rest >= 10; rest /= 10) ++length;
    int at = length++;
    do {
      message[at--] = static_cast<char>('0' + magnitude % 10);
      magnitude /= 10;
    } while (magnitude != 0);
    first = second;
    second = third;
    ++text;
  }
  message[length] = '\0';
  Kokkos::abort(message);
  __builtin_unreachable();
}

#ifdef KOHORT_ENABLE_CHECKS
inline constexpr bool checks_enabled = true;
#else
inline constexpr bool checks_enabled = false;
#endif

KOHORT_FUNCTION bool overlap(const void* a, std::size_t a_bytes, const void* b,
                             std::size_t b_bytes) {
  const auto a_first = reinterpret_cast<std::uintptr_t>(a);
  const auto b_first = reinterpret_cast<std::uintptr_t>(b);
  return a_bytes != 0 && b_bytes != 0 && a_first < b_first + b_bytes && b_first < a_first + a_bytes;
}

}  // namespace Kohort::inline KOHORT_MODE::Impl

/// In checked mode, aborts with a message and figures unless the condition holds.
#define KOHORT_CHECK(condition, ...)                       \
  do {                                                     \
    if constexpr (::Kohort::Impl::checks_enabled) {        \
      if (!(condition)) ::Kohort::Impl::fail(__VA_ARGS__); \
    }                                                      \
  } while (false)
