// SPDX-License-Identifier: Apache-2.0
#pragma once

// Finding the first term that is true, on CPUs. Workers take blocks by ticket until the blocks lie
// beyond a find.

#include <Kohort/device/launch/workers.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Exec>
class CpuFind {
 public:
  CpuFind(const Context<Exec>& context, Arena&, std::int64_t count)
      : m_context(context), m_count(count) {}

  template <class Terms, class Deliver>
  void run(const Terms& terms, const Deliver& deliver) const {
    const int workers = workers_for(m_context, m_count);
    const std::int64_t block = clamp_count(divide_up(m_count, workers), 65536);
    std::atomic<std::int64_t> next = 0;
    std::atomic<std::int64_t> found = m_count;
    each_worker(m_context, "find", workers, [&](int) {
      for (std::int64_t first = next.fetch_add(block); first < found; first = next.fetch_add(block))
        search(terms, {first, smaller(first + block, m_count)}, found);
    });
    deliver(found.load());
  }

 private:
  /// Each piece is first tested whole, in a loop that has no exit and so vectorises.
  template <class Terms>
  static void search(const Terms terms, const Stretch& block, std::atomic<std::int64_t>& found) {
    for (std::int64_t first = block.begin; first < block.end; first += piece_items) {
      std::int64_t known = found.load(std::memory_order_relaxed);
      if (known < first) return;
      const Stretch piece{first, smaller(first + piece_items, block.end)};
      read_ahead(terms.a, piece);
      int any = 0;
      for (std::int64_t i = piece.begin; i < piece.end; ++i) any |= terms.at(i) ? 1 : 0;
      if (any == 0) continue;
      for (std::int64_t i = piece.begin; i < piece.end; ++i) {
        if (!terms.at(i)) continue;
        while (i < known && !found.compare_exchange_weak(known, i)) continue;
        return;
      }
    }
  }

  const Context<Exec>& m_context;
  std::int64_t m_count;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
