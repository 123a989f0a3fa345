// SPDX-License-Identifier: Apache-2.0
#pragma once

// One team's tile of the merge of two sorted sequences. The team finds how much of each comes
// before the tile and before its end, brings those parts to scratch, and each thread merges its
// share.

#include <Kohort/common/stretch.hpp>
#include <Kohort/device/gpu/scratch_copies.hpp>
#include <Kohort/device/gpu/search_together.hpp>
#include <Kohort/device/impl/sort_data.hpp>
#include <Kohort/tile/impl/merge_sort.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// `Long` tiles are for a kernel that only merges.
template <class Backend, class KeyType, class ValueType, bool Long = false>
struct MergeShape {
  using Key = KeyType;
  using Value = ValueType;
  static constexpr std::size_t widest = largest<sizeof(Key), sizeof(Value)>;
  static_assert(widest <= 256,
                "Kohort: on a GPU, whole-View algorithms take items of up to 256 bytes");
  /// Whole subgroups, with room for an item each, its padding and a seam.
  static constexpr int threads =
      smaller<int>(widest <= 128 ? 256 : 128,
                   Backend::architecture.team_scratch / static_cast<int>(widest * 9 / 8 + 8) &
                       -larger(Backend::width, 32));
  /// Keys and values come one after the other, so pairs need longer tiles to keep memory busy.
  static constexpr int thread_bytes = Long && has_values<Value> ? 144 : 96;
  /// Small integers alone leave registers for more items.
  static constexpr int most_items =
      Long && !has_values<Value> && std::is_integral_v<Key> && sizeof(Key) <= 2 ? 29 : 23;
  static constexpr int items =
      smaller(odd_floor(smaller(thread_bytes / pair_bytes<Key, Value>, 96 / widest)), most_items);
  static constexpr int size = threads * items;

  struct Shared {
    /// With room to align both parts, and to read one item beyond them.
    alignas(largest<line_bytes, alignof(Key), alignof(Value)>) char bytes[(size + 1) * widest +
                                                                          2 * line_bytes];
    std::int64_t splits[2];
    std::int64_t ticket;
    int seams[seam_slots<Backend>(threads)];
  };
  template <class Exec>
  using Plan = KernelPlan<Exec, Shape<threads, items>, SharedStep<Shared>,
                          ResidentTeams<(widest <= 8 ? (has_values<Value> ? 4 : 5) : 0)>>;
};

template <class Backend, class Data>
using MergeShapeFor = MergeShape<Backend, typename Data::Key, typename Data::Value>;

/// A `merge_split` by one thread among many, each of whose steps waits for memory. Inputs that are
/// alike split near the place that their lengths suggest, so it looks there first, unless
/// they are in order as they stand.
template <class A, class B, class Compare>
KOHORT_IMPL_FUNCTION std::int64_t tile_split(const A& a, std::int64_t a_count, const B& b,
                                             std::int64_t b_count, std::int64_t taken,
                                             const Compare& compare) {
  const auto before = [&](std::int64_t i) { return !compare(b(taken - 1 - i), a(i)); };
  std::int64_t low = larger<std::int64_t>(taken - b_count, 0);
  std::int64_t high = smaller(taken, a_count);
  if (low < high && before(high - 1)) return high;
  const auto share = static_cast<float>(a_count) / static_cast<float>(a_count + b_count);
  const auto guess = static_cast<std::int64_t>(share * static_cast<float>(taken));
  const auto doubt =
      static_cast<std::int64_t>(Kokkos::sqrt(static_cast<float>(high - low))) * 2 + 64;
  if (low <= guess - doubt && guess + doubt < high) {
    const bool passes_lower = before(guess - doubt);
    const bool passes_upper = before(guess + doubt);
    if (passes_lower) low = passes_upper ? guess + doubt : guess - doubt;
    if (!passes_lower || !passes_upper) high = passes_lower ? guess + doubt : guess - doubt;
  }
  return partition_point<std::int64_t, 4>(low, high, before);
}

/// As `start_copies`, from the first place at or after `free` that is aligned as the source is, so
/// that most items move in wide accesses. Returns that place.
template <class Team, class T, class Source>
KOHORT_IMPL_FUNCTION int start_aligned_copies(const Team& team, T* staged, int free,
                                              const Source& source, int count) {
  int head = 0;
  if constexpr (Holds<Source, T> && fits_one_access<T>) {
    constexpr int period = line_bytes / sizeof(T);
    static_assert(period <= Team::threads);
    const auto phase =
        static_cast<int>(reinterpret_cast<std::uintptr_t>(source.first) / sizeof(T) % period);
    free += (phase - free) & (period - 1);
    head = smaller(-phase & (period - 1), count);
    if (team.rank() < head)
      start_item_copy<typename Team::backend_type, T>(staged + free + team.rank(),
                                                      &source[team.rank()]);
  }
  start_copies(team, staged + free + head, source + head, count - head);
  return free;
}

