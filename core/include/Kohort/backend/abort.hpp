// SPDX-License-Identifier: Apache-2.0
#pragma once

// How a failed check ends the program, on each kind of device. KOHORT_IMPL_FAIL(text, figures...)
// aborts with a literal text, in which each `{}` stands for the next of up to three integers.

#include <Kohort/backend/config.hpp>
#include <cstdint>

#ifdef __HIP_DEVICE_COMPILE__

// The host puts the figures in. A buffer here, or a call of Kokkos::abort or printf, would cost
// every kernel with a check private memory or 50 registers.
#define KOHORT_IMPL_FAIL(text, ...) \
  ::Kohort::Impl::print_and_trap<::Kohort::Impl::PrintFormat{text}>(__VA_ARGS__)

namespace Kohort::inline KOHORT_MODE::Impl {

/// A text as a line for printf.
template <std::size_t Size>
struct PrintFormat {
  char bytes[2 * Size] = {};
  std::size_t size = 0;

  consteval explicit PrintFormat(const char (&text)[Size]) {
    for (std::size_t i = 0; i + 1 < Size; ++i) {
      const char one[] = {text[i], '\0'};
      append(text[i] == '{' ? "%l" : text[i] == '}' ? "ld" : text[i] == '%' ? "%%" : one);
    }
    append("\n");
    ++size;
  }

  consteval void append(const char* part) {
    while (*part != '\0') bytes[size++] = *part++;
  }
};

template <PrintFormat Format>
[[noreturn]] KOHORT_IMPL_FUNCTION void print_and_trap(std::int64_t first = 0,
                                                      std::int64_t second = 0,
                                                      std::int64_t third = 0) {
  const auto message =
      __ockl_fprintf_append_string_n(__ockl_fprintf_stderr_begin(), Format.bytes, Format.size, 0);
  __ockl_fprintf_append_args(message, 3, first, second, third, 0, 0, 0, 0, 1);
  __builtin_trap();
}

}  // namespace Kohort::inline KOHORT_MODE::Impl

#else

#define KOHORT_IMPL_FAIL(...) ::Kohort::Impl::fail(__VA_ARGS__)

// On SYCL's CPU device, a kernel with a call that cannot return has subgroups of one lane.
#ifdef __SYCL_DEVICE_ONLY__
#define KOHORT_IMPL_ABORTS
#else
#define KOHORT_IMPL_ABORTS [[noreturn]]
#endif

namespace Kohort::inline KOHORT_MODE::Impl {

template <class = void>
KOHORT_IMPL_ABORTS KOHORT_IMPL_COLD_FUNCTION void fail(const char* text, std::int64_t first = 0,
                                                       std::int64_t second = 0,
                                                       std::int64_t third = 0) {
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
#ifdef __SYCL_DEVICE_ONLY__
  // Under NDEBUG, Kokkos::abort returns here. This takes no empty strings.
  __assert_fail(message, " ", 0, " ");
#else
  Kokkos::abort(message);
  __builtin_unreachable();
#endif
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
#endif
