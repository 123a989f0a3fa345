// SPDX-License-Identifier: Apache-2.0
#pragma once

// Particles in a square of unit cells, and the grid of nodes at the cells' corners.

#include "support/mix.hpp"
#include "support/vector.hpp"

namespace particles {

using namespace example;

/// Charge, and current along x and y.
inline constexpr int fields = 3;
inline constexpr int corners = 4;
using Shares = Kokkos::Array<double, corners * fields>;

/// Neighbours lie within this distance. A list keeps the first few, and counts all.
inline constexpr double reach = 0.3;
inline constexpr int list_length = 16;

template <class Exec>
struct Particles {
  explicit Particles(int count)
      : x(uninitialized_vector<Exec, double>("x", count)),
        y(uninitialized_vector<Exec, double>("y", count)),
        vx(uninitialized_vector<Exec, double>("vx", count)),
        vy(uninitialized_vector<Exec, double>("vy", count)),
        cell(uninitialized_vector<Exec, int>("cell", count)) {}

  Vector<Exec, double> x, y, vx, vy;
  Vector<Exec, int> cell;
};

struct Grid {
  /// Cells along each edge.
  int side;

  KOKKOS_FUNCTION int cells() const { return side * side; }
  KOKKOS_FUNCTION int values() const { return (side + 1) * (side + 1) * fields; }

  KOKKOS_FUNCTION int cell_at(double x, double y) const {
    return Kokkos::min(static_cast<int>(y), side - 1) * side +
           Kokkos::min(static_cast<int>(x), side - 1);
  }

  /// Where a cell's share number `share` goes among the grid's values.
  KOKKOS_FUNCTION int place(int cell, int share) const {
    return (cell + cell / side) * fields + share / (2 * fields) * (side + 1) * fields +
           share % (2 * fields);
  }

  /// A particle's unit charge and its current, shared among the corners of its cell by distance.
  KOKKOS_FUNCTION Shares shares(double x, double y, double vx, double vy) const {
    const double right = x - Kokkos::min(static_cast<int>(x), side - 1);
    const double up = y - Kokkos::min(static_cast<int>(y), side - 1);
    const double weights[corners] = {(1 - right) * (1 - up), right * (1 - up), (1 - right) * up,
                                     right * up};
    Shares all;
    for (int corner = 0; corner < corners; ++corner) {
      all[corner * fields] = weights[corner];
      all[corner * fields + 1] = weights[corner] * vx;
      all[corner * fields + 2] = weights[corner] * vy;
    }
    return all;
  }

  /// The cells beside and in a cell's column, `step` rows from its own: the first, and one past the
  /// last.
  KOKKOS_FUNCTION Kokkos::pair<int, int> row_near(int cell, int step) const {
    const int row = cell / side + step;
    if (row < 0 || row >= side) return {0, 0};
    return {row * side + Kokkos::max(cell % side - 1, 0),
            row * side + Kokkos::min(cell % side + 2, side)};
  }

  /// One range that holds `row_near` of every cell from `first` to `last`.
  KOKKOS_FUNCTION Kokkos::pair<int, int> cells_near(int first, int last, int step) const {
    return {Kokkos::clamp(first + step * side - 1, 0, cells()),
            Kokkos::clamp(last + step * side + 2, 0, cells())};
  }
};

KOKKOS_INLINE_FUNCTION bool are_near(double dx, double dy) {
  return dx * dx + dy * dy < reach * reach;
}

/// About 32 particles a cell. Clustered ones crowd towards the middle, at up to 16 times that.
template <class Exec>
struct Plasma {
  Plasma(const Exec& space, int size, bool clustered)
      : exec(space),
        count(size),
        grid{std::max(static_cast<int>(std::sqrt(size / 32)), 1)},
        now(size),
        spare(size),
        deposit("deposit", grid.values()) {
    scatter(clustered);
  }

  void scatter(bool clustered) const {
    const auto all = now;
    const Grid square = grid;
    Kokkos::parallel_for(
        "particles::scatter", Range<Exec>(exec, 0, count), KOKKOS_LAMBDA(std::int64_t i) {
          const auto draw = [&](int which) {
            return static_cast<double>(mix(4 * i + which) >> 11U) * 0x1p-52 - 1;
          };
          const auto coordinate = [&](double u) {
            return square.side * 0.5 * (1 + (clustered ? u * (0.25 + 0.75 * u * u) : u));
          };
          all.x(i) = coordinate(draw(0));
          all.y(i) = coordinate(draw(1));
          all.vx(i) = 0.1 * draw(2);
          all.vy(i) = 0.1 * draw(3);
          all.cell(i) = square.cell_at(all.x(i), all.y(i));
        });
  }

  /// One unit of time, in which about a tenth of the particles change cell. Walls reflect.
  void move() const {
    const auto all = now;
    const Grid square = grid;
    Kokkos::parallel_for(
        "particles::move", Range<Exec>(exec, 0, count), KOKKOS_LAMBDA(std::int64_t i) {
          const auto advance = [&](double& position, double& speed) {
            if (position + speed < 0 || position + speed > square.side) speed = -speed;
            position += speed;
          };
          advance(all.x(i), all.vx(i));
          advance(all.y(i), all.vy(i));
          all.cell(i) = square.cell_at(all.x(i), all.y(i));
        });
  }

  Exec exec;
  int count;
  Grid grid;
  Particles<Exec> now;
  Particles<Exec> spare;
  /// After binning, cell c has the particles from offsets(c) up to offsets(c + 1).
  Vector<Exec, int> offsets = uninitialized_vector<Exec, int>("offsets", grid.cells() + 1);
  Vector<Exec, double> deposit;
};

template <class Exec>
struct Neighbours {
  explicit Neighbours(int count) : counts("counts", count), lists("lists", count) {}

  KOKKOS_FUNCTION void add(int particle, int& found, int other) const {
    if (found < list_length) lists(particle, found) = other;
    ++found;
  }

  Vector<Exec, int> counts;
  Kokkos::View<int* [list_length], typename Exec::memory_space> lists;
};

}  // namespace particles
