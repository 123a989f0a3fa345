// SPDX-License-Identifier: Apache-2.0
#pragma once

// How each tile of a single pass on a CPU learns the combination of all before it: a chained scan.
// Threads take tiles by ticket, so the tile that one waits for belongs to a thread that is running.
// Totals are added from the left, so timing does not alter the bits.

#include <Kohort/common/partial.hpp>
#include <Kohort/device/launch/wait.hpp>
#include <atomic>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class T, class Op>
class CpuTilePrefix {
 public:
  using Sum = Partial<T, Op>;

  explicit CpuTilePrefix(const Sum& initial) : m_running(initial) {}

  /// The next tile, which may lie beyond the last.
  std::int64_t take() { return m_tickets.fetch_add(1, std::memory_order_relaxed); }

  /// Adds a tile's total, and returns what came before it. Accesses before this call precede those
  /// that later tiles make after theirs.
  Sum exchange(std::int64_t tile, const Sum& total, const Op& op) {
    spin_until([&] { return m_turn.load(std::memory_order_acquire) == tile; });
    const Sum before = m_running;
    m_running.add(total, op);
    m_turn.store(tile + 1, std::memory_order_release);
    return before;
  }

  /// Once all tiles are done.
  const Sum& total() const { return m_running; }

 private:
  // CPUs fetch cache lines in pairs.
  alignas(128) std::atomic<std::int64_t> m_tickets = 0;
  alignas(128) std::atomic<std::int64_t> m_turn = 0;
  Sum m_running;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
