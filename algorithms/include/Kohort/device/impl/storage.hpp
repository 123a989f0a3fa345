// SPDX-License-Identifier: Apache-2.0
#pragma once

// The memory behind a whole-View call, and the small blocks kept between calls.

#include <Kohort/device/launch/context.hpp>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

namespace Kohort::inline KOHORT_MODE::Impl {

struct IdleKernel {
  template <class Member>
  KOHORT_IMPL_FUNCTION void operator()(const Member&) const {}
};

/// Until some launch on a CUDA instance has had level-1 scratch, Kokkos allocates zero bytes of it
/// for every team launch. That takes time, and spoils the recording of a graph.
template <class Exec>
void prime_team_launches(const Exec& exec) {
  typename BackendFor<Exec>::template Policy<Exec, 0, 0> policy(exec, 1, 1);
  policy.set_scratch_size(1, Kokkos::PerTeam(8));
  BackendFor<Exec>::launch("Kohort::workspace/prime", policy, IdleKernel{});
}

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

  Storage() = default;

  template <class Exec>
  explicit Storage(const Exec& exec) {
    make_zeros(exec);
  }

  template <class Exec>
  Storage(const Exec& exec, const Bytes& buffer) : Storage(exec) {
    m_state.bytes = buffer;
    m_state.is_fixed = true;
  }

  // A View that is moved from may keep its address and length, so moves leave a fresh state.
  Storage(Storage&& other) noexcept : m_state(std::exchange(other.m_state, {})) {}
  Storage& operator=(Storage&& other) noexcept {
    m_state = std::exchange(other.m_state, {});
    return *this;
  }

  /// Starts a call. If the one before never reached `end_call`, its kernels may have left words
  /// set; they are cleared in the instance's order.
  template <class Exec>
  Zeros* begin_call(const Exec& exec) {
    make_zeros(exec);
    if (m_state.in_call)
      Kokkos::deep_copy(BackendFor<Exec>::allocator(exec), m_state.zeros, char{0});
    m_state.in_call = true;
    return zeros();
  }

  /// All the call's kernels are queued.
  void end_call() { m_state.in_call = false; }

  Zeros* zeros() const { return aligned<Zeros>(m_state.zeros.data()); }
  char* data() const { return m_state.bytes.data(); }
  std::size_t size() const { return m_state.bytes.size(); }
  std::size_t needed() const { return m_state.needed; }
  bool is_fixed() const { return m_state.is_fixed; }

  /// False if the bytes are fixed and too few, or more than `most_bytes`. The contents are
  /// lost. If the allocation throws, the size stays.
  template <class Exec>
  bool reserve(const Exec& exec, std::size_t bytes) {
    if (bytes > most_bytes) return false;
    m_state.needed = larger(m_state.needed, bytes);
    const std::size_t before = size();
    if (bytes <= before || m_state.is_fixed) return bytes <= before;
    if (before != 0) exec.fence("Kohort::Workspace: before it grows");
    release();  // First, since both may not fit.
    try {
      allocate(exec, bytes);
    } catch (...) {
      if (before != 0) allocate(exec, before);
      throw;
    }
    return true;
  }

  /// From now on calls allocate nothing, and the bytes stay where they are.
  template <class Exec>
  void fix(const Exec& exec) {
    begin_call(exec);
    end_call();
    exec.fence("Kohort::Workspace: before it is fixed");
    m_state.is_fixed = true;
  }

  void release() { m_state.bytes = {}; }

  /// A word beside the mailbox of a position.
  std::int64_t* alarm() { return mailbox<std::int64_t>() + 1; }

  /// A place that a kernel writes and the host reads after a fence, with no copy between.
  template <class T>
  T* mailbox() {
    constexpr std::size_t bytes = larger<std::size_t>(sizeof(T) + alignof(T), 256);
    if (m_state.mailbox.size() < bytes) {
      m_state.mailbox = Kokkos::View<char*, Pinned>(
          Kokkos::view_alloc(Kokkos::WithoutInitializing, "Kohort::result"), bytes);
    }
    return aligned<T>(m_state.mailbox.data());
  }

 private:
  template <class T>
  static T* aligned(char* first) {
    return reinterpret_cast<T*>(first + (0 - reinterpret_cast<std::uintptr_t>(first)) % alignof(T));
  }

  template <class Exec>
  void make_zeros(const Exec& exec) {
    if (m_state.zeros.size() != 0) return;
    m_state.zeros = Bytes(Kokkos::view_alloc(BackendFor<Exec>::allocator(exec), "Kohort::zeros"),
                          sizeof(Zeros) + alignof(Zeros));
    if constexpr (BackendFor<Exec>::is_gpu) prime_team_launches(exec);
  }

  template <class Exec>
  void allocate(const Exec& exec, std::size_t bytes) {
    m_state.bytes = Bytes(Kokkos::view_alloc(BackendFor<Exec>::allocator(exec),
                                             Kokkos::WithoutInitializing, "Kohort::workspace"),
                          bytes);
  }

  struct State {
    Bytes zeros;
    Bytes bytes;
    Kokkos::View<char*, Pinned> mailbox;
    std::size_t needed = 0;
    bool is_fixed = false;
    bool in_call = false;
  };
  State m_state;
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
    loan.storage->end_call();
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
