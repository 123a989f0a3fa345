// SPDX-License-Identifier: Apache-2.0
#pragma once

// The same in plain Kokkos. A scan takes out the particles that leave. Most go to the same few
// ranks, where atomics would queue, so each thread counts and deals a chunk of its own.

#include "swarm.hpp"

namespace migrate {

class KokkosPack {
 public:
  explicit KokkosPack(Swarm& swarm)
      : m_swarm(swarm),
        m_leavers("leavers", swarm.now.size()),
        // The padding keeps CPU threads off each other's cache lines.
        m_counts("counts", chunks_for(swarm.now.extent_int(0)), swarm.strips.ranks + 16) {}

  void run() { deal(take_out_leavers()); }

  int take_out_leavers() {
    const Strips strips = m_swarm.strips;
    const auto all = m_swarm.now, stayers = m_swarm.spare, leavers = m_leavers;
    int leaving = 0;
    Kokkos::parallel_scan(
        "migrate::kokkos::partition", Range<Exec>(m_swarm.exec, 0, m_swarm.count),
        KOKKOS_LAMBDA(std::int64_t i, int& before, bool is_final) {
          const bool leaves = strips.owner(all(i)) != strips.rank;
          if (is_final) (leaves ? leavers(before) : stayers(i - before)) = all(i);
          before += leaves ? 1 : 0;
        },
        leaving);
    std::swap(m_swarm.now, m_swarm.spare);
    m_swarm.count -= leaving;
    return leaving;
  }

  void deal(int leaving) {
    const Strips strips = m_swarm.strips;
    const auto leavers = m_leavers, outbox = m_swarm.outbox;
    const auto offsets = m_swarm.offsets;
    const auto counts = m_counts;
    const std::int64_t chunks = chunks_for(leaving);
    const Range<Exec> each_chunk(m_swarm.exec, 0, chunks);
    Kokkos::parallel_for(
        "migrate::kokkos::count", each_chunk, KOKKOS_LAMBDA(std::int64_t chunk) {
          for (int rank = 0; rank < strips.ranks; ++rank) counts(chunk, rank) = 0;
          for (auto i = leaving * chunk / chunks; i < leaving * (chunk + 1) / chunks; ++i)
            ++counts(chunk, strips.owner(leavers(i)));
        });
    Kokkos::parallel_scan(
        "migrate::kokkos::offsets", Range<Exec>(m_swarm.exec, 0, chunks * strips.ranks),
        KOKKOS_LAMBDA(std::int64_t i, int& start, bool is_final) {
          const std::int64_t rank = i / chunks, chunk = i % chunks;
          const int own = counts(chunk, rank);
          if (is_final) counts(chunk, rank) = start;
          if (is_final && chunk == 0) offsets(rank) = start;
          if (is_final && i == 0) offsets(strips.ranks) = leaving;
          start += own;
        });
    Kokkos::parallel_for(
        "migrate::kokkos::deal", each_chunk, KOKKOS_LAMBDA(std::int64_t chunk) {
          for (auto i = leaving * chunk / chunks; i < leaving * (chunk + 1) / chunks; ++i)
            outbox(counts(chunk, strips.owner(leavers(i)))++) = leavers(i);
        });
  }

 private:
  int chunks_for(int items) const {
    return std::min(m_swarm.exec.concurrency(), items / m_swarm.strips.ranks + 1);
  }

  Swarm& m_swarm;
  Particles m_leavers;
  Kokkos::View<int**, Exec::memory_space> m_counts;
};

}  // namespace migrate
