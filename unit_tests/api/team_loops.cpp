// SPDX-License-Identifier: Apache-2.0
// Nested scans, values of threads, reducers, and the merges of a team and of a thread.

#include <Kohort/moves_as_bytes.hpp>
#include <Kohort/reducers.hpp>
#include <Kohort/team/merge.hpp>
#include <Kohort/team/parallel_scan.hpp>
#include <Kohort/team/reduce.hpp>
#include <Kohort/team/sort.hpp>
#include <Kohort/team/unique_thread.hpp>
#include <Kohort/team/values.hpp>

#include "common.hpp"

namespace Api {

namespace K = Kohort;
using End = decltype(Kokkos::Experimental::begin(Ints()));

static_assert(K::moves_as_bytes<int> && K::Concepts::ViewLike<Ints> &&
              !K::Concepts::NestedRange<Kokkos::RangePolicy<>>);

struct SeveralCalls {
  KOKKOS_FUNCTION void operator()(const Member&) const {}
  KOKKOS_FUNCTION void operator()(const int& i, long& sum, const bool&) const noexcept { sum += i; }
};

template <class Range>
KOKKOS_FUNCTION void on_nested_range(const Range& range) {
  static_assert(K::Concepts::NestedRange<Range>);
  const auto body = [](int i, int& sum, bool) { sum += i; };
  int total = 0;
  K::parallel_scan(range, body);
  K::parallel_scan(range, SeveralCalls{});
  K::parallel_scan(range, body, total);
  K::parallel_scan(range, body, Kokkos::Sum<int>(total));
  const Kokkos::Sum<int> named(total);
  K::parallel_scan(range, body, named);
}

KOKKOS_FUNCTION void on_values(const Member& m, const Ints& view) {
  on_nested_range(Kokkos::TeamThreadRange(m, 3));
  on_nested_range(Kokkos::ThreadVectorRange(m, 3));
  constexpr K::Plus op;
  int total = 0;
  const Kokkos::Sum<int> sum(total);
  const K::ReducerOperator<Kokkos::Sum<int>> join = K::as_operator(sum);
  gives<int>(join(join.identity(), 1));
  gives<int>(K::team_reduce(m, 1) + K::team_reduce(m, 1, op) + K::team_reduce(m, 1, sum));
  gives<int>(K::reduce(m, view, sum) + K::transform_reduce(m, view, sum, K::Identity{}));
  const K::Scanned<int> scans[] = {
      K::team_inclusive_scan(m, 1),        K::team_inclusive_scan(m, 1, op),
      K::team_inclusive_scan(m, 1, sum),   K::team_exclusive_scan(m, 1, 0),
      K::team_exclusive_scan(m, 1, 0, op), K::team_exclusive_scan(m, 1, sum)};
  int sums[2] = {scans[0].prefix, scans[0].total};
  Kokkos::Array<int, 2> array{};
  K::team_reduce_each(m, sums);
  K::team_reduce_each(m, sums, sum);
  K::team_reduce_each(m, array, op);
}

/// There is one member, or none.
template <class... Caller>
KOKKOS_FUNCTION void in_one_thread(const Ints& v, const Caller&... m) {
  const End it = Kokkos::Experimental::begin(v);
  gives<End>(K::merge_thread(m..., v, v, v));
  gives<End>(K::merge_thread(m..., it, it, it, it, it, K::Less{}));
  gives<Kokkos::pair<End, End>>(K::merge_by_key_thread(m..., v, v, v, v, v, v));
  gives<Kokkos::pair<End, End>>(K::merge_by_key_thread(m..., v, v, v, v, v, v, K::Less{}));
  gives<End>(K::unique_thread(m..., v));
  gives<End>(K::unique_thread(m..., it, it, K::EqualTo{}));
}

KOKKOS_FUNCTION void on_sorted_views(const Member& m, const Ints& v) {
  const End it = Kokkos::Experimental::begin(v);
  gives<End>(K::merge(m, v, v, v));
  gives<End>(K::merge(m, it, it, it, it, it, K::Less{}));
  gives<Kokkos::pair<End, End>>(K::merge_by_key(m, v, v, v, v, v, v));
  gives<Kokkos::pair<End, End>>(K::merge_by_key(m, v, v, v, v, v, v, K::Less{}));
  in_one_thread(v, m);
  in_one_thread(v);
}

static_assert(K::Concepts::TeamMember<Member> && K::Concepts::TeamCaller<Member>);
static_assert(std::is_same_v<K::ReducerOperator<Kokkos::Sum<int>>::value_type, int>);

}  // namespace Api
