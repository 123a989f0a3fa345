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
    if constexpr (Holds<Destination, T> && cache_line % sizeof(T) == 0) {
      // Streaming whole lines little and often overlaps with reading.
      if (m_streams && m_destination.contiguous() && m_held <= m_room - m_next) {
        T* to = m_destination.first + m_next;
        const auto over = static_cast<int>(reinterpret_cast<std::uintptr_t>(to + m_held) %
                                           cache_line / sizeof(T));
        if (m_held <= over) return;
        host_start_streaming(to, m_items.value, (m_held - over) * sizeof(T));
        m_next += m_held - over;
        std::memmove(static_cast<void*>(m_items.value), m_items.value + (m_held - over),
                     cache_line);
        m_held = over;
        return;
      }
    }
    if (m_held >= batch) flush();
  }

  void flush() {
    write_out(m_items.value, m_held);
    m_held = 0;
    if (m_streams) host_end_streaming();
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
  Uninitialized<T[batch + piece_items + cache_line]> m_items;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
