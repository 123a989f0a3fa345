#pragma once

#include "problem.hpp"

namespace assemble {

/// The Euclidean norm, scaled so that squares neither overflow nor vanish.
template <class Exec, class Scalar>
double norm(const Exec& exec, const Vector<Exec, Scalar>& y) {
  const Range<Exec> all(exec, 0, y.size());
  double largest = 0;
  Kokkos::parallel_reduce(
      "assemble::norm::largest", all,
      KOKKOS_LAMBDA(std::int64_t i, double& most) { most = Kokkos::fmax(most, Kokkos::abs(y(i))); },
      Kokkos::Max<double>(largest));
  const double scale =
      largest > 0 && Kokkos::isfinite(largest) ? Kokkos::exp2(Kokkos::logb(largest)) : 1;
  double squares = 0;
  Kokkos::parallel_reduce(
      "assemble::norm::squares", all,
      KOKKOS_LAMBDA(std::int64_t i, double& sum) {
        const double scaled = Kokkos::abs(y(i)) / scale;
        sum += scaled * scaled;
      },
      squares);
  return scale * Kokkos::sqrt(squares);
}

}  // namespace assemble
