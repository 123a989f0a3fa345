// SPDX-License-Identifier: Apache-2.0
#pragma once

// Scans of a View by a team, with the signatures of Kokkos::Experimental.

#include <Kohort/team/impl/strategy.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

/// There is one `initial`, or none.
template <bool Inclusive, class T, class Caller, class Items, class Output, class Op,
          class Transform, class... Initial>
KOHORT_IMPL_FUNCTION auto team_scan(const Caller& caller, const Items& items, const Output& output,
                                    const Op& op, const Transform& transform,
                                    const Initial&... initial) {
  const auto& combine = team_callable<Caller, T, T>(op);
  const auto& term = team_callable<Caller, ItemOf<Items>>(transform);
  const auto prefix = Partial<T, TeamCallable<Caller, Op, T, T>>(initial...);
  const std::int64_t count = length(items);
  const auto source = team_input(caller, items);
  const auto destination = team_place(caller, output, count);
  check_apart(source, count, destination, count, true);
  with_strategy<true, takes_fast_path<Caller, ItemOf<Items>, T>>(
      caller, [&](const auto& strategy) KOHORT_IMPL_INLINE_LAMBDA {
        strategy.template scan<Inclusive>(count, source, term, destination, prefix, combine);
      });
  return iterator_at(output, count);
}

}  // namespace Impl

/// An `inclusive_scan` of `transform(item)` for each item. Sums have the transformed items' type,
/// widened as `op` widens integers. `transform` may be called more than once on an item. Needs the
/// static buffer on a GPU, unless `with_team_buffer` lends it scratch.
template <Concepts::TeamCaller Caller, Concepts::Sequence In, Concepts::ViewOrIterator Out,
          class Op, class Transform>
KOHORT_IMPL_FUNCTION auto transform_inclusive_scan(const Caller& caller, const In& in,
                                                   const Out& out, const Op& op,
                                                   const Transform& transform) {
  KOHORT_IMPL_EXPECT_INPUT(transform_inclusive_scan, in);
  KOHORT_IMPL_EXPECT_OUTPUT(transform_inclusive_scan, out);
  KOHORT_IMPL_EXPECT_FUNCTION(transform_inclusive_scan, transform, Impl::ItemOf<In>);
  using Item = Impl::ItemOf<In>;
  using Apply = Impl::TeamCallable<Caller, Transform, Item>;
  using Term = std::decay_t<std::invoke_result_t<const Apply&, const Item&>>;
  KOHORT_IMPL_EXPECT_FUNCTION(transform_inclusive_scan, op, Term, Term);
  using T = typename Impl::ScanSum<Impl::TeamCallable<Caller, Op, Term, Term>, Apply, Item>::type;
  KOHORT_IMPL_EXPECT_FUNCTION(transform_inclusive_scan, op, T, T);
  return Impl::team_scan<true, T>(caller, in, out, op, transform);
}

/// An `inclusive_scan` of `transform(item)` for each item, after `initial` and in its type.
template <Concepts::TeamCaller Caller, Concepts::Sequence In, Concepts::ViewOrIterator Out,
          class Op, class Transform, class T>
KOHORT_IMPL_FUNCTION auto transform_inclusive_scan(const Caller& caller, const In& in,
                                                   const Out& out, const Op& op,
                                                   const Transform& transform, T initial) {
  KOHORT_IMPL_EXPECT_INPUT(transform_inclusive_scan, in);
  KOHORT_IMPL_EXPECT_OUTPUT(transform_inclusive_scan, out);
  KOHORT_IMPL_EXPECT_INITIAL(transform_inclusive_scan, initial);
  KOHORT_IMPL_EXPECT_FUNCTION(transform_inclusive_scan, op, T, T);
  KOHORT_IMPL_EXPECT_FUNCTION(transform_inclusive_scan, transform, Impl::ItemOf<In>);
  return Impl::team_scan<true, T>(caller, in, out, op, transform, initial);
}

/// @overload
template <Concepts::TeamCaller Caller, Concepts::Iterator Iterator, class... Rest>
KOHORT_IMPL_FUNCTION auto transform_inclusive_scan(const Caller& caller, Iterator first,
                                                   Iterator last, const Rest&... rest) {
  return Kohort::transform_inclusive_scan(caller, Impl::range(first, last), rest...);
}

/// An `exclusive_scan` of `transform(item)` for each item, in the type of `initial`. `transform`
/// may be called more than once on an item. Needs the static buffer on a GPU, unless
/// `with_team_buffer` lends it scratch.
template <Concepts::TeamCaller Caller, Concepts::Sequence In, Concepts::ViewOrIterator Out, class T,
          class Op, class Transform>
