// SPDX-License-Identifier: Apache-2.0
#pragma once

// Temporary memory for whole-View algorithms that neither allocate nor wait.

#include <Kohort/device/impl/storage.hpp>
#include <stdexcept>
#include <string>

namespace Kohort::inline KOHORT_MODE {

/// Give a workspace to a whole-View algorithm in place of the execution space. The call then queues
/// its work on the workspace's instance and returns. An algorithm with a result takes a rank-0 View
/// right after the workspace, and leaves the result there. One host thread uses it at a time.
template <class Exec = Kokkos::DefaultExecutionSpace>
class Workspace {
 public:
  using execution_space = Exec;
  using memory_space = typename Exec::memory_space;

  /// Grows, with a fence, whenever a call needs more than it has.
  explicit Workspace(const Exec& exec = Exec()) : m_exec(exec), m_storage(exec) {}

  /// Works in `buffer`, at any alignment; a call that needs more throws std::length_error before it
  /// writes anything. Between calls the buffer is free for other work on the same instance.
  Workspace(const Exec& exec, const Kokkos::View<char*, memory_space>& buffer)
      : m_exec(exec), m_storage(exec, buffer) {}

  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  /// A move leaves `other` as an empty workspace that grows, on its own instance.
  Workspace(Workspace&& other) noexcept
      : m_exec(other.space()), m_storage(std::move(other.m_storage)) {}
  /// Frees its own memory, and takes the memory and the instance of `other`.
  Workspace& operator=(Workspace&& other) noexcept {
    m_storage = std::move(other.m_storage);
    m_exec = other.space();
    return *this;
  }
  ~Workspace() = default;

  /// The instance on which its calls run.
  const Exec& space() const { return m_exec; }
  /// The bytes that it has.
  std::size_t size() const { return m_storage.size(); }
  /// The most bytes that any call has asked for, whether or not it got them.
  std::size_t needed() const { return m_storage.needed(); }

  /// Grows now, so that calls that need no more than `bytes` will not. If it throws, the size
  /// stays.
  void reserve(std::size_t bytes) {
    if (!m_storage.reserve(m_exec, bytes)) {
      throw std::length_error("Kohort::Workspace: cannot reserve " + std::to_string(bytes) +
                              (bytes > Impl::most_bytes
                                   ? " bytes; no memory is that large"
                                   : " bytes in a buffer of " + std::to_string(size())));
    }
  }

  Impl::Storage<memory_space>& impl_storage() { return m_storage; }

 private:
  Exec m_exec;
  Impl::Storage<memory_space> m_storage;
};

}  // namespace Kohort::inline KOHORT_MODE
