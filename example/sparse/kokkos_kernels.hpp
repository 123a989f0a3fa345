// SPDX-License-Identifier: Apache-2.0
#pragma once

// The same sum, and the product's row offsets, from Kokkos Kernels.

#include <KokkosKernels_Handle.hpp>
#include <KokkosSparse_spadd.hpp>
#include <KokkosSparse_spgemm_symbolic.hpp>

#include "matrix.hpp"

namespace sparse {

#if KOKKOSKERNELS_VERSION < 40600
namespace kernels = KokkosSparse::Experimental;
#else
namespace kernels = KokkosSparse;
#endif

template <class Exec>
using KernelsHandle = KokkosKernels::Experimental::KokkosKernelsHandle<
    int, int, double, Exec, typename Exec::memory_space, typename Exec::memory_space>;

template <class Exec>
void kernels_sum(const Exec& exec, const Matrix<Exec>& a, const Matrix<Exec>& b, Matrix<Exec>& c) {
  KernelsHandle<Exec> handle;
  handle.create_spadd_handle(/*input_sorted=*/true, /*input_merged=*/true);
  kernels::spadd_symbolic(exec, &handle, a.rows, a.columns, a.offsets, a.column, b.offsets,
                          b.column, c.offsets);
  set_size(c.column, handle.get_spadd_handle()->get_c_nnz());
  set_size(c.value, c.column.size());
  kernels::spadd_numeric(exec, &handle, a.rows, a.columns, a.offsets, a.column, a.value, 1.0,
                         b.offsets, b.column, b.value, 1.0, c.offsets, c.column, c.value);
}

/// Its symbolic phase gives no columns: they come with the values, in the numeric one.
template <class Exec>
void kernels_count(const Matrix<Exec>& a, const Matrix<Exec>& b, const Matrix<Exec>& c,
                   KokkosSparse::SPGEMMAlgorithm algorithm = KokkosSparse::SPGEMM_KK) {
  KernelsHandle<Exec> handle;
  handle.create_spgemm_handle(algorithm);
  kernels::spgemm_symbolic(&handle, a.rows, b.rows, b.columns, a.offsets, a.column, false,
                           b.offsets, b.column, false, c.offsets, /*computeRowptrs=*/true);
}

}  // namespace sparse
