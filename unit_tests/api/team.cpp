// SPDX-License-Identifier: Apache-2.0
// The team algorithms.

#include <Kohort/plan.hpp>
#include <Kohort/team/adjacent_difference.hpp>
#include <Kohort/team/bounds.hpp>
#include <Kohort/team/buffer.hpp>
#include <Kohort/team/copy.hpp>
#include <Kohort/team/histogram.hpp>
#include <Kohort/team/min_max.hpp>
#include <Kohort/team/reduce.hpp>
#include <Kohort/team/reduce_by_key.hpp>
#include <Kohort/team/reproducible_sum.hpp>
#include <Kohort/team/scan.hpp>
#include <Kohort/team/select.hpp>
#include <Kohort/team/sort.hpp>
#include <Kohort/team/stable_sort.hpp>

#include "common.hpp"

namespace Api {

namespace K = Kohort;
using End = decltype(Kokkos::Experimental::begin(Ints()));

/// `in` is a View or two iterators, and `out` a View or an iterator.
template <class Out, class... In>
KOKKOS_FUNCTION void on_sequences(const Member& m, const Ints& view, const Out& out,
                                  const In&... in) {
  constexpr K::Plus op;
  constexpr K::Identity same;
  gives<int>(K::reduce(m, in...) + K::reduce(m, in..., 0) + K::reduce(m, in..., 0, op) +
             K::reproducible_sum(m, in...));
  gives<int>(K::transform_reduce(m, in..., 0, op, same) + K::transform_reduce(m, in..., out, 0) +
             K::transform_reduce(m, in..., out, 0, op, op));
  gives<std::ptrdiff_t>(K::count_if(m, in..., IsEven{}));
  gives<End>(K::inclusive_scan(m, in..., out));
  gives<End>(K::inclusive_scan(m, in..., out, op));
  gives<End>(K::inclusive_scan(m, in..., out, op, 0));
  gives<End>(K::exclusive_scan(m, in..., out, 0));
  gives<End>(K::exclusive_scan(m, in..., out, 0, op));
  gives<End>(K::transform_inclusive_scan(m, in..., out, op, same));
  gives<End>(K::transform_inclusive_scan(m, in..., out, op, same, 0));
  gives<End>(K::transform_exclusive_scan(m, in..., out, 0, op, same));
  gives<End>(K::copy(m, in..., out));
  gives<End>(K::adjacent_difference(m, in..., out));
  gives<End>(K::adjacent_difference(m, in..., out, op));
  gives<End>(K::copy_if(m, in..., out, IsEven{}));
  gives<End>(K::unique_copy(m, in..., out));
  gives<End>(K::unique_copy(m, in..., out, K::EqualTo{}));
  gives<End>(K::partition_copy(m, in..., out, out, IsEven{}).first);
  gives<End>(K::remove_if(m, in..., IsEven{}));
  gives<End>(K::unique(m, in...));
  gives<End>(K::unique(m, in..., K::EqualTo{}));
  gives<End>(K::min_element(m, in...));
  gives<End>(K::min_element(m, in..., K::Less{}));
  gives<End>(K::max_element(m, in...));
  gives<End>(K::max_element(m, in..., K::Less{}));
  gives<End>(K::minmax_element(m, in...).first);
  gives<End>(K::minmax_element(m, in..., K::Less{}).second);
  K::histogram(m, in..., view);
  K::histogram(m, in..., view, same);
  gives<End>(K::reduce_by_key(m, in..., out, out, out).first);
  gives<End>(K::reduce_by_key(m, in..., out, out, out, K::EqualTo{}, op).second);
  gives<End>(K::lower_bound(m, in..., 1));
  gives<End>(K::upper_bound(m, in..., 1, K::Less{}));
  gives<End>(K::lower_bound(m, in..., view, out, K::Less{}));
  gives<End>(K::upper_bound(m, in..., view, out));
}

KOKKOS_FUNCTION void sequences(const Member& m, const Ints& view, const End& end) {
  on_sequences(m, view, view, view);
  on_sequences(m, view, end, end, end);
}

KOKKOS_FUNCTION void sorts(const Member& m, const Ints& keys, const Reals& values,
                           const Kokkos::View<char*>& room) {
  K::sort_team(m, keys);
  K::sort_team(m, keys, K::Less{});
  K::sort_by_key_team(m, keys, values);
  K::sort_by_key_team(m, keys, values, K::Less{});
  K::sort_thread(m, keys);
  K::sort_thread(m, keys, K::Less{});
  K::sort_by_key_thread(m, keys, values);
  K::sort_by_key_thread(m, keys, values, K::Less{});
  K::stable_sort_team(m, keys, room);
  K::stable_sort_team(m, keys, room, K::Less{});
  K::stable_sort_by_key_team(m, keys, values, room);
  K::stable_sort_by_key_team(m, keys, values, room, K::Less{});
  static_assert(K::stable_sort_scratch_size<int>(9) < K::stable_sort_scratch_size<int, double>(9));
}

KOKKOS_FUNCTION void callers(const K::Plan<Exec>::team_type& team, const Ints& view,
                             const Kokkos::View<char*>& room) {
  static_assert(K::team_buffer_size > 0);
  gives<int>(K::reduce(K::with_team_buffer(team.member(), room), view));
  gives<int>(K::reduce(team, view));
  K::sort_team(team, view);
}

}  // namespace Api
