// SPDX-License-Identifier: Apache-2.0
#pragma once

// Stable ranks from atomics. Some hardware serves the lanes that name one counter from the lowest
// up, but none promises to. So the lanes check the order that they got.

#include <Kohort/subgroup.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// A counter's low bits count. To its high bits each lane adds a weight, and no lane weighs more
/// than the one below. After the atomics, a lane reads how much the counter has grown from its turn
/// on. If a lower lane came later, that is at least its own step and that of the lane below.
///
/// It takes five higher lanes to weigh as much, and then the check fails in the right order too.
template <class Group>
class CheckedCounting {
  /// Leaves room for the weights of 32 lanes, whose sum is under 2^21.
  static constexpr int count_bits = 11;

 public:
  /// Whether counters that start at zero can take this many items from each lane.
  static constexpr bool holds(int items) {
    return Group::is_whole && Group::width <= 32 && Group::width * items < 1 << count_bits;
  }

  KOHORT_IMPL_FUNCTION static int count_in(unsigned counter) {
    return static_cast<int>(counter & low_bits<unsigned>(count_bits));
  }

  KOHORT_IMPL_FUNCTION explicit CheckedCounting(const Group& group)
      : m_group(group), m_step(step_of(group.lane())) {}

  /// Counts one for each lane, and returns the count before the caller's. All lanes call.
  KOHORT_IMPL_FUNCTION int take(unsigned* counter) {
    const unsigned before = Group::backend_type::increment(counter, m_step);
    m_group.barrier();
    m_growth = larger(m_growth, *counter - before);
    m_group.barrier();
    return count_in(before);
  }

  /// True only if every `take` so far served the lanes in order. All lanes call.
  KOHORT_IMPL_FUNCTION bool was_in_order() const {
    return m_group.all(m_growth < m_step + step_of(m_group.lane() - 1));
  }

 private:
  /// From lane 31 down, the weights are 0, 0, 1, 1, 2, 4, 6, 10, 16, 24 and so on.
  KOHORT_IMPL_FUNCTION static unsigned step_of(int lane) {
    const unsigned thirds = 2 * (31 - lane);
    return (((3 + thirds % 3) << (thirds / 3)) / 8 << count_bits) + 1;
  }

  Group m_group;
  unsigned m_step;
  unsigned m_growth = 0;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
