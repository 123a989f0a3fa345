// SPDX-License-Identifier: Apache-2.0
#pragma once

// A GPU team's sort of numbers that spread over their range. The range is cut into as many buckets
// as there are keys, and one count brings each key to its bucket. Neighbouring threads then merge
// their keys, once for each thread that the fullest bucket may cover.

#include <Kohort/team/impl/subgroup_strategy.hpp>
#include <Kohort/thread/network.hpp>
#include <Kohort/tile/impl/merge_sort.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// Equal keys come in any order. Wider keys take too many registers. A subgroup needs a lane for
/// each subgroup of the team.
template <class Backend, class Key, class Value, class Compare>
inline constexpr bool may_spread =
    has_radix_order<Key, Compare> && sizeof(Key) == 4 &&
    !has_values<Value> && Backend::width >= 32 && Backend::architecture.may_spread;

/// Maps the keys from `first` to `last` to buckets. A later key never has an earlier bucket.
template <class Key, class Order>
class EvenBuckets {
  static constexpr bool is_real = KeyTraits<Key>::is_real;

 public:
  KOHORT_IMPL_FUNCTION EvenBuckets(Key first, Key last, int buckets)
      : m_first(first),
        m_last(last),
        m_last_bucket(buckets - 1),
        m_is_exact(!is_real && distance(last) < static_cast<float>(buckets)),
        m_scale(m_is_exact ? 1 : static_cast<float>(buckets) / distance(last)) {}

  /// False for a range with a NaN, or one too long or too short to divide.
  KOHORT_IMPL_FUNCTION bool is_usable() const {
    if constexpr (is_real) {
      return is_finite(m_first) && is_finite(m_last) && is_finite(distance(m_last)) &&
             is_finite(m_scale);
    } else {
      return true;
    }
  }

  KOHORT_IMPL_FUNCTION bool has_one_key() const {
    return Kokkos::bit_cast<RadixBits<Key>>(m_first) == Kokkos::bit_cast<RadixBits<Key>>(m_last);
  }
  /// Whether the keys of a bucket are all equal.
  KOHORT_IMPL_FUNCTION bool is_exact() const { return m_is_exact; }

  KOHORT_IMPL_FUNCTION unsigned operator()(Key key) const {
    return smaller(static_cast<unsigned>(distance(key) * m_scale), m_last_bucket);
  }

 private:
  KOHORT_IMPL_FUNCTION float distance(Key key) const {
    if constexpr (is_real) {
      return Kokkos::abs(key - m_first);
    } else {
      return static_cast<float>(ordered_bits<Order>(key) - ordered_bits<Order>(m_first));
    }
  }

  /// By the bits, since a compiler may be told that all numbers are finite.
  KOHORT_IMPL_FUNCTION static bool is_finite(float number) {
    constexpr std::uint32_t exponent = 0xffU << 23U;
    return (Kokkos::bit_cast<std::uint32_t>(number) & exponent) != exponent;
  }

  Key m_first;
  Key m_last;
  unsigned m_last_bucket;
  bool m_is_exact;
  float m_scale;
};

/// `Team` is a SubgroupStrategy, whose buffer can stage the keys. It first holds a counter for each
/// bucket, and after those the subgroups' slots.
template <class Team, class Key, class Order>
class SpreadSort {
  using Backend = typename Team::backend_type;
  using Bits = RadixBits<Key>;
  using Buckets = EvenBuckets<Key, Order>;
  static constexpr int width = Backend::width;
  static constexpr int items = 8;
  using Places = Layout<Backend, Team::threads, items, Blocked>;
  using Keys = Tile<Key, Places>;
  using Words = Tile<Bits, Places>;
  /// Merging alone is quicker for fewer keys, or if a bucket has more. Integers that one subgroup
  /// holds need no merge.
  static constexpr int fewest = std::is_integral_v<Key> ? width * items + 1 : 128;
  static constexpr unsigned most_in_bucket = 64;

  struct Slots {
    Bits first;
    Bits last;
    unsigned fullest;
    unsigned total;
  };

 public:
  /// Atomics in global memory would be too slow.
  KOHORT_IMPL_FUNCTION static bool suits(const Team& team, int count) {
    return Backend::is_scratch(team.impl_scratch()) && team.size() % width == 0 &&
           count >= fewest && count <= team.size() * items;
  }

