// SPDX-License-Identifier: Apache-2.0
#pragma once

// Scans and selections on CPUs, which read memory once. In each round every worker finishes the
// block that it summarised in the round before, which is still in its cache, and summarises its
// next. Between rounds the calling thread turns the summaries into prefixes.

#include <Kohort/device/cpu/workers.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Exec, class T, class Op>
class Rounds {
  static constexpr std::int64_t block_bytes = KOHORT_TUNED_CPU_SCAN_BYTES;

 public:
  using Sum = Partial<T, Op>;

  Rounds(const Context<Exec>& context, Arena& arena, std::int64_t count, std::int64_t item_bytes)
      : m_context(context),
        m_count(count),
        m_workers(workers_for(context, count, least_parallel_items / 2)),
        m_block(smaller(round_up(divide_up(count, m_workers), 64),
                        round_up(divide_up(block_bytes, item_bytes), 64))),
        m_sums(arena.take<Sum>(m_workers > 1 ? m_workers : 0)) {}

  int workers() const { return m_workers; }
  std::int64_t block() const { return m_block; }

  /// `summarize(worker, block)` returns a block's total. `finish(worker, block, prefix)` returns
  /// the prefix with the block; a single worker calls it alone, on all items. Returns the total.
  template <class Summarize, class Finish>
  Sum run(Sum total, const Op& op, const Summarize& summarize, const Finish& finish) const {
    const std::int64_t round = m_block * m_workers;
    if (m_count == 0) return total;
    if (m_workers == 1) {
      each_worker(m_context, "finish", 1, [&](int) { total = finish(0, {0, m_count}, total); });
      return total;
    }
    const auto block_of = [&](std::int64_t first, int worker) {
      first += worker * m_block;
      return Stretch{first, smaller(first + m_block, m_count)};
    };
    for (std::int64_t first = 0; first - round < m_count; first += round) {
      each_worker(m_context, "round", m_workers, [&](int worker) {
        const Stretch last = block_of(first - round, worker);
        if (first != 0 && last.begin < m_count) finish(worker, last, m_sums[worker]);
        const Stretch next = block_of(first, worker);
        if (next.begin < m_count) m_sums[worker] = summarize(worker, next);
      });
      for (int worker = 0; worker < m_workers && first + worker * m_block < m_count; ++worker) {
        const Sum own = m_sums[worker];
        m_sums[worker] = total;
        total.add(own, op);
      }
    }
    return total;
  }

  /// As `in_pieces`, for `finish`: it fetches the worker's next block meanwhile.
  template <class Work, class... Sources>
  void finish_in_pieces(const Stretch& block, const Work& work, const Sources&... sources) const {
    const std::int64_t ahead = m_workers == 1 ? 0 : m_block * m_workers;
    for (std::int64_t first = block.begin; first < block.end; first += piece_items) {
      const Stretch piece{first, smaller(first + piece_items, block.end)};
      if (piece.end + ahead <= m_count) {
        (read_ahead(sources, {piece.begin + ahead, piece.end + ahead}), ...);
      }
      work(piece);
    }
  }

 private:
  const Context<Exec>& m_context;
  std::int64_t m_count;
  int m_workers;
  std::int64_t m_block;
  Sum* m_sums;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
