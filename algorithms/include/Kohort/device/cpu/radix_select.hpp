// SPDX-License-Identifier: Apache-2.0
#pragma once

// The radix select on CPUs. Each worker has the same consecutive chunks in every pass.

#include <Kohort/device/impl/radix_select.hpp>
#include <Kohort/device/launch/workers.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Exec, class Order, class Key>
class CpuRadixSelect {
  using Bits = RadixBits<Key>;
  using Window = SelectWindow<Bits>;
  using Chunks = SelectChunks<Key>;

  struct alignas(cache_line) Worker {
    std::int64_t counts[Window::bins];
    KeyRange<Bits> range;
    KeptKeys kept;
    SelectTally tally;
  };

 public:
  /// `k` is from 1 to `count`.
  CpuRadixSelect(const Context<Exec>& context, Arena& arena, std::int64_t count, std::int64_t k)
      : m_context(context),
        m_k(k),
        m_chunks(arena, count, k),
        // A worker's counts are then few beside its keys.
        m_worker_count(
            smaller(workers_for(context, count), clamp_count(count / 32768, INT32_MAX - 1) + 1)),
        m_workers(arena.take<Worker>(m_worker_count)),
        m_group_lowest(arena.take<Bits>(m_chunks.groups)) {}

  /// Writes the first `room` pairs of the dealt order.
  template <class From, class To>
  void run(const From& from, const To& to, std::int64_t room) const {
    Window window = first_window(from.keys);
    while (!window.is_single()) window = narrowed(from.keys, window);
    each_share("tally", [&](Worker& worker, const Stretch& own) {
      std::int64_t ties = 0;
      const std::int64_t ahead =
          survey(from.keys, own, window, worker.kept, [&](Bits, int copies) { ties += copies; });
      worker.tally = {ahead, ties};
    });
    SelectTally all{};
    for (int i = 0; i < m_worker_count; ++i) all = all + std::exchange(m_workers[i].tally, all);
    each_share("deal", [&](const Worker& worker, const Stretch& own) {
      deal(own, window.low, worker.tally, all, SelectOutput<CpuBackend, From, To>{from, to, room});
    });
  }

 private:
  template <class Work>
  void each_share(const char* step, const Work& work) const {
    each_part(m_context, step, m_worker_count, m_chunks.count,
              [&](int worker, const Stretch& own) { work(m_workers[worker], own); });
  }

  template <class Keys>
  static Bits bits_at(const Keys& keys, std::int64_t index) {
    return comparable_bits<Order>(read<CpuBackend>(keys, index));
  }

  template <class Keys>
  Window first_window(const Keys& keys) const {
    each_share("ranges", [&](Worker& worker, const Stretch& own) {
      auto all = KeyRange<Bits>::none();
      for (std::int64_t chunk = own.begin; chunk < own.end; ++chunk) {
        const Keys items = keys + chunk * Chunks::size;
        const int length = m_chunks.length(chunk);
        read_ahead(items, {0, length});
        auto range = KeyRange<Bits>::none();
        for (int i = 0; i < length; ++i) {
          const Bits bits = bits_at(items, i);
          range.add({bits, bits});
        }
        m_chunks.ranges[chunk] = range;
        all.add(range);
      }
      worker.range = all;
      worker.kept = {-1, 0};
    });
    auto all = KeyRange<Bits>::none();
    for (int i = 0; i < m_worker_count; ++i) all.add(m_workers[i].range);
    if (const int groups = m_chunks.groups; groups != 0) {
      std::fill_n(m_group_lowest, groups, all.high);
      for (std::int64_t first = 0; first < m_chunks.count; first += groups) {
        for (int i = 0; i < clamp_count(m_chunks.count - first, groups); ++i)
          m_group_lowest[i] = smaller(m_group_lowest[i], m_chunks.ranges[first + i].low);
      }
      all.high = *std::max_element(m_group_lowest, m_group_lowest + groups);
    }
    return {all, m_k};
  }

