// SPDX-License-Identifier: Apache-2.0
#pragma once

// Scans and selections on CPUs, which read memory once. A worker summarises a block, trades the
// summary for the block's prefix, and finishes the block while it is still in its cache.

#include <Kohort/device/cpu/block_totals.hpp>
#include <Kohort/device/cpu/tile_prefix.hpp>
#include <Kohort/device/launch/workers.hpp>
#include <utility>

namespace Kohort::inline KOHORT_MODE::Impl {

struct Block : Stretch {
  /// From this block to the next that the worker will summarise.
  std::int64_t ahead;

  /// As `in_pieces`, but it fetches that block meanwhile.
  template <int Items = piece_items, class Work, class... Sources>
  void in_pieces(std::int64_t count, const Work& work, const Sources&... sources) const {
    for (std::int64_t first = begin; first < end; first += Items) {
      const Stretch piece{first, smaller(first + Items, end)};
      if (piece.end + ahead <= count) {
        (read_ahead(sources, {piece.begin + ahead, piece.end + ahead}), ...);
      }
      work(piece);
    }
  }
};

template <class Exec, class T, class Op>
class Blocks {
  static constexpr std::int64_t block_bytes = KOHORT_TUNED_CPU_SCAN_BYTES;

 public:
  using Sum = Partial<T, Op>;

  Blocks(const Context<Exec>& context, std::int64_t count, std::int64_t item_bytes,
         std::int64_t least_shared = least_parallel_items / 2)
      : m_context(context),
        m_count(count),
        m_workers(workers_for(context, count, least_shared)),
        m_block(smaller(round_up(divide_up(count, m_workers), 64), block_items(item_bytes))) {}

  int workers() const { return m_workers; }
  std::int64_t block() const { return m_block; }
  /// The most blocks that are summarised and not yet finished.
  int slots() const { return staggers() ? 2 * m_workers : m_workers; }

  /// The same, but a worker that holds two blocks gets halves, which take the room of one.
  Blocks for_buffers() const {
    Blocks blocks = *this;
    if (staggers()) blocks.m_block = divide_up(m_block, 2);
    return blocks;
  }

  /// `summarize(slot, block)` returns a block's total. `finish(slot, block, prefix)` returns the
  /// prefix with the block; a single worker calls it alone, on all items. No other block has the
  /// slot in between. Returns the total.
  template <class Summarize, class Finish>
  Sum run(Sum total, const Op& op, const Summarize& summarize, const Finish& finish) const {
    if (m_count == 0) return total;
    if (m_workers == 1) {
      each_worker(m_context, "finish", 1, [&](int) {
        total = finish(0, Block{{0, m_count}, 0}, total);
      });
      return total;
    }
    if (!staggers()) return run_chained(total, op, summarize, finish);
    for (std::int64_t first = 0; first * m_block < m_count; first += Totals::most)
      total = run_staggered(first, total, op, summarize, finish);
    return total;
  }

 private:
  using Totals = BlockTotals<T, Op>;

  /// Whether workers have enough blocks to hold two at a time.
  bool staggers() const {
    return m_workers > 1 && Totals::most > 2 * m_workers && m_count > 2 * m_workers * m_block;
  }

  Stretch items_of(std::int64_t tile) const {
    return {tile * m_block, smaller((tile + 1) * m_block, m_count)};
  }

  template <class Summarize, class Finish>
  Sum run_chained(const Sum& total, const Op& op, const Summarize& summarize,
                  const Finish& finish) const {
    // A short input stays in the caches from call to call if each worker keeps to its own block.
    const bool one_each = m_count <= m_block * m_workers;
    CpuTilePrefix<T, Op> tile_prefix(total);
    each_worker(m_context, "blocks", m_workers, [&](int worker) {
      for (std::int64_t tile = one_each ? worker : tile_prefix.take(); tile * m_block < m_count;) {
        const Stretch block = items_of(tile);
        const Sum prefix = tile_prefix.exchange(tile, summarize(worker, block), op);
        const std::int64_t next = one_each ? tile + m_workers : tile_prefix.take();
        finish(worker, Block{block, (next - tile) * m_block}, prefix);
        tile = next;
      }
    });
    return tile_prefix.total();
  }

  /// In a chain, all workers keep the pace of the slowest. Here each publishes its next block's
  /// total before it finishes a block, so those that it needs have mostly been there for a while.
  /// Takes up to `Totals::most` blocks, from `first` on.
  template <class Summarize, class Finish>
  Sum run_staggered(std::int64_t first, Sum total, const Op& op, const Summarize& summarize,
                    const Finish& finish) const {
    const int tiles = clamp_count(divide_up(m_count, m_block) - first, Totals::most);
    Totals totals;
    each_worker(m_context, "blocks", m_workers, [&](int worker) {
      Sum prefix = total;
      int added = 0;
      int held = -1;
      int next = totals.take();
      for (int slot = 2 * worker; held < tiles; slot ^= 1) {
        if (next < tiles) totals.publish(next, summarize(slot, items_of(first + next)));
        const int after = totals.take();
        if (held >= 0) {
          totals.add_to(prefix, std::exchange(added, held), held, op);
          finish(slot ^ 1, Block{items_of(first + held), (after - held) * m_block}, prefix);
        }
        held = std::exchange(next, after);
      }
    });
    totals.add_to(total, 0, tiles, op);
    return total;
  }

  /// Whole cache lines of small items, and no more large ones than it takes to fill a block.
  static std::int64_t block_items(std::int64_t item_bytes) {
    const std::int64_t items = divide_up(block_bytes, item_bytes);
    return items < 64 ? items : round_up(items, 64);
  }

  const Context<Exec>& m_context;
  std::int64_t m_count;
  int m_workers;
  std::int64_t m_block;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
