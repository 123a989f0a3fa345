// SPDX-License-Identifier: Apache-2.0
#pragma once

// What the CPU's radix sort and sample sort share: dealing items into buckets, stably, and sharing
// the buckets out. `workers` of 1 means a worker that is already running.

#include <Kohort/device/impl/sort_data.hpp>
#include <Kohort/device/launch/workers.hpp>
#include <Kohort/thread/splitters.hpp>
#include <array>

namespace Kohort::inline KOHORT_MODE::Impl {

/// Items that are `here`, and must end sorted there or, if they `move`, `there`.
template <class Data>
struct Bucket {
  Data here;
  Data there;
  /// Room for each item's bucket, or null.
  std::uint8_t* labels;
  std::int64_t count;
  bool move;

  /// Of the items once they are dealt.
  Bucket part(std::int64_t begin, std::int64_t end) const {
    return {there + begin, here + begin, labels != nullptr ? labels + begin : nullptr, end - begin,
            !move};
  }
};

template <class Exec, class Data>
class Dealer {
 public:
  using Counts = std::array<std::int64_t, most_buckets>;
  using Starts = std::array<std::int64_t, most_buckets + 1>;
  static constexpr std::int64_t least_shared_items = 8192;

  /// What one worker finds in its part of the keys.
  struct alignas(cache_line) Tally {
    Counts counts;
    std::uint64_t varying;
  };

  /// A byte for each item is within the sort's share of memory only if items are this large.
  static std::uint8_t* take_labels(Arena& arena, std::int64_t count) {
    return Data::bytes >= 8 ? arena.take<std::uint8_t>(count) : nullptr;
  }

  Dealer(const Context<Exec>& context, const Bucket<Data>& bucket, int workers, Tally* tallies)
      : m_context(context), m_bucket(bucket), m_workers(workers), m_tallies(tallies) {}

  /// Calls `work(tally, part)` on each worker's part.
  template <class Work>
  void in_parts(const char* step, const Work& work) const {
    if (m_workers == 1) return work(*m_tallies, Stretch{0, m_bucket.count});
    each_part(m_context, step, m_workers, m_bucket.count,
              [&](int worker, const Stretch& part) { work(m_tallies[worker], part); });
  }

  /// For items that are in order.
  void finish() const {
    if (!m_bucket.move) return;
    in_parts("copy", [&](Tally&, const Stretch& part) {
      copy_pairs(m_bucket.there, m_bucket.here, part.begin, part.end);
    });
  }

  /// Turns the tallies' counts into each worker's first places.
  void find_starts(int buckets) {
    m_buckets = buckets;
    m_starts[0] = 0;
    for (int value = 0; value < buckets; ++value) {
      std::int64_t next = m_starts[value];
      for (int worker = 0; worker < m_workers; ++worker)
        next += std::exchange(m_tallies[worker].counts[value], next);
      m_starts[value + 1] = next;
    }
  }

  /// Moves each item i of a stretch to the next place of the bucket `label(i)`.
  template <class Label>
  void deal(const Stretch& stretch, const Label label, Counts& next) const {
    const Data to = m_bucket.there;
    const Data from = m_bucket.here;
    // The outputs are too many for the CPU's own prefetcher to follow.
    const auto prepare = [](const auto* place) {
      host_prefetch_for_write(reinterpret_cast<const char*>(place) + cache_line);
    };
    const auto deal_piece = [&](const Stretch& piece) {
      for (std::int64_t i = piece.begin; i < piece.end; ++i) {
        const std::int64_t place = next[label(i)]++;
        to.copy_from(place, from, i);
        prepare(&to.keys[place]);
        if constexpr (has_values<typename Data::Value>) prepare(&to.values[place]);
      }
    };
    in_pieces(stretch, deal_piece, from.keys, from.values);
  }

  /// Deals by `probe(key)` among the splitters. Without room for labels it searches twice, and is
  /// false, with the items still `here`, if a comparator answered otherwise the second time.
  template <class Tree, class ProbeOf>
  bool deal_among(const Tree& splitters, const ProbeOf& probe) {
    const auto classify = [&](const Stretch& piece, std::uint8_t* labels) {
      splitters.classify(
          [keys = m_bucket.here.keys + piece.begin, &probe](int i) { return probe(keys[i]); },
          static_cast<int>(piece.end - piece.begin), labels);
    };
    in_parts("count", [&](Tally& tally, const Stretch& part) {
      std::fill_n(tally.counts.begin(), splitters.buckets(), 0);
      const auto count_piece = [&](const Stretch& piece) {
        std::uint8_t own[piece_items];
        std::uint8_t* labels = m_bucket.labels != nullptr ? m_bucket.labels + piece.begin : own;
        classify(piece, labels);
        for (std::int64_t i = 0; i < piece.end - piece.begin; ++i) ++tally.counts[labels[i]];
      };
      in_pieces(part, count_piece, m_bucket.here.keys);
    });
    find_starts(splitters.buckets());
    std::atomic<bool> is_whole = true;
    in_parts("deal", [&](Tally& tally, const Stretch& part) {
      Counts next = tally.counts;
      if constexpr (Data::bytes >= 8) {
        deal(
            part, [labels = m_bucket.labels](std::int64_t i) { return labels[i]; }, next);
      } else {
        const std::int64_t* ends =
            &tally == m_tallies + m_workers - 1 ? &m_starts[1] : (&tally + 1)->counts.data();
        if (!deal_again(part, classify, next, ends)) is_whole = false;
      }
    });
    return is_whole;
  }

  /// Calls `sort(index, bucket, workers)` on each bucket. All workers share the largest.
  template <class Sort>
  void each_bucket(const Sort& sort) const {
    const auto part = [&](int i) { return m_bucket.part(m_starts[i], m_starts[i + 1]); };
    if (m_workers == 1) {
      for (int i = 0; i < m_buckets; ++i) {
        if (part(i).count != 0) sort(i, part(i), 1);
      }
      return;
    }
    const std::int64_t most_alone = larger(m_bucket.count / m_workers / 2, 4 * least_shared_items);
    each_task(m_context, "buckets", m_workers, m_buckets, [&](std::int64_t task) {
      const auto i = static_cast<int>(task);
      if (part(i).count != 0 && part(i).count <= most_alone) sort(i, part(i), 1);
    });
    for (int i = 0; i < m_buckets; ++i) {
      if (part(i).count > most_alone) sort(i, part(i), m_workers);
    }
  }

 private:
  template <class Classify>
  bool deal_again(const Stretch& part, const Classify& classify, Counts& next,
                  const std::int64_t* ends) const {
    for (std::int64_t first = part.begin; first < part.end; first += piece_items) {
      const int count = clamp_count(part.end - first, piece_items);
      std::uint8_t labels[piece_items];
      classify({first, first + count}, labels);
      const Data to = m_bucket.there;
      const Data from = m_bucket.here + first;
      for (int i = 0; i < count; ++i) {
        if (KOHORT_IMPL_RARELY(next[labels[i]] == ends[labels[i]])) return false;
        to.copy_from(next[labels[i]]++, from, std::int64_t{i});
      }
    }
    return true;
  }

  const Context<Exec>& m_context;
  Bucket<Data> m_bucket;
  int m_workers;
  Tally* m_tallies;
  int m_buckets = 0;
  Starts m_starts;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
