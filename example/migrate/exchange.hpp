// SPDX-License-Identifier: Apache-2.0
#pragma once

// Sends a packed swarm's outbox, and appends what arrives. MPI sees host memory alone, so it need
// not be GPU-aware. On a CPU the mirrors are the Views themselves, and nothing is copied.

#include <mpi.h>

#include <numeric>
#include <stdexcept>

#include "swarm.hpp"

namespace migrate {

class Exchange {
 public:
  explicit Exchange(Swarm& swarm) : m_swarm(swarm) {
    MPI_Type_contiguous(sizeof(Particle), MPI_BYTE, &m_type);
    MPI_Type_commit(&m_type);
  }
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;
  ~Exchange() { MPI_Type_free(&m_type); }

  /// Returns the number of particles sent.
  int run() {
    const int ranks = m_swarm.strips.ranks;
    const auto offsets = on_host(m_swarm.offsets);
    std::vector<int> sending(ranks), receiving(ranks), places(ranks);
    for (int rank = 0; rank < ranks; ++rank) sending[rank] = offsets(rank + 1) - offsets(rank);
    MPI_Alltoall(sending.data(), 1, MPI_INT, receiving.data(), 1, MPI_INT, MPI_COMM_WORLD);

    const auto total = std::accumulate(receiving.begin(), receiving.end(), 0LL + m_swarm.count);
    if (total > m_swarm.now.extent_int(0)) {
      throw std::runtime_error(std::to_string(total) + " particles exceed the capacity of " +
                               std::to_string(m_swarm.now.size()));
    }
    std::exclusive_scan(receiving.begin(), receiving.end(), places.begin(), 0);

    const Particles leavers = first(m_swarm.outbox, offsets(ranks));
    const Particles arrivals(m_swarm.now, std::pair(m_swarm.count, static_cast<int>(total)));
    const auto sent = mirror(leavers, m_sent), received = mirror(arrivals, m_received);
    Kokkos::deep_copy(sent, leavers);
    MPI_Alltoallv(sent.data(), sending.data(), offsets.data(), m_type, received.data(),
                  receiving.data(), places.data(), m_type, MPI_COMM_WORLD);
    Kokkos::deep_copy(arrivals, received);
    m_swarm.count = static_cast<int>(total);
    return offsets(ranks);
  }

 private:
  using Staging = Kokkos::View<Particle*, Kokkos::SharedHostPinnedSpace>;

  static Kokkos::View<Particle*, Kokkos::HostSpace> mirror(const Particles& particles,
                                                           Staging& staging) {
    const std::size_t size = particles.size();
    if (std::is_same_v<Exec::memory_space, Kokkos::HostSpace>)
      return Kokkos::View<Particle*, Kokkos::HostSpace>(particles.data(), size);
    if (staging.size() < size)
      Kokkos::realloc(Kokkos::WithoutInitializing, staging, size + size / 4);
    return Kokkos::View<Particle*, Kokkos::HostSpace>(staging.data(), size);
  }

  Swarm& m_swarm;
  MPI_Datatype m_type = MPI_DATATYPE_NULL;
  Staging m_sent{"sent", 1}, m_received{"received", 1};
};

/// Combines a number from each rank, and gives all of them the result.
template <class T>
T over_ranks(T value, MPI_Op op) {
  static_assert(std::is_same_v<T, double> || std::is_same_v<T, std::uint64_t>);
  const MPI_Datatype type = std::is_same_v<T, double> ? MPI_DOUBLE : MPI_UINT64_T;
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, type, op, MPI_COMM_WORLD);
  return value;
}

}  // namespace migrate