KOHORT_IMPL_FUNCTION auto transform_exclusive_scan(const Caller& caller, const In& in,
                                                   const Out& out, T initial, const Op& op,
                                                   const Transform& transform) {
  KOHORT_IMPL_EXPECT_INPUT(transform_exclusive_scan, in);
  KOHORT_IMPL_EXPECT_OUTPUT(transform_exclusive_scan, out);
  KOHORT_IMPL_EXPECT_INITIAL(transform_exclusive_scan, initial);
  KOHORT_IMPL_EXPECT_FUNCTION(transform_exclusive_scan, op, T, T);
  KOHORT_IMPL_EXPECT_FUNCTION(transform_exclusive_scan, transform, Impl::ItemOf<In>);
  return Impl::team_scan<false, T>(caller, in, out, op, transform, initial);
}

/// @overload
template <Concepts::TeamCaller Caller, Concepts::Iterator Iterator, class... Rest>
KOHORT_IMPL_FUNCTION auto transform_exclusive_scan(const Caller& caller, Iterator first,
                                                   Iterator last, const Rest&... rest) {
  return Kohort::transform_exclusive_scan(caller, Impl::range(first, last), rest...);
}

/// Sets `out(i)` to the combination of `in(0)` to `in(i)`, and returns the end of the output. `op`
/// must be associative, and sums have the items' type. `out` may be `in`. Needs the static buffer
/// on a GPU, unless `with_team_buffer` lends it scratch.
template <Concepts::TeamCaller Caller, Concepts::Sequence In, Concepts::ViewOrIterator Out,
          class Op = Plus>
KOHORT_IMPL_FUNCTION auto inclusive_scan(const Caller& caller, const In& in, const Out& out,
                                         const Op& op = {}) {
  KOHORT_IMPL_EXPECT_INPUT(inclusive_scan, in);
  KOHORT_IMPL_EXPECT_OUTPUT(inclusive_scan, out);
  KOHORT_IMPL_EXPECT_FUNCTION(inclusive_scan, op, Impl::ItemOf<In>, Impl::ItemOf<In>);
  return Kohort::transform_inclusive_scan(caller, in, out, op, Identity{});
}

/// Sets `out(i)` to the combination of `initial` and `in(0)` to `in(i)`, in the type of `initial`.
template <Concepts::TeamCaller Caller, Concepts::Sequence In, Concepts::ViewOrIterator Out,
          class Op, class T>
KOHORT_IMPL_FUNCTION auto inclusive_scan(const Caller& caller, const In& in, const Out& out,
                                         const Op& op, T initial) {
  KOHORT_IMPL_EXPECT_INPUT(inclusive_scan, in);
  KOHORT_IMPL_EXPECT_OUTPUT(inclusive_scan, out);
  KOHORT_IMPL_EXPECT_INITIAL(inclusive_scan, initial);
  KOHORT_IMPL_EXPECT_FUNCTION(inclusive_scan, op, T, T);
  return Kohort::transform_inclusive_scan(caller, in, out, op, Identity{}, initial);
}

/// @overload
template <Concepts::TeamCaller Caller, Concepts::Iterator Iterator, class... Rest>
KOHORT_IMPL_FUNCTION auto inclusive_scan(const Caller& caller, Iterator first, Iterator last,
                                         const Rest&... rest) {
  return Kohort::inclusive_scan(caller, Impl::range(first, last), rest...);
}

/// Sets `out(i)` to the combination of `initial` and the items before `in(i)`, and returns the end
/// of the output. `op` must be associative, and sums have the type of `initial`. `out` may be `in`.
/// Needs the static buffer on a GPU, unless `with_team_buffer` lends it scratch.
template <Concepts::TeamCaller Caller, Concepts::Sequence In, Concepts::ViewOrIterator Out, class T,
          class Op = Plus>
KOHORT_IMPL_FUNCTION auto exclusive_scan(const Caller& caller, const In& in, const Out& out,
                                         T initial, const Op& op = {}) {
  KOHORT_IMPL_EXPECT_INPUT(exclusive_scan, in);
  KOHORT_IMPL_EXPECT_OUTPUT(exclusive_scan, out);
  KOHORT_IMPL_EXPECT_INITIAL(exclusive_scan, initial);
  KOHORT_IMPL_EXPECT_FUNCTION(exclusive_scan, op, T, T);
  return Kohort::transform_exclusive_scan(caller, in, out, initial, op, Identity{});
}

/// @internal Names the fault of leaving out the initial value.
template <Concepts::TeamCaller Caller>
KOHORT_IMPL_FUNCTION auto exclusive_scan(const Caller&, Impl::GivenItems, Impl::GivenItems) {
  KOHORT_IMPL_EXPECT(Impl::never<Caller>, exclusive_scan, initial, "is missing after the output");
}

/// @overload
template <Concepts::TeamCaller Caller, Concepts::Iterator Iterator, class... Rest>
KOHORT_IMPL_FUNCTION auto exclusive_scan(const Caller& caller, Iterator first, Iterator last,
                                         const Rest&... rest) {
  return Kohort::exclusive_scan(caller, Impl::range(first, last), rest...);
}

}  // namespace Kohort::inline KOHORT_MODE
