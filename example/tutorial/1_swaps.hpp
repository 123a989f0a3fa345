// SPDX-License-Identifier: Apache-2.0
#pragma once

// The first way in: change one word of a kernel that you have.

#include <Kohort.hpp>

#include "matrix.hpp"

namespace tutorial {

/// Adds A x to y, with a thread for each entry. On a GPU, neighbouring threads that share a row
/// make one atomic between them, and x comes through the read-only cache.
inline void multiply(const Ints& rows, const Ints& columns, const Reals& values, const Reals& x,
                     const Reals& y) {
  // snippet: multiply
  Kokkos::parallel_for(
      "multiply", values.size(), KOKKOS_LAMBDA(int i) {
        Kohort::atomic_add(&y(rows(i)), values(i) * Kohort::ldg(&x(columns(i))));
      });
  // end snippet
}

}  // namespace tutorial
