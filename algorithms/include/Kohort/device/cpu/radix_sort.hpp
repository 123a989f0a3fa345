// SPDX-License-Identifier: Apache-2.0
#pragma once

// The radix sort of a whole View on CPUs. It splits the keys until a bucket fits a core's cache,
// and one worker then sorts the bucket. A split goes by the highest varying byte, or by sampled
// keys if that byte would spread them badly.

#include <Kohort/device/cpu/buckets.hpp>
#include <Kohort/device/cpu/easy_orders.hpp>
#include <Kohort/device/cpu/simd_sort.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Exec, class Order, class Data>
class CpuRadixSort {
  using Key = typename Data::Key;
  using Bits = RadixBits<Key>;
  using Deal = Dealer<Exec, Data>;
  using Tally = typename Deal::Tally;
  static constexpr int digit_bits = 8;
  static constexpr std::int64_t cached_items =
      larger<std::int64_t>(KOHORT_TUNED_CPU_SORT_BYTES / Data::bytes, 1024);

  /// The bits of a key that count, in their order.
  struct Rank {
    Bits mask;

    explicit Rank(const BitRange& bits) : mask(mask_of<Key>(bits)) {}
    Bits operator()(Key key) const { return ordered_bits<Order>(key) & mask; }
    bool operator()(Key a, Key b) const { return (*this)(a) < (*this)(b); }
  };

 public:
  CpuRadixSort(const Context<Exec>& context, Arena& arena, std::int64_t count)
      : m_context(context),
        m_count(count),
        m_workers(workers_for(context, count, Deal::least_shared_items)),
        m_tallies(arena.take<Tally>(m_workers)),
        m_labels(takes_samples ? Deal::take_labels(arena, count) : nullptr),
        m_spare(take_spare<Data>(arena, count)) {}

  void run(const Data& data, const BitRange& bits) const { run(data, m_count, bits); }

  /// For any count from 2 up to the one that it was made for.
  void run(const Data& data, std::int64_t count, const BitRange& bits) const {
    if (finish_if_ordered(m_context, data, count, Rank(bits))) return;
    if constexpr (!has_values<typename Data::Value> && sizeof(Key) > 1) {
      if (count > cached_items && finish_if_few(m_context, data.keys, count, Rank(bits))) return;
    }
    const Bucket<Data> all{data, m_spare, m_labels, count, false};
    if (m_workers > 1 && count > Deal::least_shared_items) return sort(all, bits, m_workers, true);
    each_worker(m_context, "buckets", 1, [&](int) { sort(all, bits, 1, true); });
  }

  const Data& spare() const { return m_spare; }

 private:
  /// Shorter keys have too few bytes to lose much by bad ones.
  static constexpr bool takes_samples = sizeof(Key) >= 4;

  /// While the outer caches hold them, halving keys in vectors is faster than an uneven split.
  static constexpr std::int64_t most_in_vectors = 16 * cached_items;

  /// `may_sample` is false after samples that gained little, so that each other split drops bits.
  void sort(const Bucket<Data>& bucket, const BitRange& bits, int workers, bool may_sample) const {
    if (workers == 1 && bucket.count <= cached_items) {
      return serial_radix_sort<Order, Key>(bucket.here, bucket.there,
                                           static_cast<int>(bucket.count), bits, bucket.move);
    }
    Tally own;
    Tally* tallies = workers == 1 ? &own : m_tallies;
    if constexpr (takes_samples) {
      // A split by samples costs about twice as much as one by a byte.
      const int spread = may_sample ? spread_by_top_byte(bucket, Rank(bits)) : most_buckets;
      if ((halves_faster_than_deals || spread < 64) && sort_in_vectors(bucket, bits, workers))
        return;
      if (spread < 8) return split_by_samples(bucket, bits, workers, tallies);
    }
    split_by_digit(bucket, bits, workers, tallies);
  }

  bool sort_in_vectors(const Bucket<Data>& bucket, const BitRange& bits, int workers) const {
    return workers <= most_simd_workers && bucket.count <= most_in_vectors * workers &&
           start_simd_sort<Order, Key>(
               bucket.here, bucket.there, static_cast<int>(bucket.count), bits, bucket.move,
               [&](auto& part) { sort_part_together(m_context, workers, part); });
  }

