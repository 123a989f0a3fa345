// SPDX-License-Identifier: Apache-2.0
#pragma once

// A worker's consecutive output, gathered on its stack and written in long runs.

#include <Kohort/device/launch/workers.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// Whether an output is too large to stay in a cache, so that writing past the caches pays.
template <class T>
bool outgrows_caches(std::int64_t count) {
  return count * sizeof(T) >= std::size_t{32} << 20U;
}

/// The items that an OutputBuffer gathers before it writes.
template <class T>
inline constexpr int output_batch = larger<int>(16384 / sizeof(T), 1);

/// The most items that an OutputBuffer takes at a time.
template <class T>
inline constexpr int output_piece = smaller(output_batch<T>, piece_items);

template <class T, class Destination>
class OutputBuffer {
  static constexpr int batch = output_batch<T>;
  /// `commit` moves a whole line's bytes.
  static constexpr int spare = static_cast<int>(cache_line / sizeof(T));

 public:
  /// Writes from index `first` on, and drops what would lie at or beyond `room`.
  OutputBuffer(const Destination& destination, std::int64_t first, std::int64_t room, bool streams)
      : m_destination(destination), m_next(first), m_room(room), m_streams(streams) {}

  /// Room for `output_piece<T>` items, of which `commit` then keeps the first `count`.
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
  UninitializedArray<T, batch + output_piece<T> + spare> m_items;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
