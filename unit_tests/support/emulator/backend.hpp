// SPDX-License-Identifier: Apache-2.0
#pragma once

// Kohort's back-end seam on the emulator. Builds name this file in KOHORT_BACKEND_HEADER.

#include <Kohort/backend/backend.hpp>
#include <Kohort/backend/ballots.hpp>
#include <cstdio>

#include "space.hpp"

namespace Kohort::inline KOHORT_MODE::Impl {

/// Also serves the handle-free operations, which learn their width from the running launch.
struct EmulatedLanes : PortableBackend<true> {
  static constexpr int width = 64;
  using Mask = std::uint64_t;
  using Collective = Emulator::Collective;

  static bool is_scratch(const void* address) { return Emulator::is_scratch(address); }
  static int lane() { return Emulator::lane(); }
  static Mask all_lanes() { return ~Mask{0} >> (width - Emulator::width()); }
  KOKKOS_FORCEINLINE_FUNCTION static Mask active_lanes() { return Emulator::active_lanes(); }
  static void sync(Mask mask) { Emulator::collective(Collective::sync, mask, 0); }

  static std::uint32_t shuffle(Mask mask, std::uint32_t word, int source) {
    return static_cast<std::uint32_t>(
        Emulator::collective(Collective::shuffle, mask, word, source));
  }

  static std::uint32_t shuffle_up(Mask mask, std::uint32_t word, int distance) {
    return static_cast<std::uint32_t>(
        Emulator::collective(Collective::shuffle_up, mask, word, distance));
  }

  static Mask ballot(Mask mask, bool predicate) {
    return Emulator::collective(Collective::ballot, mask, predicate ? 1 : 0);
  }

  static Mask agree(std::uint32_t word, std::uint32_t bit) {
    return lanes_with_flag<EmulatedLanes>(all_lanes(), (word & bit) != 0);
  }

  static Mask match_any(Mask mask, std::uint32_t word) {
    return Emulator::collective(Collective::match_any, mask, word);
  }

  static bool match_all(Mask mask, std::uint32_t word) { return match_any(mask, word) == mask; }

  template <Cache, int Bytes>
  static Access<Bytes> load(const Access<Bytes>* address) {
    require_aligned(address, Bytes);
    return *address;
  }

  template <Cache, int Bytes>
  static void store(Access<Bytes>* address, const Access<Bytes>& word) {
    require_aligned(address, Bytes);
    *address = word;
  }

  template <int Bytes>
  static void start_copy(Access<Bytes>* destination, const Access<Bytes>* source) {
    require_aligned(destination, Bytes);
    require_aligned(source, Bytes);
    Emulator::start_copy(destination, source, Bytes);
  }
  static void await_copies() { Emulator::await_copies(); }

  static void before_bulk_store() { Emulator::before_bulk_store(); }
  static void bulk_store(void* destination, const void* scratch, unsigned bytes) {
    require_aligned(destination, widest_access);
    require_aligned(scratch, widest_access);
    Emulator::bulk_store(destination, scratch, bytes);
  }

  static void publish(std::uint64_t* address, std::uint64_t word) {
    Emulator::publish();
    *address = word;
  }
  static std::uint64_t observe(const std::uint64_t* address) { return *address; }

  // Other teams may run between two words.
  template <int Count>
  static void publish(std::uint64_t* address, const std::uint64_t (&words)[Count]) {
    for (int i = 0; i < Count; ++i) publish(address + i, words[i]);
  }
  template <int Count>
  static void observe(const std::uint64_t* address, std::uint64_t (&words)[Count]) {
    std::copy_n(address, Count, words);
  }

  static void pause(unsigned) { Emulator::pause(); }

  template <class Update, class T>
  static void atomic(T* address, const T& value) {
    Emulator::count_atomic();
    Update::atomic(address, value);
  }

  template <class Update, class T>
  static T atomic_fetch(T* address, const T& value) {
    Emulator::count_atomic();
    return Update::atomic_fetch(address, value);
  }

 private:
  static void require_aligned(const void* address, int bytes) {
    const void* volatile opaque = address;  // Or the compiler would trust the pointer's type.
    if (!is_aligned(opaque, bytes)) {
      char cause[48];
      std::snprintf(cause, sizeof(cause), "a misaligned access of %d bytes", bytes);
      Emulator::fail(cause);
    }
  }
};

template <class Space>
struct EmulatedBackend : EmulatedLanes {
  static constexpr int width = Space::width;
  static constexpr bool sees_vector_lanes = !Space::hides_lanes;
  static constexpr bool has_match = width == 32 && Space::row != architecture_index("rdna");
  /// Untrue in two of the three orders of lanes.
  static constexpr bool serves_lanes_in_order = width > 1;
  static constexpr bool stores_in_bulk = width == 32 && Space::row == architecture_index("sm_90");
  static constexpr Architecture architecture = Space::architecture;
  using Member = Emulator::Member<Space>;

  template <class Exec, int MaxThreads, int MinTeams>
  using Policy = Emulator::TeamPolicy<Space, MaxThreads, MinTeams>;

  /// Code that claims never to wait runs among teams that starve one another.
  template <class TeamPolicy, class Kernel>
  static void launch(const std::string&, const TeamPolicy& policy, const Kernel& kernel) {
    policy.launch(kernel, is_multi_pass<EmulatedBackend>);
  }

  static int max_threads(const Space& space) { return space.card().team_threads; }
  static Kokkos::DefaultHostExecutionSpace allocator(const Space&) { return {}; }
  static int thread_rank(const Member& member) {
    return member.thread() / copies_of_thread(member);
  }
  static int thread_count(const Member& member) {
    return member.team_size() * vector_length(member);
  }
  static bool has_hidden_lanes(const Member& member) { return copies_of_thread(member) > 1; }

  static int vector_length(const Member& member) {
    return sees_vector_lanes ? member.vector_length() : 1;
  }

  static char* static_storage() {
    static_assert(static_storage_bytes == Emulator::static_storage_bytes);
    return Emulator::static_storage();
  }

  static void broadcast(const Member& member, std::uint64_t& word, int thread) {
    member.team_barrier();
    if (member.thread() == thread * copies_of_thread(member))
      std::memcpy(static_storage(), &word, sizeof(word));
    member.team_barrier();
    std::memcpy(&word, static_storage(), sizeof(word));
  }

  /// As Kokkos::single does on a GPU.
  template <class Work>
  static void once_per_thread(const Member& member, const Work& work) {
    if (member.thread() % copies_of_thread(member) == 0) work();
    if constexpr (Space::hides_lanes) Emulator::sync_hidden_lanes();
  }

 private:
  /// The lanes that share each `thread_rank`.
  static int copies_of_thread(const Member& member) {
    return sees_vector_lanes ? 1 : member.vector_length();
  }
};

template <int Width, int Row>
struct SelectBackend<Emulator::Space<Width, Row>> {
  using type = EmulatedBackend<Emulator::Space<Width, Row>>;
};

using HostLanes = EmulatedLanes;

}  // namespace Kohort::inline KOHORT_MODE::Impl
