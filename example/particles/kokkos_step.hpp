// SPDX-License-Identifier: Apache-2.0
#pragma once

// The same stages in plain Kokkos: BinSort's method without its allocations, one gather, and a
// ScatterView.

#include <Kokkos_ScatterView.hpp>

#include "plasma.hpp"

namespace particles {

template <class Exec>
class KokkosStep {
 public:
  explicit KokkosStep(Plasma<Exec>& plasma)
      : m_plasma(plasma),
        m_counts("counts", plasma.grid.cells() + 1),
        m_order(uninitialized_vector<Exec, int>("order", plasma.count)),
        m_scatter(plasma.deposit) {}

  void bin() {
    const auto cell = m_plasma.now.cell;
    const auto offsets = m_plasma.offsets;
    const auto counts = m_counts;
    const auto order = m_order;
    Kokkos::deep_copy(m_plasma.exec, counts, 0);
    Kokkos::parallel_for(
        "particles::kokkos::count", each_particle(),
        KOKKOS_LAMBDA(std::int64_t i) { Kokkos::atomic_inc(&counts(cell(i))); });
    Kokkos::parallel_scan(
        "particles::kokkos::offsets", Range<Exec>(m_plasma.exec, 0, counts.size()),
        KOKKOS_LAMBDA(std::int64_t c, int& start, bool is_final) {
          const int own = counts(c);
          if (is_final) offsets(c) = counts(c) = start;
          start += own;
        });
    Kokkos::parallel_for(
        "particles::kokkos::deal", each_particle(), KOKKOS_LAMBDA(std::int64_t i) {
          order(Kokkos::atomic_fetch_inc(&counts(cell(i)))) = static_cast<int>(i);
        });
  }

  void reorder() {
    const auto from = m_plasma.now;
    const auto to = m_plasma.spare;
    const auto order = m_order;
    Kokkos::parallel_for(
        "particles::kokkos::reorder", each_particle(), KOKKOS_LAMBDA(std::int64_t i) {
          const int source = order(i);
          const double x = from.x(source), y = from.y(source), vx = from.vx(source),
                       vy = from.vy(source);
          to.cell(i) = from.cell(source);
          to.x(i) = x;
          to.y(i) = y;
          to.vx(i) = vx;
          to.vy(i) = vy;
        });
    std::swap(m_plasma.now, m_plasma.spare);
  }

  void deposit() {
    const auto all = m_plasma.now;
    const Grid grid = m_plasma.grid;
    const auto scatter = m_scatter;
    Kokkos::deep_copy(m_plasma.exec, m_plasma.deposit, 0);
    m_scatter.reset_except(m_plasma.exec, m_plasma.deposit);
    Kokkos::parallel_for(
        "particles::kokkos::deposit", each_particle(), KOKKOS_LAMBDA(std::int64_t i) {
          auto values = scatter.access();
          const int cell = all.cell(i);
          const Shares shares = grid.shares(all.x(i), all.y(i), all.vx(i), all.vy(i));
          for (int share = 0; share < corners * fields; ++share)
            values(grid.place(cell, share)) += shares[share];
        });
    Kokkos::Experimental::contribute(m_plasma.exec, m_plasma.deposit, m_scatter);
  }

  void find_neighbours(const Neighbours<Exec>& neighbours) {
    const auto all = m_plasma.now;
    const auto offsets = m_plasma.offsets;
    const Grid grid = m_plasma.grid;
    const Kokkos::RangePolicy<Exec, Kokkos::Schedule<Kokkos::Dynamic>> policy(m_plasma.exec, 0,
                                                                              m_plasma.count);
    Kokkos::parallel_for(
        "particles::kokkos::neighbours", policy, KOKKOS_LAMBDA(int i) {
          const double own_x = all.x(i), own_y = all.y(i);
          int found = 0;
          for (int step = -1; step <= 1; ++step) {
            const auto row = grid.row_near(all.cell(i), step);
            for (int j = offsets(row.first), end = offsets(row.second); j < end; ++j) {
              if (are_near(all.x(j) - own_x, all.y(j) - own_y) && j != i)
                neighbours.add(i, found, j);
            }
          }
          neighbours.counts(i) = found;
        });
  }

 private:
  Range<Exec> each_particle() const { return {m_plasma.exec, 0, m_plasma.count}; }

  Plasma<Exec>& m_plasma;
  Vector<Exec, int> m_counts;
  Vector<Exec, int> m_order;
  Kokkos::Experimental::ScatterView<double*, typename Vector<Exec, double>::array_layout, Exec>
      m_scatter;
};

}  // namespace particles
