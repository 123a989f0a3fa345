// SPDX-License-Identifier: Apache-2.0
// Plans, tiles and the algorithms on them.

#include <Kohort/append.hpp>
#include <Kohort/exchange.hpp>
#include <Kohort/keyed.hpp>
#include <Kohort/load.hpp>
#include <Kohort/plan.hpp>
#include <Kohort/store.hpp>
#include <Kohort/tile/histogram.hpp>
#include <Kohort/tile/merge_sort.hpp>
#include <Kohort/tile/neighbours.hpp>
#include <Kohort/tile/radix_sort.hpp>
#include <Kohort/tile/reduce.hpp>
#include <Kohort/tile/run_length_decode.hpp>
#include <Kohort/tile/scan.hpp>
#include <Kohort/tile/segmented.hpp>
#include <Kohort/tile/select.hpp>

#include "common.hpp"

namespace Api {

namespace K = Kohort;

using Plan =
    K::Plan<Exec, K::Load<int>, K::Load<int, K::Blocked, K::Transpose>, K::Store<int>,
            K::Store<int, K::Blocked, K::TimeSliced>, K::Exchange<int>,
            K::Exchange<int, K::TimeSliced>, K::Reserve, K::Append<int>, K::Keyed<int>,
            K::Reduce<int>, K::ArgReduce<int>, K::Scan<int>, K::SegmentedScan<int>,
            K::SegmentedReduce<int>, K::Neighbours<int>, K::Select<int>, K::RunLengthDecode<int>,
            K::Histogram<int>, K::RadixSort<int>, K::RadixSort<int, int>, K::RadixRank<int>,
            K::MergeSort<int>, K::MergeSort<int, int>, K::Shape<1, 4>, K::DeviceShape<64, 4>,
            K::HostShape<1, 8>, K::ScratchLevel<0>, K::Experimental::ResidentTeams<2>>;
using Team = Plan::team_type;
using Tile = Plan::tile_type<int>;
using Flags = Plan::tile_type<bool>;

static_assert(Plan::threads * Plan::items == Plan::tile_size && Plan::tiles(1) == 1 &&
              Plan::scratch_size(1) == 0);
static_assert(Tile::items == Plan::items && Tile::capacity == Plan::tile_size);
static_assert(std::is_same_v<Tile::value_type, int> && std::is_same_v<Plan::execution_space, Exec>);
static_assert(std::is_same_v<Plan::tile_type<int, K::Striped>::arrangement, K::Striped>);
static_assert(K::Plan<Exec, K::Shape<64, 2, 32>, K::DeviceShape<64, 2, 4>>::items == 2);

void policies(const K::ScratchArray<int>& array) {
  gives<Plan::policy_type>(Plan::policy(Exec(), 100));
  gives<Plan::policy_type>(Plan::policy(Exec(), 100, array));
  gives<Plan::policy_type>(Plan::league_policy(Exec(), 1, array));
}

template <class T, class Layout>
KOKKOS_FUNCTION int count_of(const K::Tile<T, Layout>& tile) {
  return tile.count();
}

KOKKOS_FUNCTION void handles(const Plan::member_type& member, int* counter) {
  const Team team = Plan::team(member);
  gives<int>(team.rank() + team.size() + team.subgroup().lane() + team.member().league_rank());
  team.barrier();
  gives<K::Span>(team.span(100));
  gives<K::Span>(team.span(100, 1));
  gives<K::Span>(team.span(Kokkos::make_pair(10, 20), 0));
  gives<K::FullSpan>(team.full_span());
  gives<std::int64_t>(K::Span{1, 2}.offset + K::Span{1, 2}.count + K::FullSpan{1}.offset);
  gives<int>(K::reserve(team, counter, 1) + K::reserve_if<K::Down>(team, counter, true));

  Tile tile = team.tile<int>();
  gives<Plan::tile_type<int, K::SubgroupStriped<2>>>(team.tile<int, K::SubgroupStriped<2>>(3));
  tile.set_count(count_of(tile));
  K::for_each_index(tile, [&](int i) { tile[i] = tile.position(i) + tile.own_count(); });
  gives<bool>(tile.full() && tile.valid(0));
  gives<Flags>(tile.like<bool>());
  gives<Flags>(K::transform(tile, IsEven{}));
}

KOKKOS_FUNCTION void movement(const Team& team, const Ints& view, const K::Span& span,
                              const Flags& flags) {
  const Tile tile = K::load(team, view, span);
  gives<Tile>(K::load<K::Direct, K::ReadOnly>(team, view.data(), team.full_span(), 0));
  gives<Tile>(K::load<K::Vectorized, K::DefaultCaching>(team, K::read_only(view), span));
  gives<Plan::tile_type<float, K::Blocked>>(
      K::load<K::Blocked, K::Transpose, K::As<float>>(team, view, span));
  K::store(team, tile, view, span);
  K::store<K::SubgroupTranspose, K::Streaming>(team, tile, view.data(), span);
  K::store<K::TimeSliced, K::L2Only>(team, tile, view, team.full_span());
  K::store_at(team, tile, view, tile);

  gives<Plan::tile_type<int, K::Striped>>(K::exchange<K::Striped, K::TimeSliced>(team, tile));
  gives<Tile>(K::scatter(team, tile, tile));
  gives<Plan::tile_type<int, K::Blocked>>(K::scatter_guarded<K::Blocked>(team, tile, tile));
  gives<Tile>(K::scatter_flagged<K::TimeSliced>(team, tile, tile, flags));
}

KOKKOS_FUNCTION void updates(const Team& team, const Tile& tile, const Flags& flags,
                             const Ints& view, int* counter) {
  K::append(team, tile, IsEven{}, view, counter);
  K::append<K::Streaming>(team, tile, flags, view, counter);
  K::keyed_add(team, tile, tile, view);
  K::keyed_inc(team, tile, view.data());
  gives<Tile>(K::keyed_fetch_inc(team, tile, view));
  K::Experimental::keyed_add_many(
      team, tile, [](int i) { return Kokkos::Array<int, 1>{i}; },
      [&](int key) { return Kokkos::Array<int*, 1>{&view(key)}; });
  K::histogram(team, tile, view);
  K::histogram<K::Accumulate>(team, tile, view);
  gives<Tile>(K::ranked_histogram(team, tile, view));
  gives<Tile>(K::ranked_histogram<K::Accumulate>(team, tile, view));
}

KOKKOS_FUNCTION void scans(const Team& team, Tile& tile, const Flags& heads, const int* outside) {
  constexpr K::Max op;
  int most = 0;
  gives<int>(K::reduce(team, tile) + K::reduce(team, tile, op) + K::reduce(team, tile, 0) +
             K::reduce(team, tile, 0, op));
  gives<int>(K::reduce(team, tile, Kokkos::Max<int>(most)));
  const K::Located<int> least = K::arg_min(team, tile);
  gives<bool>(least.value == 0 && least.position == 0);
  gives<K::Located<int>>(K::arg_max(team, tile, K::Less{}));
  gives<int>(K::inclusive_scan(team, tile) + K::inclusive_scan(team, tile, op) +
             K::inclusive_scan(team, tile, op, 0));
  gives<int>(K::exclusive_scan(team, tile, 0) + K::exclusive_scan(team, tile, 0, op));
  gives<int>(K::segmented_inclusive_scan(team, tile, heads) +
             K::segmented_inclusive_scan(team, tile, heads, op, outside));
  gives<int>(K::segmented_exclusive_scan(team, tile, heads, 0) +
             K::segmented_exclusive_scan(team, tile, heads, 0, op, outside));
  gives<Tile>(K::segmented_reduce(team, tile, heads));
  gives<Tile>(K::segmented_reduce(team, tile, heads, op));

  gives<Tile>(K::shift_right(team, K::shift_right(team, tile), outside));
  gives<Tile>(K::shift_left(team, K::shift_left(team, tile), outside));
  gives<Tile>(K::adjacent_difference(team, K::adjacent_difference(team, tile), outside, op));
  gives<Flags>(K::head_flags(team, tile));
  gives<Flags>(K::head_flags(team, tile, outside, K::EqualTo{}));
  gives<Flags>(K::tail_flags(team, tile));
  gives<Flags>(K::tail_flags(team, tile, outside, K::EqualTo{}));
}

KOKKOS_FUNCTION void orders(const Team& team, Tile& keys, Tile& values, const Flags& flags) {
  constexpr K::BitRange bits{0, 8};
  static_assert(bits.first == 0 && bits.last == 8);
  K::radix_sort(team, keys);
  K::radix_sort(team, keys, K::Greater{});
  K::radix_sort(team, keys, bits);
  K::radix_sort(team, keys, bits, K::Less{});
  K::radix_sort_by_key(team, keys, values);
  K::radix_sort_by_key(team, keys, values, K::Less{});
  K::radix_sort_by_key(team, keys, values, bits);
  K::radix_sort_by_key(team, keys, values, bits, K::Less{});
  gives<Tile>(K::radix_rank(team, K::radix_rank(team, keys), K::Less{}));
  gives<Tile>(K::radix_rank(team, K::radix_rank(team, keys, bits), bits, K::Less{}));
  K::merge_sort(team, keys);
  K::merge_sort(team, keys, K::Less{});
  K::merge_sort_by_key(team, keys, values);
  K::merge_sort_by_key(team, keys, values, K::Less{});

  gives<int>(K::select(team, keys, IsEven{}) + K::select(team, keys, flags));
  gives<int>(K::partition(team, keys, IsEven{}) + K::partition(team, keys, flags));
  const auto runs = K::run_length_decode(team, keys, values);
  gives<std::int64_t>(runs.size());
  gives<Plan::tile_type<int, K::Striped>>(runs.window(team, 0).values);
  gives<Plan::tile_type<std::int64_t, K::Blocked>>(runs.window<K::Blocked>(team, 0).offsets);
}

/// Calls `call(team, tile)` under a plan that has only this step.
template <class Step, class Call>
KOKKOS_FUNCTION void with_only(const Member& member, const Call& call) {
  const auto team = K::Plan<Exec, Step, K::Shape<64, 4>>::team(member);
  auto tile = team.template tile<int>();
  call(team, tile);
}

KOKKOS_FUNCTION void each_step_suffices(const Member& m, const Ints& view, int* counter) {
  with_only<K::Load<int, K::Blocked, K::Transpose>>(
      m, [&](auto& team, auto&) { K::load<K::Blocked, K::Transpose>(team, view, team.span(1)); });
  with_only<K::Store<int, K::Transpose>>(
      m, [&](auto& team, auto& tile) { K::store<K::Transpose>(team, tile, view, team.span(1)); });
  with_only<K::Exchange<int>>(m, [](auto& team, auto& tile) { K::scatter(team, tile, tile); });
  with_only<K::Reserve>(m, [&](auto& team, auto&) { K::reserve(team, counter, 1); });
  with_only<K::Append<int>>(
      m, [&](auto& team, auto& tile) { K::append(team, tile, tile, view, counter); });
  with_only<K::Reduce<int>>(m, [](auto& team, auto& tile) { K::reduce(team, tile); });
  with_only<K::ArgReduce<int>>(m, [](auto& team, auto& tile) { K::arg_min(team, tile); });
  with_only<K::Scan<double>>(m, [](auto& team, auto& tile) { K::exclusive_scan(team, tile, 0); });
  with_only<K::SegmentedScan<int>>(
      m, [](auto& team, auto& tile) { K::segmented_exclusive_scan(team, tile, tile, 0); });
  with_only<K::SegmentedReduce<int>>(
      m, [](auto& team, auto& tile) { K::segmented_reduce(team, tile, tile); });
  with_only<K::Neighbours<int>>(m, [](auto& team, auto& tile) { K::head_flags(team, tile); });
  with_only<K::Select<int>>(m, [](auto& team, auto& tile) { K::partition(team, tile, tile); });
  with_only<K::RunLengthDecode<int>>(
      m, [](auto& team, auto& tile) { K::run_length_decode(team, tile, tile).window(team, 0); });
  with_only<K::RadixSort<int>>(m, [](auto& team, auto& tile) { K::radix_sort(team, tile); });
  with_only<K::RadixRank<int>>(m, [](auto& team, auto& tile) { K::radix_rank(team, tile); });
  with_only<K::MergeSort<int>>(m, [](auto& team, auto& tile) { K::merge_sort(team, tile); });
}

}  // namespace Api
