// SPDX-License-Identifier: Apache-2.0
#pragma once

// How many threads and items a team has.

#include <Kohort/backend/architecture.hpp>
#include <Kohort/impl/bits.hpp>
#include <Kohort/impl/options.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

template <class Kind, int Threads, int Items, int VectorLength>
struct BasicShape : Option<Kind> {
  static_assert(Threads >= 1 && Threads <= 1024 && Items >= 1,
                "Kohort::Shape: use 1 to 1024 threads and at least one item per thread");
  static_assert(VectorLength >= 1 && (VectorLength & (VectorLength - 1)) == 0 &&
                    Threads % VectorLength == 0,
                "Kohort::Shape: the vector length must be a power of two that divides the threads");
  static constexpr int threads = Threads;
  static constexpr int items = Items;
  static constexpr int size = Threads * Items;
  static constexpr int vector_length = VectorLength;
};

}  // namespace Impl

/// `Threads` threads with `Items` items each. Where vector lanes are threads (native GPU back
/// ends), the plan's policy has `Threads / VectorLength` team threads of that vector length, up to
/// a subgroup's width.
template <int Threads, int Items, int VectorLength = 1>
struct Shape : Impl::BasicShape<Impl::ShapeKind, Threads, Items, VectorLength> {};

/// A shape that a plan uses only on GPUs.
template <int Threads, int Items, int VectorLength = 1>
struct DeviceShape : Impl::BasicShape<Impl::DeviceShapeKind, Threads, Items, VectorLength> {};

/// A shape that a plan uses only on CPUs.
template <int Threads, int Items>
struct HostShape : Impl::BasicShape<Impl::HostShapeKind, Threads, Items, 1> {};

namespace Impl {

/// `Threads` threads of `ThreadBytes`, or fewer threads with one large item each.
template <class Backend, std::size_t ItemBytes, int Threads = 256, int ThreadBytes = 64>
using GpuShape =
    Shape<(ItemBytes <= 64
               ? Threads
               : larger(smaller(floor_power_of_two(16384 / ItemBytes), Threads), Backend::width)),
          smaller(floor_power_of_two(ThreadBytes / ItemBytes), ThreadBytes / 4)>;

/// The tuned shape, as far as the card has room for it and for the padding that steps add.
template <class Backend>
struct TunedTile {
  static constexpr int threads =
      smaller(KOHORT_TUNED_GPU_TILE_THREADS, Backend::architecture.team_threads);
  static constexpr int thread_bytes =
      smaller(KOHORT_TUNED_GPU_THREAD_BYTES,
              floor_power_of_two(Backend::architecture.team_scratch * 7 / 8) / threads);
};

template <class Backend, std::size_t ItemBytes>
using DefaultShape = std::conditional_t<
    Backend::is_gpu,
    GpuShape<Backend, ItemBytes, TunedTile<Backend>::threads, TunedTile<Backend>::thread_bytes>,
    Shape<1, smaller(floor_power_of_two(KOHORT_TUNED_CPU_TILE_BYTES / ItemBytes),
                     KOHORT_TUNED_CPU_TILE_BYTES / 4)>>;

}  // namespace Impl
}  // namespace Kohort::inline KOHORT_MODE
