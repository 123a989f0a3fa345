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

template <int Threads, int Items, int Resident>
void merge(Doubles& data) {
  using Plan = Kohort::Plan<Exec, Kohort::Shape<Threads, Items>, Kohort::MergeSort<double>,
                            Kohort::Experimental::ResidentTeams<Resident>>;
  const auto keys = data.keys;
  Kokkos::parallel_for(
      "tile_merge_sort", Plan::league_policy(Exec(), keys.size() / merge_tile),
      KOKKOS_LAMBDA(const typename Plan::member_type& member) {
        const auto team = Plan::team(member);
        const Kohort::Span span{std::int64_t{member.league_rank()} * merge_tile, merge_tile};
        auto tile = Kohort::load<Kohort::Blocked>(team, keys, span);
        Kohort::merge_sort(team, tile);
        Kohort::store(team, tile, keys, span);
      });
}

/// As CUB's padded variants below: the keys start in any order, and infinities fill the tile.
template <int Threads, int Items, int Resident>
void merge_padded(Doubles& data) {
  using Plan = Kohort::Plan<Exec, Kohort::Shape<Threads, Items>, Kohort::MergeSort<double>,
                            Kohort::Experimental::ResidentTeams<Resident>>;
  const auto keys = data.keys;
  Kokkos::parallel_for(
      "tile_merge_sort", Plan::league_policy(Exec(), keys.size() / merge_tile),
      KOKKOS_LAMBDA(const typename Plan::member_type& member) {
        const auto team = Plan::team(member);
        const Kohort::Span span{std::int64_t{member.league_rank()} * merge_tile, merge_tile};
        const auto loaded = Kohort::load<Kohort::Striped>(
            team, keys, span, +Kokkos::Experimental::infinity_v<double>);
        auto tile = team.template tile<double, Kohort::Blocked>();
        Kohort::for_each_index(tile, [&](int i) { tile[i] = loaded[i]; });
        Kohort::merge_sort(team, tile);
        tile.set_count(merge_tile);
        Kohort::store(team, tile, keys, span);
      });
}

/// Keys alone may start in any order, so CUB loads them striped and ends striped. Places beyond the
/// row hold the largest key. `Resident` is the launch bound on blocks, or 0 for none.
template <int Threads, int Items, int Bits, int Resident>
__global__ __launch_bounds__(Threads, Resident) void cub_radix_kernel(std::uint32_t* keys) {
  using Sort = cub::BlockRadixSort<std::uint32_t, Threads, Items, cub::NullType, Bits>;
  __shared__ typename Sort::TempStorage storage;
  std::uint32_t items[Items];
  keys += std::size_t{blockIdx.x} * radix_tile;
  if constexpr (Threads * Items == radix_tile) {
    cub::LoadDirectStriped<Threads>(threadIdx.x, keys, items);
    Sort(storage).SortBlockedToStriped(items);
    cub::StoreDirectStriped<Threads>(threadIdx.x, keys, items);
  } else {
    cub::LoadDirectStriped<Threads>(threadIdx.x, keys, items, radix_tile, ~std::uint32_t{0});
    Sort(storage).SortBlockedToStriped(items);
    cub::StoreDirectStriped<Threads>(threadIdx.x, keys, items, radix_tile);
  }
}

template <int Threads, int Items, int Bits, int Resident = 0>
void cub_radix(Words& data) {
  static_assert(Threads * Items >= radix_tile);
  cub_radix_kernel<Threads, Items, Bits, Resident>
      <<<data.keys.size() / radix_tile, Threads, 0, stream()>>>(data.keys.data());
}

/// An odd item count avoids bank conflicts, but makes the tile longer than the row. CUB then either
/// sorts the whole tile, padded with infinities, or is told the row's length.
enum class Rest { padded, counted };

struct Below {
  __device__ bool operator()(double a, double b) const { return a < b; }
};

