// SPDX-License-Identifier: Apache-2.0
#pragma once

// Kohort's back-end seam on the emulator. Builds name this file in KOHORT_BACKEND_HEADER.

#include <Kohort/backend/backend.hpp>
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
    const Mask set = ballot(all_lanes(), (word & bit) != 0);
    return (word & bit) != 0 ? set : all_lanes() & ~set;
  }

  static Mask match_any(Mask mask, std::uint32_t word) {
    return Emulator::collective(Collective::match_any, mask, word);
  }

  static bool match_all(Mask mask, std::uint32_t word) { return match_any(mask, word) == mask; }

  template <Cache, int Bytes>
  static Word<Bytes> load(const Word<Bytes>* address) {
    require_aligned(address, Bytes);
    return *address;
  }

  template <Cache, int Bytes>
  static void store(Word<Bytes>* address, const Word<Bytes>& word) {
    require_aligned(address, Bytes);
    *address = word;
  }

  template <int Bytes>
  static void start_copy(Word<Bytes>* destination, const Word<Bytes>* source) {
    if (!is_scratch(destination)) Emulator::fail("an asynchronous copy to global memory");
    store<Cache::normal>(destination, load<Cache::normal>(source));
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

template <int Width>
struct EmulatedBackend : EmulatedLanes {
  static constexpr int width = Width;
  static constexpr bool sees_vector_lanes = true;
  using Member = Emulator::Member<Width>;

  template <class Exec, int MaxThreads, int MinTeams>
  using Policy = Emulator::TeamPolicy<Width>;

  template <class Kernel>
  static void launch(const std::string&, const Emulator::TeamPolicy<Width>& policy,
                     const Kernel& kernel) {
    policy.launch(kernel);
  }

  static int max_threads(const Emulator::Space<Width>&) { return 1024; }
  static Kokkos::DefaultHostExecutionSpace allocator(const Emulator::Space<Width>&) { return {}; }
  static int thread_rank(const Member& member) { return member.thread(); }
  static int thread_count(const Member& member) {
    return member.team_size() * member.vector_length();
  }
  static bool has_hidden_lanes(const Member&) { return false; }

  static int vector_length(const Member& member) { return member.vector_length(); }

  static char* static_storage() {
    static_assert(static_storage_bytes == Emulator::static_storage_bytes);
    return Emulator::static_storage();
  }

  static void broadcast(const Member& member, std::uint64_t& word, int thread) {
    member.team_barrier();
    if (member.thread() == thread) std::memcpy(static_storage(), &word, sizeof(word));
    member.team_barrier();
    std::memcpy(&word, static_storage(), sizeof(word));
  }

  template <class Work>
  static void once_per_thread(const Member&, const Work& work) {
    work();
  }
};

template <int Width>
struct SelectBackend<Emulator::Space<Width>> {
  using type = EmulatedBackend<Width>;
};

using HostLanes = EmulatedLanes;

}  // namespace Kohort::inline KOHORT_MODE::Impl
