// SPDX-License-Identifier: Apache-2.0
#pragma once

// Temporary memory for whole-View algorithms that neither allocate nor wait.

#include <Kohort/device/impl/host_handle.hpp>
#include <Kohort/device/impl/storage.hpp>
#include <memory>
#include <stdexcept>
#include <string>

namespace Kohort::inline KOHORT_MODE {

/// Give a workspace to a whole-View algorithm in place of the execution space. The call then queues
/// its work on the workspace's instance and returns. An algorithm with a result takes a rank-0 View
/// right after the workspace, and leaves the result there.
///
/// Copies share their memory, as those of a View do, and one host thread at a time uses any of
/// them. So a class may hold one by value, use it in const members, and be captured by kernels.
template <class Exec = Kokkos::DefaultExecutionSpace>
class Workspace {
 public:
  using execution_space = Exec;
  using memory_space = typename Exec::memory_space;

  /// Grows, with a fence, whenever a call needs more than it has.
  explicit Workspace(const Exec& exec = Exec())
      : m_state(std::make_shared<State>(exec, Storage(exec))) {}

  /// Works in `buffer`, at any alignment; a call that needs more throws std::length_error before it
  /// writes anything. Between calls the buffer is free for other work on the same instance.
  Workspace(const Exec& exec, const Kokkos::View<char*, memory_space>& buffer)
      : m_state(std::make_shared<State>(exec, Storage(exec, buffer))) {}

  /// Shares the memory and the instance of `other`.
  Workspace(const Workspace& other) = default;
  /// @overload
  Workspace& operator=(const Workspace& other) = default;
  /// A move leaves `other` as an empty workspace that grows, on its own instance.
  KOHORT_IMPL_FUNCTION Workspace(Workspace&& other) noexcept : m_state(other.m_state) {
    KOKKOS_IF_ON_HOST((other.start_afresh();))
  }
  /// Lets go of its own memory, and takes the memory and the instance of `other`.
  Workspace& operator=(Workspace&& other) noexcept {
    const auto taken = other.m_state;
    other.start_afresh();
    m_state = taken;
    return *this;
  }
  ~Workspace() = default;

  /// The instance on which its calls run.
  const Exec& space() const { return m_state->exec; }
  /// The bytes that it has.
  std::size_t size() const { return impl_storage().size(); }
  /// The most bytes that any call has asked for, whether or not it got them.
  std::size_t needed() const { return impl_storage().needed(); }

  /// Grows now, so that calls that need no more than `bytes` will not. If it throws, the size
  /// stays.
  void reserve(std::size_t bytes) const {
    if (!impl_storage().reserve(space(), bytes)) {
      throw std::length_error("Kohort::Workspace: cannot reserve " + std::to_string(bytes) +
                              (bytes > Impl::most_bytes
                                   ? " bytes; no memory is that large"
                                   : " bytes in a buffer of " + std::to_string(size())));
    }
  }

  Impl::Storage<memory_space>& impl_storage() const { return m_state->storage; }

 private:
  using Storage = Impl::Storage<memory_space>;
  struct State {
    State(const Exec& space, Storage memory) : exec(space), storage(std::move(memory)) {}
    Exec exec;
    Storage storage;
  };

  void start_afresh() {
    m_state = Impl::HostHandle<State>(std::make_shared<State>(space(), Storage()));
  }

  Impl::HostHandle<State> m_state;
};

}  // namespace Kohort::inline KOHORT_MODE
