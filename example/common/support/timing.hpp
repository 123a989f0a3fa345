// SPDX-License-Identifier: Apache-2.0
#pragma once

// Timing Kohort against plain Kokkos.

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <cstdio>
#include <functional>
#include <vector>

namespace example {

inline double seconds_of(const std::function<void()>& work) {
  Kokkos::fence();
  const Kokkos::Timer timer;
  work();
  Kokkos::fence();
  return timer.seconds();
}

inline double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

/// The median of several runs, after one that warms up.
inline double median_seconds(int repeat, const std::function<void()>& work) {
  std::vector<double> times(repeat);
  work();
  for (double& time : times) time = seconds_of(work);
  return median(times);
}

inline void print_heading() {
  std::printf("\n%-24s %12s %12s %8s\n", Kokkos::DefaultExecutionSpace::name(), "Kohort ms",
              "Kokkos ms", "ratio");
}

inline void print_times(const char* stage, double kohort, double kokkos) {
  std::printf("%-24s %12.3f %12.3f %8.2f\n", stage, kohort * 1e3, kokkos * 1e3, kokkos / kohort);
}

}  // namespace example
