// SPDX-License-Identifier: Apache-2.0
#pragma once

// Items that are not trivially copyable.

#include <Kohort/moves_as_bytes.hpp>

namespace Support {

/// A number with special members of its own, which is declared to move as bytes.
struct Declared {
  int value;

  KOKKOS_FUNCTION explicit Declared(int number) : value(number) {}
  // NOLINTBEGIN(modernize-use-equals-default,bugprone-unhandled-self-assignment,cert-oop54-cpp)
  KOKKOS_FUNCTION Declared(const Declared& other) : value(other.value) {}
  KOKKOS_FUNCTION ~Declared() {}
  KOKKOS_FUNCTION Declared& operator=(const Declared& other) {
    value = other.value;
    return *this;
  }
  // NOLINTEND(modernize-use-equals-default,bugprone-unhandled-self-assignment,cert-oop54-cpp)

  KOKKOS_FUNCTION Declared operator+(const Declared& other) const {
    return Declared(value + other.value);
  }
  KOKKOS_FUNCTION bool operator<(const Declared& other) const { return value < other.value; }
  KOKKOS_FUNCTION bool operator==(const Declared& other) const { return value == other.value; }
};

}  // namespace Support

template <>
inline constexpr bool Kohort::moves_as_bytes<Support::Declared> = true;
