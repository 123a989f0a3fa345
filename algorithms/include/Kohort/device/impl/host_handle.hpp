// SPDX-License-Identifier: Apache-2.0
#pragma once

// Shared ownership of a host object, inside a class that kernels copy.

#include <Kohort/backend/config.hpp>
#include <memory>
#include <new>
#include <utility>

namespace Kohort::inline KOHORT_MODE::Impl {

/// A std::shared_ptr whose copies on a GPU are blank.
template <class T>
class HostHandle {
  using Pointer = std::shared_ptr<T>;

 public:
  explicit HostHandle(Pointer pointer) { new (m_bytes) Pointer(std::move(pointer)); }

  KOHORT_IMPL_FUNCTION HostHandle([[maybe_unused]] const HostHandle& other) {
    KOKKOS_IF_ON_HOST((new (m_bytes) Pointer(other.pointer());))
  }

  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment,cert-oop54-cpp): the pointer handles it
  KOHORT_IMPL_FUNCTION HostHandle& operator=([[maybe_unused]] const HostHandle& other) {
    KOKKOS_IF_ON_HOST((pointer() = other.pointer();))
    return *this;
  }

  KOHORT_IMPL_FUNCTION ~HostHandle() { KOKKOS_IF_ON_HOST((pointer().~Pointer();)) }

  T* operator->() const { return pointer().get(); }

 private:
  Pointer& pointer() { return *std::launder(reinterpret_cast<Pointer*>(m_bytes)); }
  const Pointer& pointer() const {
    return *std::launder(reinterpret_cast<const Pointer*>(m_bytes));
  }

  alignas(Pointer) unsigned char m_bytes[sizeof(Pointer)];
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
