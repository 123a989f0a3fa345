// SPDX-License-Identifier: Apache-2.0
// The single-pass kernels, whose threads branch on clamped counts.

#include <Kohort/device/by_key.hpp>
#include <Kohort/device/scan.hpp>
#include <Kohort/device/segmented_reduce.hpp>

void process(Kokkos::View<int*> keys, Kokkos::View<double*> values, Kokkos::View<int*> keys_out,
             Kokkos::View<double*> sums) {
  const Kokkos::DefaultExecutionSpace exec;
  Kohort::exclusive_scan(exec, keys, keys_out, 0);
  Kohort::unique(exec, keys_out);
  Kohort::reduce_by_key(exec, keys, values, keys_out, sums);
  Kohort::segmented_reduce(exec, keys, values, sums);
}
