// SPDX-License-Identifier: Apache-2.0
#pragma once

// Test data in the memory of the space under test: inputs that end where their allocation does, and
// poisoned outputs between guard zones.

#include <Kokkos_Core.hpp>
#include <vector>

#include "values.hpp"

namespace Support {

#ifdef KOHORT_TEST_DEVICE
using MemorySpace = Kokkos::DefaultExecutionSpace::memory_space;
#else
using MemorySpace = Kokkos::HostSpace;
#endif

template <class T>
using View = Kokkos::View<T*, MemorySpace, Kokkos::MemoryTraits<Kokkos::Unmanaged>>;

template <class T>
using StridedView = Kokkos::View<T*, Kokkos::LayoutStride, MemorySpace>;

class Bytes {
 public:
  /// Holds `bytes` from `contents`, or poison if that is null, `skew` bytes off a wide alignment.
  Bytes(const void* contents, std::size_t bytes, std::size_t skew, bool guard_end);
  ~Bytes();
  Bytes(const Bytes&) = delete;
  Bytes& operator=(const Bytes&) = delete;

  char* data() const { return m_allocation + m_before; }
  /// Also fails the test if a guard zone has changed.
  void read(void* contents) const;

 private:
  std::size_t m_before;
  std::size_t m_bytes;
  std::size_t m_total;
  char* m_allocation;
};

/// `skew` counts items.
template <class T>
class Input {
 public:
  explicit Input(const std::vector<T>& items, int skew = 0)
      : m_count(items.size()),
        m_bytes(items.data(), m_count * sizeof(T), skew * sizeof(T), false) {}

  const T* data() const { return reinterpret_cast<const T*>(m_bytes.data()); }
  View<const T> view() const { return View<const T>(data(), m_count); }

 private:
  std::size_t m_count;
  Bytes m_bytes;
};

template <class T>
class Output {
 public:
  explicit Output(std::size_t count, int skew = 0)
      : m_count(count), m_bytes(nullptr, count * sizeof(T), skew * sizeof(T), true) {}
  explicit Output(const std::vector<T>& items, int skew = 0)
      : m_count(items.size()), m_bytes(items.data(), m_count * sizeof(T), skew * sizeof(T), true) {}

  T* data() const { return reinterpret_cast<T*>(m_bytes.data()); }
  View<T> view() const { return View<T>(data(), m_count); }

  StridedView<T> every(std::size_t stride) const {
    return StridedView<T>(data(), Kokkos::LayoutStride(m_count / stride, stride));
  }

  std::vector<T> read() const {
    std::vector<T> items(m_count, poison<T>());
    m_bytes.read(items.data());
    return items;
  }

 private:
  std::size_t m_count;
  Bytes m_bytes;
};

/// `items` followed by poison, up to `count`.
template <class T>
std::vector<T> padded(std::vector<T> items, std::size_t count) {
  items.resize(count, poison<T>());
  return items;
}

}  // namespace Support
