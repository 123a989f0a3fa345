// SPDX-License-Identifier: Apache-2.0
#pragma once

// The memory behind a whole-View call, and the small blocks kept between calls.

#include <Kohort/backend/backend.hpp>
#include <Kohort/impl/bits.hpp>
#include <memory>
#include <mutex>
#include <vector>

namespace Kohort::inline KOHORT_MODE::Impl {

/// Words that are zero between calls: a kernel that uses them clears them. That saves short calls
/// a launch. The counters have a cache line each.
struct Zeros {
  static constexpr int chain_words = 2048;
  alignas(128) std::uint64_t fault;
  alignas(128) std::uint64_t arrivals;
  alignas(128) std::uint64_t chain[chain_words];
};

template <class Memory>
class Storage {
#ifdef KOKKOS_HAS_SHARED_HOST_PINNED_SPACE
  using Pinned = std::conditional_t<std::is_same_v<Memory, Kokkos::HostSpace>, Memory,
                                    Kokkos::SharedHostPinnedSpace>;
#else
  using Pinned = Kokkos::HostSpace;
#endif

 public:
  using Bytes = Kokkos::View<char*, Memory>;

  template <class Exec>
  explicit Storage(const Exec& exec)
      : m_zeros(Kokkos::view_alloc(BackendFor<Exec>::allocator(exec), "Kohort::zeros"),
                sizeof(Zeros) + alignof(Zeros)) {}

  template <class Exec>
  Storage(const Exec& exec, const Bytes& buffer) : Storage(exec) {
    m_bytes = buffer;
    m_is_borrowed = true;
  }

  Zeros* zeros() const { return aligned<Zeros>(m_zeros.data()); }
  char* data() const { return m_bytes.data(); }
  std::size_t size() const { return m_bytes.size(); }
  std::size_t needed() const { return m_needed; }

  /// False if the bytes are the caller's and too few. The contents are lost.
  template <class Exec>
  bool reserve(const Exec& exec, std::size_t bytes) {
    m_needed = larger(m_needed, bytes);
    if (bytes <= size() || m_is_borrowed) return bytes <= size();
    if (size() != 0) exec.fence("Kohort::Workspace: before it grows");
    release();
    m_bytes = Bytes(Kokkos::view_alloc(BackendFor<Exec>::allocator(exec),
                                       Kokkos::WithoutInitializing, "Kohort::workspace"),
                    bytes);
    return true;
  }

  void release() { m_bytes = {}; }

  /// A place that a kernel writes and the host reads after a fence, with no copy between.
  template <class T>
  T* mailbox() {
    constexpr std::size_t bytes = larger<std::size_t>(sizeof(T) + alignof(T), 256);
    if (m_mailbox.size() < bytes) {
      m_mailbox = Kokkos::View<char*, Pinned>(
          Kokkos::view_alloc(Kokkos::WithoutInitializing, "Kohort::result"), bytes);
    }
    return aligned<T>(m_mailbox.data());
  }

 private:
  template <class T>
  static T* aligned(char* first) {
    return reinterpret_cast<T*>(first + (0 - reinterpret_cast<std::uintptr_t>(first)) % alignof(T));
  }

  Bytes m_zeros;
  Bytes m_bytes;
  Kokkos::View<char*, Pinned> m_mailbox;
  std::size_t m_needed = 0;
  bool m_is_borrowed = false;
};

/// Storage for calls that have no Workspace. On a GPU an allocation takes longer than a short call.
template <class Memory>
class StoragePool {
 public:
  static constexpr std::size_t most_bytes_kept = std::size_t{8} << 20U;

  struct Loan {
    std::uint32_t device;
    std::unique_ptr<Storage<Memory>> storage;
  };

  template <class Exec>
  static Loan take(const Exec& exec) {
    namespace Tools = Kokkos::Tools::Experimental;
    const std::uint32_t device =
        Tools::identifier_from_devid(Tools::device_id(BackendFor<Exec>::allocator(exec))).device_id;
    StoragePool& pool = instance();
    {
      const std::lock_guard lock(pool.m_mutex);
      for (Loan& idle : pool.m_idle) {
        if (idle.device != device) continue;
        std::swap(idle, pool.m_idle.back());
        Loan loan = std::move(pool.m_idle.back());
        pool.m_idle.pop_back();
        return loan;
      }
    }
    Loan loan{device, std::make_unique<Storage<Memory>>(exec)};
    loan.storage->template mailbox<std::int64_t>();  // Now, since no allocation may follow a write.
    return loan;
  }

  /// No kernel may still be using the storage.
  static void give_back(Loan loan) {
    if (loan.storage->size() > most_bytes_kept) loan.storage->release();
    StoragePool& pool = instance();
    const std::lock_guard lock(pool.m_mutex);
    pool.m_idle.push_back(std::move(loan));
  }

 private:
  StoragePool() {
    Kokkos::push_finalize_hook([this] { m_idle = std::vector<Loan>(); });
  }

  // Never destroyed, since Kokkos may be finalised from the destructor of an older static object.
  static StoragePool& instance() {
    static auto* const pool = new StoragePool;
    return *pool;
  }

  std::mutex m_mutex;
  std::vector<Loan> m_idle;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
