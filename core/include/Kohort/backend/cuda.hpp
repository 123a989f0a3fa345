// SPDX-License-Identifier: Apache-2.0
#pragma once

// The CUDA back end: a subgroup is a warp, and a team's threads are its whole block.

#include <Kohort/backend/cuda_hints.hpp>
#include <Kohort/backend/cuda_launch.hpp>
#include <Kohort/backend/operator_names.hpp>
#include <Kohort/backend/portable.hpp>

#ifdef KOKKOS_ENABLE_CUDA

// Host code must compile calls to the functions below, but never runs them.
#ifdef __CUDA_ARCH__
#define KOHORT_IMPL_ON_CUDA(...) __VA_ARGS__
#else
#define KOHORT_IMPL_ON_CUDA(...) __builtin_trap()
#endif

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"

namespace Kohort::inline KOHORT_MODE::Impl {

struct CudaBackend : VisibleLanesBackend {
  static constexpr int width = 32;
  static constexpr Architecture architecture = architectures[nvidia_architecture];
  using Launcher = CudaLauncher;

  KOHORT_IMPL_FUNCTION static int thread_rank(const CudaMember& member) { return member.thread; }

  template <class Member>
  KOHORT_IMPL_FUNCTION static int thread_rank(const Member&) {
    KOHORT_IMPL_ON_CUDA(return static_cast<int>(threadIdx.y * blockDim.x + threadIdx.x));
  }

  template <class Member>
  KOHORT_IMPL_FUNCTION static int thread_count(const Member&) {
    KOHORT_IMPL_ON_CUDA(return static_cast<int>(blockDim.y * blockDim.x));
  }

  template <class Member>
  KOHORT_IMPL_FUNCTION static void barrier(const Member&) {
    KOHORT_IMPL_ON_CUDA(__syncthreads());
  }

  template <class Member>
  KOHORT_IMPL_FUNCTION static int vector_length(const Member&) {
    KOHORT_IMPL_ON_CUDA(return static_cast<int>(blockDim.x));
  }

  // Not a template, so a kernel has one such array however many algorithms and types it uses.
  KOHORT_IMPL_FUNCTION static char* static_storage() {
    KOHORT_IMPL_ON_CUDA(
        __shared__ __align__(static_storage_alignment) char bytes[static_storage_bytes];
        return bytes);
  }

  KOHORT_IMPL_FUNCTION static char* as_fast_scratch(char* address) {
    KOHORT_IMPL_ON_CUDA(__builtin_assume(__isShared(address)); return address);
  }

  KOHORT_IMPL_FUNCTION static bool is_scratch(const void* address) {
    KOHORT_IMPL_ON_CUDA(return __isShared(address) != 0);
  }

  template <class Integer>
  KOHORT_IMPL_FUNCTION static Integer unhoisted(Integer value) {
#ifdef __CUDA_ARCH__
    if constexpr (sizeof(Integer) == sizeof(int)) {
      asm volatile("" : "+r"(value));
    } else {
      asm volatile("" : "+l"(value));
    }
#endif
    return value;
  }

  // RangePolicy puts threads on y and MDRangePolicy anywhere, so the lane comes from its register.
  KOHORT_IMPL_FUNCTION static int lane() {
    KOHORT_IMPL_ON_CUDA(int id; asm("mov.u32 %0, %%laneid;"
                                    : "=r"(id));
                        __builtin_assume(id >= 0 && id < width); return id);
  }

  KOHORT_IMPL_FUNCTION static Mask all_lanes() { return 0xffffffffU; }
  KOHORT_IMPL_FUNCTION static Mask active_lanes() { KOHORT_IMPL_ON_CUDA(return __activemask()); }
  KOHORT_IMPL_FUNCTION static void sync(Mask mask) { KOHORT_IMPL_ON_CUDA(__syncwarp(mask)); }

  KOHORT_IMPL_FUNCTION static std::uint32_t shuffle(Mask mask, std::uint32_t word, int source) {
    KOHORT_IMPL_ON_CUDA(return __shfl_sync(mask, word, source));
  }