  KOHORT_IMPL_FUNCTION SpreadSort(const Team& team, int count)
      : m_team(team),
        m_scratch(Backend::as_fast_scratch(team.impl_scratch())),
        m_count(Backend::unhoisted(count)),
        m_padded(round_up(m_count, items)) {}

  /// False, with nothing written, if the keys crowd together. Threads must have left the buffer,
  /// and may still be in it on return.
  template <class Cursor>
  KOHORT_IMPL_FUNCTION bool run(const Cursor& place) const {
    Keys keys(m_team.rank(), m_count);
    read_tile<Cache::normal, true>(keys, place, Key{});
    const Buckets bucket_of = survey(keys);
    if (bucket_of.has_one_key()) return true;
    if (!bucket_of.is_usable()) return false;
    unsigned tickets[items] = {};
    const unsigned fullest = take_tickets(keys, bucket_of, tickets);
    if (fullest > most_in_bucket) return false;
    counts_to_starts();
    tickets_to_places(tickets);
    Words words = scatter(keys, tickets);
    if (fullest > 1) settle(words, (fullest + items - 2) / items + 1);
    KOHORT_IMPL_UNROLL
    for (int i = 0; i < items; ++i) keys[i] = key_with_bits<Order, Key>(words[i]);
    write_tile<Cache::normal, true>(keys, place, m_count);
    return true;
  }

 private:
  KOHORT_IMPL_FUNCTION auto group() const { return m_team.subgroup(); }
  KOHORT_IMPL_FUNCTION bool has_keys() const { return m_team.rank() * items < m_padded; }
  KOHORT_IMPL_FUNCTION bool leads() const { return group().elect() && has_keys(); }
  KOHORT_IMPL_FUNCTION unsigned* counters() const { return reinterpret_cast<unsigned*>(m_scratch); }

  /// Subgroups without keys have no slots, and get those of the last that has.
  KOHORT_IMPL_FUNCTION Slots& slots(int subgroup) const {
    const auto last = static_cast<int>((m_padded - 1U) / (width * items));
    return reinterpret_cast<Slots*>(counters() + m_padded)[smaller(subgroup, last)];
  }

  KOHORT_IMPL_FUNCTION void set_own_counters(const unsigned* values) const {
    if (!has_keys()) return;
    write_accesses<Backend, Cache::normal, widest_access, items>(counters() + m_team.rank() * items,
                                                                 values);
  }

  /// Finds the keys' range and clears the counters. Copies of the last key fill the last thread.
  KOHORT_IMPL_FUNCTION Buckets survey(Keys& keys) const {
    Bits first = ~Bits{0};
    Bits last = 0;
    bool has_minus_zero = false;
    for_each_index(keys, [&](int i) {
      first = smaller(first, ordered_bits<Order>(keys[i]));
      last = larger(last, ordered_bits<Order>(keys[i]));
      if constexpr (KeyTraits<Key>::is_real) has_minus_zero |= is_minus_zero(keys[i]);
    });
    // The two zeros must keep their order, so -0 passes for a NaN.
    if (has_minus_zero) last = ~Bits{1};
    first = reduce(group(), first, Min{});
    last = reduce(group(), last, Max{});
    if (leads()) {
      slots(group().id()).first = first;
      slots(group().id()).last = last;
    }
    const unsigned zeros[items] = {};
    set_own_counters(zeros);
    m_team.barrier();
    const Slots& found = slots(group().lane());
    const Key last_key = key_with_bits<Order, Key>(reduce(group(), found.last, Max{}));
    KOHORT_IMPL_UNROLL
    for (int i = 1; i < items; ++i) keys[i] = keys.valid(i) ? keys[i] : last_key;
    return {key_with_bits<Order, Key>(reduce(group(), found.first, Min{})), last_key, m_padded};
  }

  /// Gives each key a ticket: its rank in its bucket, above 16 bits of the bucket. Returns the most
  /// keys in a bucket whose order matters.
  KOHORT_IMPL_FUNCTION unsigned take_tickets(const Keys& keys, const Buckets& bucket_of,
                                             unsigned* tickets) const {
    // Lanes take turns at a counter, so a subgroup gives up at once if many agree.
    constexpr int most_twins = width / 4;
    const unsigned sample = has_keys() ? bucket_of(keys[0]) : ~0U - m_team.rank();
    const int twins = group().size_of(group().ballot(group().shuffle_xor(sample, 8) == sample));
    const bool gives_up = twins > most_twins && !bucket_of.is_exact();
    unsigned latest = gives_up ? ~0U : 0;
    if (!gives_up && has_keys()) {
      KOHORT_IMPL_UNROLL
      for (int i = 0; i < items; ++i) {
        const unsigned bucket = bucket_of(keys[i]);
        tickets[i] = Backend::unhoisted((Backend::increment(counters() + bucket) << 16U) + bucket);
        latest = larger(latest, tickets[i]);
      }
    }
    latest = reduce(group(), latest, Max{});
    if (leads()) slots(group().id()).fullest = (latest >> 16U) + 1;
    m_team.barrier();
    return bucket_of.is_exact() ? 0 : reduce(group(), slots(group().lane()).fullest, Max{});
  }

