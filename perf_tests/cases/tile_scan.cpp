// SPDX-License-Identifier: Apache-2.0
// Scans and reductions of tiles of 4,096 and 2,048 items.

#include <Kohort/load.hpp>
#include <Kohort/plan.hpp>
#include <Kohort/store.hpp>
#include <Kohort/tile/reduce.hpp>
#include <Kohort/tile/scan.hpp>

#include "peers/cub_tiles.hpp"
#include "support/rows.hpp"

#ifdef KOHORT_BENCH_CUB
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>

namespace Bench::tile_scan {

constexpr int scan_tile = 4096;
constexpr int reduce_tile = 2048;
constexpr int resident_repeats = 64;
constexpr int changed_items = 4;

template <int Threads, int Repeats, class... Arrangement>
void scan(RowScans& data) {
  using T = RowScans::T;
  using Plan =
      Kohort::Plan<Exec, Kohort::Shape<Threads, scan_tile / Threads>,
                   Kohort::Load<T, Arrangement...>, Kohort::Scan<T>,
                   Kohort::Experimental::ResidentTeams<(Threads > 64 ? 896 : 512) / Threads>>;
  const auto in = Kohort::read_only(data.in);
  const auto out = data.out;
  Kokkos::parallel_for(
      "tile_scan", Plan::policy(Exec(), in.size()),
      KOKKOS_LAMBDA(const typename Plan::member_type& member) {
        const auto team = Plan::team(member);
        auto tile = Kohort::load<Arrangement...>(team, in, team.full_span());
        for (int i = 0; i < Repeats; ++i) Kohort::exclusive_scan(team, tile, 0);
        Kohort::store(team, tile, out, team.full_span());
      });
}

/// `Resident` is the launch bound on blocks, or 0 for none. With two `Buffers`, each call's own
/// barrier frees the other's storage, which saves one between calls.
template <int Threads, int Repeats, cub::BlockScanAlgorithm Algorithm, int Resident, int Buffers>
__global__ __launch_bounds__(Threads, Resident) void cub_scan_kernel(std::uint32_t* in,
                                                                     std::uint32_t* out) {
  using Io = CubTile<std::uint32_t, Threads, scan_tile / Threads>;
  using Scan = cub::BlockScan<std::uint32_t, Threads, Algorithm>;
  __shared__ typename Io::Storage io;
  __shared__ typename Scan::TempStorage storage[Buffers];
  std::uint32_t items[scan_tile / Threads];
  Io::load(io, in, items);
  for (int i = 0; i < Repeats; ++i) {
    Scan(storage[i % Buffers]).ExclusiveSum(items, items);
    if constexpr (Buffers == 1) __syncthreads();
  }
  Io::store(io, out, items);
}

template <int Threads, int Repeats, cub::BlockScanAlgorithm Algorithm, int Resident = 0,
          int Buffers = 1>
void cub_scan(RowScans& data) {
  cub_scan_kernel<Threads, Repeats, Algorithm, Resident, Buffers>
      <<<data.in.size() / scan_tile, Threads, 0, stream()>>>(data.in.data(), data.out.data());
}

template <int Repeats>
void add_scans(const std::string& name, int log2_size, std::vector<Run<RowScans>> runs) {
  using namespace cub;
  runs.insert(
      runs.end(),
      {{"cub_warps_256", cub_scan<256, Repeats, BLOCK_SCAN_WARP_SCANS>},
       {"cub_warps_128", cub_scan<128, Repeats, BLOCK_SCAN_WARP_SCANS>},
       {"cub_warps_64", cub_scan<64, Repeats, BLOCK_SCAN_WARP_SCANS>},
       {"cub_raking_64", cub_scan<64, Repeats, BLOCK_SCAN_RAKING_MEMOIZE>},
       {"cub_raking_256", cub_scan<256, Repeats, BLOCK_SCAN_RAKING_MEMOIZE>},
       {"cub_raking_128", cub_scan<128, Repeats, BLOCK_SCAN_RAKING_MEMOIZE>},
       {"cub_warps_64_bounded", cub_scan<64, Repeats, BLOCK_SCAN_WARP_SCANS, 8, 2>},
       {"cub_warps_128_bounded", cub_scan<128, Repeats, BLOCK_SCAN_WARP_SCANS, 7, 2>},
       {"cub_raking_64_bounded", cub_scan<64, Repeats, BLOCK_SCAN_RAKING_MEMOIZE, 8, 2>},
       {"cub_raking_128_bounded", cub_scan<128, Repeats, BLOCK_SCAN_RAKING_MEMOIZE, 7, 2>}});
  add<RowScans>(name, log2_size, runs, scan_tile, Repeats);
}

/// Each tile is summed again and again.
struct Reductions : Data {
  explicit Reductions(std::int64_t size)
      : in(generate<double>(size)), out(allocate<double>(size / reduce_tile)) {
    bytes = 8 * size;
  }
  void poison() override { spoil(out); }