  KOHORT_IMPL_FUNCTION static std::uint32_t shuffle_up(Mask mask, std::uint32_t word,
                                                       int distance) {
    KOHORT_IMPL_ON_CUDA(return __shfl_up_sync(mask, word, distance));
  }

  KOHORT_IMPL_FUNCTION static Mask ballot(Mask mask, bool predicate) {
    KOHORT_IMPL_ON_CUDA(return __ballot_sync(mask, predicate));
  }

  // From C++ the compiler tests each bit twice, in five instructions where two or three will do.
  // With a mask that is no constant, ptxas 13.0 runs out of predicate registers on this code.
  KOHORT_IMPL_FUNCTION static Mask agree(std::uint32_t word, std::uint32_t bit) {
    KOHORT_IMPL_ON_CUDA(Mask same; asm volatile("{ .reg .pred is_clear;"
                                                "setp.eq.u32 is_clear, %1, 0;"
                                                "vote.sync.ballot.b32 %0, !is_clear, 0xffffffff;"
                                                "@is_clear xor.b32 %0, %0, 0xffffffff; }"
                                                : "=r"(same)
                                                : "r"(word & bit));
                        return same);
  }

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700
  KOHORT_IMPL_FUNCTION static Mask match_any(Mask mask, std::uint32_t word) {
    KOHORT_IMPL_ON_CUDA(return __match_any_sync(mask, word));
  }

  KOHORT_IMPL_FUNCTION static bool match_all(Mask mask, std::uint32_t word) {
    KOHORT_IMPL_ON_CUDA(int same; __match_all_sync(mask, word, &same); return same != 0);
  }
#else
  static constexpr bool has_match = false;
#endif

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  template <class T, class Op>
  static constexpr bool can_reduce =
      is_one_of<T, int, unsigned>&& is_one_of<Op, Plus, Min, Max, BitAnd, BitOr, BitXor>;

  template <class T, class Op>
  KOHORT_IMPL_FUNCTION static T reduce(Mask mask, T value, Op) {
    if constexpr (std::is_same_v<Op, Plus>) return __reduce_add_sync(mask, value);
    if constexpr (std::is_same_v<Op, Min>) return __reduce_min_sync(mask, value);
    if constexpr (std::is_same_v<Op, Max>) return __reduce_max_sync(mask, value);
    if constexpr (std::is_same_v<Op, BitAnd>) return __reduce_and_sync(mask, value);
    if constexpr (std::is_same_v<Op, BitOr>) return __reduce_or_sync(mask, value);
    if constexpr (std::is_same_v<Op, BitXor>) return __reduce_xor_sync(mask, value);
  }
#endif

  template <Cache Hint, int Bytes>
  KOHORT_IMPL_FUNCTION static Access<Bytes> load(const Access<Bytes>* address) {
#ifdef __CUDA_ARCH__
    if constexpr (Hint != Cache::normal) return hinted_load<Hint>(address);
#endif
    return *address;
  }

  template <Cache Hint, int Bytes>
  KOHORT_IMPL_FUNCTION static void store(Access<Bytes>* address, const Access<Bytes>& bytes) {
#ifdef __CUDA_ARCH__
    if constexpr (Hint != Cache::normal) return hinted_store<Hint>(address, bytes);
#endif
    *address = bytes;
  }

  KOHORT_IMPL_FUNCTION static void prefetch(const void* address) {
    KOHORT_IMPL_ON_CUDA(asm volatile("prefetch.global.L2 [%0];" : : "l"(address)));
  }

  template <int Bytes>
  KOHORT_IMPL_FUNCTION static void start_copy(Access<Bytes>* destination,
                                              const Access<Bytes>* source) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    const auto to = shared_address(destination);
    if constexpr (Bytes == widest_access) {
      asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" : : "r"(to), "l"(source) : "memory");
    } else {
      asm volatile("cp.async.ca.shared.global [%0], [%1], %2;"
                   :
                   : "r"(to), "l"(source), "n"(Bytes)
                   : "memory");
    }
#else
    *destination = *source;
#endif
  }

