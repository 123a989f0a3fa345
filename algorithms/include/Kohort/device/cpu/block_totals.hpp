// SPDX-License-Identifier: Apache-2.0
#pragma once

// The totals of a scan's blocks on a CPU, each published without a wait. Every worker adds them up
// for itself, from the left, so it gets the bits of a chained scan without waiting for a turn.

#include <Kohort/common/partial.hpp>
#include <Kohort/device/launch/wait.hpp>
#include <Kohort/impl/bits.hpp>
#include <atomic>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class T, class Op>
class BlockTotals {
  using Sum = Partial<T, Op>;

 public:
  /// They lie on the caller's stack, so that a scan needs no workspace.
  static constexpr int most = larger<int>(32768 / larger<std::size_t>(sizeof(Sum), 8), 1);

  /// The next block, which may lie beyond the last.
  int take() { return m_tickets.fetch_add(1, std::memory_order_relaxed); }

  /// Accesses before this call precede those that follow an `add_to` which covers the block.
  void publish(int block, const Sum& total) {
    m_totals.value[block] = total;
    m_is_known[block].store(true, std::memory_order_release);
  }

  /// Waits for the totals from `begin` to before `end`, and adds them.
  void add_to(Sum& running, int begin, int end, const Op& op) const {
    for (int block = begin; block < end; ++block) {
      spin_until([&] { return m_is_known[block].load(std::memory_order_acquire); });
      running.add(m_totals.value[block], op);
    }
  }

 private:
  // CPUs fetch cache lines in pairs.
  alignas(128) std::atomic<int> m_tickets = 0;
  alignas(128) std::atomic<bool> m_is_known[most] = {};
  UninitializedArray<Sum, most> m_totals;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
