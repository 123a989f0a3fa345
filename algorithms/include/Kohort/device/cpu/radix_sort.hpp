// SPDX-License-Identifier: Apache-2.0
#pragma once

// The radix sort of a whole View on CPUs. It splits the keys by their highest varying byte until
// a bucket fits a core's cache, and one worker then sorts the bucket.

#include <Kohort/device/impl/sort_data.hpp>
#include <Kohort/device/launch/workers.hpp>
#include <array>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Exec, class Order, class Data>
class CpuRadixSort {
  using Key = typename Data::Key;
  static constexpr int digit_bits = 8;
  static constexpr int digits = 1 << digit_bits;
  static constexpr std::int64_t cached_items =
      larger<std::int64_t>(KOHORT_TUNED_CPU_SORT_BYTES / Data::bytes, 1024);
  static constexpr std::int64_t least_shared_items = 8192;

  /// What one worker finds in its part of the keys.
  struct alignas(cache_line) Tally {
    std::array<std::int64_t, digits> counts;
    RadixBits<Key> varying;
  };

  /// Items that are in `here`, and must end sorted there or, if they `move`, in `there`.
  struct Bucket {
    Data here;
    Data there;
    std::int64_t count;
    BitRange bits;
    bool move;
  };

 public:
  CpuRadixSort(const Context<Exec>& context, Arena& arena, std::int64_t count)
      : m_context(context),
        m_count(count),
        m_workers(workers_for(context, count, least_shared_items)),
        m_tallies(arena.take<Tally>(m_workers)),
        m_spare(take_spare<Data>(arena, count)) {}

  void run(const Data& data, const BitRange& bits) const { run(data, m_count, bits); }

  /// For any count up to the one that it was made for.
  void run(const Data& data, std::int64_t count, const BitRange& bits) const {
    const Bucket all{data, m_spare, count, bits, false};
    if (m_workers > 1 && count > least_shared_items) return split(all, m_workers, m_tallies);
    each_worker(m_context, "buckets", 1, [&](int) { sort_alone(all); });
  }

  const Data& spare() const { return m_spare; }

 private:
  void sort_alone(const Bucket& bucket) const {
    if (bucket.count > cached_items) {
      Tally tally;
      return split(bucket, 1, &tally);
    }
    serial_radix_sort<Order, Key>(bucket.here, bucket.there, static_cast<int>(bucket.count),
                                  bucket.bits, bucket.move);
  }

  /// A single worker is one that is already running.
  template <class Work>
  void in_parts(const char* step, int workers, std::int64_t count, const Work& work) const {
    workers == 1 ? work(0, {0, count}) : each_part(m_context, step, workers, count, work);
  }

  static Digit<Order> top_digit(const BitRange& bits) {
    return {bits, larger(bits.first, bits.last - digit_bits), digit_bits};
  }

  /// Counts the top digit, after dropping high bits in which all keys agree. False if all bits do.
  bool count_top_digit(Bucket& bucket, int workers, Tally* tallies) const {
    while (bucket.bits.first < bucket.bits.last) {
      in_parts("count", workers, bucket.count, [&](int worker, const Stretch& part) {
        tallies[worker] = tally_of(bucket.here.keys, part, top_digit(bucket.bits));
      });
      RadixBits<Key> varying = 0;
      for (int worker = 0; worker < workers; ++worker) varying |= tallies[worker].varying;
      varying &= low_bits<RadixBits<Key>>(bucket.bits.last) >> bucket.bits.first
                                                                   << bucket.bits.first;
      if (varying == 0) return false;
      // Losing a bit or two of the digit costs less than counting again.
      const int top = highest_bit(varying) + 1;
      if (bucket.bits.last - top <= 2 && top > top_digit(bucket.bits).shift) return true;
      bucket.bits.last = top;
    }
    return false;
  }

  template <class Keys>
  static Tally tally_of(const Keys keys, const Stretch& part, const Digit<Order> digit) {
    Tally tally{};
    const Key reference = keys[0];
    const auto count_piece = [&](const Stretch& piece) {
      RadixBits<Key> varying = 0;
      for (std::int64_t i = piece.begin; i < piece.end; ++i)
        varying |= differing_bits<Key>(keys[i], reference);
      tally.varying |= varying;
      KOHORT_IMPL_LONG_LOOP
      for (std::int64_t i = piece.begin; i < piece.end; ++i) ++tally.counts[digit(keys[i])];
    };
    in_pieces(part, count_piece, keys);
    return tally;
  }

  static void deal(const Data to, const Data from, const Stretch& part, const Digit<Order> digit,
                   std::array<std::int64_t, digits> next) {
    // The outputs are too many for the CPU's own prefetcher to follow.
    const auto prepare = [](const auto* place) {
      host_prefetch_for_write(reinterpret_cast<const char*>(place) + cache_line);
    };
    const auto deal_piece = [&](const Stretch& piece) {
      for (std::int64_t i = piece.begin; i < piece.end; ++i) {
        const std::int64_t place = next[digit(from.keys[i])]++;
        to.copy_from(place, from, i);
        prepare(&to.keys[place]);
        if constexpr (has_values<typename Data::Value>) prepare(&to.values[place]);
      }
    };
    in_pieces(part, deal_piece, from.keys, from.values);
  }

  void split(Bucket bucket, int workers, Tally* tallies) const {
    if (!count_top_digit(bucket, workers, tallies)) {
      if (!bucket.move) return;
      return in_parts("copy", workers, bucket.count, [&](int, const Stretch& part) {
        copy_pairs(bucket.there, bucket.here, part.begin, part.end);
      });
    }
    std::array<std::int64_t, digits + 1> starts{};
    std::int64_t next = 0;
    for (int value = 0; value < digits; ++value) {
      for (int worker = 0; worker < workers; ++worker) {
        next += std::exchange(tallies[worker].counts[value], next);
      }
      starts[value + 1] = next;
    }
    const Digit<Order> digit = top_digit(bucket.bits);
    in_parts("deal", workers, bucket.count, [&](int worker, const Stretch& part) {
      deal(bucket.there, bucket.here, part, digit, tallies[worker].counts);
    });

    const auto child = [&](std::int64_t value) {
      return Bucket{bucket.there + starts[value],
                    bucket.here + starts[value],
                    starts[value + 1] - starts[value],
                    {bucket.bits.first, digit.shift},
                    !bucket.move};
    };
    if (workers == 1) {
      for (int value = 0; value < digits; ++value) sort_alone(child(value));
      return;
    }
    const std::int64_t most_alone = larger(bucket.count / workers / 2, 4 * least_shared_items);
    each_task(m_context, "buckets", workers, digits, [&](std::int64_t value) {
      if (child(value).count <= most_alone) sort_alone(child(value));
    });
    for (int value = 0; value < digits; ++value) {
      if (child(value).count > most_alone) split(child(value), workers, tallies);
    }
  }

  const Context<Exec>& m_context;
  std::int64_t m_count;
  int m_workers;
  Tally* m_tallies;
  Data m_spare;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
