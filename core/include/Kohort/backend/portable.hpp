// SPDX-License-Identifier: Apache-2.0
#pragma once

// The back end made of Kokkos calls alone: every thread is a subgroup of one lane.
// Its members are the whole seam; other back ends replace those that their hardware does better.

#include <Kohort/backend/access.hpp>
#include <Kohort/backend/architecture.hpp>
#include <Kohort/backend/host_memory.hpp>
#include <cstring>
#include <stdexcept>
#include <string>

namespace Kohort::inline KOHORT_MODE::Impl {

inline constexpr std::size_t static_storage_bytes = 2048;
inline constexpr std::size_t static_storage_alignment = 64;

template <bool IsGpu>
struct PortableBackend {
  /// Many threads with a few items each in registers, as against a few threads with long loops.
  static constexpr bool is_gpu = IsGpu;
  /// Lanes in a subgroup: a power of two from 1 to 64.
  static constexpr int width = 1;
  /// Whether a team's threads include its vector lanes.
  static constexpr bool sees_vector_lanes = false;
  /// Whether `match_any` and `match_all` exist. If not, ballots stand in for them.
  static constexpr bool has_match = true;
  /// Whether some of a subgroup's lanes may make its calls while the others are in another branch.
  /// If not, atomics are not merged.
  static constexpr bool works_when_divergent = true;
  /// Whether the hardware's subgroup differs from kernel to kernel, and may hold several of
  /// `width`. `has_subgroups(member)` must then say whether each run of `width` threads lies in
  /// one.
  static constexpr bool has_varying_width = false;
  /// GPUs only: the limits to which shapes and launch bounds keep.
  static constexpr Architecture architecture = architectures[unknown_architecture];
  using Mask = std::uint32_t;

  // Launch.

  template <class Exec, int MaxThreads, int MinTeams>
  using Policy = Kokkos::TeamPolicy<Exec, Kokkos::LaunchBounds<MaxThreads, MinTeams>>;

  /// Throws if the team does not fit. Kokkos's CUDA back end would too, but each of its refusals
  /// leaks one of a few scratch slots, and a launch that finds none waits for ever.
  template <class TeamPolicy, class Kernel>
  static void launch(const std::string& label, const TeamPolicy& policy, const Kernel& kernel) {
    if constexpr (IsGpu) {
      const int most = policy.team_size_max(kernel, Kokkos::ParallelForTag());
      if (policy.team_size() > most) {
        throw std::runtime_error(
            label + ": this GPU has room for teams of " + std::to_string(most) + " threads, not " +
            std::to_string(policy.team_size()) + "; is Kokkos built for its architecture?");
      }
    }
    Kokkos::parallel_for(label, policy, kernel);
  }

  template <class Exec>
  static int max_threads(const Exec& exec) {
    constexpr int host_limit = 64;
    return IsGpu ? 1024 : std::min(exec.concurrency(), host_limit);
  }

  /// The Kokkos instance that allocates for `exec`.
  template <class Exec>
  static const Exec& allocator(const Exec& exec) {
    return exec;
  }

  // Teams.

  template <class Member>
  KOHORT_IMPL_FUNCTION static int thread_rank(const Member& member) {
    return member.team_rank();
  }

  template <class Member>
  KOHORT_IMPL_FUNCTION static int thread_count(const Member& member) {
    return member.team_size();
  }

  /// Whether several vector lanes run each thread's code, unseen by `thread_rank`.
  template <class Member>
  KOHORT_IMPL_FUNCTION static bool has_hidden_lanes([[maybe_unused]] const Member& member) {
    if constexpr (IsGpu) {
      int visits = 0;
      Kokkos::parallel_for(Kokkos::ThreadVectorRange(member, 2), [&](int) { ++visits; });
      return visits != 2;
    } else {
      return false;
    }
  }

  /// Runs `work` once for each `thread_rank`, however many hidden lanes there are.
  template <class Member, class Work>
  KOHORT_IMPL_FUNCTION static void once_per_thread(const Member& member, const Work& work) {
    Kokkos::single(Kokkos::PerThread(member), work);
  }

