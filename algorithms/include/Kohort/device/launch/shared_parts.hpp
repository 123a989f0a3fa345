// SPDX-License-Identifier: Apache-2.0
#pragma once

// Equal parts of a CPU's work seldom take equal time: cores differ, and some are shared. So a
// worker starts on its own part, whose memory is likely near it, and then helps with the others.

#include <Kohort/backend/host_memory.hpp>
#include <Kohort/common/stretch.hpp>
#include <atomic>

namespace Kohort::inline KOHORT_MODE::Impl {

class SharedParts {
 public:
  /// The items that a worker takes at once. They are some microseconds of light work.
  static constexpr std::int64_t step = 32768;

  /// Unless `may_help`, each worker gets its own part, whole.
  SharedParts(std::int64_t count, int workers, bool may_help)
      : m_count(count),
        m_workers(workers),
        m_parts(may_help && count / workers >= 4 * step ? smaller(workers, most_parts) : 1) {}

  /// Calls `work(stretch)` until no items are left for `worker`. Each worker calls once.
  template <class Work>
  void take(int worker, const Work& work) {
    if (m_parts == 1) return work(Stretch::part(m_count, m_workers, worker));
    for (int turn = 0; turn < m_parts; ++turn) {
      const int index = (worker * m_parts / m_workers + turn) % m_parts;
      const Stretch part = Stretch::part(m_count, m_parts, index);
      std::atomic<std::int64_t>& taken = m_taken[index].items;
      while (part.begin + taken.load(std::memory_order_relaxed) < part.end) {
        const std::int64_t first = part.begin + taken.fetch_add(step, std::memory_order_relaxed);
        if (first < part.end) work(Stretch{first, smaller(first + step, part.end)});
      }
    }
  }

 private:
  /// More workers than this start on a part together.
  static constexpr int most_parts = 64;

  /// CPUs fetch lines in pairs.
  struct alignas(2 * cache_line) Taken {
    std::atomic<std::int64_t> items = 0;
  };

  std::int64_t m_count;
  int m_workers;
  int m_parts;
  Taken m_taken[most_parts];
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
