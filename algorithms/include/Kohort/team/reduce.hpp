// SPDX-License-Identifier: Apache-2.0
#pragma once

// Reductions of a View by a team, with the signatures of Kokkos::Experimental.

#include <Kohort/reducers.hpp>
#include <Kohort/team/impl/strategy.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

template <class Caller, class T, class Op, class Item>
KOHORT_IMPL_FUNCTION T reduce_after(const Caller& caller, std::int64_t count, const Item& item,
                                    const T& initial, const Op& op) {
  const auto& combine = team_callable<Caller, T, T>(op);
  Partial<T, TeamCallable<Caller, Op, T, T>> total(initial);
  total.add(team_total<T>(caller, count, item, combine), combine);
  return total.value();
}

}  // namespace Impl

/// A `reduce` of `transform(item)` for each item. `transform` may be called more than once on an
/// item. Needs the static buffer on a GPU, unless `with_team_buffer` lends it scratch.
template <Concepts::TeamCaller Caller, Concepts::Sequence In, class T, class Op, class Transform>
  requires(!Concepts::ViewOrIterator<T>)
KOHORT_IMPL_FUNCTION T transform_reduce(const Caller& caller, const In& in, T initial, const Op& op,
                                        const Transform& transform) {
  KOHORT_IMPL_EXPECT_INPUT(transform_reduce, in);
  KOHORT_IMPL_EXPECT_INITIAL(transform_reduce, initial);
  KOHORT_IMPL_EXPECT_FUNCTION(transform_reduce, op, T, T);
  KOHORT_IMPL_EXPECT_FUNCTION(transform_reduce, transform, Impl::ItemOf<In>);
  const auto& term = Impl::team_callable<Caller, Impl::ItemOf<In>>(transform);
  const auto source = Impl::borrowed(Impl::team_input(caller, in));
  const auto item = [&](std::int64_t i) {
    return term(Impl::read<Impl::CallerBackend<Caller>>(source, i));
  };
  return Impl::reduce_after(caller, Impl::length(in), item, initial, op);
}

/// The same with a Kokkos reducer, which also gets the result.
template <Concepts::TeamCaller Caller, Concepts::Sequence In, class Reducer, class Transform>
  requires(Kokkos::is_reducer_v<Reducer>)
KOHORT_IMPL_FUNCTION typename Reducer::value_type transform_reduce(const Caller& caller,
                                                                   const In& in,
                                                                   const Reducer& reducer,
                                                                   const Transform& transform) {
  KOHORT_IMPL_EXPECT_INPUT(transform_reduce, in);
  KOHORT_IMPL_EXPECT_FUNCTION(transform_reduce, transform, Impl::ItemOf<In>);
  using T = typename Reducer::value_type;
  const auto& term = Impl::team_callable<Caller, Impl::ItemOf<In>>(transform);
  const auto joined = [&](const Impl::ItemOf<In>& item) {
    return Impl::joined_to_identity(reducer, static_cast<T>(term(item)));
  };
  T total = Kohort::transform_reduce(caller, in, Impl::identity_of(reducer),
                                     Impl::operator_of(reducer), joined);
  reducer.reference() = total;
  return total;
}

/// A `reduce` of `transform(in(i), others(i))` for each item of `in`: by default, the inner
/// product. It aborts if `others` is a shorter View.
template <Concepts::TeamCaller Caller, Concepts::Sequence In, Concepts::ViewOrIterator Others,
          class T, class Op = Plus, class Transform = Multiplies>
KOHORT_IMPL_FUNCTION T transform_reduce(const Caller& caller, const In& in, const Others& others,
                                        T initial, const Op& op = {},
                                        const Transform& transform = {}) {
  KOHORT_IMPL_EXPECT_INPUT(transform_reduce, in);
  KOHORT_IMPL_EXPECT_INPUT(transform_reduce, others);
  KOHORT_IMPL_EXPECT_INITIAL(transform_reduce, initial);
  KOHORT_IMPL_EXPECT_FUNCTION(transform_reduce, op, T, T);
  KOHORT_IMPL_EXPECT_FUNCTION(transform_reduce, transform, Impl::ItemOf<In>, Impl::ItemOf<Others>);
  using Backend = Impl::CallerBackend<Caller>;
  const auto& term = Impl::team_callable<Caller, Impl::ItemOf<In>, Impl::ItemOf<Others>>(transform);
  const auto a = Impl::borrowed(Impl::team_input(caller, in));
  const auto b = Impl::borrowed(Impl::team_place(caller, others, Impl::length(in)));
  const auto item = [&](std::int64_t i) {
    return term(Impl::read<Backend>(a, i), Impl::read<Backend>(b, i));
  };
  return Impl::reduce_after(caller, Impl::length(in), item, initial, op);
}

