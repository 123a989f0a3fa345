// SPDX-License-Identifier: Apache-2.0
#pragma once

// A worker's consecutive output, gathered on its stack and written in long runs.

#include <Kohort/device/cpu/workers.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// Whether an output is too large to stay in a cache, so that writing past the caches pays.
template <class T>
bool outgrows_caches(std::int64_t count) {
  return count * sizeof(T) >= std::size_t{32} << 20U;
}

template <class T, class Destination>
class Outlet {
  static constexpr int batch = larger<int>(16384 / sizeof(T), 1);

 public:
  /// Writes from index `first` on, and drops what would lie at or beyond `room`.
  Outlet(const Destination& destination, std::int64_t first, std::int64_t room, bool streams)
      : m_destination(destination), m_next(first), m_room(room), m_streams(streams) {}

  /// Room for a piece of items, of which `commit` then keeps the first `count`.
  T* open() { return m_items.value + m_held; }

  void commit(int count) {
    m_held += count;
    if (m_held >= batch) flush();
  }

  void flush() {
    write_out(m_items.value, m_held);
    m_held = 0;
  }

  /// Writes items that are gathered elsewhere.
  void write_out(const T* items, int count) {
    if (const int fit = clamp_count(m_room - m_next, count); fit > 0) {
      m_streams ? write_run<CpuBackend, Cache::streaming>(m_destination + m_next, items, fit)
                : write_run<CpuBackend>(m_destination + m_next, items, fit);
    }
    m_next += count;
  }

 private:
  Destination m_destination;
  std::int64_t m_next;
  std::int64_t m_room;
  bool m_streams;
  int m_held = 0;
  Uninitialized<T[batch + piece_items]> m_items;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
