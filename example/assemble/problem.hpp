// The job's input: coordinate entries, and the vector that they multiply.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <string>
#include <type_traits>

#include "support/vector.hpp"

namespace assemble {

using namespace example;

/// `Scalar` is `double` or `Kokkos::complex<double>`.
template <class Scalar>
struct alignas(16) Entry {
  int row;
  int column;
  Scalar value;
};

template <class Scalar>
inline constexpr bool is_complex = std::is_same_v<Scalar, Kokkos::complex<double>>;

/// At most 2^31 - 1 entries, in any order, with zeros and duplicates.
template <class Exec, class Scalar>
struct Problem {
  int rows = 0;
  int columns = 0;
  Vector<Exec, const Entry<Scalar>> entries;
  Vector<Exec, const double> x;
};

/// The problem of multiplying `entries` by x[j] = 1 + j % 7.
template <class Exec, class Scalar>
Problem<Exec, Scalar> make_problem(const Exec& exec, int rows, int columns,
                                   const Vector<Exec, Entry<Scalar>>& entries) {
  const auto x = uninitialized_vector<Exec, double>("x", columns);
  Kokkos::parallel_for(
      "assemble::x", Range<Exec>(exec, 0, columns),
      KOKKOS_LAMBDA(std::int64_t j) { x(j) = static_cast<double>(1 + j % 7); });
  return {rows, columns, entries, x};
}

}  // namespace assemble
