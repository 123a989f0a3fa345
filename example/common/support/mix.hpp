#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>

namespace example {

/// A one-to-one hash: SplitMix64's output function.
KOKKOS_INLINE_FUNCTION std::uint64_t mix(std::uint64_t bits) {
  bits += 0x9E3779B97F4A7C15;
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
  return bits ^ (bits >> 31);
}

}  // namespace example
