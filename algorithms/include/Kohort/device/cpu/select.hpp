// SPDX-License-Identifier: Apache-2.0
#pragma once

// Selection on CPUs. In place, a worker's output is another's input, so each block waits in a
// buffer from the round that reads it to the next.

#include <Kohort/backend/host_vector.hpp>
#include <Kohort/device/cpu/outlet.hpp>
#include <Kohort/device/cpu/rounds.hpp>
#include <Kohort/device/impl/selection.hpp>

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
  using Sum = Partial<std::int64_t, Plus>;

 public:
  CpuSelect(const Context<Exec>& context, Arena& arena, std::int64_t count, bool in_place,
            bool rejects)
      : m_count(count),
        m_rounds(context, arena, count, sizeof(T)),
        m_streams(!in_place && outgrows_caches<T>(count / 2)),
        m_buffered(in_place && m_rounds.workers() > 1),
        m_kept(arena.take<T>(m_buffered ? m_rounds.workers() * m_rounds.block() : 0)),
        m_rejected(
            arena.take<T>(m_buffered && rejects ? m_rounds.workers() * m_rounds.block() : 0)),
        m_counts(arena.take<int>(m_buffered ? m_rounds.workers() : 0)) {}

  template <class Source, class Rule, class Kept, class Rejected>
  void run(const Source& source, const Rule& rule, const Kept& kept, const Rejected& rejected,
           std::int64_t* result) const {
    constexpr bool rejects = keeps_rejected<Rejected>;
    const auto summarize = [&](int worker, const Stretch& block) {
      if (!m_buffered) return Sum(count_kept(source, rule, block));
      const std::int64_t own = worker * m_rounds.block();
      m_counts[worker] =
          pack<rejects>(source, rule, block, m_kept + own, m_rejected + (rejects ? own : 0));
      return Sum(m_counts[worker]);
    };
    const auto finish = [&](int worker, const Stretch& block, const Sum& prefix) {
      std::int64_t total = prefix.value();
      auto kept_out = outlet(kept, total);
      [[maybe_unused]] auto rejected_out = outlet(rejected, block.begin - total);
      if (m_buffered) {
        const std::int64_t own = worker * m_rounds.block();
        const int passed = m_counts[worker];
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
        const int passed = pack<rejects>(source, rule, piece, kept_out.open(), others);
        kept_out.commit(passed);
        if constexpr (rejects)
          rejected_out.commit(static_cast<int>(piece.end - piece.begin) - passed);
        total += passed;
      };
      m_rounds.finish_in_pieces(block, select_piece, source);
      kept_out.flush();
      if constexpr (rejects) rejected_out.flush();
      return Sum(total);
    };
    *result = m_rounds.run(Sum(), Plus{}, summarize, finish).value();
  }

 private:
  template <class Destination>
  Outlet<T, Destination> outlet(const Bounded<Destination>& output, std::int64_t first) const {
    return {output.items, first, output.room, m_streams};
  }
  static Discard outlet(Discard, std::int64_t) { return {}; }

  /// Writes every item rather than branch on its fate. Returns the number kept.
  template <bool Rejects, class Source, class Rule>
  static int pack(const Source source, const Rule rule, const Stretch& stretch, T* kept,
                  [[maybe_unused]] T* rejected) {
    const Source from = source + stretch.begin;
    const std::int64_t count = stretch.end - stretch.begin;
    std::int64_t passed = 0;
    const auto take = [&](std::int64_t i, bool is_first) {
      const bool keep = rule(from, i, is_first);
      const T item = read<CpuBackend>(from, i);
      kept[passed] = item;
      if constexpr (Rejects) rejected[i - passed] = item;
      passed += keep ? 1 : 0;
    };
    if constexpr (!Rejects && Holds<Source, T> && packs_in_vectors<T>) {
      if (from.contiguous()) {
        if (stretch.begin == 0) take(0, true);
        const int taken = stretch.begin == 0 ? 1 : 0;
        const MemoryCursor<const T, false> rest{from.first + taken, 1};
        return static_cast<int>(passed) + host_pack(rest.first, static_cast<int>(count) - taken,
                                                    kept + passed,
                                                    [&](int i) { return rule(rest, i, false); });
      }
    }
    take(0, stretch.begin == 0);
    KOHORT_LONG_LOOP
    for (std::int64_t i = 1; i < count; ++i) take(i, false);
    return static_cast<int>(passed);
  }

  std::int64_t m_count;
  Rounds<Exec, std::int64_t, Plus> m_rounds;
  bool m_streams;
  bool m_buffered;
  T* m_kept;
  T* m_rejected;
  int* m_counts;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
