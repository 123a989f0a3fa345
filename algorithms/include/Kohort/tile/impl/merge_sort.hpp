// SPDX-License-Identifier: Apache-2.0
#pragma once

// Merge sort of a Blocked tile: each thread sorts its items, then ever longer stretches merge.

#include <Kohort/thread/merge.hpp>
#include <Kohort/thread/register_sort.hpp>
#include <Kohort/tile/impl/sort_tiles.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// The staged items of threads that hold valid ones.
template <class Tile>
using BlockedStaging =
    Staging<typename Tile::layout_type::backend_type, typename Tile::value_type, Tile::items, 1>;

/// Whether a side of a merge may run out, and what is read beyond its end.
enum class Ends { never_reached, before_garbage, before_keys };

/// Merges a thread's keys from [a, a_end) and [b, b_end), and notes their `places`. Key i is
/// `key_at(i * Unit)`: counting in bytes saves an instruction in each step. Garbage is never
/// compared. Returns where a's keys continue.
template <Ends Sides, int Unit, class KeyAt, class Keys, class Compare>
KOHORT_IMPL_FUNCTION int merge_share(const KeyAt& key_at, int a, int a_end, int b, int b_end,
                                     Keys& keys, int* places, const Compare& compare) {
  using Key = typename Keys::value_type;
  // A team that may have 1,024 threads has 64 registers for each.
  constexpr bool has_spare_registers = Keys::layout_type::threads < 1024 || Keys::items < 8;
  const int both = (a + b) * Unit;
  int own_a = a * Unit;
  Key a_key = key_at(own_a);
  Key b_key = key_at(b * Unit);
  KOHORT_IMPL_UNROLL
  for (int i = 0; i < Keys::items; ++i) {
    const int own_b = both + i * Unit - own_a;
    const bool has_b = Sides == Ends::never_reached || own_b < b_end * Unit;
    const bool lacks_a = Sides != Ends::never_reached && own_a >= a_end * Unit;
    const bool take_b =
        precedes_if<Sides == Ends::before_keys>(has_b, lacks_a, b_key, a_key, compare);
    const int place = take_b ? own_b : own_a;
    if constexpr (std::is_integral_v<Key> && sizeof(Key) == 2) {
      // ptxas 13.0 puts off a choice between such keys, and spills both meanwhile.
      keys[i] = static_cast<Key>(a_key ^ ((a_key ^ b_key) & -static_cast<int>(take_b)));
    } else {
      keys[i] = take_b ? b_key : a_key;
    }
    places[i] = static_cast<int>(static_cast<unsigned>(place) / Unit);
    if constexpr (Unit == 1 && sizeof(Key) > 4 && has_spare_registers) {
      // Two guarded loads cost less than choosing between keys of several words.
      if (take_b) b_key = key_at(own_b + Unit);
      if (!take_b) a_key = key_at(own_a + Unit);
    } else {
      const Key next = key_at(place + Unit);
      a_key = take_b ? a_key : next;
      b_key = take_b ? next : b_key;
    }
    if (!take_b) own_a += Unit;
  }
  return static_cast<int>(static_cast<unsigned>(own_a) / Unit);
}

/// Replaces a thread's keys by its share of the merge of two stretches of `threads` threads.
template <class Keys, class Compare>
KOHORT_IMPL_FUNCTION Share merge_staged(const BlockedStaging<Keys>& staged, int threads, Keys& keys,
                                        int* sources, const Compare& compare) {
  constexpr int items = Keys::items;
  const int first = (keys.impl_thread() & -(2 * threads)) * items;
  const int middle = smaller(first + threads * items, keys.count());
  const int last = smaller(middle + threads * items, keys.count());
  const int begin = first + merge_split([&](int i) { return staged[first + i]; }, middle - first,
                                        [&](int i) { return staged[middle + i]; }, last - middle,
                                        keys.position(0) - first, compare);
  constexpr int key_bytes = sizeof(typename Keys::value_type);
  constexpr int unit = BlockedStaging<Keys>::padded || key_bytes > 4 ? 1 : key_bytes;
  const auto key_at = [&](int at) KOHORT_IMPL_INLINE_LAMBDA {
    at = smaller(at, (last - 1) * unit);
    return staged.at_offset(unit == 1 ? staged.offset(at) : at);
  };
  const int end = merge_share<Ends::before_keys, unit>(
      key_at, begin, middle, middle + keys.position(0) - begin, last, keys, sources, compare);
  return {begin, end, keys.position(0) != first};
}

/// `slots` are the `seam_slots` of the threads that hold items. Each `sorted_threads` threads, a
/// power of two, may hold sorted items already.
template <class Team, class Group, class Keys, class Values, class Compare>
KOHORT_IMPL_FUNCTION void merge_sort_blocked(const Team& team, const Group& group,
                                             [[maybe_unused]] int* slots, Keys& keys,
                                             Values& values, const Compare& compare,
                                             int sorted_threads = 0) {
  using Key = typename Keys::value_type;
  constexpr int items = Keys::items;
  // A subgroup can work alone if it stages its keys and its values in the same bytes. One that may
  // be partial does not, as waiting for a mask that is no constant is slow.
  constexpr bool stay_apart =
      Group::is_whole &&
      (!has_values<Values> || sizeof(typename ValueOf<Values>::type) == sizeof(Key));
  if (sorted_threads == 0) sort_within_threads(keys, values, compare);
  const BlockedStaging<Keys> staged(team.impl_scratch());
  team.barrier();

  KOHORT_IMPL_NO_UNROLL
  for (int threads = larger(sorted_threads, 1); threads * items < keys.count(); threads *= 2) {
    const bool in_subgroups = stay_apart && threads < Group::width;
    const auto wait = [&]() KOHORT_IMPL_INLINE_LAMBDA {
      in_subgroups ? group.barrier() : team.barrier();
    };
    if (keys.valid(0)) staged.write_tile(keys);
    wait();
    int sources[items] = {};
    [[maybe_unused]] Share share;
    if (keys.valid(0)) share = merge_staged(staged, threads, keys, sources, compare);
    if constexpr (KeyTraits<Key, Compare>::is_sure_order) {
      wait();
    } else {
      const bool meet =
          in_subgroups ? shares_meet(group, share) : shares_meet(team, group, share, slots);
      if (!meet && keys.valid(0)) {
        staged.read_tile(keys);
        KOHORT_IMPL_UNROLL
        for (int i = 0; i < items; ++i) sources[i] = keys.position(i);
      }
      if (in_subgroups || !meet) wait();
    }
    if constexpr (has_values<Values>) {
      const BlockedStaging<Values> staged_values(team.impl_scratch());
      if (values.valid(0)) staged_values.write_tile(values);
      wait();
      for_each_index(values, [&](int i) { values[i] = staged_values[sources[i]]; });
      wait();
    }
  }
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