  template <class Member>
  KOHORT_IMPL_FUNCTION static void barrier(const Member& member) {
    callable_member(member).team_barrier();
  }

  /// The lanes that share each `team_rank`.
  template <class Member>
  KOHORT_IMPL_FUNCTION static int vector_length(const Member&) {
    return 1;
  }

  /// Gives all threads the word of `thread`. Only back ends of width 1 need it; wider ones have
  /// `static_storage()` instead, which returns `static_storage_bytes` that the team shares.
  template <class Member>
  KOHORT_IMPL_FUNCTION static void broadcast(const Member& member, std::uint64_t& word,
                                             int thread) {
    callable_member(member).team_broadcast(word, thread);
  }

  /// Returns `address`, having told the compiler that it is level-0 scratch.
  KOHORT_IMPL_FUNCTION static char* as_fast_scratch(char* address) { return address; }
  /// False where the back end cannot tell.
  KOHORT_IMPL_FUNCTION static bool is_scratch(const void*) { return false; }

  /// Returns `value`, but keeps the compiler from working out ahead of an enclosing loop what
  /// follows from it. Such results would each hold a register through the whole loop.
  template <class Integer>
  KOHORT_IMPL_FUNCTION static Integer unhoisted(Integer value) {
    return value;
  }

  // Lanes. Every lane in `mask` calls with that mask, and a source lane is in it.

  KOHORT_IMPL_FUNCTION static int lane() { return 0; }
  KOHORT_IMPL_FUNCTION static Mask all_lanes() { return 1; }
  /// Some of the lanes that are at this call, the caller among them.
  KOHORT_IMPL_FUNCTION static Mask active_lanes() { return 1; }
  KOHORT_IMPL_FUNCTION static void sync(Mask) {}
  KOHORT_IMPL_FUNCTION static std::uint32_t shuffle(Mask, std::uint32_t word, int) { return word; }
  /// Lanes below the distance keep their own word.
  KOHORT_IMPL_FUNCTION static std::uint32_t shuffle_up(Mask, std::uint32_t word, int) {
    return word;
  }
  KOHORT_IMPL_FUNCTION static Mask ballot(Mask, bool predicate) { return predicate ? 1 : 0; }
  /// All lanes call: those whose word has the one bit of `bit` set or clear as the caller's has.
  KOHORT_IMPL_FUNCTION static Mask agree(std::uint32_t, std::uint32_t) { return 1; }
  KOHORT_IMPL_FUNCTION static Mask match_any(Mask, std::uint32_t) { return 1; }
  KOHORT_IMPL_FUNCTION static bool match_all(Mask, std::uint32_t) { return true; }

  /// Whether `reduce(mask, value, op)` exists for this type and operator.
  template <class T, class Op>
  static constexpr bool can_reduce = false;

  // Memory.

  template <Cache, int Bytes>
  KOHORT_IMPL_FUNCTION static Access<Bytes> load(const Access<Bytes>* address) {
    return *address;
  }

  template <Cache, int Bytes>
  KOHORT_IMPL_FUNCTION static void store(Access<Bytes>* address, const Access<Bytes>& bytes) {
    *address = bytes;
  }

  /// Host only: writes a thread's long run of items.
  template <Cache Hint>
  KOHORT_IMPL_FUNCTION static void store_bytes(void* destination, const void* source,
                                               std::size_t bytes) {
    if constexpr (Hint == Cache::streaming) {
      KOKKOS_IF_ON_HOST((host_start_streaming(destination, source, bytes); host_end_streaming();))
    } else {
      std::memcpy(destination, source, bytes);
    }
  }

  KOHORT_IMPL_FUNCTION static void prefetch_for_write([[maybe_unused]] const void* address) {
    KOKKOS_IF_ON_HOST((host_prefetch_for_write(address);))
  }

  /// Says that the caller reads these bytes on its way through memory.
  KOHORT_IMPL_FUNCTION static void read_ahead([[maybe_unused]] const void* address,
                                              [[maybe_unused]] std::size_t bytes) {
    KOKKOS_IF_ON_HOST((host_read_ahead(address, bytes);))
  }

