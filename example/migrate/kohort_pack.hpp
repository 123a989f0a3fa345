// SPDX-License-Identifier: Apache-2.0
#pragma once

// Packing with Kohort. One pass takes out the particles that leave, and only those are binned.

#include <Kohort.hpp>

#include "swarm.hpp"

namespace migrate {

class KohortPack {
 public:
  struct Stays {
    Strips strips;

    KOKKOS_FUNCTION bool operator()(const Particle& particle) const {
      return strips.owner(particle) == strips.rank;
    }
  };

  explicit KohortPack(Swarm& swarm)
      : m_swarm(swarm),
        m_workspace(swarm.exec),
        m_owners("owners", swarm.now.size()),
        m_order("order", swarm.now.size()) {}

  void run() {
    const Strips strips = m_swarm.strips;
    const auto all = first(m_swarm.now, m_swarm.count);
    Kohort::partition_copy(m_workspace, m_kept, all, all, m_swarm.spare, Stays{strips});
    std::int64_t kept = 0;
    Kokkos::deep_copy(m_swarm.exec, kept, m_kept);
    m_swarm.exec.fence();
    const std::pair leaving(0, m_swarm.count - static_cast<int>(kept));
    m_swarm.count = static_cast<int>(kept);

    const Particles leavers(m_swarm.spare, leaving);
    const Vector<Exec, int> owners(m_owners, leaving), order(m_order, leaving);
    Kokkos::parallel_for(
        "migrate::kohort::owners", Range<Exec>(m_swarm.exec, 0, leavers.size()),
        KOKKOS_LAMBDA(std::int64_t i) { owners(i) = strips.owner(leavers(i)); });
    Kohort::bin(m_workspace, owners, m_swarm.offsets, order);
    Kohort::permute(m_workspace, order, std::pair(leavers, m_swarm.outbox));
  }

 private:
  Swarm& m_swarm;
  Kohort::Workspace<Exec> m_workspace;
  Vector<Exec, int> m_owners, m_order;
  Kokkos::View<std::int64_t, Exec::memory_space> m_kept{"kept"};
};

}  // namespace migrate
