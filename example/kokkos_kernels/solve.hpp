// SPDX-License-Identifier: Apache-2.0
#pragma once

// Conjugate gradients, with Kokkos Kernels alone.

#include <KokkosBlas1_axpby.hpp>
#include <KokkosBlas1_dot.hpp>
#include <KokkosSparse_spmv.hpp>

#include "matrix.hpp"

namespace kokkos_kernels {

struct Solution {
  Vector<Exec, double> x;
  int iterations = 0;
  /// The norm of b - A x over that of b, computed afresh.
  double residual = 0;
};

/// Stops at a relative residual of `tolerance`, or after an iteration for each row.
inline Solution conjugate_gradients(const Matrix& a, const Vector<Exec, double>& b,
                                    double tolerance) {
  const Vector<Exec, double> x("x", b.size()), r("r", b.size()), p("p", b.size()),
      ap("A p", b.size());
  Kokkos::deep_copy(r, b);
  Kokkos::deep_copy(p, b);
  const double bb = KokkosBlas::dot(b, b);
  if (bb == 0) return {x};

  int iterations = 0;
  for (double rr = bb; rr > tolerance * tolerance * bb && iterations < a.numRows(); ++iterations) {
    KokkosSparse::spmv("N", 1.0, a, p, 0.0, ap);
    const double step = rr / KokkosBlas::dot(p, ap);
    KokkosBlas::axpby(step, p, 1.0, x);
    KokkosBlas::axpby(-step, ap, 1.0, r);
    const double previous = std::exchange(rr, KokkosBlas::dot(r, r));
    KokkosBlas::axpby(1.0, r, rr / previous, p);
  }
  Kokkos::deep_copy(r, b);
  KokkosSparse::spmv("N", -1.0, a, x, 1.0, r);
  return {x, iterations, std::sqrt(KokkosBlas::dot(r, r) / bb)};
}

}  // namespace kokkos_kernels
