// SPDX-License-Identifier: Apache-2.0
#pragma once

// The HIP back end: a subgroup is a wave, and a team's threads are its whole block. A wave's lanes
// run in lockstep, so those that make a call together are simply the ones that are switched on.

#include <Kohort/backend/ballots.hpp>
#include <Kohort/backend/portable.hpp>

#ifdef KOKKOS_ENABLE_HIP

// Host code must compile calls to the functions below, but never runs them.
#ifdef __HIP_DEVICE_COMPILE__
#define KOHORT_IMPL_ON_HIP(...) __VA_ARGS__
#else
#define KOHORT_IMPL_ON_HIP(...) __builtin_trap()
#endif

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"

namespace Kohort::inline KOHORT_MODE::Impl {

struct HipBackend : VisibleLanesBackend {
  static constexpr Architecture architecture = architectures[amd_architecture];
  static constexpr int width = architecture.width;
  static constexpr bool has_match = false;
  using Mask = std::conditional_t<width == 64, std::uint64_t, std::uint32_t>;

  /// HIP's second bound counts the waves on one of a multiprocessor's vector units, not teams.
  static constexpr int threads_on_all_units = width * (width == 64 ? 4 : 2);
  template <class Exec, int MaxThreads, int MinTeams>
  using Policy = Kokkos::TeamPolicy<
      Exec, Kokkos::LaunchBounds<MaxThreads, MaxThreads * MinTeams / threads_on_all_units>>;

  /// Hidden from the optimiser, which would otherwise work out every index ahead of Kokkos's loop
  /// over the league, and keep each in a register.
  template <class Member>
  KOHORT_IMPL_FUNCTION static int thread_rank(const Member&) {
    KOHORT_IMPL_ON_HIP(auto rank = static_cast<int>(threadIdx.y * blockDim.x + threadIdx.x);
                       asm volatile(""
                                    : "+v"(rank));
                       __builtin_assume(rank >= 0 && rank < 1024); return rank);
  }

  template <class Member>
  KOHORT_IMPL_FUNCTION static int thread_count(const Member&) {
    KOHORT_IMPL_ON_HIP(return static_cast<int>(blockDim.y * blockDim.x));
  }

  template <class Member>
  KOHORT_IMPL_FUNCTION static int vector_length(const Member&) {
    KOHORT_IMPL_ON_HIP(return static_cast<int>(blockDim.x));
  }

  KOHORT_IMPL_FUNCTION static char* static_storage() {
    KOHORT_IMPL_ON_HIP(alignas(static_storage_alignment)
                           __shared__ char bytes[static_storage_bytes];
                       return bytes);
  }

  KOHORT_IMPL_FUNCTION static char* as_fast_scratch(char* address) {
    KOHORT_IMPL_ON_HIP(__builtin_assume(__builtin_amdgcn_is_shared(address)); return address);
  }

  KOHORT_IMPL_FUNCTION static bool is_scratch(const void* address) {
    KOHORT_IMPL_ON_HIP(return __builtin_amdgcn_is_shared(address));
  }

  KOHORT_IMPL_FUNCTION static int lane() {
    KOHORT_IMPL_ON_HIP(const auto id = static_cast<int>(__lane_id());
                       __builtin_assume(id >= 0 && id < width); return id);
  }

  KOHORT_IMPL_FUNCTION static Mask all_lanes() { return ~Mask{0}; }
  KOHORT_IMPL_FUNCTION static Mask active_lanes() { return ballot(all_lanes(), true); }

  /// It binds the compiler alone: a wave's accesses already take effect in order.
  KOHORT_IMPL_FUNCTION static void sync(Mask) {
    KOHORT_IMPL_ON_HIP(__builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
                       __builtin_amdgcn_wave_barrier();
                       __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront"));
  }

  KOHORT_IMPL_FUNCTION static std::uint32_t shuffle(Mask, std::uint32_t word, int source) {
    KOHORT_IMPL_ON_HIP(return __builtin_amdgcn_ds_bpermute(4 * source, static_cast<int>(word)));
  }

  KOHORT_IMPL_FUNCTION static std::uint32_t shuffle_up(Mask mask, std::uint32_t word,
                                                       int distance) {
    return shuffle(mask, word, lane() < distance ? lane() : lane() - distance);
  }

  KOHORT_IMPL_FUNCTION static Mask ballot(Mask mask, bool predicate) {
    KOHORT_IMPL_ON_HIP(return static_cast<Mask>(__ballot(predicate)) & mask);
  }

  KOHORT_IMPL_FUNCTION static Mask agree(std::uint32_t word, std::uint32_t bit) {
    return lanes_with_flag<HipBackend>(all_lanes(), (word & bit) != 0);
  }

  template <Cache Hint, int Bytes>
  KOHORT_IMPL_FUNCTION static Access<Bytes> load(const Access<Bytes>* address) {
    const auto* from = reinterpret_cast<const typename Operand<Bytes>::type*>(address);
    return __builtin_bit_cast(Access<Bytes>,
                              Hint == Cache::streaming ? __builtin_nontemporal_load(from) : *from);
  }

  template <Cache Hint, int Bytes>
  KOHORT_IMPL_FUNCTION static void store(Access<Bytes>* address, const Access<Bytes>& bytes) {
    using Value = typename Operand<Bytes>::type;
    if constexpr (Hint == Cache::streaming) {
      __builtin_nontemporal_store(__builtin_bit_cast(Value, bytes),
                                  reinterpret_cast<Value*>(address));
    } else {
      *reinterpret_cast<Value*>(address) = __builtin_bit_cast(Value, bytes);
    }
  }

  // Kokkos's atomic load and store are compare-and-swap loops.
  KOHORT_IMPL_FUNCTION static void publish(std::uint64_t* address, std::uint64_t word) {
    KOHORT_IMPL_ON_HIP(
        __hip_atomic_store(address, word, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT));
  }

  KOHORT_IMPL_FUNCTION static std::uint64_t observe(std::uint64_t* address) {
    KOHORT_IMPL_ON_HIP(
        return __hip_atomic_load(address, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT));
  }

  template <int Count>
  KOHORT_IMPL_FUNCTION static void publish(std::uint64_t* address,
                                           const std::uint64_t (&words)[Count]) {
    KOHORT_IMPL_UNROLL
    for (int i = 0; i < Count; ++i) publish(address + i, words[i]);
  }

  template <int Count>
  KOHORT_IMPL_FUNCTION static void observe(std::uint64_t* address, std::uint64_t (&words)[Count]) {
    KOHORT_IMPL_UNROLL
    for (int i = 0; i < Count; ++i) words[i] = observe(address + i);
  }

  KOHORT_IMPL_FUNCTION static void pause(unsigned) {
    KOHORT_IMPL_ON_HIP(__builtin_amdgcn_s_sleep(4));  // In units of 64 cycles, and a constant.
  }

 private:
  /// An Access as the vector that one instruction moves.
  template <int Bytes>
  struct Operand {
    using Part = typename Access<Bytes>::Part;
    typedef Part type __attribute__((vector_size(Bytes), may_alias));  // NOLINT(modernize-*)
  };
};

}  // namespace Kohort::inline KOHORT_MODE::Impl

#pragma GCC diagnostic pop
#endif
