// SPDX-License-Identifier: Apache-2.0
#pragma once

// One team's tile of the merge of two sorted sequences. The team finds how much of each comes
// before the tile and before its end, brings those parts to scratch, and each thread merges its
// share.

#include <Kohort/device/gpu/scratch_copies.hpp>
#include <Kohort/device/impl/sort_data.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Key, class Value>
struct MergeShape {
  static constexpr std::size_t widest = largest<sizeof(Key), sizeof(Value)>;
  static_assert(widest <= 256,
                "Kohort: on a GPU, whole-View algorithms take items of up to 256 bytes");
  static constexpr int threads = widest <= 128 ? 256 : 128;
  static constexpr int items =
      smaller(odd_floor(96 / (sizeof(Key) + (has_values<Value> ? sizeof(Value) : 0))), 23);
  static constexpr int size = threads * items;

  struct Shared {
    /// With room to align both parts, and to read one item beyond them.
    alignas(largest<widest_word, alignof(Key), alignof(Value)>) char bytes[(size + 1) * widest +
                                                                           2 * widest_word];
    std::int64_t splits[2];
    std::int64_t ticket;
  };
  template <class Exec>
  using Plan = Kohort::Plan<
      Exec, Shape<threads, items>, SharedStep<Shared>,
      Resident<BackendFor<Exec>, threads, (widest <= 8 ? (has_values<Value> ? 4 : 5) : 0)>>;
};

/// As `partition_point`, by a whole subgroup, whose lanes cut the range into as many parts at a
/// time.
template <class Group, class Before>
KOHORT_FUNCTION std::int64_t search_together(const Group& group, std::int64_t low,
                                             std::int64_t high, const Before& before) {
  KOHORT_NO_UNROLL
  while (low < high) {
    const std::int64_t step = (high - low) / (Group::width + 1) + 1;
    const std::int64_t probe = low + (group.lane() + 1) * step - 1;
    const int passed = group.size_of(group.ballot(probe < high && before(probe)));
    low += passed * step;
    if (passed != Group::width) high = smaller(low + step - 1, high);
  }
  return low;
}

/// As `start_copies`, from the first place at or after `free` that is aligned as the source is, so
/// that most items move in wide words. Returns that place.
template <class Team, class T, class Source>
KOHORT_FUNCTION int start_aligned_copies(const Team& team, T* strip, int free, const Source& source,
                                         int count) {
  int head = 0;
  if constexpr (Holds<Source, T> && is_copy_word<T>) {
    constexpr int period = widest_word / sizeof(T);
    const auto phase =
        static_cast<int>(reinterpret_cast<std::uintptr_t>(source.first) / sizeof(T) % period);
    free += (phase - free) & (period - 1);
    head = smaller(-phase & (period - 1), count);
    if (team.rank() < head)
      start_item_copy<typename Team::backend_type, T>(strip + free + team.rank(),
                                                      &source[team.rank()]);
  }
  start_copies(team, strip + free + head, source + head, count - head);
  return free;
}

/// Takes a thread's keys, and their places in the strip, from [a, a_end) and [b, b_end). Without
/// `Guarded`, neither runs out. A side that has run out reads some other item, and never compares
/// it.
template <bool Guarded, class Key, class Keys, class Compare>
KOHORT_FUNCTION void merge_share(const Key* strip, int a, int a_end, int b, int b_end, Keys& keys,
                                 int* places, const Compare& compare) {
  // Places are in bytes, and b's follows from a's, which saves instructions in every step.
  constexpr int size = sizeof(Key);
  const auto key_at = [&](int place) {
    return *reinterpret_cast<const Key*>(reinterpret_cast<const char*>(strip) + place);
  };
  const int both = (a + b) * size;
  int own_a = a * size;
  Key a_key = strip[a];
  Key b_key = strip[b];
  KOHORT_UNROLL
  for (int i = 0; i < Keys::items; ++i) {
    const int own_b = both + i * size - own_a;
    const bool take_b = (!Guarded || own_b < b_end * size) &&
                        ((Guarded && own_a >= a_end * size) || compare(b_key, a_key));
    const int place = take_b ? own_b : own_a;
    keys[i] = take_b ? b_key : a_key;
    places[i] = static_cast<int>(static_cast<unsigned>(place) / size);
    const Key next = key_at(place + size);
    a_key = take_b ? a_key : next;
    b_key = take_b ? next : b_key;
    if (!take_b) own_a += size;
  }
}

