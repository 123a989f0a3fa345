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

  /// A team takes a cell, and brings the particles around it through scratch, a tile at a time.
  void find_neighbours(const Neighbours<Exec>& neighbours) {
    constexpr int tile = 128;
    const Kohort::ScratchArray<double> staging(tile);
    const auto x = m_plasma.now.x;
    const auto y = m_plasma.now.y;
    const auto offsets = m_plasma.offsets;
    const Grid grid = m_plasma.grid;
    const bool on_gpu = !std::is_same_v<typename Exec::memory_space, Kokkos::HostSpace>;
    const Policy policy(m_plasma.exec, grid.cells(), on_gpu ? 32 : 1);
    Kokkos::deep_copy(m_plasma.exec, neighbours.counts, 0);
    Kokkos::parallel_for(
        "particles::kohort::neighbours", Kohort::with_scratch(policy, staging, staging),
        KOKKOS_LAMBDA(const typename Policy::member_type& member) {
          const auto near_x = staging.view(member);
          const auto near_y = staging.view(member);
          const int cell = member.league_rank();
          for (int step = -1; step <= 1; ++step) {
            const auto row = grid.row_near(cell, step);
            for (int first = offsets(row.first); first < offsets(row.second); first += tile) {
              const Kohort::Span span{first, Kokkos::min(offsets(row.second) - first, +tile)};
              Kohort::copy_to_scratch(member, x, span, near_x);
              Kohort::copy_to_scratch(member, y, span, near_y);
              Kokkos::parallel_for(
                  Kokkos::TeamThreadRange(member, offsets(cell), offsets(cell + 1)), [&](int i) {
                    const double own_x = x(i), own_y = y(i);
                    int found = neighbours.counts(i);
                    for (int j = 0; j < span.count; ++j) {
                      if (are_near(near_x(j) - own_x, near_y(j) - own_y) && first + j != i)
                        neighbours.add(i, found, first + j);
                    }
                    neighbours.counts(i) = found;
                  });
            }
          }
        });
  }

 private:
  Plasma<Exec>& m_plasma;
  Kohort::Workspace<Exec> m_workspace;
  Vector<Exec, int> m_order;
};

}  // namespace particles