  /// GPUs only: starts to bring a line of global memory into the cache that all teams share.
  KOHORT_IMPL_FUNCTION static void prefetch(const void*) {}

  /// Starts a copy from global memory to level-0 scratch. The caller's copies are complete after
  /// `await_copies`.
  template <int Bytes>
  KOHORT_IMPL_FUNCTION static void start_copy(Access<Bytes>* destination,
                                              const Access<Bytes>* source) {
    *destination = *source;
  }
  KOHORT_IMPL_FUNCTION static void await_copies() {}

  /// Whether one thread can hand a long copy from level-0 scratch to the hardware, through
  /// `before_bulk_store` and `bulk_store`, which the CUDA back end describes.
  static constexpr bool stores_in_bulk = false;

  /// Writes a word, whole, for other teams to `observe`. Neither call orders other accesses.
  KOHORT_IMPL_FUNCTION static void publish(std::uint64_t* address, std::uint64_t word) {
    Kokkos::atomic_store(address, word);
  }
  KOHORT_IMPL_FUNCTION static std::uint64_t observe(std::uint64_t* address) {
    return Kokkos::atomic_load(address);
  }

  /// The same for several words, each on its own, at an address aligned to 16 bytes.
  template <int Count>
  KOHORT_IMPL_FUNCTION static void publish(std::uint64_t* address,
                                           const std::uint64_t (&words)[Count]) {
    for (int i = 0; i < Count; ++i) publish(address + i, words[i]);
  }
  template <int Count>
  KOHORT_IMPL_FUNCTION static void observe(std::uint64_t* address, std::uint64_t (&words)[Count]) {
    for (int i = 0; i < Count; ++i) words[i] = observe(address + i);
  }

  /// Gives way to other teams, for about this many nanoseconds, while waiting for one of them.
  KOHORT_IMPL_FUNCTION static void pause(unsigned) {}

  /// Whether `increment` in scratch is quick, and tends to serve the lanes that name one count from
  /// the lowest up. It is a hint: no result depends on it.
  static constexpr bool serves_lanes_in_order = false;

  /// Atomically adds to a count that may be in scratch, and returns the old one.
  template <class T>
  KOHORT_IMPL_FUNCTION static T increment(T* count, T step = 1) {
    return Kokkos::atomic_fetch_add(count, step);
  }

  /// `Update` is one of the types in impl/updates.hpp.
  template <class Update, class T>
  KOHORT_IMPL_FUNCTION static void atomic(T* address, const T& value) {
    Update::atomic(address, value);
  }

  template <class Update, class T>
  KOHORT_IMPL_FUNCTION static T atomic_fetch(T* address, const T& value) {
    return Update::atomic_fetch(address, value);
  }

 private:
  /// On a CPU, a copy. A call that is not inlined would otherwise make every team build its member
  /// in memory, even a team of one thread that never makes the call.
  template <class Member>
  KOHORT_IMPL_FUNCTION static std::conditional_t<IsGpu, const Member&, Member> callable_member(
      const Member& member) {
    return member;
  }
};

/// The base of a GPU's back end whose `thread_rank` counts vector lanes.
struct VisibleLanesBackend : PortableBackend<true> {
  static constexpr bool sees_vector_lanes = true;

  template <class Member>
  KOHORT_IMPL_FUNCTION static bool has_hidden_lanes(const Member&) {
    return false;
  }

  template <class Member, class Work>
  KOHORT_IMPL_FUNCTION static void once_per_thread(const Member&, const Work& work) {
    work();
  }
};

/// Whether whole-View algorithms keep from waiting for other teams, at the cost of more passes.
template <class Backend>
inline constexpr bool is_multi_pass =
#ifdef KOHORT_FORCE_MULTI_PASS
    Backend::is_gpu;
#else
    Backend::is_gpu&& Backend::architecture.may_starve;
#endif

}  // namespace Kohort::inline KOHORT_MODE::Impl
