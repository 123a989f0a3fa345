// SPDX-License-Identifier: Apache-2.0
#pragma once

// The stages of a particle-in-cell step, with Kohort.

#include <Kohort.hpp>

#include "plasma.hpp"

namespace particles {

template <class Exec>
class KohortStep {
 public:
  using Plan = Kohort::Plan<Exec, Kohort::Keyed<double>, Kohort::DeviceShape<128, 4>,
                            Kohort::HostShape<1, 512>>;
  using Search = Kohort::Plan<Exec, Kohort::Load<double>, Kohort::DeviceShape<128, 1>,
                              Kohort::HostShape<1, 256>>;
  using Policy = Kokkos::TeamPolicy<Exec, Kokkos::Schedule<Kokkos::Dynamic>>;

  explicit KohortStep(Plasma<Exec>& plasma)
      : m_plasma(plasma),
        m_workspace(plasma.exec),
        m_order(uninitialized_vector<Exec, int>("order", plasma.count)) {}

  void bin() { Kohort::bin(m_workspace, m_plasma.now.cell, m_plasma.offsets, m_order); }

  void reorder() {
    const auto& from = m_plasma.now;
    const auto& to = m_plasma.spare;
    Kohort::permute(m_workspace, m_order, std::pair(from.x, to.x), std::pair(from.y, to.y),
                    std::pair(from.vx, to.vx), std::pair(from.vy, to.vy),
                    std::pair(from.cell, to.cell));
    std::swap(m_plasma.now, m_plasma.spare);
  }

  /// A cell's particles are neighbours by now, so their shares merge before they reach the grid.
  void deposit() {
    const auto all = m_plasma.now;
    const Grid grid = m_plasma.grid;
    const int count = m_plasma.count;
    double* values = m_plasma.deposit.data();
    Kokkos::deep_copy(m_plasma.exec, m_plasma.deposit, 0);
    Kokkos::parallel_for(
        "particles::kohort::deposit", Plan::policy(m_plasma.exec, count),
        KOKKOS_LAMBDA(const typename Plan::member_type& member) {
          const auto team = Plan::team(member);
          const auto load = [&](const auto& view) {
            return Kohort::load<Kohort::Blocked>(team, view, team.span(count));
          };
          const auto x = load(all.x), y = load(all.y), vx = load(all.vx), vy = load(all.vy);
          const auto shares = [&](int i) { return grid.shares(x[i], y[i], vx[i], vy[i]); };
          const auto targets = [&](int cell) {
            Kokkos::Array<double*, Shares::size()> places;
            for (int i = 0; i < static_cast<int>(places.size()); ++i)
              places[i] = values + grid.place(cell, i);
            return places;
          };
          Kohort::Experimental::keyed_add_many(team, load(all.cell), shares, targets);
        });
  }

  /// A team takes a tile of particles. Their cells adjoin, so those around them in one row of the
  /// grid hold one stretch of particles, which comes through scratch.
  void find_neighbours(const Neighbours<Exec>& neighbours) {
    constexpr int room = 384;
    const Kohort::ScratchArray<double> staging(room);
    const auto all = m_plasma.now;
    const auto offsets = m_plasma.offsets;
    const Grid grid = m_plasma.grid;
    const int count = m_plasma.count;
    // Crowded tiles take longer, hence a dynamic schedule. This plan has no scratch of its own.
    const Policy policy(m_plasma.exec, static_cast<int>(Search::tiles(count)), +Search::threads);
    Kokkos::parallel_for(
        "particles::kohort::neighbours", Kohort::with_scratch(policy, staging, staging),
        KOKKOS_LAMBDA(const typename Policy::member_type& member) {
          const auto team = Search::team(member);
          const auto own = team.span(count);
          const auto near_x = staging.view(member), near_y = staging.view(member);
          const auto x = Kohort::load(team, all.x, own), y = Kohort::load(team, all.y, own);
          const auto cells = Kohort::load(team, all.cell, own);
          auto found = Kohort::transform(cells, [](int) { return 0; });
          for (int step = -1; step <= 1; ++step) {
            const auto around =
                grid.cells_near(all.cell(own.offset), all.cell(own.offset + own.count - 1), step);
            const int end = offsets(around.second);
            for (int first = offsets(around.first); first < end; first += room) {
              const Kohort::Span staged{first, Kokkos::min(end - first, +room)};
              Kohort::copy_to_scratch(member, all.x, staged, near_x);
              Kohort::copy_to_scratch(member, all.y, staged, near_y);
              Kohort::for_each_index(cells, [&](int i) {
                const int particle = static_cast<int>(own.offset) + cells.position(i);
                const auto row = grid.row_near(cells[i], step);
                const double own_x = x[i], own_y = y[i];
                const int last = Kokkos::min(offsets(row.second) - first, staged.count);
                for (int j = Kokkos::max(offsets(row.first) - first, 0); j < last; ++j) {
                  if (are_near(near_x(j) - own_x, near_y(j) - own_y) && first + j != particle)
                    neighbours.add(particle, found[i], first + j);
                }
              });
            }
          }
          Kohort::store(team, found, neighbours.counts, own);
        });
  }

 private:
  Plasma<Exec>& m_plasma;
  Kohort::Workspace<Exec> m_workspace;
  Vector<Exec, int> m_order;
};

}  // namespace particles
