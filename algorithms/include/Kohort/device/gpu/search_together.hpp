// SPDX-License-Identifier: Apache-2.0
#pragma once

// A search that waits for memory fewer times than one thread's.

#include <Kohort/impl/bits.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// As `partition_point`, by a whole subgroup, whose lanes cut the range into as many parts at a
/// time.
template <class Group, class Before>
KOHORT_IMPL_FUNCTION std::int64_t search_together(const Group& group, std::int64_t low,
                                                  std::int64_t high, const Before& before) {
  KOHORT_IMPL_NO_UNROLL
  while (low < high) {
    const std::int64_t step = (high - low) / (Group::width + 1) + 1;
    const std::int64_t probe = low + (group.lane() + 1) * step - 1;
    const int passed = group.size_of(group.ballot(probe < high && before(probe)));
    low += passed * step;
    if (passed != Group::width) high = smaller(low + step - 1, high);
  }
  return low;
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
