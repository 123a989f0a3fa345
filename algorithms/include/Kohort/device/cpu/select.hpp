// SPDX-License-Identifier: Apache-2.0
#pragma once

// Selection on CPUs. In place, a worker's output is another's input, so each block waits in a
// buffer until its prefix is known.

#include <Kohort/device/cpu/blocks.hpp>
#include <Kohort/device/cpu/output_buffer.hpp>
#include <Kohort/device/impl/selection.hpp>
#include <Kohort/thread/loops.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// How many items of a stretch a rule keeps.
template <class Source, class Rule>
std::int64_t count_kept(const Source source, const Rule rule, const Stretch& stretch) {
  int kept = rule(source, stretch.begin, stretch.begin == 0) ? 1 : 0;
  for (std::int64_t i = stretch.begin + 1; i < stretch.end; ++i)
    kept += rule(source, i, false) ? 1 : 0;
  return kept;
}

template <class Exec, class T>
class CpuSelect {
  using Chain = Blocks<Exec, std::int64_t, Plus>;
  using Sum = typename Chain::Sum;

 public:
  CpuSelect(const Context<Exec>& context, Arena& arena, std::int64_t count, bool in_place,
            bool rejects)
      : m_count(count),
        m_blocks(in_place ? Chain(context, count, sizeof(T)).for_buffers()
                          : Chain(context, count, sizeof(T))),
        m_streams(!in_place && outgrows_caches<T>(count / 2)),
        m_buffered(in_place && m_blocks.workers() > 1),
        m_kept(arena.take<T>(m_buffered ? m_blocks.slots() * m_blocks.block() : 0)),
        m_rejected(arena.take<T>(m_buffered && rejects ? m_blocks.slots() * m_blocks.block() : 0)),
        m_counts(arena.take<int>(m_buffered ? m_blocks.slots() : 0)) {}

  template <class Source, class Rule, class Kept, class Rejected>
  void run(const Source& source, const Rule& rule, const Kept& kept, const Rejected& rejected,
           std::int64_t* result) const {
    constexpr bool rejects = keeps_rejected<Rejected>;
    const auto summarize = [&](int slot, const Stretch& block) {
      if (!m_buffered) return Sum(count_kept(source, rule, block));
      const std::int64_t own = slot * m_blocks.block();
      m_counts[slot] = pack_kept<CpuBackend, rejects>(source, rule, block, m_kept + own,
                                                      m_rejected + (rejects ? own : 0));
      return Sum(m_counts[slot]);
    };
    const auto finish = [&](int slot, const Block& block, const Sum& prefix) {
      std::int64_t total = prefix.value();
      auto kept_out = buffer_for(kept, total);
      [[maybe_unused]] auto rejected_out = buffer_for(rejected, block.begin - total);
      if (m_buffered) {
        const std::int64_t own = slot * m_blocks.block();
        const int passed = m_counts[slot];
        // If nothing has moved yet, another worker may be comparing with the block's last item.
        if (!same_range(source, kept.items) || total + passed != block.end) {
          kept_out.write_out(m_kept + own, passed);
        }
        if constexpr (rejects) {
          rejected_out.write_out(m_rejected + own,
                                 static_cast<int>(block.end - block.begin) - passed);
        }
        return Sum(total + passed);
      }
      const auto select_piece = [&](const Stretch& piece) {
        T* others = nullptr;
        if constexpr (rejects) others = rejected_out.open();
        const int passed =
            pack_kept<CpuBackend, rejects>(source, rule, piece, kept_out.open(), others);
        kept_out.commit(passed);
        if constexpr (rejects)
          rejected_out.commit(static_cast<int>(piece.end - piece.begin) - passed);
        total += passed;
      };
      block.in_pieces<output_piece<T>>(m_count, select_piece, source);
      kept_out.flush();
      if constexpr (rejects) rejected_out.flush();
      return Sum(total);
    };
    *result = m_blocks.run(Sum(), Plus{}, summarize, finish).value();
  }

 private:
  template <class Destination>
  OutputBuffer<T, Destination> buffer_for(const Bounded<Destination>& output,
                                          std::int64_t first) const {
    return {output.items, first, output.room, m_streams};
  }
  static Discard buffer_for(Discard, std::int64_t) { return {}; }

  std::int64_t m_count;
  Chain m_blocks;
  bool m_streams;
  bool m_buffered;
  T* m_kept;
  T* m_rejected;
  int* m_counts;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
