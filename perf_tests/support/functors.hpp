// SPDX-License-Identifier: Apache-2.0
#pragma once

// Small functions on 32-bit items that several cases use.

#include "data.hpp"

namespace Bench {

struct Small {
  KOKKOS_FUNCTION std::uint32_t operator()(std::int64_t i) const { return random_bits(i) % 4; }
};

struct IsOdd {
  KOKKOS_FUNCTION bool operator()(std::uint32_t value) const { return (value & 1U) != 0; }
};

struct Square {
  KOKKOS_FUNCTION std::uint32_t operator()(std::uint32_t value) const { return value * value; }
};

}  // namespace Bench
