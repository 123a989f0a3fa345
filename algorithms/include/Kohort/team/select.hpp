// SPDX-License-Identifier: Apache-2.0
#pragma once

// Stable selections from a View by a team, with the signatures of Kokkos::Experimental. All threads
// call, get the end of the output, and see the results. A predicate may be called more than once on
// an item. An output View that proves too short is never overrun; the call aborts.

#include <Kohort/impl/engine.hpp>
#include <Kohort/impl/selectors.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

template <class Caller, class Items, class Keep, class Accept, class Reject = Discard>
KOHORT_FUNCTION std::int64_t team_select(const Caller& caller, const Items& items, bool in_place,
                                         const Keep& keep, const Accept& accept,
                                         const Reject& reject = {}) {
  const auto source = team_input(caller, items);
  return on_engine(caller, [&](const auto& engine) KOHORT_INLINE_LAMBDA {
    return engine.select(length(items), source, in_place, keep, accept, reject);
  });
}

/// The end of an output to which a selection from `items` wrote `count` of them.
template <class Caller, class Items, class Output>
KOHORT_FUNCTION auto output_end(const Caller& caller, const Items& items, const Output& output,
                                std::int64_t count) {
  check_apart(team_input(caller, items), length(items), team_place(caller, output, count), count);
  return iterator_at(output, count);
}

template <class Caller, class Items, class Keep, class Output>
KOHORT_FUNCTION auto team_copy_kept(const Caller& caller, const Items& items, const Output& output,
                                    const Keep& keep) {
  const auto accept = write_at_rank<CallerBackend<Caller>>(output);
  return output_end(caller, items, output, team_select(caller, items, false, keep, accept));
}

template <class Caller, class Items, class Keep>
KOHORT_FUNCTION auto team_compact(const Caller& caller, const Items& items, const Keep& keep) {
  const auto own = team_input(caller, items);
  const MoveToRank<CallerBackend<Caller>, decltype(own)> accept{own};
  return iterator_at(items, team_select(caller, items, true, keep, accept));
}

template <class Caller, class Items, class Equal>
KOHORT_FUNCTION auto team_heads(const Caller& caller, const Items& items, const Equal& equal) {
  require_team_callable<Caller, Equal, ItemOf<Items>, ItemOf<Items>>();
  const auto source = team_input(caller, items);
  return KeepHeads<CallerBackend<Caller>, decltype(source), Equal>{source, equal};
}

}  // namespace Impl

template <Impl::TeamCaller Caller, Impl::Sequence Items, Impl::Place Output, class Predicate>
KOHORT_FUNCTION auto copy_if(const Caller& caller, const Items& items, const Output& output,
                             const Predicate& predicate) {
  Impl::require_team_callable<Caller, Predicate, Impl::ItemOf<Items>>();
  return Impl::team_copy_kept(caller, items, output, Impl::KeepIf<Predicate>{predicate});
}

template <Impl::TeamCaller Caller, Impl::Sequence Items, class Predicate>
KOHORT_FUNCTION auto remove_if(const Caller& caller, const Items& items,
                               const Predicate& predicate) {
  Impl::require_team_callable<Caller, Predicate, Impl::ItemOf<Items>>();
  return Impl::team_compact(caller, items, Impl::KeepIf<Predicate, false>{predicate});
}

template <Impl::TeamCaller Caller, Impl::Sequence Items, class Equal = EqualTo>
KOHORT_FUNCTION auto unique(const Caller& caller, const Items& items, const Equal& equal = {}) {
  return Impl::team_compact(caller, items, Impl::team_heads(caller, items, equal));
}

template <Impl::TeamCaller Caller, Impl::Sequence Items, Impl::Place Output, class Equal = EqualTo>
KOHORT_FUNCTION auto unique_copy(const Caller& caller, const Items& items, const Output& output,
                                 const Equal& equal = {}) {
  return Impl::team_copy_kept(caller, items, output, Impl::team_heads(caller, items, equal));
}

template <Impl::TeamCaller Caller, Impl::Sequence Items, Impl::Place Passed, Impl::Place Failed,
          class Predicate>
KOHORT_FUNCTION auto partition_copy(const Caller& caller, const Items& items, const Passed& passed,
                                    const Failed& failed, const Predicate& predicate) {
  using Backend = Impl::CallerBackend<Caller>;
  Impl::require_team_callable<Caller, Predicate, Impl::ItemOf<Items>>();
  const std::int64_t count =
      Impl::team_select(caller, items, false, Impl::KeepIf<Predicate>{predicate},
                        Impl::write_at_rank<Backend>(passed), Impl::write_at_rank<Backend>(failed));
  return Kokkos::make_pair(Impl::output_end(caller, items, passed, count),
                           Impl::output_end(caller, items, failed, Impl::length(items) - count));
}

KOHORT_IMPL_TEAM_ITERATOR_FORM(copy_if)
KOHORT_IMPL_TEAM_ITERATOR_FORM(remove_if)
KOHORT_IMPL_TEAM_ITERATOR_FORM(unique)
KOHORT_IMPL_TEAM_ITERATOR_FORM(unique_copy)
KOHORT_IMPL_TEAM_ITERATOR_FORM(partition_copy)

}  // namespace Kohort::inline KOHORT_MODE
