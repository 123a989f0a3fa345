// SPDX-License-Identifier: Apache-2.0
#pragma once

// Stable sorts of a View by a team, in the caller's scratch.

#include <Kohort/team/impl/sort_views.hpp>
#include <Kohort/team/impl/spread_sort.hpp>
#include <Kohort/team/impl/subgroup_network.hpp>
#include <Kohort/thread/sort.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

/// The items that a thread merges at a time, within 64 registers.
template <class Key, class Value>
inline constexpr int merge_hand_size =
    !has_values<Value> && sizeof(Key) <= 8 ? 8 : hand_size<Key, Value>;

template <class Key, class Value>
inline constexpr std::size_t spare_alignment = largest<widest_access, alignof(Key), alignof(Value)>;

/// Subgroups that sort in registers have at least this many lanes.
inline constexpr int narrowest_merging_subgroup = 8;

/// The scratch for seams, which lies before the spare items: a slot for each subgroup with items.
template <class Key, class Value>
KOHORT_IMPL_FUNCTION constexpr std::size_t seam_bytes(std::size_t count) {
  const std::size_t threads = smaller<std::size_t>(count / merge_hand_size<Key, Value>, 1024);
  return round_up((threads / narrowest_merging_subgroup + 2) * sizeof(int),
                  spare_alignment<Key, Value>);
}

}  // namespace Impl

/// The bytes of scratch that a stable sort of up to `count` keys, or keys and values, needs.
template <class Key, class Value = Impl::NoValues>
KOHORT_IMPL_FUNCTION constexpr std::size_t stable_sort_scratch_size(std::size_t count) {
  return Impl::staging_bytes<Impl::PortableBackend<true>>(Impl::round_up(count, 16),
                                                          Impl::pair_bytes<Key, Value>) +
         Impl::seam_bytes<Key, Value>(count) + 2 * Impl::spare_alignment<Key, Value>;
}

namespace Impl {

/// Sorts stretches of as many items as the team's registers hold, and returns that length.
template <class Key, class Value, class Team, class Group, class Data, class Compare>
KOHORT_IMPL_FUNCTION std::int64_t sort_stretches_in_registers(const Team& team, const Group& group,
                                                              int* slots, const Data& data,
                                                              int count, const Compare& compare) {
  using Backend = typename Team::backend_type;
  constexpr int items = merge_hand_size<Key, Value>;
  using Network = Chunk<Key, Value, items, decltype(team.subgroup()), Compare>;
  const int stretch = team.size() * items;
  KOHORT_IMPL_NO_UNROLL
  for (int first = 0; first < count; first += stretch) {
    Tile<Key, Layout<Backend, Team::threads, items, Blocked>> keys(team.rank(),
                                                                   smaller(count - first, stretch));
    read_tile<Cache::normal, true>(keys, data.keys + Backend::unhoisted(first), Network::padding());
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
    merge_sort_blocked(team, group, Backend::unhoisted(slots), keys, values, compare,
                       sorted_threads);
    write_tile<Cache::normal, true>(keys, data.keys + Backend::unhoisted(first), keys.count());
    if constexpr (has_values<Value>)
      write_tile<Cache::normal, true>(values, data.values + first, keys.count());
  }
  team.barrier();
  return stretch;
}

/// Calls `work(begin, end)` on shares of `count` positions, and waits for all. With `Combines`, it
/// returns the XOR of the results, which meet in `word`.
template <bool Combines, class Member, class Work>
KOHORT_IMPL_FUNCTION std::uint64_t in_team_shares(const Member& member, int count,
                                                  std::uint64_t* word, const Work& work) {
  constexpr std::int64_t share = BackendOf<Member>::is_gpu ? 8 : 256;
  const ChunkStrategy threads(member);
  if constexpr (Combines) {
    threads.in_each_thread([&] {
      if (threads.rank() == 0) *word = 0;
    });
  }
  threads.in_each_thread([&]() KOHORT_IMPL_INLINE_LAMBDA {
    std::uint64_t own = 0;
    for (std::int64_t first = threads.rank() * share; first < count;
         first += threads.size() * share) {
      own ^= work(first, smaller(first + share, count));
    }
    if constexpr (Combines) {
      if constexpr (BackendOf<Member>::width > 1) {
        const auto group = subgroup(member);
        own = reduce(group, own, BitXor{});
        if (group.elect() && own != 0) Kokkos::atomic_xor(word, own);
      } else if (own != 0) {
        Kokkos::atomic_xor(word, own);
      }
    }
  });
  if constexpr (!Combines) return 0;
  const std::uint64_t all = *word;
  BackendOf<Member>::barrier(member);
  return all;
}

/// The comparator to merge by.
template <class Backend, class Key, class Compare>
KOHORT_IMPL_FUNCTION decltype(auto) surest_order([[maybe_unused]] const Compare& compare) {
  if constexpr (Backend::is_gpu && std::is_same_v<Key, float> &&
                KeyTraits<Key, Compare>::is_plain) {
    return NansLast<Compare>{};
  } else {
    return compare;
  }
}

template <class Caller, class Keys, class Values, class Scratch, class Compare>
KOHORT_IMPL_FUNCTION void team_stable_sort(const Caller& caller, const Keys& keys,
                                           const Values& values, const Scratch& scratch,
                                           const Compare& compare) {
  using Backend = CallerBackend<Caller>;
  const auto& member = member_of(caller);
  const auto in = sort_input<Compare>(caller, keys, values);
  using Key = typename decltype(in.data)::Key;
  using Value = typename decltype(in.data)::Value;
  static_assert(
      are_plain_pairs<decltype(in.data)>,
      "Kohort's stable sorts move items as bytes; use trivially copyable keys and values, "
      "or specialise Kohort::moves_as_bytes");
  constexpr std::size_t alignment = spare_alignment<Key, Value>;
  const std::size_t needed = stable_sort_scratch_size<Key, Value>(in.count);
  char* seams = borrow(scratch, needed, alignment);
  char* buffer = seams + seam_bytes<Key, Value>(in.count);
  const auto room = cursor<Backend>(reinterpret_cast<char*>(scratch.data()));
  check_apart(in.data.keys, in.count, room, static_cast<std::int64_t>(needed));
  const auto spare =
      pairs(reinterpret_cast<Key*>(buffer), if_values(in.data.values, [&](const auto& own) {
              check_apart(own, in.count, room, static_cast<std::int64_t>(needed));
              return reinterpret_cast<Value*>(buffer + round_up(in.count * sizeof(Key), alignment));
            }));

  enter_together(member);
  if constexpr (!Backend::is_gpu) {
    if (Backend::thread_count(member) == 1)
      return serial_stable_sort<Key>(in.data, spare, in.count, compare);
  }
  if constexpr (may_spread<Backend, Key, Value, Compare>) {
    using Spread = SpreadSort<SubgroupStrategy<std::remove_cvref_t<decltype(member)>>, Key,
                              RadixOrderOf<Compare>>;
    const SubgroupStrategy team(member, buffer);
    if (Spread::suits(team, in.count) && Spread(team, in.count).run(in.data.keys))
      return team.barrier();
  }
  const auto& order = surest_order<Backend, Key>(compare);
  constexpr bool may_tear = !KeyTraits<Key, std::remove_cvref_t<decltype(order)>>::is_sure_order;
  const auto in_shares = [&](const auto& work) KOHORT_IMPL_INLINE_LAMBDA {
    return in_team_shares<may_tear>(member, in.count, reinterpret_cast<std::uint64_t*>(seams),
                                    work);
  };
  std::int64_t sorted = 4;
  if constexpr (Backend::width >= narrowest_merging_subgroup) {
    sorted = sort_stretches_in_registers<Key, Value>(
        SubgroupStrategy(member, buffer), subgroup(member), reinterpret_cast<int*>(seams), in.data,
        in.count, order);
  } else {
    in_shares([&](std::int64_t first, std::int64_t last) {
      for (; first < last; first += sorted)
        insertion_sort<Key>(in.data, first, smaller(first + sorted, last), order);
      return std::uint64_t{0};
    });
  }
  merge_stretches(in.data, spare, std::int64_t{in.count}, sorted, order, in_shares);
}

}  // namespace Impl

