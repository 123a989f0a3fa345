// SPDX-License-Identifier: Apache-2.0
#pragma once

// Checks that do not depend on the order of the particles within a cell.

#include "plasma.hpp"

namespace particles {

template <class Exec>
KOKKOS_FUNCTION std::uint64_t identity_of(const Particles<Exec>& all, std::int64_t i) {
  // Only the signs of a particle's speeds ever change.
  const auto bits = [](double speed) {
    return Kokkos::bit_cast<std::uint64_t>(Kokkos::fabs(speed));
  };
  return mix(mix(bits(all.vx(i))) + bits(all.vy(i)));
}

/// The same for any order of the same particles.
template <class Exec>
std::uint64_t fingerprint(const Plasma<Exec>& plasma) {
  const auto all = plasma.now;
  std::uint64_t total = 0;
  Kokkos::parallel_reduce(
      "particles::check::particles", Range<Exec>(plasma.exec, 0, plasma.count),
      KOKKOS_LAMBDA(std::int64_t i, std::uint64_t & sum) { sum += identity_of(all, i); }, total);
  return total;
}

/// The same for the same counts and, where a list is whole, the same neighbours.
template <class Exec>
std::uint64_t fingerprint(const Plasma<Exec>& plasma, const Neighbours<Exec>& neighbours) {
  const auto all = plasma.now;
  std::uint64_t total = 0;
  Kokkos::parallel_reduce(
      "particles::check::neighbours", Range<Exec>(plasma.exec, 0, plasma.count),
      KOKKOS_LAMBDA(std::int64_t i, std::uint64_t & sum) {
        const int count = neighbours.counts(i);
        std::uint64_t own = count;
        for (int j = 0; j < count && count <= list_length; ++j)
          own += identity_of(all, neighbours.lists(i, j));
        sum += mix(own ^ identity_of(all, i));
      },
      total);
  return total;
}

/// Whether every particle lies in its cell's range.
template <class Exec>
bool is_binned(const Plasma<Exec>& plasma) {
  const auto all = plasma.now;
  const auto offsets = plasma.offsets;
  const Grid grid = plasma.grid;
  int strays = 0;
  Kokkos::parallel_reduce(
      "particles::check::cells", Range<Exec>(plasma.exec, 0, plasma.count),
      KOKKOS_LAMBDA(std::int64_t i, int& sum) {
        const int cell = grid.cell_at(all.x(i), all.y(i));
        sum += cell != all.cell(i) || i < offsets(cell) || i >= offsets(cell + 1) ? 1 : 0;
      },
      strays);
  return strays == 0;
}

/// Whether the grid holds all the charge, and agrees with `expected` but for rounding.
template <class Exec>
bool has_deposit(const Plasma<Exec>& plasma, const Vector<Exec, double>& expected) {
  const auto found = on_host(plasma.deposit);
  const auto wanted = on_host(expected);
  double charge = 0;
  bool agrees = true;
  for (int i = 0; i < plasma.grid.values(); ++i) {
    charge += i % fields == 0 ? found(i) : 0;
    agrees = agrees && std::abs(found(i) - wanted(i)) < 1e-9;
  }
  return agrees && std::abs(charge - plasma.count) <= 1e-9 * plasma.count;
}

}  // namespace particles