  KOHORT_IMPL_FUNCTION static void await_copies() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_all;" : : : "memory");
#endif
  }

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  static constexpr bool stores_in_bulk = true;

  /// Each thread that wrote the scratch calls this, before the team barrier that precedes the
  /// store.
  KOHORT_IMPL_FUNCTION static void before_bulk_store() {
    asm volatile("fence.proxy.async.shared::cta;" : : : "memory");
  }

  /// Addresses and the size are multiples of 16. Returns when the scratch is free. Only later
  /// kernels may read the destination.
  KOHORT_IMPL_FUNCTION static void bulk_store(void* destination, const void* scratch,
                                              unsigned bytes) {
    asm volatile(
        "cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;"
        "cp.async.bulk.commit_group;"
        "cp.async.bulk.wait_group.read 0;"
        :
        : "l"(destination), "r"(shared_address(scratch)), "r"(bytes)
        : "memory");
  }
#endif

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700
  KOHORT_IMPL_FUNCTION static void publish(std::uint64_t* address, std::uint64_t word) {
    KOHORT_IMPL_ON_CUDA(asm volatile("st.relaxed.gpu.global.u64 [%0], %1;"
                                     :
                                     : "l"(address), "l"(word)
                                     : "memory"));
  }

  KOHORT_IMPL_FUNCTION static std::uint64_t observe(std::uint64_t* address) {
    KOHORT_IMPL_ON_CUDA(std::uint64_t word; asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];"
                                                         : "=l"(word)
                                                         : "l"(address)
                                                         : "memory");
                        return word);
  }

  template <int Count>
  KOHORT_IMPL_FUNCTION static void publish(std::uint64_t* address,
                                           const std::uint64_t (&words)[Count]) {
    KOHORT_IMPL_UNROLL
    for (int i = 0; i + 1 < Count; i += 2) {
      KOHORT_IMPL_ON_CUDA(asm volatile("st.relaxed.gpu.global.v2.u64 [%0], {%1, %2};"
                                       :
                                       : "l"(address + i), "l"(words[i]), "l"(words[i + 1])
                                       : "memory"));
    }
    if constexpr (Count % 2 != 0) publish(address + Count - 1, words[Count - 1]);
  }

  template <int Count>
  KOHORT_IMPL_FUNCTION static void observe(std::uint64_t* address, std::uint64_t (&words)[Count]) {
    KOHORT_IMPL_UNROLL
    for (int i = 0; i + 1 < Count; i += 2) {
      KOHORT_IMPL_ON_CUDA(asm volatile("ld.relaxed.gpu.global.v2.u64 {%0, %1}, [%2];"
                                       : "=l"(words[i]), "=l"(words[i + 1])
                                       : "l"(address + i)
                                       : "memory"));
    }
    if constexpr (Count % 2 != 0) words[Count - 1] = observe(address + Count - 1);
  }

  KOHORT_IMPL_FUNCTION static void pause(unsigned nanoseconds) {
    KOHORT_IMPL_ON_CUDA(__nanosleep(nanoseconds));
  }
#endif

  // An H200 does. NVIDIA documents no order.
  static constexpr bool serves_lanes_in_order = true;

  // Kokkos's atomics hide from the compiler that an address is in shared memory.
  template <class T>
  KOHORT_IMPL_FUNCTION static T increment(T* count, T step = 1) {
    if constexpr (is_one_of<T, int, unsigned>) {
      KOHORT_IMPL_ON_CUDA(return atomicAdd(count, step));
    } else {
      return PortableBackend::increment(count, step);
    }
  }

 private:
  KOHORT_IMPL_FUNCTION static unsigned shared_address(const void* address) {
    KOHORT_IMPL_ON_CUDA(return static_cast<unsigned>(__cvta_generic_to_shared(address)));
  }
};

}  // namespace Kohort::inline KOHORT_MODE::Impl

#pragma GCC diagnostic pop
#endif
