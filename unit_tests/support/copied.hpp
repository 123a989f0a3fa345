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

/// A number that must be copied by its own members, as it knows its address. One that was moved as
/// bytes reads as -1 where it is used. A GPU may copy it from an image of its bytes.
class Pinned {
 public:
  KOKKOS_FUNCTION Pinned() : Pinned(0) {}
  KOKKOS_FUNCTION explicit Pinned(int number) : m_value(number), m_self(this) {}
  KOKKOS_FUNCTION Pinned(const Pinned& other) : Pinned(other.m_value) {}
  KOKKOS_FUNCTION ~Pinned() { m_self = nullptr; }
  KOKKOS_FUNCTION Pinned& operator=(const Pinned& other) {
    m_value = other.value();
    return *this;
  }

  KOKKOS_FUNCTION int value() const { return m_self == this ? m_value : -1; }
  KOKKOS_FUNCTION explicit operator int() const { return value(); }
  KOKKOS_FUNCTION Pinned operator+(const Pinned& other) const {
    return Pinned(value() + other.value());
  }
  KOKKOS_FUNCTION bool operator<(const Pinned& other) const { return value() < other.value(); }
  KOKKOS_FUNCTION bool operator==(const Pinned& other) const { return value() == other.value(); }

 private:
  int m_value;
  const Pinned* m_self;
};

}  // namespace Support

template <>
inline constexpr bool Kohort::moves_as_bytes<Support::Declared> = true;
