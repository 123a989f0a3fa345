// SPDX-License-Identifier: Apache-2.0
// The same jobs with Kohort and with rocPRIM. inspect_hip.cmake pairs their kernels by name.

#include <Kohort.hpp>
#include <rocprim/rocprim.hpp>

// ROCm 6.4 deprecates the type behind its own `storage_type`.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

using Exec = Kokkos::HIP;

constexpr int threads = 256;
constexpr int items = 8;

struct ScanJob {
  using T = double;
  using Step = Kohort::Scan<T>;
  using Peer = rocprim::block_scan<T, threads>;

  template <class Team, class Tile>
  __device__ static void ours(const Team& team, Tile& tile) {
    Kohort::exclusive_scan(team, tile, 0.0);
  }
  __device__ static void theirs(T (&tile)[items], Peer::storage_type& storage) {
    Peer().exclusive_scan(tile, tile, 0.0, storage);
  }
};

struct RadixJob {
  using T = unsigned;
  using Step = Kohort::RadixSort<T>;
  using Peer = rocprim::block_radix_sort<T, threads, items>;

  template <class Team, class Tile>
  __device__ static void ours(const Team& team, Tile& tile) {
    Kohort::radix_sort(team, tile);
  }
  __device__ static void theirs(T (&tile)[items], Peer::storage_type& storage) {
    Peer().sort(tile, storage);
  }
};

struct MergeJob {
  using T = unsigned;
  using Step = Kohort::MergeSort<T>;
  using Peer = rocprim::block_sort<T, threads, items, rocprim::empty_type,
                                   rocprim::block_sort_algorithm::stable_merge_sort>;

  template <class Team, class Tile>
  __device__ static void ours(const Team& team, Tile& tile) {
    Kohort::merge_sort(team, tile, Kohort::Less{});
  }
  __device__ static void theirs(T (&tile)[items], Peer::storage_type& storage) {
    Peer().sort(tile, storage);
  }
};

template <class Job, class T = typename Job::T>
struct OurTiles {
  using Plan = Kohort::Plan<Exec, Kohort::Shape<threads, items>, Kohort::Load<T>,
                            typename Job::Step, Kohort::Store<T>>;
  Kokkos::View<T*> data;

  __device__ void operator()(const typename Plan::member_type& member) const {
    const auto team = Plan::team(member);
    const auto span = team.span(data.size());
    auto tile = Kohort::load(team, data, span);
    Job::ours(team, tile);
    Kohort::store(team, tile, data, span);
  }
};

/// Like ours, it takes any length, and has a faster way with whole tiles.
template <class Job, class T = typename Job::T>
__global__ __launch_bounds__(threads) void their_tiles(T* data, std::int64_t length) {
  using Load =
      rocprim::block_load<T, threads, items, rocprim::block_load_method::block_load_transpose>;
  using Store =
      rocprim::block_store<T, threads, items, rocprim::block_store_method::block_store_transpose>;
  __shared__ union {
    typename Load::storage_type load;
    typename Job::Peer::storage_type job;
    typename Store::storage_type store;
  } storage;
  const std::int64_t first = std::int64_t{blockIdx.x} * threads * items;
  const bool whole = length - first >= threads * items;
  const auto count = static_cast<unsigned>(length - first);
  T tile[items];
  if (whole) {
    Load().load(data + first, tile, storage.load);
  } else {
    Load().load(data + first, tile, count, std::numeric_limits<T>::max(), storage.load);
  }
  __syncthreads();
  Job::theirs(tile, storage.job);
  __syncthreads();
  if (whole) {
    Store().store(data + first, tile, storage.store);
  } else {
    Store().store(data + first, tile, count, storage.store);
  }
}

template <class Job>
void launch_tiles(Kokkos::View<typename Job::T*> data) {
  using Ours = OurTiles<Job>;
  Kokkos::parallel_for(Ours::Plan::policy(Exec(), data.size()), Ours{data});
  their_tiles<Job><<<Ours::Plan::tiles(data.size()), threads>>>(data.data(), data.size());
}

struct IsOdd {
  KOKKOS_FUNCTION bool operator()(unsigned item) const { return item % 2 != 0; }
};

bool launch(Kokkos::View<double*> reals, Kokkos::View<unsigned*> in, Kokkos::View<unsigned*> out,
            void* memory, std::size_t bytes) {
  launch_tiles<ScanJob>(reals);
  launch_tiles<RadixJob>(in);
  launch_tiles<MergeJob>(in);

  Kohort::exclusive_scan(Exec(), in, out, 0U);
  Kohort::copy_if(Exec(), in, out, IsOdd{});
  Kohort::sort(Exec(), in);
  const hipError_t results[] = {
      rocprim::exclusive_scan(memory, bytes, in.data(), out.data(), 0U, in.size()),
      rocprim::select(memory, bytes, in.data(), out.data(), &bytes, in.size(), IsOdd{}),
      rocprim::radix_sort_keys(memory, bytes, in.data(), out.data(), in.size())};
  return std::ranges::all_of(results, [](hipError_t result) { return result == hipSuccess; });
}
