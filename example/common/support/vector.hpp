// SPDX-License-Identifier: Apache-2.0
#pragma once

// Views and ranges in an execution space's memory.

#include <Kokkos_Core.hpp>
#include <string>
#include <vector>

namespace example {

template <class Exec, class T>
using Vector = Kokkos::View<T*, typename Exec::memory_space>;

template <class Exec>
using Range = Kokkos::RangePolicy<Exec, Kokkos::IndexType<std::int64_t>>;

template <class Exec, class T>
Vector<Exec, T> uninitialized_vector(const std::string& label, std::int64_t size) {
  return Vector<Exec, T>(Kokkos::view_alloc(Kokkos::WithoutInitializing, label), size);
}

template <class Exec, class T>
Vector<Exec, T> uploaded(const std::string& label, const std::vector<T>& items) {
  auto copy = uninitialized_vector<Exec, T>(label, std::ssize(items));
  Kokkos::deep_copy(copy, Kokkos::View<const T*, Kokkos::HostSpace>(items.data(), items.size()));
  return copy;
}

template <class View>
auto on_host(const View& view) {
  return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
}

}  // namespace example
