// SPDX-License-Identifier: Apache-2.0
#pragma once

// The batched copy on CPUs. A scan gives each range's place on the path, and each worker takes an
// equal stretch of that.

#include <Kohort/device/cpu/scan.hpp>
#include <Kohort/device/impl/copy_ranges.hpp>
#include <Kohort/thread/search.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Exec>
class CpuBatchedCopy {
 public:
  CpuBatchedCopy(const Context<Exec>& context, Arena& arena, std::int64_t ranges)
      : m_context(context),
        m_ends(arena.take<std::int64_t>(ranges)),
        m_scan(context, arena, ranges) {}

  template <class Ranges, class Source, class Destination>
  void run(const Ranges& ranges, const Source& source, const Destination& destination) const {
    m_scan.template run<true>(computed<std::int64_t>(ranges), cursor<CpuBackend>(m_ends), {},
                              Plus{}, Misfits{{}, ranges.faults});
    if (ranges.faults.any()) return;
    const auto copy_part = [&, ends = m_ends](int, Stretch part) {
      const auto has_ended = [&](std::int64_t range) { return ends[range] <= part.begin; };
      for (auto i = partition_point<std::int64_t>(0, ranges.count, has_ended);
           part.begin < part.end; ++i) {
        const CopyRange range = ranges[i];
        const std::int64_t skipped = part.begin - (ends[i] - 1 - range.length);
        copy(source + (range.from + skipped), destination + (range.to + skipped),
             smaller(ends[i] - 1, part.end) - part.begin);
        part.begin = ends[i];
      }
    };
    const std::int64_t steps = m_ends[ranges.count - 1];
    each_part(m_context, "copy", workers_for(m_context, steps), steps, copy_part);
  }

 private:
  template <class Source, class Destination>
  static void copy(const Source from, const Destination to, std::int64_t count) {
    using T = typename Source::value_type;
    if constexpr (Holds<Source, T> && Holds<Destination, T> && moves_as_bytes<T>) {
      if (count * sizeof(T) > cache_line && from.contiguous() && to.contiguous()) {
        std::memmove(static_cast<void*>(to.first), from.first, count * sizeof(T));
        return;
      }
    }
    for (std::int64_t i = 0; i < count; ++i) write<CpuBackend>(to, i, read<CpuBackend>(from, i));
  }

  const Context<Exec>& m_context;
  std::int64_t* m_ends;
  CpuScan<Exec, std::int64_t, Plus> m_scan;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
