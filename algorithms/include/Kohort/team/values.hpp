// SPDX-License-Identifier: Apache-2.0
#pragma once

// Reductions and scans of one value from each thread, with no tile or View. A member's threads are
// its `team_rank`s, whose vector lanes all pass the same value, and a plan's team's are its
// `rank`s. Operands keep that order, so an operator need only be associative. These calls are no
// barrier. Needs the static buffer on a GPU, unless `with_team_buffer` lends it scratch.

#include <Kohort/common/expect.hpp>
#include <Kohort/reducers.hpp>
#include <Kohort/team/impl/many_sums.hpp>

namespace Kohort::inline KOHORT_MODE {

/// What a scan of one value from each thread returns.
template <class T>
struct Scanned {
  /// The calling thread's result.
  T prefix;
  /// The combination of all values, after the initial value if there is one.
  T total;
};

namespace Impl {

template <bool Scans, class Caller, class T, class Op>
KOHORT_IMPL_FUNCTION SubgroupTotals<T, Op> combine_threads(const Caller& caller, const T& value,
                                                           const Op& op) {
  auto sums = threads_of(caller).template combine_all<Scans>(value, op);
  release_buffer(caller);
  return sums;
}

template <int Count, class Caller, class T, class Op>
KOHORT_IMPL_FUNCTION void team_reduce_array(const Caller& caller, T* values, const Op& op) {
  if constexpr (Kokkos::is_reducer_v<Op>) {
    static_assert(std::is_same_v<T, typename Op::value_type>,
                  "Kohort::team_reduce_each: 'values' must have the reducer's value type");
    KOHORT_IMPL_UNROLL
    for (int i = 0; i < Count; ++i) values[i] = joined_to_identity(op, values[i]);
    team_reduce_array<Count>(caller, values, operator_of(op));
  } else {
    KOHORT_IMPL_EXPECT_FUNCTION(team_reduce_each, op, T, T);
    reduce_each<Count>(threads_of(caller), values, team_callable<Caller, T, T>(op));
    release_buffer(caller);
  }
}

}  // namespace Impl

/// Returns the combination of all threads' values, in every thread.
template <Concepts::TeamCaller Caller, class T, class Op = Plus>
  requires(!Kokkos::is_reducer_v<Op>)
KOHORT_IMPL_FUNCTION T team_reduce(const Caller& caller, const T& value, const Op& op = {}) {
  KOHORT_IMPL_EXPECT(!Concepts::View<T>, team_reduce, value,
                     "is a View; to combine its items, call reduce");
  KOHORT_IMPL_EXPECT_FUNCTION(team_reduce, op, T, T);
  return Impl::combine_threads<false>(caller, value, Impl::team_callable<Caller, T, T>(op))
      .all.value();
}

/// The same with a Kokkos reducer such as `Kokkos::Max<int>(largest)`, which also gets the result.
/// `largest` is each thread's own variable.
template <Concepts::TeamCaller Caller, class Reducer>
  requires(Kokkos::is_reducer_v<Reducer>)
KOHORT_IMPL_FUNCTION typename Reducer::value_type team_reduce(
    const Caller& caller, const typename Reducer::value_type& value, const Reducer& reducer) {
  auto total = Kohort::team_reduce(caller, Impl::joined_to_identity(reducer, value),
                                   Impl::operator_of(reducer));
  reducer.reference() = total;
  return total;
}

/// Replaces each of `values` with its combination over all threads, in every thread. On a GPU, n
/// values take about n shuffles in all, where `team_reduce` takes several for each. `op` may be a
/// Kokkos reducer, whose own result is not written.
template <Concepts::TeamCaller Caller, class T, std::size_t Count, class Op = Plus>
KOHORT_IMPL_FUNCTION void team_reduce_each(const Caller& caller, T (&values)[Count],
                                           const Op& op = {}) {
  KOHORT_IMPL_EXPECT(!std::is_const_v<T>, team_reduce_each, values,
                     "is written, so its items must not be const");
  Impl::team_reduce_array<Count>(caller, +values, op);
}

/// The same for a `Kokkos::Array`.
template <Concepts::TeamCaller Caller, class T, std::size_t Count, class Op = Plus>
KOHORT_IMPL_FUNCTION void team_reduce_each([[maybe_unused]] const Caller& caller,
                                           [[maybe_unused]] Kokkos::Array<T, Count>& values,
                                           [[maybe_unused]] const Op& op = {}) {
  if constexpr (Count > 0) Impl::team_reduce_array<Count>(caller, values.data(), op);
}

/// Returns the combination of the values of the threads up to the caller, and the total.
template <Concepts::TeamCaller Caller, class T, class Op = Plus>
  requires(!Kokkos::is_reducer_v<Op>)
KOHORT_IMPL_FUNCTION Scanned<T> team_inclusive_scan(const Caller& caller, const T& value,
                                                    const Op& op = {}) {
  KOHORT_IMPL_EXPECT(!Concepts::View<T>, team_inclusive_scan, value,
                     "is a View; to scan its items, call inclusive_scan");
  KOHORT_IMPL_EXPECT_FUNCTION(team_inclusive_scan, op, T, T);
  const auto& combine = Impl::team_callable<Caller, T, T>(op);
  auto sums = Impl::combine_threads<true>(caller, value, combine);
  sums.before.add(value, combine);
  return {sums.before.value(), sums.all.value()};
}

/// The same with a Kokkos reducer, which also gets the total.
template <Concepts::TeamCaller Caller, class Reducer>
  requires(Kokkos::is_reducer_v<Reducer>)
KOHORT_IMPL_FUNCTION Scanned<typename Reducer::value_type> team_inclusive_scan(
    const Caller& caller, const typename Reducer::value_type& value, const Reducer& reducer) {
  auto sums = Kohort::team_inclusive_scan(caller, Impl::joined_to_identity(reducer, value),
                                          Impl::operator_of(reducer));
  reducer.reference() = sums.total;
  return sums;
}

/// Returns the combination of `initial` and the values of the threads before the caller, and the
/// total, in the type of `initial`. All threads pass the same `initial`.
template <Concepts::TeamCaller Caller, class Value, class T, class Op = Plus>
  requires(!Kokkos::is_reducer_v<T>)
KOHORT_IMPL_FUNCTION Scanned<T> team_exclusive_scan(const Caller& caller, const Value& value,
                                                    T initial, const Op& op = {}) {
  KOHORT_IMPL_EXPECT(!Concepts::View<Value>, team_exclusive_scan, value,
                     "is a View; to scan its items, call exclusive_scan");
  KOHORT_IMPL_EXPECT_INITIAL(team_exclusive_scan, initial);
  KOHORT_IMPL_EXPECT_FUNCTION(team_exclusive_scan, op, T, T);
  const auto& combine = Impl::team_callable<Caller, T, T>(op);
  const auto sums = Impl::combine_threads<true>(caller, static_cast<T>(value), combine);
  decltype(sums.all) prefix(initial);
  auto total = prefix;
  prefix.add(sums.before, combine);
  total.add(sums.all, combine);
  return {prefix.value(), total.value()};
}

/// The same with a Kokkos reducer, which gives the initial value and also gets the total.
template <Concepts::TeamCaller Caller, class Reducer>
  requires(Kokkos::is_reducer_v<Reducer>)
KOHORT_IMPL_FUNCTION Scanned<typename Reducer::value_type> team_exclusive_scan(
    const Caller& caller, const typename Reducer::value_type& value, const Reducer& reducer) {
  auto sums = Kohort::team_exclusive_scan(caller, Impl::joined_to_identity(reducer, value),
                                          Impl::identity_of(reducer), Impl::operator_of(reducer));
  reducer.reference() = sums.total;
  return sums;
}

}  // namespace Kohort::inline KOHORT_MODE
