// SPDX-License-Identifier: Apache-2.0
#pragma once

// Stable selections from a View by a team, with the signatures of Kokkos::Experimental.

#include <Kohort/common/selectors.hpp>
#include <Kohort/team/impl/strategy.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

template <class Caller, class Items, class Rule, class Accept, class Reject = Discard>
KOHORT_IMPL_FUNCTION std::int64_t team_select(const Caller& caller, const Items& items,
                                              bool in_place, const Rule& rule, const Accept& accept,
                                              const Reject& reject = {}) {
  const auto source = team_input(caller, items);
  return with_strategy<true, is_plain_item<ItemOf<Items>>>(
      caller, [&](const auto& strategy) KOHORT_IMPL_INLINE_LAMBDA {
        return strategy.select(length(items), source, in_place, rule, accept, reject);
      });
}

/// The end of an output to which a selection from `items` wrote `count` of them.
template <class Caller, class Items, class Output>
KOHORT_IMPL_FUNCTION auto output_end(const Caller& caller, const Items& items, const Output& output,
                                     std::int64_t count) {
  check_apart(team_input(caller, items), length(items), team_place(caller, output, count), count);
  return iterator_at(output, count);
}

template <class Caller, class Items, class Rule, class Output>
KOHORT_IMPL_FUNCTION auto team_copy_kept(const Caller& caller, const Items& items,
                                         const Output& output, const Rule& rule) {
  const auto accept = write_at_rank<CallerBackend<Caller>>(output);
  return output_end(caller, items, output, team_select(caller, items, false, rule, accept));
}

template <class Caller, class Items, class Rule>
KOHORT_IMPL_FUNCTION auto team_compact(const Caller& caller, const Items& items, const Rule& rule) {
  const auto own = team_input(caller, items);
  if constexpr (is_plain_item<ItemOf<Items>>) {
    const MoveToRank<CallerBackend<Caller>, decltype(own)> accept{own};
    return iterator_at(items, team_select(caller, items, true, rule, accept));
  } else {
    enter_together(member_of(caller));
    const GeneralStrategy team(member_of(caller), buffer_if_any(caller));
    return iterator_at(items, team.compact(length(items), own, rule));
  }
}

}  // namespace Impl

/// Copies the items that pass `predicate`, in order, and returns the end of the output. `predicate`
/// may be called more than once on an item. The output must not overlap the input. A View that
/// proves too short is never overrun; the call aborts. Needs the static buffer on a GPU, unless
/// `with_team_buffer` lends it scratch.
template <Concepts::TeamCaller Caller, Concepts::Sequence In, Concepts::ViewOrIterator Out,
          class Predicate>
KOHORT_IMPL_FUNCTION auto copy_if(const Caller& caller, const In& in, const Out& out,
                                  const Predicate& predicate) {
  KOHORT_IMPL_EXPECT_INPUT(copy_if, in);
  KOHORT_IMPL_EXPECT_OUTPUT(copy_if, out);
  KOHORT_IMPL_EXPECT_FUNCTION(copy_if, predicate, Impl::ItemOf<In>);
  return Impl::team_copy_kept(
      caller, in, out,
      Impl::passing_rule<Impl::CallerBackend<Caller>, Impl::ItemOf<In>>(predicate));
}

/// @overload
template <Concepts::TeamCaller Caller, Concepts::Iterator Iterator, class... Rest>
KOHORT_IMPL_FUNCTION auto copy_if(const Caller& caller, Iterator first, Iterator last,
                                  const Rest&... rest) {
  return Kohort::copy_if(caller, Impl::range(first, last), rest...);
}

/// Moves the items that fail `predicate` to the front, in order, and returns their end. `predicate`
/// may be called more than once on an item. Needs the static buffer on a GPU, unless
/// `with_team_buffer` lends it scratch.
template <Concepts::TeamCaller Caller, Concepts::Sequence Items, class Predicate>
KOHORT_IMPL_FUNCTION auto remove_if(const Caller& caller, const Items& items,
                                    const Predicate& predicate) {
  KOHORT_IMPL_EXPECT_OUTPUT(remove_if, items);
  KOHORT_IMPL_EXPECT_FUNCTION(remove_if, predicate, Impl::ItemOf<Items>);
  return Impl::team_compact(
      caller, items,
      Impl::passing_rule<Impl::CallerBackend<Caller>, Impl::ItemOf<Items>, false>(predicate));
}