  template <class Keys>
  Window narrowed(const Keys& keys, const Window& window) const {
    const int shift = window.shift();
    const auto last = static_cast<int>((window.high - window.low) >> shift);
    each_share("narrow", [&](Worker& worker, const Stretch& own) {
      std::fill_n(worker.counts, last + 1, 0);
      survey(keys, own, window, worker.kept,
             [&worker, shift, low = window.low](Bits bits, int copies) {
               worker.counts[(bits - low) >> shift] += copies;
             });
    });
    std::int64_t before = 0;
    for (int bin = 0;; ++bin) {
      std::int64_t through = before;
      for (int i = 0; i < m_worker_count; ++i) through += m_workers[i].counts[bin];
      if (through >= window.wanted || bin == last) return window.narrowed(bin, before);
      before = through;
    }
  }

  /// Calls `visit(bits, copies)` for a worker's keys in the window, and keeps them if they fit.
  /// Returns the number of its keys ahead of the window.
  template <class Keys, class Visit>
  std::int64_t survey(const Keys& keys, const Stretch& own, const KeyRange<Bits> window,
                      KeptKeys& record, const Visit& visit) const {
    Bits* const kept = m_chunks.kept + own.begin * Chunks::room;
    const std::int64_t room = (own.end - own.begin) * Chunks::room;
    std::int64_t ahead = record.ahead;
    std::int64_t filled = 0;
    // Packing the keys first spares a branch that would often be mispredicted.
    const auto take = [&](int length, const auto& bits_of) {
      Bits inside[Chunks::size];
      int found = 0;
      int earlier = 0;
      for (int i = 0; i < length; ++i) {
        const Bits bits = bits_of(i);
        earlier += bits < window.low ? 1 : 0;
        inside[found] = bits;
        found += window.holds(bits) ? 1 : 0;
      }
      for (int i = 0; i < found; ++i) visit(inside[i], 1);
      if (filled + found <= room) std::copy_n(inside, found, kept + filled);
      filled += found;
      ahead += earlier;
    };
    for (std::int64_t first = 0; first < record.count; first += Chunks::size)
      take(clamp_count(record.count - first, Chunks::size), [&](int i) { return kept[first + i]; });
    for (std::int64_t chunk = own.begin; record.count < 0 && chunk < own.end; ++chunk) {
      const KeyRange<Bits> range = m_chunks.ranges[chunk];
      const int length = m_chunks.length(chunk);
      if (range.low > window.high) continue;
      if (range.high < window.low) {
        ahead += length;
      } else if (range.is_single()) {
        visit(range.low, length);
        filled = room + 1;
      } else {
        take(length, [items = keys + chunk * Chunks::size](int i) { return bits_at(items, i); });
      }
    }
    if (filled <= room) record = {filled, ahead};
    return ahead;
  }

  template <class Output>
  void deal(const Stretch& own, Bits kth, const SelectTally& before, const SelectTally& all,
            const Output output) const {
    std::int64_t ahead = before.ahead;
    std::int64_t tie = all.ahead + before.ties;
    std::int64_t rest =
        all.ahead + all.ties + (own.begin * Chunks::size - before.ahead - before.ties);
    for (std::int64_t chunk = own.begin; chunk < own.end; ++chunk) {
      const Bits low = m_chunks.ranges[chunk].low;
      if (rest >= output.room && low >= kth && (low > kth || tie >= output.room)) continue;
      const std::int64_t end = chunk * Chunks::size + m_chunks.length(chunk);
      for (std::int64_t i = chunk * Chunks::size; i < end; ++i) {
        const Key key = read<CpuBackend>(output.from.keys, i);
        const std::int64_t is_ahead = comparable_bits<Order>(key) < kth ? 1 : 0;
        const std::int64_t is_rest = comparable_bits<Order>(key) > kth ? 1 : 0;
        output.put(tie + ((ahead - tie) & -is_ahead) + ((rest - tie) & -is_rest), i, key);
        ahead += is_ahead;
        rest += is_rest;
        tie += 1 - is_ahead - is_rest;
      }
    }
  }

  const Context<Exec>& m_context;
  std::int64_t m_k;
  Chunks m_chunks;
  int m_worker_count;
  Worker* m_workers;
  Bits* m_group_lowest;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
