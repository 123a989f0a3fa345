// SPDX-License-Identifier: Apache-2.0
#pragma once

// Finding places by counting, with several threads to an item. That is far more work than a sort's,
// but in so few steps that it is quicker while the device has threads to spare.

#include <Kohort/device/launch/teams.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// How a launch's threads share items. Neighbouring lanes have neighbouring items and the same
/// part.
struct RankShares {
  static constexpr int threads = 256;
  static constexpr int most_items = 128;
  /// A team's items.
  int log2_items = 7;

  RankShares() = default;
  /// With as many threads to an item as the device can spare.
  template <class Exec>
  RankShares(const Context<Exec>& context, std::int64_t count) : log2_items(5) {
    while (items() < most_items && count * parts() > context.exec.concurrency()) ++log2_items;
  }

  KOHORT_IMPL_FUNCTION int items() const { return 1 << log2_items; }
  KOHORT_IMPL_FUNCTION int parts() const { return threads >> log2_items; }

  template <class Team>
  KOHORT_IMPL_FUNCTION int item(const Team& team) const {
    return team.member().league_rank() * items() + (team.rank() & (items() - 1));
  }
  template <class Team>
  KOHORT_IMPL_FUNCTION int part(const Team& team) const {
    return team.rank() >> log2_items;
  }

  /// Counts, in the thread's part of `keys` from `begin` to `end`, those that a stable sort puts
  /// before `own`, which stands at `index`.
  template <class Team, class Key, class Compare>
  KOHORT_IMPL_FUNCTION int count_before(const Team& team, const Key* keys, int begin, int end,
                                        const Key& own, int index, const Compare& compare) const {
    const int each = ((end - begin) << log2_items) / threads + 1;
    begin += part(team) * each;
    end = smaller(begin + each, end);
    int before = 0;
    for (int i = begin; i < smaller(index, end); ++i) before += compare(own, keys[i]) ? 0 : 1;
    for (int i = larger(begin, index + 1); i < end; ++i) before += compare(keys[i], own) ? 1 : 0;
    return before;
  }

  /// Gives part 0 the sum over the item's parts. All threads call.
  template <class Team>
  KOHORT_IMPL_FUNCTION int add_parts(const Team& team, int own, int (&slots)[threads]) const {
    slots[team.rank()] = own;
    team.barrier();
    for (int i = team.rank() + items(); part(team) == 0 && i < threads; i += items())
      own += slots[i];
    return own;
  }
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