  bool correct() override {
    const auto items = in;
    const auto sums = out;
    return holds_for_all(
        out.size(), KOKKOS_LAMBDA(std::int64_t tile) {
          double sum = 0;
          for (int i = 0; i < reduce_tile; ++i) sum += items(tile * reduce_tile + i);
          return sums(tile) == sum * resident_repeats;
        });
  }

  Vector<double> in;
  Vector<double> out;
  /// 1, which the compiler does not know. Each thread's first `changed_items` are multiplied by it
  /// before each sum, so that no partial sum can be lifted out of the loop.
  double one = 1;
};

template <int Threads>
void reduce(Reductions& data) {
  using Plan =
      Kohort::Plan<Exec, Kohort::Shape<Threads, reduce_tile / Threads>, Kohort::Reduce<double>>;
  const auto in = data.in;
  const auto out = data.out;
  const double one = data.one;
  Kokkos::parallel_for(
      "tile_reduce", Plan::policy(Exec(), in.size()),
      KOKKOS_LAMBDA(const typename Plan::member_type& member) {
        const auto team = Plan::team(member);
        auto tile = Kohort::load(team, in, team.full_span());
        double total = 0;
        for (int i = 0; i < resident_repeats; ++i) {
          for (int j = 0; j < changed_items; ++j) tile[j] *= one;
          total += Kohort::reduce(team, tile);
        }
        if (team.rank() == 0) out(member.league_rank()) = total;
      });
}

template <int Threads, cub::BlockReduceAlgorithm Algorithm, int Buffers>
__global__ __launch_bounds__(Threads) void cub_reduce_kernel(double* in, double* out, double one) {
  using Reduce = cub::BlockReduce<double, Threads, Algorithm>;
  __shared__ typename Reduce::TempStorage storage[Buffers];
  double items[reduce_tile / Threads];
  cub::LoadDirectStriped<Threads>(threadIdx.x, in + std::size_t{blockIdx.x} * reduce_tile, items);
  double total = 0;
  for (int i = 0; i < resident_repeats; ++i) {
    for (int j = 0; j < changed_items; ++j) items[j] *= one;
    total += Reduce(storage[i % Buffers]).Sum(items);
    if constexpr (Buffers == 1) __syncthreads();
  }
  if (threadIdx.x == 0) out[blockIdx.x] = total;
}

template <int Threads, cub::BlockReduceAlgorithm Algorithm, int Buffers = 1>
void cub_reduce(Reductions& data) {
  cub_reduce_kernel<Threads, Algorithm, Buffers>
      <<<data.out.size(), Threads, 0, stream()>>>(data.in.data(), data.out.data(), data.one);
}

const bool registered = [] {
  using namespace cub;
  using Kohort::Blocked;
  add_scans<1>("tile_scan_u32", 28, {{"kohort", scan<256, 1>}, {"kohort_512", scan<512, 1>}});
  add_scans<resident_repeats>("tile_scan_resident_u32", 26,
                              {{"kohort", scan<64, resident_repeats, Blocked>},
                               {"kohort_128", scan<128, resident_repeats, Blocked>}});
  add<Reductions>("tile_reduce_resident_f64", 26,
                  {{"kohort", reduce<32>},
                   {"kohort_128", reduce<128>},
                   {"kohort_64", reduce<64>},
                   {"cub_warps_32", cub_reduce<32, BLOCK_REDUCE_WARP_REDUCTIONS>},
                   {"cub_warps_64", cub_reduce<64, BLOCK_REDUCE_WARP_REDUCTIONS>},
                   {"cub_warps_64_two_buffers", cub_reduce<64, BLOCK_REDUCE_WARP_REDUCTIONS, 2>},
                   {"cub_raking_64", cub_reduce<64, BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY>},
                   {"cub_warps_256", cub_reduce<256, BLOCK_REDUCE_WARP_REDUCTIONS>},
                   {"cub_warps_128", cub_reduce<128, BLOCK_REDUCE_WARP_REDUCTIONS>},
                   {"cub_raking_256", cub_reduce<256, BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY>},
                   {"cub_raking_128", cub_reduce<128, BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY>}});
  return true;
}();

}  // namespace Bench::tile_scan
#endif
