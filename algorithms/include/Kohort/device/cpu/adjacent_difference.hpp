// SPDX-License-Identifier: Apache-2.0
#pragma once

// Differences of neighbours on CPUs.

#include <Kohort/device/cpu/output_buffer.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Exec>
class CpuDifferences {
 public:
  CpuDifferences(const Context<Exec>& context, Arena&, std::int64_t count)
      : m_context(context), m_count(count) {}

  /// There is at least one item.
  template <class Source, class Destination, class Op>
  void run(const Source& source, const Destination& destination, const Op& op) const {
    const auto write_part = [&, from = source](int, Stretch part) {
      if (part.begin == 0) write<CpuBackend>(destination, part.begin++, read<CpuBackend>(from, 0));
      const auto write_to = [&](const auto to, const Stretch& stretch) {
        for (std::int64_t i = stretch.begin; i < stretch.end; ++i) {
          const auto item = read<CpuBackend>(from, i);
          const auto left = read<CpuBackend>(from, i - 1);
          write<CpuBackend>(to, i - stretch.begin, op(item, left));
        }
      };
      if constexpr (Destination::in_memory) {
        using Result = typename Destination::value_type;
        OutputBuffer<Result, Destination> buffer(destination, part.begin, m_count,
                                                 outgrows_caches<Result>(m_count));
        const auto write_piece = [&](const Stretch& piece) {
          write_to(cursor<CpuBackend>(buffer.open()), piece);
          buffer.commit(static_cast<int>(piece.end - piece.begin));
        };
        in_pieces<output_piece<Result>>(part, write_piece, source);
        buffer.flush();
      } else {
        write_to(destination + part.begin, part);
      }
    };
    each_part(m_context, "differences", workers_for(m_context, m_count), m_count, write_part);
  }

 private:
  const Context<Exec>& m_context;
  std::int64_t m_count;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
