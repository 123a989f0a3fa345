// SPDX-License-Identifier: Apache-2.0
#pragma once

// Scans of a loop body over a nested range, with the signatures of Kokkos::parallel_scan.

#include <Kohort/common/expect.hpp>
#include <Kohort/reducers.hpp>
#include <Kohort/team/impl/nested_body.hpp>
#include <Kohort/team/impl/nested_scan.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Concepts {

/// What `Kokkos::TeamThreadRange` or `Kokkos::ThreadVectorRange` returns.
template <class T>
concept NestedRange = Impl::OverThreads<T> || Impl::OverLanes<T>;

}  // namespace Concepts

namespace Impl {

template <class T, class Range, class Body>
KOHORT_IMPL_FUNCTION void require_scan_body() {
  static_assert(std::is_invocable_v<const Body&, RangeIndex<Range>, T&, bool>,
                "Kohort::parallel_scan: 'body' must be a function of the index, a reference to a "
                "sum of the total's type, and a bool");
  require_callable<BackendOf<RangeMember<Range>>, const Body, const RangeIndex<Range>, T,
                   const bool>();
}

}  // namespace Impl

/// Calls `body(i, sum, final)` for each index, exactly once with `final` true and with `sum` the
/// combination of what the body adds for the indices before. One call with `final` false may come
/// first, and must add the same. Sums start from zero and are added, unless the body has an `init`
/// or an associative `join`. Every caller gets `total`.
///
/// All threads call. Over a `TeamThreadRange` the team synchronises before and after. Over a
/// `ThreadVectorRange` one thread calls instead, with all its vector lanes, whatever the team's
/// other threads do. Needs the static buffer on a GPU, for a `TeamThreadRange` only.
template <Concepts::NestedRange Range, class Body, class T>
  requires(!Kokkos::is_reducer_v<T>)
KOHORT_IMPL_FUNCTION void parallel_scan(const Range& range, const Body& body, T& total) {
  Impl::require_scan_body<T, Range, Body>();
  total = Impl::nested_scan(range, body, Impl::nested_identity<T>(body),
                            Impl::nested_operator<T>(body));
}

/// The same with no total. The body must name the type of its sums, in its parameter or as
/// `value_type`.
template <Concepts::NestedRange Range, class Body>
KOHORT_IMPL_FUNCTION void parallel_scan(const Range& range, const Body& body) {
  using T = typename decltype(Impl::nested_sum<Body>())::type;
  KOHORT_IMPL_EXPECT(!std::is_void_v<T>, parallel_scan, body,
                     "must take the index, a reference to a sum of a named type, and a bool");
  T total = Impl::blank<T>();
  Kohort::parallel_scan(range, body, total);
}

/// The same with the `init` and `join` of a Kokkos reducer, which gets the total.
template <Concepts::NestedRange Range, class Body, class Reducer>
  requires(Kokkos::is_reducer_v<Reducer>)
KOHORT_IMPL_FUNCTION void parallel_scan(const Range& range, const Body& body,
                                        const Reducer& reducer) {
  Impl::require_scan_body<typename Reducer::value_type, Range, Body>();
  reducer.reference() =
      Impl::nested_scan(range, body, Impl::identity_of(reducer), Impl::operator_of(reducer));
}

}  // namespace Kohort::inline KOHORT_MODE