/// Writes `span` of the merge of the pairs at `a` and at `b` to the start of `to`. `splits` says
/// how many of a's come before the span and before its end; if it is null, the team finds that out.
/// Returns those two counts. With `Checks`, each item that the tile takes is written once, whatever
/// the comparator answers. `IsReadSoon` says that this kernel reads the output.
template <class Tiles, bool Checks, bool IsReadSoon, class Team, class A, class B, class To,
          class Compare>
KOHORT_IMPL_FUNCTION Stretch merge_tile(const Team& team, const A& a, std::int64_t a_count,
                                        const B& b, std::int64_t b_count, const Span& span,
                                        const std::int64_t* splits, const To& to,
                                        const Compare& compare) {
  using Backend = typename Team::backend_type;
  using Key = typename Tiles::Key;
  using Value = typename Tiles::Value;
  constexpr int items = Team::items;
  static_assert(Team::subgroups >= 2);
  require_callable<Backend, const Compare, const Key, const Key>();
  auto& shared = shared_of<typename Tiles::Shared>(team);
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
  const auto fetch = [&](auto* staged, const auto& a_items,
                         const auto& b_items) KOHORT_IMPL_INLINE_LAMBDA {
    const int a_start = start_aligned_copies(team, staged, 0, a_items + a_first, from_a);
    const int b_start =
        start_aligned_copies(team, staged, a_start + from_a, b_items + b_first, from_b);
    await_copies(team);
    return Starts{a_start, b_start};
  };
  const auto put_out = [&](const auto* staged, const auto& output) KOHORT_IMPL_INLINE_LAMBDA {
    IsReadSoon ? copy_out(team, staged, output, span.count)
               : send_out(team, staged, output, span.count);
  };
  const auto deliver = [&](auto* staged, const auto& tile, const auto& output)
                           KOHORT_IMPL_INLINE_LAMBDA {
                             if (tile.valid(0)) {
                               KOHORT_IMPL_UNROLL
                               for (int i = 0; i < items; ++i) staged[tile.position(i)] = tile[i];
                             }
                             put_out(staged, output);
                           };

  auto* staged_keys = reinterpret_cast<Key*>(shared.bytes);
  const Starts at = fetch(staged_keys, a.keys, b.keys);
  if (from_a == 0 || from_b == 0) {
    put_out(staged_keys + (from_a == 0 ? at.b : at.a), to.keys);
    if constexpr (has_values<Value>) {
      auto* staged_values = reinterpret_cast<Value*>(shared.bytes);
      team.barrier();
      const Starts moved = fetch(staged_values, a.values, b.values);
      put_out(staged_values + (from_a == 0 ? moved.b : moved.a), to.values);
    }
    return {a_first, a_last};
  }
  typename Team::template tile_type<Key, Blocked> keys(Backend::unhoisted(team.rank()), span.count);
  int places[items] = {};
  [[maybe_unused]] Share share;
  if (keys.valid(0)) {
    const int own_a = merge_split([&](int i) { return staged_keys[at.a + i]; }, from_a,
                                  [&](int i) { return staged_keys[at.b + i]; }, from_b,
                                  keys.position(0), compare);
    const int own_b = keys.position(0) - own_a;
    share = {at.a + own_a, 0, team.rank() != 0};
    const auto key_at = [&](int byte) {
      return *reinterpret_cast<const Key*>(shared.bytes + byte);
    };
    if (own_a + items <= from_a && own_b + items <= from_b) {
      share.end = merge_share<Ends::never_reached, sizeof(Key)>(
          key_at, at.a + own_a, 0, at.b + own_b, 0, keys, places, compare);
    } else {
      share.end = merge_share<Ends::before_garbage, sizeof(Key)>(
          key_at, at.a + own_a, at.a + from_a, at.b + own_b, at.b + from_b, keys, places, compare);
    }
  }
  if constexpr (!Checks) {
    team.barrier();
  } else if (!shares_meet(team, team.subgroup(), share, shared.seams)) {
    for_each_index(keys, [&](int i) {
      places[i] = keys.position(i) + (keys.position(i) < from_a ? at.a : at.b - from_a);
      keys[i] = staged_keys[places[i]];
    });
    team.barrier();
  }
  deliver(staged_keys, keys, to.keys);
  if constexpr (has_values<Value>) {
    auto* staged_values = reinterpret_cast<Value*>(shared.bytes);
    team.barrier();
    const Starts moved = fetch(staged_values, a.values, b.values);
    auto values = keys.template like<Value>();
    KOHORT_IMPL_UNROLL
    for (int i = 0; i < items; ++i) {
      const int place = places[i] + (places[i] < at.b ? moved.a - at.a : moved.b - at.b);
      values[i] = staged_values[keys.valid(i) ? place : 0];
    }
    team.barrier();
    deliver(staged_values, values, to.values);
  }
  return {a_first, a_last};
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
