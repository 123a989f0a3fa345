// SPDX-License-Identifier: Apache-2.0
#pragma once

// What the dispatches of whole-View algorithms get from a call: where to launch, and memory.
//
// A dispatch is a class. Its constructor takes a Context, an Arena and sizes, and only divides up
// memory; its `run` launches. So all of a call's memory exists before anything is written.

#include <Kohort/backend/backend.hpp>
#include <Kohort/impl/bits.hpp>
#include <Kohort/operators.hpp>
#include <string>

namespace Kohort::inline KOHORT_MODE::Impl {

/// Words that are zero between calls: a kernel that uses them clears them. That saves short calls
/// a launch. The counters have a cache line each.
struct Zeros {
  static constexpr int status_words = 4096;
  alignas(128) std::uint64_t fault;
  alignas(128) std::uint64_t arrivals;
  alignas(128) std::uint64_t status[status_words];
};

/// More than any memory has, and so little that adding a header or padding cannot wrap.
inline constexpr std::size_t most_bytes = SIZE_MAX / 4;

/// Deals out consecutive arrays. Without memory, it only adds up their sizes.
class Arena {
 public:
  static constexpr std::size_t alignment = 256;

  explicit Arena(char* memory = nullptr)
      : m_first(memory == nullptr
                    ? nullptr
                    : memory + (0 - reinterpret_cast<std::uintptr_t>(memory)) % alignment) {}

  template <class T>
  T* take(std::int64_t count) {
    static_assert(alignof(T) <= alignment);
    char* first = m_first == nullptr ? nullptr : m_first + m_used;
    const auto items = static_cast<std::size_t>(count);
    const std::size_t wanted = items > most_bytes / sizeof(T) ? most_bytes : items * sizeof(T);
    m_used = smaller(m_used + round_up(wanted, alignment), most_bytes);
    return reinterpret_cast<T*>(first);
  }

  /// Enough at any alignment. A total that is too large stays just above `most_bytes`.
  std::size_t bytes() const { return m_used == 0 ? 0 : m_used + alignment; }

 private:
  char* m_first;
  std::size_t m_used = 0;
};

template <class Exec>
struct Context {
  using execution_space = Exec;
  using Backend = BackendFor<Exec>;

  const Exec& exec;
  Zeros* zeros;
  /// The algorithm's, such as "sort".
  const char* name;
  const std::string* users_label;

  std::string label(const char* step) const {
    std::string text = "Kohort::";
    text.append(name).append("/").append(step);
    if (users_label != nullptr) text.append(" ").append(*users_label);
    return text;
  }
};

/// Picks an algorithm's dispatch. Only the one that is picked is instantiated.
template <class Exec, class Gpu, class Cpu>
using DispatchFor = std::conditional_t<BackendFor<Exec>::is_gpu, Gpu, Cpu>;

}  // namespace Kohort::inline KOHORT_MODE::Impl