  /// `combine_subgroups` would keep its totals where the counters are.
  KOHORT_IMPL_FUNCTION void counts_to_starts() const {
    unsigned own[items] = {};
    if (has_keys())
      read_accesses<Backend, Cache::normal, widest_access, items>(
          own, counters() + m_team.rank() * items);
    unsigned sum = 0;
    KOHORT_IMPL_UNROLL
    for (const unsigned count : own) sum += count;
    const unsigned through = inclusive_scan(group(), sum, Plus{});
    const unsigned total = group().broadcast(through, width - 1);
    if (leads()) slots(group().id()).total = total;
    m_team.barrier();
    const unsigned earlier = group().lane() < group().id() ? slots(group().lane()).total : 0;
    unsigned start = reduce(group(), earlier, Plus{}) + through - sum;
    KOHORT_IMPL_UNROLL
    for (unsigned& counter : own) {
      const unsigned count = counter;
      counter = start;
      start += count;
    }
    set_own_counters(own);
    m_team.barrier();
  }

  KOHORT_IMPL_FUNCTION void tickets_to_places(unsigned* tickets) const {
    KOHORT_IMPL_UNROLL
    for (int i = 0; i < items; ++i)
      tickets[i] = counters()[tickets[i] & 0xffffU] + (tickets[i] >> 16U);
    m_team.barrier();
  }

  /// Returns the `ordered_bits` of the thread's keys in the order of buckets.
  KOHORT_IMPL_FUNCTION Words scatter(const Keys& keys, const unsigned* places) const {
    const BlockedStaging<Words> staged(m_scratch);
    if (has_keys()) {
      KOHORT_IMPL_UNROLL
      for (int i = 0; i < items; ++i) {
        const Bits bits = ordered_bits<Order>(keys[i]);
        staged.write(static_cast<int>(places[i]), &bits);
      }
    }
    m_team.barrier();
    Words words(m_team.rank(), Words::capacity);
    if (has_keys()) staged.read_tile(words);
    return words;
  }

  /// An odd-even transposition sort of the threads, in which one of two keeps the lesser keys.
  KOHORT_IMPL_FUNCTION void settle(Words& words, unsigned rounds) const {
    const BlockedStaging<Words> staged(m_scratch);
    batcher_sort(words, Less{}, BatcherSteps<items>{});
    KOHORT_IMPL_NO_UNROLL
    for (unsigned round = 0; round < rounds; ++round) {
      const auto wait = [&]() KOHORT_IMPL_INLINE_LAMBDA {
        round % 2 == 0 ? group().barrier() : m_team.barrier();
      };
      const bool is_upper = (m_team.rank() + round) % 2 != 0;
      const int partner = m_team.rank() + (is_upper ? -1 : 1);
      if (has_keys()) staged.write_tile(words);
      wait();
      if (has_keys() && partner >= 0 && partner * items < m_padded) {
        Words others(partner, Words::capacity);
        staged.read_tile(others);
        keep_half(words, others, is_upper);
      }
      if (round + 1 < rounds) wait();
    }
  }

  KOHORT_IMPL_FUNCTION static void keep_half(Words& words, const Words& others, bool is_upper) {
    Hand<Bits, NoValues, items> hand;
    hand.count = items;
    KOHORT_IMPL_UNROLL
    for (int i = 0; i < items; ++i) {
      const Bits opposite = others[items - 1 - i];
      hand.keys.value[i] = is_upper ? Max{}(words[i], opposite) : Min{}(words[i], opposite);
    }
    hand.template finish_merge<items / 2>(Less{});
    KOHORT_IMPL_UNROLL
    for (int i = 0; i < items; ++i) words[i] = hand.keys.value[i];
  }

  const Team& m_team;
  char* m_scratch;
  int m_count;
  /// The count in whole threads, which is also that of the buckets.
  int m_padded;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
