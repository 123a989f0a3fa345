// SPDX-License-Identifier: Apache-2.0
#pragma once

// Dropping repeated neighbours, by one thread.

#include <Kohort/team/impl/strategy.hpp>
#include <Kohort/team/impl/vector_lanes.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

/// Items move only forward, so the one that the next row looks back at is still in its place.
template <class Backend, class Items, class Rule>
KOHORT_IMPL_FUNCTION std::int64_t compact_in_rows(const VectorLanes<Backend>& lanes,
                                                  const Items& items, std::int64_t count,
                                                  const Rule& rule) {
  std::int64_t kept = 0;
  KOHORT_IMPL_NO_UNROLL
  for (std::int64_t first = 0; first < count; first += lanes.size()) {
    const std::int64_t i = first + lanes.lane();
    const auto item = read<Backend>(items, smaller(i, count - 1));
    const bool keeps = i < count && rule(items, i, i == 0, item);
    const auto counts = lanes.count(keeps);
    lanes.barrier();
    if (keeps) MoveToRank<Backend, Items>{items}(kept + counts.first, i, item);
    kept += counts.second;
  }
  lanes.barrier();
  return kept;
}

template <class Member, class Items, class Rule>
KOHORT_IMPL_FUNCTION std::int64_t compact_in_lanes(const Member& member, const Items& items,
                                                   std::int64_t count, const Rule& rule) {
  using Backend = BackendOf<Member>;
  const int lanes = Backend::vector_length(member);
  if (!Backend::is_gpu || (Backend::sees_vector_lanes && lanes == 1))
    return serial_compact<Backend>(items, count, rule);
  sync_lanes(member);
  if constexpr (Backend::width > 1 && is_plain_item<typename Items::value_type>) {
    require_subgroups(member);
    if (!Backend::has_varying_width || lanes <= Backend::width)
      return compact_in_rows(VectorLanes<Backend>(lanes), items, count, rule);
  }
  // Every lane counts, and then one moves the items.
  const auto one = [&](std::int64_t i) { return rule(borrowed(items), i, i == 0) ? 1 : 0; };
  const std::int64_t kept = serial_reduce<std::int64_t>({0, count}, one, Plus{}).value();
  sync_lanes(member);
  for_each_in_lanes(member, 1, [&](std::int64_t) { serial_compact<Backend>(items, count, rule); });
  return kept;
}

}  // namespace Impl

/// Moves the first of each run of equal neighbouring items to the front, in order, and returns
/// their end. One thread calls, with all its vector lanes, whatever the team's other threads do.
/// Needs no scratch.
template <Concepts::TeamMember Caller, Concepts::Sequence Items, class Equal = EqualTo>
KOHORT_IMPL_FUNCTION auto unique_thread(const Caller& member, const Items& items,
                                        const Equal& equal = {}) {
  KOHORT_IMPL_EXPECT_OUTPUT(unique_thread, items);
  KOHORT_IMPL_EXPECT_FUNCTION(unique_thread, equal, Impl::ItemOf<Items>, Impl::ItemOf<Items>);
  const auto rule = Impl::run_rule<Impl::BackendOf<Caller>, Impl::ItemOf<Items>>(equal);
  return Impl::iterator_at(items, Impl::compact_in_lanes(member, Impl::team_input(member, items),
                                                         Impl::length(items), rule));
}

/// @overload
template <Concepts::TeamMember Caller, Concepts::Iterator Iterator, class... Rest>
KOHORT_IMPL_FUNCTION auto unique_thread(const Caller& member, Iterator first, Iterator last,
                                        const Rest&... rest) {
  return Kohort::unique_thread(member, Impl::range(first, last), rest...);
}

/// The same with no member, as in a `RangePolicy` kernel. Any thread may call it alone. Needs no
/// scratch.
template <Concepts::Sequence Items, class Equal = EqualTo>
KOHORT_IMPL_FUNCTION auto unique_thread(const Items& items, const Equal& equal = {}) {
  using Caller = void;
  KOHORT_IMPL_EXPECT_OUTPUT(unique_thread, items);
  KOHORT_IMPL_EXPECT_FUNCTION(unique_thread, equal, Impl::ItemOf<Items>, Impl::ItemOf<Items>);
  using Backend = Impl::LoneThread;
  const std::int64_t count = Impl::length(items);
  return Impl::iterator_at(
      items, Impl::serial_compact<Backend>(Impl::sized_cursor<Backend>(items, count), count,
                                           Impl::run_rule<Backend, Impl::ItemOf<Items>>(equal)));
}

/// @overload
template <Concepts::Iterator Iterator, class... Rest>
KOHORT_IMPL_FUNCTION auto unique_thread(Iterator first, Iterator last, const Rest&... rest) {
  return Kohort::unique_thread(Impl::range(first, last), rest...);
}

}  // namespace Kohort::inline KOHORT_MODE