/// Sorts up to 2^30 keys, stably. `compare` must be a strict weak order. Needs `scratch`, a
/// contiguous View of any type at either level, whose contents are lost; the call aborts if it has
/// fewer than `stable_sort_scratch_size<Key>(keys.extent(0))` bytes.
template <Concepts::TeamCaller Caller, Concepts::View Keys, Concepts::View Scratch,
          class Compare = Less>
KOHORT_IMPL_FUNCTION void stable_sort_team(const Caller& caller, const Keys& keys,
                                           const Scratch& scratch, const Compare& compare = {}) {
  KOHORT_IMPL_EXPECT_OUTPUT(stable_sort_team, keys);
  KOHORT_IMPL_EXPECT_FUNCTION(stable_sort_team, compare, Impl::ItemOf<Keys>, Impl::ItemOf<Keys>);
  Impl::team_stable_sort(
      caller, keys, Impl::NoValues{}, scratch,
      Impl::team_callable<Caller, Impl::ItemOf<Keys>, Impl::ItemOf<Keys>>(compare));
}

/// A `stable_sort_team` that moves each value with its key. Needs `scratch` of
/// `stable_sort_scratch_size<Key, Value>(keys.extent(0))` bytes.
template <Concepts::TeamCaller Caller, Concepts::View Keys, Concepts::View Values,
          Concepts::View Scratch, class Compare = Less>
KOHORT_IMPL_FUNCTION void stable_sort_by_key_team(const Caller& caller, const Keys& keys,
                                                  const Values& values, const Scratch& scratch,
                                                  const Compare& compare = {}) {
  KOHORT_IMPL_EXPECT_OUTPUT(stable_sort_by_key_team, keys);
  KOHORT_IMPL_EXPECT_OUTPUT(stable_sort_by_key_team, values);
  KOHORT_IMPL_EXPECT_FUNCTION(stable_sort_by_key_team, compare, Impl::ItemOf<Keys>,
                              Impl::ItemOf<Keys>);
  Impl::team_stable_sort(
      caller, keys, values, scratch,
      Impl::team_callable<Caller, Impl::ItemOf<Keys>, Impl::ItemOf<Keys>>(compare));
}

}  // namespace Kohort::inline KOHORT_MODE
