// SPDX-License-Identifier: Apache-2.0
#pragma once

// Stable sorts of a View by a team, in the caller's scratch: a contiguous View of any type at
// either level, whose contents are lost. All threads call, and see the result.

#include <Kohort/impl/serial_sort.hpp>
#include <Kohort/impl/sort_views.hpp>
#include <Kohort/impl/subgroup_network.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

/// The items that a thread merges at a time, within 64 registers.
template <class Key, class Value>
inline constexpr int merge_hand_size =
    !has_values<Value> && sizeof(Key) <= 8 ? 8 : hand_size<Key, Value>;

template <class Key, class Value>
inline constexpr std::size_t spare_alignment = largest<widest_word, alignof(Key), alignof(Value)>;

}  // namespace Impl

/// The bytes of scratch that a stable sort of up to `count` keys, or keys and values, needs.
template <class Key, class Value = Impl::NoValues>
KOHORT_FUNCTION constexpr std::size_t stable_sort_scratch_size(std::size_t count) {
  const std::size_t item_bytes = sizeof(Key) + (Impl::has_values<Value> ? sizeof(Value) : 0);
  return Impl::staging_bytes<Impl::PortableBackend<true>>(Impl::round_up(count, 16), item_bytes) +
         2 * Impl::spare_alignment<Key, Value>;
}

namespace Impl {

/// Sorts stretches of as many items as the team's registers hold, and returns that length.
template <class Key, class Value, class Team, class Data, class Compare>
KOHORT_FUNCTION std::int64_t sort_stretches_in_registers(const Team& team, const Data& data,
                                                         int count, const Compare& compare) {
  constexpr int items = merge_hand_size<Key, Value>;
  using Network = Chunk<Key, Value, items, decltype(team.subgroup()), Compare>;
  const int stretch = team.size() * items;
  KOHORT_NO_UNROLL
  for (int first = 0; first < count; first += stretch) {
    Tile<Key, Layout<typename Team::backend_type, Team::threads, items, Blocked>> keys(
        team.rank(), smaller(count - first, stretch));
    read_tile<Cache::normal, true>(keys, data.keys + first, Network::padding());
    auto values = if_values(data.values, [&](const auto& source) {
      auto tile = keys.template like<Value>();
      read_tile<Cache::normal, true>(tile, source + first, blank<Value>());
      return tile;
    });
    int sorted_threads = 0;
    // No one can tell that a network is not stable on integers alone, and it outruns the merges.
    if constexpr (Network::by_extremes && sizeof(Key) <= 4) {
      if (team.size() % Team::width == 0) {
        Network::sort_in_registers(team.subgroup(), keys, compare);
        sorted_threads = Team::width;
      }
    }
    merge_sort_blocked(team, keys, values, compare, sorted_threads);
    write_tile<Cache::normal, true>(keys, data.keys + first, keys.count());
    if constexpr (has_values<Value>)
      write_tile<Cache::normal, true>(values, data.values + first, keys.count());
  }
  team.barrier();
  return stretch;
}

template <class Caller, class Keys, class Values, class Scratch, class Compare>
KOHORT_FUNCTION void team_stable_sort(const Caller& caller, const Keys& keys, const Values& values,
                                      const Scratch& scratch, const Compare& compare) {
  using Backend = CallerBackend<Caller>;
  using Key = ItemOf<Keys>;
  using Value = typename StoredValue<Values>::type;
  const auto& member = member_of(caller);
  const auto data = sort_data<Compare>(caller, keys, values);
  const auto count = Backend::unhoisted(static_cast<int>(length(keys)));
  constexpr std::size_t alignment = spare_alignment<Key, Value>;
  const std::size_t needed = stable_sort_scratch_size<Key, Value>(count);
  char* buffer = borrow(scratch, needed, alignment);
  const auto room = cursor<Backend>(reinterpret_cast<char*>(scratch.data()));
  check_apart(data.keys, count, room, static_cast<std::int64_t>(needed));
  const auto spare =
      pairs(reinterpret_cast<Key*>(buffer), if_values(data.values, [&](const auto& own) {
              check_apart(own, count, room, static_cast<std::int64_t>(needed));
              return reinterpret_cast<Value*>(buffer + round_up(count * sizeof(Key), alignment));
            }));

  const ChunkEngine threads(member);
  enter_together(member);
  if constexpr (!Backend::is_gpu) {
    if (threads.size() == 1) return serial_stable_sort<Key>(data, spare, count, compare);
  }
  constexpr std::int64_t share = Backend::is_gpu ? 8 : 256;
  const auto in_shares = [&](const auto& work) KOHORT_INLINE_LAMBDA {
    threads.in_each_thread([&]() KOHORT_INLINE_LAMBDA {
      for (std::int64_t first = threads.rank() * share; first < count;
           first += threads.size() * share) {
        work(first, smaller(first + share, count));
      }
    });
  };
  std::int64_t sorted = 4;
  if constexpr (Backend::width > 1) {
    sorted = sort_stretches_in_registers<Key, Value>(SubgroupEngine(member, buffer), data, count,
                                                     compare);
  } else {
    in_shares([&](std::int64_t first, std::int64_t last) {
      for (; first < last; first += sorted)
        insertion_sort<Key, Value>(data, first, smaller(first + sorted, last), compare);
    });
  }
  merge_stretches(data, spare, std::int64_t{count}, sorted, compare, in_shares);
}

}  // namespace Impl

/// Aborts if `scratch` has fewer than `stable_sort_scratch_size<Key>(keys.extent(0))` bytes.
template <Impl::TeamCaller Caller, Impl::AnyView Keys, Impl::AnyView Scratch, class Compare = Less>
KOHORT_FUNCTION void stable_sort_team(const Caller& caller, const Keys& keys,
                                      const Scratch& scratch, const Compare& compare = {}) {
  Impl::team_stable_sort(caller, keys, Impl::NoValues{}, scratch, compare);
}

/// Aborts if `scratch` has fewer than `stable_sort_scratch_size<Key, Value>(keys.extent(0))` bytes.
template <Impl::TeamCaller Caller, Impl::AnyView Keys, Impl::AnyView Values, Impl::AnyView Scratch,
          class Compare = Less>
KOHORT_FUNCTION void stable_sort_by_key_team(const Caller& caller, const Keys& keys,
                                             const Values& values, const Scratch& scratch,
                                             const Compare& compare = {}) {
  Impl::team_stable_sort(caller, keys, values, scratch, compare);
}

}  // namespace Kohort::inline KOHORT_MODE
