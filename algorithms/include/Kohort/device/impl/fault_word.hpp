// SPDX-License-Identifier: Apache-2.0
#pragma once

// The word in which a call's kernels record bad input.

#include <Kohort/common/numbers.hpp>
#include <Kohort/device/launch/each_index.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// Remembers the lowest index at which a call's kernels met bad input.
class Faults {
 public:
  template <class Exec>
  explicit Faults(const Context<Exec>& context) : m_word(&context.zeros->fault) {}

  KOHORT_IMPL_FUNCTION void record(std::int64_t index) const {
    Kokkos::atomic_max(m_word, ~static_cast<std::uint64_t>(index));
  }

  /// Whether an earlier kernel recorded one.
  KOHORT_IMPL_FUNCTION bool any() const { return *m_word != 0; }

  /// The index, or -1. Forgets it.
  KOHORT_IMPL_FUNCTION std::int64_t take() const {
    const auto index = static_cast<std::int64_t>(~*m_word);
    *m_word = 0;
    return index;
  }

 private:
  std::uint64_t* m_word;
};

struct ReportFault {
  Faults faults;
  std::int64_t* result;

  KOHORT_IMPL_FUNCTION void operator()(std::int64_t) const {
    const std::int64_t index = faults.take();
    if (result != nullptr) {
      *result = index;
    } else if (index >= 0) {
      KOHORT_IMPL_FAIL(
          "Kohort: the key, index or row at position {} is out of range; to get this without an "
          "abort, give a result View after the workspace",
          index);
    }
  }
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
