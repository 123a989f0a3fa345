// SPDX-License-Identifier: Apache-2.0
#pragma once

// The sort of a whole View under a comparator on CPUs: a stable sample sort. It deals the items
// among splitters until a bucket is short, and merges those. Where samples keep failing, as under a
// comparator that is no strict weak order, the merge sort takes over.

#include <Kohort/device/cpu/buckets.hpp>
#include <Kohort/device/cpu/easy_orders.hpp>
#include <Kohort/device/cpu/merge_sort.hpp>
#include <Kohort/thread/halving_sort.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Exec, class Data>
class CpuSampleSort {
  using Key = typename Data::Key;
  using Deal = Dealer<Exec, Data>;
  using Tally = typename Deal::Tally;
  /// Splitters lie on the stack.
  static constexpr bool takes_samples = sizeof(Key) <= 64;
  /// A bucket of up to `most_merged` is not split. Others are, into ones of about `aim`.
  static constexpr std::int64_t most_merged = 96;
  static constexpr std::int64_t aim = 16;

 public:
  CpuSampleSort(const Context<Exec>& context, Arena& arena, std::int64_t count)
      : m_context(context),
        m_count(count),
        m_workers(workers_for(context, count, least_parallel_comparisons)),
        m_tallies(arena.take<Tally>(m_workers)),
        m_labels(takes_samples ? Deal::take_labels(arena, count) : nullptr),
        m_spare(take_spare<Data>(arena, count)) {}

  template <class Compare>
  void run(const Data& data, const Compare& compare) const {
    run(data, m_count, compare);
  }

  /// For any count from 2 up to the one that it was made for.
  template <class Compare>
  void run(const Data& data, std::int64_t count, const Compare& compare) const {
    if (finish_if_ordered(m_context, data, count, compare)) return;
    const Bucket<Data> all{data, m_spare, m_labels, count, false};
    const int splits = highest_bit(static_cast<std::uint64_t>(count)) / 6 + 3;
    if (m_workers > 1 && count > least_parallel_comparisons)
      return sort(all, m_workers, splits, compare);
    each_worker(m_context, "buckets", 1, [&](int) { sort(all, 1, splits, compare); });
  }

  const Data& spare() const { return m_spare; }

 private:
  template <class Compare>
  void sort(const Bucket<Data>& bucket, int workers, int splits_left,
            const Compare& compare) const {
    if (workers == 1 && bucket.count > most_merged) {
      const Stretch run = run_through_middle(bucket.here.keys, bucket.count, compare);
      if (4 * (run.end - run.begin) >= 3 * bucket.count)
        return sort_around(bucket, run, splits_left, compare);
    }
    if constexpr (takes_samples) {
      if (bucket.count > most_merged && splits_left > 0 &&
          split(bucket, workers, splits_left - 1, compare)) {
        return;
      }
    }
    if (workers == 1) {
      HalvingSort(bucket.here, bucket.there, compare).sort(0, bucket.count, bucket.move);
    } else {
      merge_sort_in_parts(m_context, workers, bucket.here, bucket.there, bucket.count, compare);
      Deal(m_context, bucket, workers, m_tallies).finish();
    }
  }

  template <class Keys, class Compare>
  static Stretch run_through_middle(const Keys keys, std::int64_t count, const Compare& compare) {
    Stretch run{count / 2, count / 2 + 1};
    while (run.begin > 0 && !compare(keys[run.begin], keys[run.begin - 1])) --run.begin;
    while (run.end < count && !compare(keys[run.end], keys[run.end - 1])) ++run.end;
    return run;
  }

  /// Dealing is stable, so a bucket of nearly sorted items is one long run, with the strays from
  /// elsewhere at its ends. Those are sorted and merged into it.
  template <class Compare>
  void sort_around(const Bucket<Data>& bucket, const Stretch& run, int splits_left,
                   const Compare& compare) const {
    for (const Stretch& strays : {Stretch{0, run.begin}, Stretch{run.end, bucket.count}}) {
      Bucket<Data> part = bucket.part(strays.begin, strays.end);
      std::swap(part.here, part.there);
      part.move = false;
      sort(part, 1, splits_left, compare);
    }
    const Data here = bucket.here, there = bucket.there;
    copy_pairs(there, here, merge_uneven(there, here, here, run, compare), run.end);
    merge_uneven(here, there, here, {run.end, bucket.count}, compare);
    if (bucket.move) copy_pairs(there, here, std::int64_t{0}, bucket.count);
  }

  /// Merges the stretch `later` of `b` with the items of `a` before that, with branches that a CPU
  /// can predict if one is far longer. It stops where the rest of `b` would not move, and returns
  /// that place. So `b` may be `to`.
  template <class Compare>
  static std::int64_t merge_uneven(const Data to, const Data a, const Data b, Stretch later,
                                   const Compare& compare) {
    const std::int64_t a_count = later.begin;
    std::int64_t i = 0, next = 0;
    for (; i < a_count; ++i) {
      while (later.begin < later.end && compare(b.keys[later.begin], a.keys[i]))
        to.copy_from(next++, b, later.begin++);
      to.copy_from(next++, a, i);
    }
    return next;
  }

  template <class Compare>
  __attribute__((noinline)) bool split(const Bucket<Data>& bucket, int workers, int splits_left,
                                       const Compare& compare) const {
    // The levels that are left share the splitting evenly.
    const int wanted = highest_bit(static_cast<std::uint64_t>(bucket.count / aim));
    const int buckets =
        1 << (workers > 1 ? smaller(wanted, 8) : divide_up(wanted, divide_up(wanted, 8)));
    const int samples = buckets * clamp_count(bucket.count / buckets / 128 + 1, 16);
    const auto sample = pairs(bucket.there.keys, NoValues{});
    for (int i = 0; i < samples; ++i)
      sample.keys[i] = bucket.here.keys[sample_place(i, samples, bucket.count)];
    HalvingSort(sample, sample + samples, compare).sort(0, samples, false);
    const auto precedes = [&compare](const Key& a, const Key& b) { return compare(a, b); };
    const Splitters<Key, decltype(precedes)> splitters([&](int i) { return sample.keys[i]; },
                                                       samples, buckets, precedes);
    Tally own;
    Deal dealer(m_context, bucket, workers, workers == 1 ? &own : m_tallies);
    if (!dealer.deal_among(splitters, Identity{})) return false;
    dealer.each_bucket([&](int index, const Bucket<Data>& part, int team) {
      if (!splitters.holds_equals(index)) return sort(part, team, splits_left, compare);
      Deal(m_context, part, team, m_tallies).finish();
    });
    return true;
  }

  const Context<Exec>& m_context;
  std::int64_t m_count;
  int m_workers;
  Tally* m_tallies;
  std::uint8_t* m_labels;
  Data m_spare;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
