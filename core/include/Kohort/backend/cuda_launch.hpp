// SPDX-License-Identifier: Apache-2.0
#pragma once

// How CUDA launches the library's own kernels. Unlike a TeamPolicy's, such a kernel has one block
// for each team and scratch at a fixed address. From sm_90 on it also starts as soon as the blocks
// of the one before it have ended, which matters to calls of many short kernels. Starting sooner
// still is slower: its blocks then crowd the multiprocessors that happen to be free.

#include <Kohort/backend/config.hpp>
#include <stdexcept>
#include <string>

#ifdef KOKKOS_ENABLE_CUDA

// Without this, a kernel whose argument has its address taken makes a copy in every thread.
#if defined(__NVCC__) && (!defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700)
#define KOHORT_IMPL_GRID_CONSTANT __grid_constant__
#else
#define KOHORT_IMPL_GRID_CONSTANT
#endif

namespace Kohort::inline KOHORT_MODE::Impl {

/// As much of a Kokkos team member as the library's kernels use.
struct CudaMember {
  using execution_space = Kokkos::Cuda;
  using scratch_memory_space = Kokkos::Cuda::scratch_memory_space;
  static constexpr int scratch_alignment = 128;
  int team;
  int teams;
  int thread;
  char* scratch;
  /// The bytes of scratch that are dealt out. The plan's come first.
  mutable std::size_t taken;

  KOHORT_IMPL_FUNCTION int league_rank() const { return team; }
  KOHORT_IMPL_FUNCTION int league_size() const { return teams; }
  KOHORT_IMPL_FUNCTION int team_rank() const { return thread; }

  // For ScratchArrays.
  KOHORT_IMPL_FUNCTION const CudaMember& team_scratch(int) const { return *this; }
  KOHORT_IMPL_FUNCTION void* get_shmem(std::size_t bytes) const {
    taken += bytes;
    return scratch + (taken - bytes);
  }
};

// Static, as each file has its own copy of the addresses of Kokkos's locks.
template <int MaxThreads, int MinTeams, class Kernel>
static __global__ void __launch_bounds__(MaxThreads, MinTeams)
    cuda_teams(const KOHORT_IMPL_GRID_CONSTANT Kernel kernel) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  // Waits until the stream's earlier kernels are done. The branch keeps the compiler from moving
  // a read-only load above that.
  int has_waited = 0;
  asm volatile("griddepcontrol.wait; mov.s32 %0, 1;" : "=r"(has_waited) : : "memory");
  if (has_waited == 0) return;
#endif
  extern __shared__ __align__(CudaMember::scratch_alignment) char kohort_scratch[];
  const auto thread = static_cast<int>(threadIdx.x);
  __builtin_assume(thread >= 0 && thread < Kernel::Plan::threads);
  kernel(CudaMember{static_cast<int>(blockIdx.x), static_cast<int>(gridDim.x), thread,
                    kohort_scratch, Kernel::Plan::scratch_size(0)});
}

struct CudaLauncher {
  using Member = CudaMember;
  /// What every compiler and card can pass to a kernel.
  static constexpr std::size_t most_bytes = 4096;

  /// `label()` is the kernel's name, for tools and errors.
  template <int MaxThreads, int MinTeams, class Label, class Kernel>
  static void launch(const Kokkos::Cuda& exec, const Label& label, int teams, std::size_t scratch,
                     const Kernel& kernel) {
    const auto require = [&](cudaError_t error) {
      if (error == cudaSuccess) return;
      static_cast<void>(cudaGetLastError());
      throw std::runtime_error(label() + ": " + cudaGetErrorString(error));
    };
    if (const std::size_t most = exec.cuda_device_prop().sharedMemPerMultiprocessor;
        scratch > most) {
      throw std::runtime_error(label() + ": this GPU has room for teams of " +
                               std::to_string(most) + " bytes of scratch, not " +
                               std::to_string(scratch) + "; is Kokkos built for its architecture?");
    }
    const bool is_watched = Kokkos::Profiling::profileLibraryLoaded();
    std::uint64_t id = 0;
    const std::uint32_t device = Kokkos::Tools::Experimental::device_id(exec);
    if (is_watched) Kokkos::Profiling::beginParallelFor(label(), device, &id);
    require(cudaSetDevice(exec.cuda_device()));
    // A user's functions may make atomics that take a lock.
    desul::ensure_cuda_lock_arrays_on_device();

    constexpr auto function = cuda_teams<MaxThreads, MinTeams, Kernel>;
    // Code for an older card does not wait, even where it runs on a newer one. Graphs record such
    // launches from CUDA 12.3 on.
    static const bool waits = [&] {
      cudaFuncAttributes attributes{};
      require(cudaFuncGetAttributes(&attributes, function));
      return attributes.ptxVersion >= 90 && CUDART_VERSION >= 12030;
    }();
    cudaLaunchAttribute overlap{};
    overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    overlap.val.programmaticStreamSerializationAllowed = 1;
    cudaLaunchConfig_t config{};
    config.gridDim = dim3(teams);
    config.blockDim = dim3(Kernel::Plan::threads);
    config.dynamicSmemBytes = scratch;
    config.stream = exec.cuda_stream();
    config.attrs = &overlap;
    config.numAttrs = waits ? 1 : 0;
    void* arguments[] = {const_cast<Kernel*>(&kernel)};
    require(cudaLaunchKernelExC(&config, reinterpret_cast<const void*>(function), arguments));
    if (is_watched) Kokkos::Profiling::endParallelFor(id);
  }
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
#endif
