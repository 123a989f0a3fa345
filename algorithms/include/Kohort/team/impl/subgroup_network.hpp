// SPDX-License-Identifier: Apache-2.0
#pragma once

// A team's sorting network, whose subgroups take the short steps in their registers.

#include <Kohort/tile/impl/chunk.hpp>
#include <Kohort/tile/impl/merge_sort.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// The whole sort. A team with no whole subgroup takes all steps in memory.
template <class Team, class Data, class Compare>
KOHORT_IMPL_FUNCTION void subgroup_network_sort(const Team& team, const Data& data, int count,
                                                const Compare& compare) {
  using Key = typename Data::Key;
  using Value = typename Data::Value;
  using Group = decltype(team.subgroup());
  // Vector lanes, whose number and mask are not constants, leave fewer registers for values.
  constexpr int items =
      has_values<Value> && std::is_same_v<Team, Group> ? 2 : hand_size<Key, Value>;
  constexpr int fewer = items == 8 ? 4 : 1;
  const int lanes = team.subgroup().size();
  if (count <= lanes * fewer && team.whole_subgroups() != 0) {
    // Fewer keys per lane keep more lanes busy.
    const Group group = team.subgroup();
    if (group.id() == 0 && (fewer == 1 || count <= lanes)) {
      Chunk<Key, Value, 1, Group, Compare>::run(group, data, 0, count, true, compare);
    } else if (group.id() == 0) {
      Chunk<Key, Value, fewer, Group, Compare>::run(group, data, 0, count, true, compare);
    }
    team.barrier();
    return;
  }

  if constexpr (items == 4 && sizeof(Key) <= 4 && answers_alike<Key, Compare>) {
    // A lone subgroup is faster with a longer chunk than with a merge through memory.
    if (team.whole_subgroups() == 1 && count > lanes * items && count <= 2 * lanes * items) {
      const Group group = team.subgroup();
      if (group.id() == 0)
        Chunk<Key, Value, 2 * items, Group, Compare>::run(group, data, 0, count, true, compare);
      team.barrier();
      return;
    }
  }

  const auto total = static_cast<unsigned>(count);
  const auto chunk = static_cast<unsigned>(lanes * items);
  KOHORT_IMPL_NO_UNROLL
  for (unsigned size = team.whole_subgroups() != 0 ? chunk : items;; size *= 2) {
    const int groups = team.whole_subgroups();
    const Network<Data, Compare, items> network{data, compare, count, team.rank(), team.size()};
    network.merge(size, groups != 0 ? chunk : 1, [&] { team.barrier(); });
    const int id = team.subgroup().id();
    KOHORT_IMPL_NO_UNROLL
    for (unsigned first = id * chunk; id < groups && first < total; first += groups * chunk) {
      Chunk<Key, Value, items, Group, Compare>::run(team.subgroup(), data, first,
                                                    static_cast<int>(smaller(total - first, chunk)),
                                                    size == chunk, compare);
    }
    team.barrier();
    if (size >= total) return;
  }
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
