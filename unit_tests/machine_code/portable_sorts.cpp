// SPDX-License-Identifier: Apache-2.0
// Radix sorts on the portable back end, whose digit count ptxas 13.0 is apt to get wrong.

#ifndef KOHORT_FORCE_PORTABLE
#define KOHORT_FORCE_PORTABLE
#endif
#include <Kohort/device/sort.hpp>

void sort(const Kokkos::View<int*>& words, const Kokkos::View<double*>& reals) {
  Kohort::sort(Kokkos::DefaultExecutionSpace(), words);
  Kohort::sort(Kokkos::DefaultExecutionSpace(), reals);
}
