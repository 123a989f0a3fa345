// SPDX-License-Identifier: Apache-2.0
#pragma once

// Stable sorts of one key per lane, within a subgroup and without scratch. All lanes call.

#include <Kohort/common/seams.hpp>
#include <Kohort/subgroup.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

/// Sorts the keys of the first `lanes` lanes, and returns the lane that the caller's came from.
template <class Group, class Key, class Compare>
KOHORT_IMPL_FUNCTION int sort_lanes(const Group& group, Key& key, int lanes,
                                    const Compare& compare) {
  require_callable<typename Group::backend_type, const Compare, const Key, const Key>();
  int origin = group.lane();
  KOHORT_IMPL_UNROLL
  for (int size = 2; size <= Group::width; size *= 2) {
    // A bitonic merge whose first step mirrors, so that every step puts the smaller key lower and
    // missing lanes can be left out.
    KOHORT_IMPL_UNROLL
    for (int step = size / 2; step > 0; step /= 2) {
      const int partner = group.lane() ^ (step == size / 2 ? size - 1 : step);
      const Key other = group.shuffle(key, partner);
      const int other_origin = group.shuffle(origin, partner);
      bool swap = larger(partner, group.lane()) < lanes &&
                  (other_origin < origin ? !compare(key, other) : compare(other, key)) ==
                      (group.lane() < partner);
      if constexpr (!answers_alike<Key, Compare>)
        swap = (group.ballot(swap) >> smaller(partner, group.lane()) & 1U) != 0;
      if (swap) {
        key = other;
        origin = other_origin;
      }
    }
  }
  return origin;
}

}  // namespace Impl

/// Sorts the keys of the first `count` lanes, or of all; the other lanes keep theirs.
template <Impl::SubgroupHandle Group, class Key, class Compare = Less>
KOHORT_IMPL_FUNCTION void sort(const Group& group, Key& key, const Compare& compare = {},
                               int count = Group::width) {
  Impl::sort_lanes(group, key, Impl::smaller(count, group.size()), compare);
}

/// As `sort`, moving each value with its key.
template <Impl::SubgroupHandle Group, class Key, class Value, class Compare = Less>
KOHORT_IMPL_FUNCTION void sort_by_key(const Group& group, Key& key, Value& value,
                                      const Compare& compare = {}, int count = Group::width) {
  value = group.shuffle(value,
                        Impl::sort_lanes(group, key, Impl::smaller(count, group.size()), compare));
}

}  // namespace Kohort::inline KOHORT_MODE
