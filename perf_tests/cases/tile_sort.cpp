// SPDX-License-Identifier: Apache-2.0
// Sorts of tiles of 4,096 and 2,048 keys.

#include <Kohort/load.hpp>
#include <Kohort/plan.hpp>
#include <Kohort/store.hpp>
#include <Kohort/tile/merge_sort.hpp>
#include <Kohort/tile/radix_sort.hpp>

#include "peers/cub_tiles.hpp"
#include "support/rows.hpp"

#ifdef KOHORT_BENCH_CUB
#include <cub/block/block_merge_sort.cuh>
#include <cub/block/block_radix_sort.cuh>

namespace Bench::tile_sort {

constexpr int radix_tile = 4096;
constexpr int merge_tile = 2048;
using Words = RowSorts<std::uint32_t>;
using Doubles = RowSorts<double>;

template <int Threads, int Resident>
void radix(Words& data) {
  using Plan =
      Kohort::Plan<Exec, Kohort::Shape<Threads, radix_tile / Threads>,
                   Kohort::RadixSort<std::uint32_t>, Kohort::Experimental::ResidentTeams<Resident>>;
  const auto keys = data.keys;
  Kokkos::parallel_for(
      "tile_radix_sort", Plan::policy(Exec(), keys.size()),
      KOKKOS_LAMBDA(const typename Plan::member_type& member) {
        const auto team = Plan::team(member);
        auto tile = Kohort::load(team, keys, team.full_span());
        Kohort::radix_sort(team, tile);
        Kohort::store(team, tile, keys, team.full_span());
      });
}

template <int Threads>
void merge(Doubles& data) {
  using Plan =
      Kohort::Plan<Exec, Kohort::Shape<Threads, merge_tile / Threads>, Kohort::MergeSort<double>>;
  const auto keys = data.keys;
  Kokkos::parallel_for(
      "tile_merge_sort", Plan::policy(Exec(), keys.size()),
      KOKKOS_LAMBDA(const typename Plan::member_type& member) {
        const auto team = Plan::team(member);
        auto tile = Kohort::load<Kohort::Blocked>(team, keys, team.full_span());
        Kohort::merge_sort(team, tile);
        Kohort::store(team, tile, keys, team.full_span());
      });
}

/// Keys alone may start in any order, so CUB loads them striped and ends striped.
template <int Threads, int Bits>
__global__ __launch_bounds__(Threads) void cub_radix_kernel(std::uint32_t* keys) {
  using Sort =
      cub::BlockRadixSort<std::uint32_t, Threads, radix_tile / Threads, cub::NullType, Bits>;
  __shared__ typename Sort::TempStorage storage;
  std::uint32_t items[radix_tile / Threads];
  keys += std::size_t{blockIdx.x} * radix_tile;
  cub::LoadDirectStriped<Threads>(threadIdx.x, keys, items);
  Sort(storage).SortBlockedToStriped(items);
  cub::StoreDirectStriped<Threads>(threadIdx.x, keys, items);
}

template <int Threads, int Bits>
void cub_radix(Words& data) {
  cub_radix_kernel<Threads, Bits>
      <<<data.keys.size() / radix_tile, Threads, 0, stream()>>>(data.keys.data());
}

template <int Threads>
__global__ __launch_bounds__(Threads) void cub_merge_kernel(double* keys) {
  using Io = CubTile<double, Threads, merge_tile / Threads>;
  using Sort = cub::BlockMergeSort<double, Threads, merge_tile / Threads>;
  __shared__ union {
    typename Io::Storage io;
    typename Sort::TempStorage sort;
  } storage;
  double items[merge_tile / Threads];
  Io::load(storage.io, keys, items);
  __syncthreads();
  Sort(storage.sort).StableSort(items, Kohort::Less{});
  __syncthreads();
  Io::store(storage.io, keys, items);
}

template <int Threads>
void cub_merge(Doubles& data) {
  cub_merge_kernel<Threads>
      <<<data.keys.size() / merge_tile, Threads, 0, stream()>>>(data.keys.data());
}

const bool registered = [] {
  add<Words>("tile_radix_sort_u32", 26,
             {{"kohort", radix<128, 5>},
              {"kohort_256", radix<256, 4>},
              {"cub_256_4bits", cub_radix<256, 4>},
              {"cub_256_5bits", cub_radix<256, 5>},
              {"cub_256_6bits", cub_radix<256, 6>},
              {"cub_128_5bits", cub_radix<128, 5>},
              {"cub_128_6bits", cub_radix<128, 6>}},
             radix_tile, false);
  add<Doubles>("tile_merge_sort_f64", 26,
               {{"kohort", merge<128>},
                {"kohort_256", merge<256>},
                {"cub_128", cub_merge<128>},
                {"cub_256", cub_merge<256>},
                {"cub_512", cub_merge<512>}},
               merge_tile, false);
  return true;
}();

}  // namespace Bench::tile_sort
#endif