/// Writes `span` of the merge of the pairs at `a` and at `b` to the start of `to`. `splits` says
/// how many of a's come before the span and before its end; if it is null, the team finds that out.
template <class Key, class Value, class Team, class A, class B, class To, class Compare>
KOHORT_FUNCTION void merge_tile(const Team& team, const A& a, std::int64_t a_count, const B& b,
                                std::int64_t b_count, const Span& span, const std::int64_t* splits,
                                const To& to, const Compare& compare) {
  using Backend = typename Team::backend_type;
  constexpr int items = Team::items;
  static_assert(Team::subgroups >= 2);
  require_callable<Backend, const Compare, const Key, const Key>();
  auto& shared = shared_of<typename MergeShape<Key, Value>::Shared>(team);
  if (const auto group = team.subgroup(); splits == nullptr && group.id() < 2) {
    const std::int64_t done = span.offset + group.id() * span.count;
    const std::int64_t split = search_together(
        group, larger<std::int64_t>(done - b_count, 0), smaller(done, a_count),
        [&](std::int64_t i) {
          return !compare(read<Backend>(b.keys, done - 1 - i), read<Backend>(a.keys, i));
        });
    if (group.elect()) shared.splits[group.id()] = split;
  }
  const bool is_last = span.offset + span.count == a_count + b_count;
  team.barrier();
  const std::int64_t a_first = splits == nullptr ? shared.splits[0] : splits[0];
  const std::int64_t a_last =
      splits == nullptr ? shared.splits[1] : (is_last ? a_count : splits[1]);
  const std::int64_t b_first = span.offset - a_first;
  // The limits matter only to a comparator that is no strict weak order.
  const int from_a = larger(clamp_count(a_last - a_first, span.count),
                            clamp_count(span.count - (b_count - b_first), span.count));
  const int from_b = span.count - from_a;

  struct Starts {
    int a, b;
  };
  const auto fetch = [&](auto* strip, const auto& a_items,
                         const auto& b_items) KOHORT_INLINE_LAMBDA {
    const int a_start = start_aligned_copies(team, strip, 0, a_items + a_first, from_a);
    const int b_start =
        start_aligned_copies(team, strip, a_start + from_a, b_items + b_first, from_b);
    await_copies(team);
    return Starts{a_start, b_start};
  };
  const auto deliver = [&](auto* strip, const auto& tile, const auto& output) KOHORT_INLINE_LAMBDA {
    team.barrier();
    if (tile.valid(0)) {
      KOHORT_UNROLL
      for (int i = 0; i < items; ++i) strip[tile.position(i)] = tile[i];
    }
    copy_out(team, strip, output, span.count);
  };

  auto* key_strip = reinterpret_cast<Key*>(shared.bytes);
  const Starts at = fetch(key_strip, a.keys, b.keys);
  typename Team::template tile_type<Key, Blocked> keys(Backend::unhoisted(team.rank()), span.count);
  int places[items] = {};
  if (keys.valid(0)) {
    const int own_a =
        merge_split([&](int i) { return key_strip[at.a + i]; }, from_a,
                    [&](int i) { return key_strip[at.b + i]; }, from_b, keys.position(0), compare);
    const int own_b = keys.position(0) - own_a;
    if (own_a + items <= from_a && own_b + items <= from_b) {
      merge_share<false>(key_strip, at.a + own_a, 0, at.b + own_b, 0, keys, places, compare);
    } else {
      merge_share<true>(key_strip, at.a + own_a, at.a + from_a, at.b + own_b, at.b + from_b, keys,
                        places, compare);
    }
  }
  deliver(key_strip, keys, to.keys);
  if constexpr (has_values<Value>) {
    auto* value_strip = reinterpret_cast<Value*>(shared.bytes);
    team.barrier();
    const Starts moved = fetch(value_strip, a.values, b.values);
    auto values = keys.template like<Value>();
    KOHORT_UNROLL
    for (int i = 0; i < items; ++i) {
      const int place = places[i] + (places[i] < at.b ? moved.a - at.a : moved.b - at.b);
      values[i] = value_strip[keys.valid(i) ? place : 0];
    }
    deliver(value_strip, values, to.values);
  }
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
