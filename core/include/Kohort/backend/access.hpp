// SPDX-License-Identifier: Apache-2.0
#pragma once

// The vocabulary in which back ends are asked for memory accesses.

#include <Kohort/backend/config.hpp>
#include <cstdint>
#include <type_traits>

namespace Kohort::inline KOHORT_MODE::Impl {

enum class Cache { normal, read_only, streaming, l2_only };

inline constexpr int widest_access = 16;

/// What one instruction moves: 1, 2, 4, 8 or 16 aligned bytes of any type.
template <int Bytes>
struct __attribute__((aligned(Bytes), may_alias)) Access {
  using Part = std::conditional_t<Bytes == 1, std::uint8_t,
                                  std::conditional_t<Bytes == 2, std::uint16_t, std::uint32_t>>;
  Part parts[(Bytes + 3) / 4];
};

/// The widest access that divides `bytes`.
KOHORT_IMPL_FUNCTION constexpr int access_dividing(std::size_t bytes) {
  return bytes % widest_access == 0 ? widest_access : static_cast<int>(bytes & (~bytes + 1));
}

KOHORT_IMPL_FUNCTION bool is_aligned(const void* address, std::size_t bytes) {
  return reinterpret_cast<std::uintptr_t>(address) % bytes == 0;
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
