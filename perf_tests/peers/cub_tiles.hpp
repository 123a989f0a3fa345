// SPDX-License-Identifier: Apache-2.0
#pragma once

// Tile copies and transposes with CUB's block primitives, in bare CUDA kernels.

#include "cub.hpp"

#ifdef KOHORT_BENCH_CUB
#include <cub/block/block_exchange.cuh>
#include <cub/block/block_load.cuh>
#include <cub/block/block_store.cuh>

namespace Bench {

/// Moves a block's tile to and from the blocked arrangement by warp transposes.
template <class T, int Threads, int Items>
struct CubTile {
  using Load = cub::BlockLoad<T, Threads, Items, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
  using Store = cub::BlockStore<T, Threads, Items, cub::BLOCK_STORE_WARP_TRANSPOSE>;
  union Storage {
    typename Load::TempStorage load;
    typename Store::TempStorage store;
  };

  __device__ static void load(Storage& storage, T* in, T (&items)[Items]) {
    Load(storage.load).Load(in + std::size_t{blockIdx.x} * Threads * Items, items);
  }

  __device__ static void store(Storage& storage, T* out, T (&items)[Items]) {
    Store(storage.store).Store(out + std::size_t{blockIdx.x} * Threads * Items, items);
  }
};

template <class T, int Threads, int Items, cub::BlockLoadAlgorithm In, cub::BlockStoreAlgorithm Out>
__global__ __launch_bounds__(Threads) void cub_copy_kernel(T* in, T* out, std::size_t size) {
  using Load = cub::BlockLoad<T, Threads, Items, In>;
  using Exchange = cub::BlockExchange<T, Threads, Items>;
  using Store = cub::BlockStore<T, Threads, Items, Out>;
  constexpr bool exchanges = In == cub::BLOCK_LOAD_STRIPED;
  __shared__ union {
    typename Load::TempStorage load;
    std::conditional_t<exchanges, typename Exchange::TempStorage, char> exchange;
    typename Store::TempStorage store;
  } shared;
  const std::size_t offset = std::size_t{blockIdx.x} * Threads * Items;
  T items[Items];
  // Sizes are powers of two, so only an odd item count leaves a partial tile.
  const bool is_full = Items % 2 == 0 || offset + Threads * Items <= size;
  if (is_full) {
    Load(shared.load).Load(in + offset, items);
  } else {
    Load(shared.load).Load(in + offset, items, static_cast<int>(size - offset), T{});
  }
  if constexpr (exchanges) Exchange(shared.exchange).StripedToBlocked(items, items);
  if constexpr (In != cub::BLOCK_LOAD_VECTORIZE) __syncthreads();
  if (is_full) {
    Store(shared.store).Store(out + offset, items);
  } else {
    Store(shared.store).Store(out + offset, items, static_cast<int>(size - offset));
  }
}

/// After a striped load, exchanges to blocked.
template <int Threads, int Items, cub::BlockLoadAlgorithm In, cub::BlockStoreAlgorithm Out,
          class Case>
void cub_copy(Case& data) {
  using T = typename decltype(data.in)::value_type;
  const std::size_t size = data.in.size();
  cub_copy_kernel<T, Threads, Items, In, Out>
      <<<(size - 1) / (Threads * Items) + 1, Threads, 0, stream()>>>(data.in.data(),
                                                                     data.out.data(), size);
}

}  // namespace Bench
#endif