/// @overload
template <Concepts::TeamCaller Caller, Concepts::Iterator Iterator, class... Rest>
KOHORT_IMPL_FUNCTION auto remove_if(const Caller& caller, Iterator first, Iterator last,
                                    const Rest&... rest) {
  return Kohort::remove_if(caller, Impl::range(first, last), rest...);
}

/// Moves the first of each run of equal neighbouring items to the front, in order, and returns
/// their end. Needs the static buffer on a GPU, unless `with_team_buffer` lends it scratch.
template <Concepts::TeamCaller Caller, Concepts::Sequence Items, class Equal = EqualTo>
KOHORT_IMPL_FUNCTION auto unique(const Caller& caller, const Items& items,
                                 const Equal& equal = {}) {
  KOHORT_IMPL_EXPECT_OUTPUT(unique, items);
  KOHORT_IMPL_EXPECT_FUNCTION(unique, equal, Impl::ItemOf<Items>, Impl::ItemOf<Items>);
  return Impl::team_compact(
      caller, items, Impl::run_rule<Impl::CallerBackend<Caller>, Impl::ItemOf<Items>>(equal));
}

/// @overload
template <Concepts::TeamCaller Caller, Concepts::Iterator Iterator, class... Rest>
KOHORT_IMPL_FUNCTION auto unique(const Caller& caller, Iterator first, Iterator last,
                                 const Rest&... rest) {
  return Kohort::unique(caller, Impl::range(first, last), rest...);
}

/// Copies the first of each run of equal neighbouring items, and returns the end of the output,
/// which has the rules of `copy_if`. Needs the static buffer on a GPU, unless `with_team_buffer`
/// lends it scratch.
template <Concepts::TeamCaller Caller, Concepts::Sequence In, Concepts::ViewOrIterator Out,
          class Equal = EqualTo>
KOHORT_IMPL_FUNCTION auto unique_copy(const Caller& caller, const In& in, const Out& out,
                                      const Equal& equal = {}) {
  KOHORT_IMPL_EXPECT_INPUT(unique_copy, in);
  KOHORT_IMPL_EXPECT_OUTPUT(unique_copy, out);
  KOHORT_IMPL_EXPECT_FUNCTION(unique_copy, equal, Impl::ItemOf<In>, Impl::ItemOf<In>);
  return Impl::team_copy_kept(caller, in, out,
                              Impl::run_rule<Impl::CallerBackend<Caller>, Impl::ItemOf<In>>(equal));
}

/// @overload
template <Concepts::TeamCaller Caller, Concepts::Iterator Iterator, class... Rest>
KOHORT_IMPL_FUNCTION auto unique_copy(const Caller& caller, Iterator first, Iterator last,
                                      const Rest&... rest) {
  return Kohort::unique_copy(caller, Impl::range(first, last), rest...);
}

/// Copies the items that pass `predicate` to `passed`, and the others to `failed`, in order.
/// Returns the ends of both outputs, which have the rules of `copy_if`. Needs the static buffer on
/// a GPU, unless `with_team_buffer` lends it scratch.
template <Concepts::TeamCaller Caller, Concepts::Sequence In, Concepts::ViewOrIterator Passed,
          Concepts::ViewOrIterator Failed, class Predicate>
KOHORT_IMPL_FUNCTION auto partition_copy(const Caller& caller, const In& in, const Passed& passed,
                                         const Failed& failed, const Predicate& predicate) {
  KOHORT_IMPL_EXPECT_INPUT(partition_copy, in);
  KOHORT_IMPL_EXPECT_OUTPUT(partition_copy, passed);
  KOHORT_IMPL_EXPECT_OUTPUT(partition_copy, failed);
  KOHORT_IMPL_EXPECT_FUNCTION(partition_copy, predicate, Impl::ItemOf<In>);
  using Backend = Impl::CallerBackend<Caller>;
  const std::int64_t count =
      Impl::team_select(caller, in, false, Impl::passing_rule<Backend, Impl::ItemOf<In>>(predicate),
                        Impl::write_at_rank<Backend>(passed), Impl::write_at_rank<Backend>(failed));
  return Kokkos::make_pair(Impl::output_end(caller, in, passed, count),
                           Impl::output_end(caller, in, failed, Impl::length(in) - count));
}

/// @overload
template <Concepts::TeamCaller Caller, Concepts::Iterator Iterator, class... Rest>
KOHORT_IMPL_FUNCTION auto partition_copy(const Caller& caller, Iterator first, Iterator last,
                                         const Rest&... rest) {
  return Kohort::partition_copy(caller, Impl::range(first, last), rest...);
}

}  // namespace Kohort::inline KOHORT_MODE