  /// An estimate of how many even buckets would do as well as those of the highest varying byte.
  static int spread_by_top_byte(const Bucket<Data>& bucket, const Rank& rank) {
    constexpr int samples = 128;
    Bits ranks[samples];
    Bits varying = 0;
    for (int i = 0; i < samples; ++i) {
      ranks[i] = rank(bucket.here.keys[sample_place(i, samples, bucket.count)]);
      varying |= ranks[i] ^ ranks[0];
    }
    if (varying >> digit_bits == 0) return most_buckets;
    const int shift = highest_bit(varying) + 1 - digit_bits;
    int counts[most_buckets] = {};
    int ties = 0;
    for (const Bits bits : ranks) ties += counts[bits >> shift & (most_buckets - 1)]++;
    return samples * samples / (2 * ties + 1);
  }

  __attribute__((noinline)) void split_by_samples(const Bucket<Data>& bucket, const BitRange& bits,
                                                  int workers, Tally* tallies) const {
    const Rank rank(bits);
    const std::int64_t wanted = larger<std::int64_t>(4 * bucket.count / cached_items, 8 * workers);
    const int buckets = floor_power_of_two(clamp_count(wanted, most_buckets));
    const int samples = static_cast<int>(smaller<std::int64_t>(8 * buckets, bucket.count / 2));
    const auto sample = pairs(bucket.there.keys, NoValues{});
    for (int i = 0; i < samples; ++i)
      sample.keys[i] = bucket.here.keys[sample_place(i, samples, bucket.count)];
    serial_radix_sort<Order, Key>(sample, sample + samples, samples, bits);
    const Splitters<Bits, Less> splitters([&](int i) { return rank(sample.keys[i]); }, samples,
                                          buckets, {});
    Deal dealer(m_context, bucket, workers, tallies);
    dealer.deal_among(splitters, rank);
    dealer.each_bucket([&](int index, const Bucket<Data>& part, int team) {
      if (splitters.holds_equals(index)) return Deal(m_context, part, team, m_tallies).finish();
      BitRange own = bits;
      if (index > 0 && index < splitters.buckets() - 2) {
        const Bits varying = splitters.upper(index - 1) ^ splitters.upper(index);
        own.last = varying == 0 ? bits.first : highest_bit(varying) + 1;
      }
      sort(part, own, team, part.count < bucket.count / 4);
    });
  }

  static Digit<Order> top_digit(const BitRange& bits) {
    return {bits, larger(bits.first, bits.last - digit_bits), digit_bits};
  }

  /// Counts the top digit, after dropping high bits in which all keys agree. False if all bits do.
  static bool count_top_digit(const Deal& dealer, const Data& data, BitRange& bits, int workers,
                              const Tally* tallies) {
    while (bits.first < bits.last) {
      dealer.in_parts("count", [&](Tally& tally, const Stretch& part) {
        tally = tally_of(data.keys, part, top_digit(bits));
      });
      std::uint64_t varying = 0;
      for (int worker = 0; worker < workers; ++worker) varying |= tallies[worker].varying;
      varying &= Rank(bits).mask;
      if (varying == 0) return false;
      // Losing a bit or two of the digit costs less than counting again.
      const int top = highest_bit(varying) + 1;
      if (bits.last - top <= 2 && top > top_digit(bits).shift) return true;
      bits.last = top;
    }
    return false;
  }

  template <class Keys>
  static Tally tally_of(const Keys keys, const Stretch& part, const Digit<Order> digit) {
    Tally tally{};
    const Key reference = keys[0];
    const auto count_piece = [&](const Stretch& piece) {
      Bits varying = 0;
      for (std::int64_t i = piece.begin; i < piece.end; ++i)
        varying |= differing_bits<Key>(keys[i], reference);
      tally.varying |= varying;
      KOHORT_IMPL_LONG_LOOP
      for (std::int64_t i = piece.begin; i < piece.end; ++i) ++tally.counts[digit(keys[i])];
    };
    in_pieces(part, count_piece, keys);
    return tally;
  }

  __attribute__((noinline)) void split_by_digit(const Bucket<Data>& bucket, BitRange bits,
                                                int workers, Tally* tallies) const {
    Deal dealer(m_context, bucket, workers, tallies);
    if (!count_top_digit(dealer, bucket.here, bits, workers, tallies)) return dealer.finish();
    dealer.find_starts(most_buckets);
    const Digit<Order> digit = top_digit(bits);
    dealer.in_parts("deal", [&](const Tally& tally, const Stretch& part) {
      auto next = tally.counts;
      dealer.deal(
          part, [digit, keys = bucket.here.keys](std::int64_t i) { return digit(keys[i]); }, next);
    });
    dealer.each_bucket([&](int, const Bucket<Data>& part, int team) {
      sort(part, {bits.first, digit.shift}, team, true);
    });
  }

  const Context<Exec>& m_context;
  std::int64_t m_count;
  int m_workers;
  Tally* m_tallies;
  std::uint8_t* m_labels;
  Data m_spare;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
