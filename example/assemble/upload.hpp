// From a matrix that was read to a problem in the execution space's memory.
#pragma once

#include "matrix_market/reader.hpp"
#include "problem.hpp"

namespace assemble {

template <class Exec, class Scalar>
Problem<Exec, Scalar> upload(const Exec& exec, const matrix_market::Matrix& matrix) {
  const auto entries = uninitialized_vector<Exec, Entry<Scalar>>("entries", matrix.row.size());
  const auto host = Kokkos::create_mirror_view(Kokkos::WithoutInitializing, entries);
  Kokkos::parallel_for("assemble::upload", Range<Kokkos::DefaultHostExecutionSpace>(0, host.size()),
                       [&](std::int64_t i) {
                         host(i) = {matrix.row[i], matrix.column[i], Scalar(matrix.real[i])};
                         if constexpr (is_complex<Scalar>) host(i).value.imag(matrix.imaginary[i]);
                       });
  Kokkos::deep_copy(entries, host);
  return make_problem<Exec, Scalar>(exec, matrix.rows, matrix.columns, entries);
}

}  // namespace assemble
