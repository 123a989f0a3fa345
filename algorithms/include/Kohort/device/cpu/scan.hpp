// SPDX-License-Identifier: Apache-2.0
#pragma once

// Scans on CPUs.

#include <Kohort/backend/simd/loops.hpp>
#include <Kohort/device/cpu/blocks.hpp>
#include <Kohort/device/cpu/output_buffer.hpp>
#include <Kohort/device/cpu/reduce.hpp>
#include <Kohort/device/impl/scan_watch.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Exec, class T, class Op>
class CpuScan {
  using Sum = Partial<T, Op>;

 public:
  CpuScan(const Context<Exec>& context, Arena&, std::int64_t count)
      : m_count(count), m_blocks(context, count, sizeof(T)) {}

  template <bool Inclusive, class Source, class Destination, class Watch = Unwatched>
  void run(const Source& source, const Destination& destination, const Sum& initial, const Op& op,
           const Watch& watch = {}) const {
    const bool streams = outgrows_caches<T>(m_count) && !same_range(source, destination);
    const auto summarize = [&](int, const Stretch& block) {
      return reduce_stretch<T>(
          block, [&](std::int64_t i) { return read<CpuBackend>(source, i); }, op);
    };
    const auto finish = [&](int, const Block& block, Sum running) {
      OutputBuffer<T, Destination> buffer(destination, block.begin, m_count, streams);
      const auto scan_piece = [&](const Stretch& piece) {
        const auto count = static_cast<int>(piece.end - piece.begin);
        running = scan_into<Inclusive>(source + piece.begin, count, buffer.open(), running, op);
        if constexpr (Watch::checks_items) check(watch, piece.begin, count, source, buffer.open());
        buffer.commit(count);
      };
      block.in_pieces<output_piece<T>>(m_count, scan_piece, source);
      buffer.flush();
      return running;
    };
    const Sum total = m_blocks.run(initial, op, summarize, finish);
    if (m_count != 0) watch.close(total.value());
  }

 private:
  template <class Watch, class Source>
  static void check(const Watch& watch, std::int64_t first, int count, const Source source,
                    const T* sums) {
    const auto is_bad = [&](int i) {
      return watch.is_bad(sums[i], static_cast<T>(read<CpuBackend>(source, first + i)));
    };
    int bad = 0;
    for (int i = 0; i < count; ++i) bad += is_bad(i) ? 1 : 0;
    for (int i = 0; KOHORT_IMPL_RARELY(bad != 0) && i < count; ++i) {
      if (is_bad(i)) return watch.record(first + i);
    }
  }

  template <bool Inclusive, class Source>
  static Sum scan_into(const Source& source, int count, T* sums, Sum running, const Op& op) {
    int done = 0;
    if constexpr (Sum::has_identity && Holds<Source, T>) {
      if (T sum = running.value(); source.contiguous()) {
        done = host_running_sums<Inclusive, T>(source.first, count, sums, sum);
        running = Sum(sum);
      }
    }
    return serial_scan<CpuBackend, Inclusive>({done, count}, source, Identity{},
                                              cursor<CpuBackend>(sums), running, op);
  }

  std::int64_t m_count;
  Blocks<Exec, T, Op> m_blocks;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