/// CUB's StableSort is the same code as its Sort.
template <int Threads, int Items, cub::BlockLoadAlgorithm In, Rest Way, int Resident>
__global__ __launch_bounds__(Threads, Resident) void cub_merge_kernel(double* keys) {
  static_assert(Threads * Items >= merge_tile);
  static_assert(Way == Rest::padded || In != cub::BLOCK_LOAD_STRIPED,
                "a count is of blocked items");
  using Load = cub::BlockLoad<double, Threads, Items, In>;
  using Sort = cub::BlockMergeSort<double, Threads, Items>;
  using Store = cub::BlockStore<double, Threads, Items, cub::BLOCK_STORE_WARP_TRANSPOSE>;
  __shared__ union {
    typename Load::TempStorage load;
    typename Sort::TempStorage sort;
    typename Store::TempStorage store;
  } storage;
  constexpr double last = Kokkos::Experimental::infinity_v<double>;
  double items[Items];
  keys += std::size_t{blockIdx.x} * merge_tile;
  Load(storage.load).Load(keys, items, merge_tile, last);
  if constexpr (In == cub::BLOCK_LOAD_WARP_TRANSPOSE) __syncthreads();
  if constexpr (Way == Rest::padded) {
    Sort(storage.sort).Sort(items, Below{});
  } else {
    Sort(storage.sort).Sort(items, Below{}, merge_tile, last);
  }
  __syncthreads();
  Store(storage.store).Store(keys, items, merge_tile);
}

template <int Threads, int Items, cub::BlockLoadAlgorithm In = cub::BLOCK_LOAD_STRIPED,
          Rest Way = Rest::padded, int Resident = 0>
void cub_merge(Doubles& data) {
  cub_merge_kernel<Threads, Items, In, Way, Resident>
      <<<data.keys.size() / merge_tile, Threads, 0, stream()>>>(data.keys.data());
}

const bool registered = [] {
  using namespace cub;
  add<Words>("tile_radix_sort_u32", 26,
             {{"kohort", radix<128, 5>},
              {"kohort_256", radix<256, 4>},
              {"cub_256x16_4bits", cub_radix<256, 16, 4>},
              {"cub_256x16_5bits", cub_radix<256, 16, 5>},
              {"cub_256x17_5bits", cub_radix<256, 17, 5>},
              {"cub_128x32_5bits", cub_radix<128, 32, 5>},
              {"cub_128x32_5bits_bounded", cub_radix<128, 32, 5, 5>},
              {"cub_128x32_6bits", cub_radix<128, 32, 6>},
              {"cub_128x33_5bits", cub_radix<128, 33, 5>},
              {"cub_128x33_5bits_bounded", cub_radix<128, 33, 5, 4>},
              {"cub_128x33_6bits", cub_radix<128, 33, 6>}},
             radix_tile, false);
  add<Doubles>(
      "tile_merge_sort_f64", 26,
      {{"kohort", merge_padded<64, 33, 10>},
       {"kohort_counted", merge<64, 33, 10>},
       {"kohort_even", merge<64, 32, 12>},
       {"kohort_128", merge<128, 17, 9>},
       {"cub_256x8", cub_merge<256, 8>},
       {"cub_256x9", cub_merge<256, 9>},
       {"cub_256x9_counted", cub_merge<256, 9, BLOCK_LOAD_WARP_TRANSPOSE, Rest::counted>},
       {"cub_128x17", cub_merge<128, 17>},
       {"cub_128x17_bounded", cub_merge<128, 17, BLOCK_LOAD_STRIPED, Rest::padded, 12>},
       {"cub_128x17_transposed", cub_merge<128, 17, BLOCK_LOAD_WARP_TRANSPOSE>},
       {"cub_128x17_counted", cub_merge<128, 17, BLOCK_LOAD_WARP_TRANSPOSE, Rest::counted>},
       {"cub_128x17_direct", cub_merge<128, 17, BLOCK_LOAD_DIRECT, Rest::counted>},
       {"cub_64x33", cub_merge<64, 33>},
       {"cub_64x33_bounded", cub_merge<64, 33, BLOCK_LOAD_STRIPED, Rest::padded, 12>}},
      merge_tile, false);
  return true;
}();

}  // namespace Bench::tile_sort
#endif
