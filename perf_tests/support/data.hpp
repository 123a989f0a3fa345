// SPDX-License-Identifier: Apache-2.0
#pragma once

// Making and checking benchmark data where it lives.

#include "harness.hpp"

namespace Bench {

template <class T>
using Vector = Kokkos::View<T*, Exec::memory_space>;
using Range = Kokkos::RangePolicy<Exec, Kokkos::IndexType<std::int64_t>>;
/// For CPUs: threads that finish early help the others.
using DynamicTeams = Kokkos::TeamPolicy<Exec, Kokkos::Schedule<Kokkos::Dynamic>>;

/// Random bits that depend on `index` alone.
KOKKOS_INLINE_FUNCTION std::uint64_t random_bits(std::uint64_t index) {
  std::uint64_t bits = (index + 1) * 0x9e3779b97f4a7c15U;
  for (int round = 0; round < 2; ++round) bits = (bits ^ bits >> 29U) * 0xbf58476d1ce4e5b9U;
  return bits ^ bits >> 32U;
}

/// A random item. Floating-point ones are whole numbers, so that their sums are exact in any order.
template <class T>
struct Random {
  std::uint64_t stream = 0;

  KOKKOS_FUNCTION T operator()(std::int64_t index) const {
    const std::uint64_t bits = random_bits(static_cast<std::uint64_t>(index) + (stream << 40U));
    if constexpr (std::is_integral_v<T>) {
      return static_cast<T>(bits);
    } else {
      return T(static_cast<double>(1 + bits % (1U << 20U)));
    }
  }
};

template <class T>
Vector<T> allocate(std::int64_t size) {
  return Vector<T>(Kokkos::view_alloc(Kokkos::WithoutInitializing, "data"), size);
}

template <class T, class Generator>
void fill(const Vector<T>& items, const Generator& generator) {
  Kokkos::parallel_for(
      Range(0, items.size()), KOKKOS_LAMBDA(std::int64_t i) { items(i) = generator(i); });
}

template <class T, class Generator = Random<T>>
Vector<T> generate(std::int64_t size, const Generator& generator = {}) {
  auto items = allocate<T>(size);
  fill(items, generator);
  return items;
}

/// Overwrites an output with values unrelated to any input.
template <class T>
void spoil(const Vector<T>& items) {
  fill(items, Random<T>{99});
}

template <class Term>
std::uint64_t sum_of(std::int64_t size, const Term& term) {
  std::uint64_t total = 0;
  Kokkos::parallel_reduce(
      Range(0, size), KOKKOS_LAMBDA(std::int64_t i, std::uint64_t & sum) { sum += term(i); },
      total);
  return total;
}

template <class Test>
bool holds_for_all(std::int64_t size, const Test& test) {
  return sum_of(size, test) == static_cast<std::uint64_t>(size);
}

template <class T>
bool equal(const Vector<T>& a, const Vector<T>& b) {
  return holds_for_all(
      a.size(), KOKKOS_LAMBDA(std::int64_t i) { return a(i) == b(i); });
}

template <class T>
T first_of(const Vector<T>& items) {
  T value;
  Kokkos::deep_copy(value, Kokkos::subview(items, 0));
  return value;
}

}  // namespace Bench
