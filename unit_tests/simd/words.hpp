// SPDX-License-Identifier: Apache-2.0
#pragma once

// Inputs for the tests of vector code.

#include <Kokkos_Core.hpp>
#include <random>
#include <vector>

namespace Words {

using Bits = std::vector<std::uint32_t>;
using Host = Kokkos::DefaultHostExecutionSpace;

inline Bits random_bits(int count, std::uint32_t mask = ~0U) {
  static std::mt19937 engine;
  Bits bits(count);
  for (auto& word : bits) word = engine() & mask;
  return bits;
}

template <class T>
Kokkos::View<T*, Kokkos::HostSpace> view_of(std::vector<T>& items) {
  return Kokkos::View<T*, Kokkos::HostSpace>(items.data(), items.size());
}

}  // namespace Words
