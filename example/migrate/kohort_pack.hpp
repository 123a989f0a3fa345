// SPDX-License-Identifier: Apache-2.0
#pragma once

// Packing with Kohort. One pass takes out the particles that leave, and only those are binned.

#include <Kohort.hpp>

#include "swarm.hpp"

namespace migrate {

class KohortPack {
 public:
  explicit KohortPack(Swarm& swarm)
      : m_swarm(swarm), m_workspace(swarm.exec), m_order("order", swarm.now.size()) {}

  void run() {
    const Strips strips = m_swarm.strips;
    const auto all = first(m_swarm.now, m_swarm.count);
    Kohort::partition_copy(
        m_workspace, m_kept, all, all, m_swarm.spare,
        KOKKOS_LAMBDA(const Particle& particle) { return strips.owner(particle) == strips.rank; });
    std::int64_t kept = 0;
    Kokkos::deep_copy(m_swarm.exec, kept, m_kept);
    m_swarm.exec.fence();
    const auto leavers = first(m_swarm.spare, m_swarm.count - static_cast<int>(kept));
    m_swarm.count = static_cast<int>(kept);

    const Vector<Exec, int> order(m_order, std::pair(0, leavers.extent_int(0)));
    Kohort::bin(
        m_workspace, leavers, m_swarm.offsets, order,
        KOKKOS_LAMBDA(const Particle& particle) { return strips.owner(particle); });
    Kohort::permute(m_workspace, order, std::pair(leavers, m_swarm.outbox));
  }

 private:
  Swarm& m_swarm;
  Kohort::Workspace<Exec> m_workspace;
  Vector<Exec, int> m_order;
  Kokkos::View<std::int64_t, Exec::memory_space> m_kept{"kept"};
};

}  // namespace migrate