/// @overload
template <Concepts::TeamCaller Caller, Concepts::Iterator Iterator, class... Rest>
KOHORT_IMPL_FUNCTION auto transform_reduce(const Caller& caller, Iterator first, Iterator last,
                                           const Rest&... rest) {
  return Kohort::transform_reduce(caller, Impl::range(first, last), rest...);
}

/// Returns the combination of `initial` and all items, in the type of `initial`. Operands keep
/// their order, so `op` need only be associative. Needs the static buffer on a GPU, unless
/// `with_team_buffer` lends it scratch.
template <Concepts::TeamCaller Caller, Concepts::Sequence In, class T, class Op = Plus>
  requires(!Kokkos::is_reducer_v<T>)
KOHORT_IMPL_FUNCTION T reduce(const Caller& caller, const In& in, T initial, const Op& op = {}) {
  KOHORT_IMPL_EXPECT_INPUT(reduce, in);
  KOHORT_IMPL_EXPECT_INITIAL(reduce, initial);
  KOHORT_IMPL_EXPECT_FUNCTION(reduce, op, T, T);
  return Kohort::transform_reduce(caller, in, initial, op, Identity{});
}

/// Reduces with a Kokkos reducer such as `Kokkos::Max<int>(largest)`, where `largest` is each
/// thread's own variable, and also returns the result.
template <Concepts::TeamCaller Caller, Concepts::Sequence In, class Reducer>
  requires(Kokkos::is_reducer_v<Reducer>)
KOHORT_IMPL_FUNCTION typename Reducer::value_type reduce(const Caller& caller, const In& in,
                                                         const Reducer& reducer) {
  KOHORT_IMPL_EXPECT_INPUT(reduce, in);
  return Kohort::transform_reduce(caller, in, reducer, Identity{});
}

/// Returns the sum of the items, in their own type.
template <Concepts::TeamCaller Caller, Concepts::Sequence In>
KOHORT_IMPL_FUNCTION auto reduce(const Caller& caller, const In& in) {
  KOHORT_IMPL_EXPECT_INPUT(reduce, in);
  return Kohort::reduce(caller, in, Impl::ItemOf<In>{});
}

/// @overload
template <Concepts::TeamCaller Caller, Concepts::Iterator Iterator, class... Rest>
KOHORT_IMPL_FUNCTION auto reduce(const Caller& caller, Iterator first, Iterator last,
                                 const Rest&... rest) {
  return Kohort::reduce(caller, Impl::range(first, last), rest...);
}

/// Returns the number of items that pass `predicate`, which may be called more than once on an
/// item. Needs the static buffer on a GPU, unless `with_team_buffer` lends it scratch.
template <Concepts::TeamCaller Caller, Concepts::Sequence In, class Predicate>
KOHORT_IMPL_FUNCTION std::ptrdiff_t count_if(const Caller& caller, const In& in,
                                             const Predicate& predicate) {
  KOHORT_IMPL_EXPECT_INPUT(count_if, in);
  KOHORT_IMPL_EXPECT_FUNCTION(count_if, predicate, Impl::ItemOf<In>);
  const auto& passes = Impl::team_callable<Caller, Impl::ItemOf<In>>(predicate);
  const auto one = [&](const auto& item) { return passes(item) ? 1 : 0; };
  // Counts of 32 bits are cheaper to combine.
  if (Impl::length(in) <= INT32_MAX) return Kohort::transform_reduce(caller, in, 0, Plus{}, one);
  return Kohort::transform_reduce(caller, in, std::ptrdiff_t{0}, Plus{}, one);
}

/// @overload
template <Concepts::TeamCaller Caller, Concepts::Iterator Iterator, class... Rest>
KOHORT_IMPL_FUNCTION auto count_if(const Caller& caller, Iterator first, Iterator last,
                                   const Rest&... rest) {
  return Kohort::count_if(caller, Impl::range(first, last), rest...);
}

}  // namespace Kohort::inline KOHORT_MODE
