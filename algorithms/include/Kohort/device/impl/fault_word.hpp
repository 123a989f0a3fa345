// SPDX-License-Identifier: Apache-2.0
#pragma once

// The word in which a call's kernels record bad input.

#include <Kohort/common/numbers.hpp>
#include <Kohort/device/launch/each_index.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

KOHORT_IMPL_FUNCTION void abort_at_fault(std::int64_t index) {
  KOHORT_IMPL_FAIL(
      "Kohort: the key, index or row at position {} is out of range; to get this without an "
      "abort, give a result View after the workspace",
      index);
}

/// Remembers the lowest index at which a call's kernels met bad input.
class Faults {
 public:
  template <class Exec>
  explicit Faults(const Context<Exec>& context) : m_word(&context.zeros->fault) {}

  /// Makes each fault known at once: it sets `*alarm`, or aborts if that is null. A call without
  /// faults then needs no launch to report.
  template <class Exec>
  Faults(const Context<Exec>& context, std::int64_t* alarm)
      : m_word(&context.zeros->fault), m_alarm(alarm), m_is_urgent(true) {}

  KOHORT_IMPL_FUNCTION void record(std::int64_t index) const {
    Kokkos::atomic_max(m_word, ~static_cast<std::uint64_t>(index));
    if (m_alarm != nullptr) {
      *m_alarm = 1;
    } else if (m_is_urgent) {
      abort_at_fault(index);
    }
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
  std::int64_t* m_alarm = nullptr;
  bool m_is_urgent = false;
};

struct ReportFault {
  Faults faults;
  std::int64_t* result;

  KOHORT_IMPL_FUNCTION void operator()(std::int64_t) const {
    const std::int64_t index = faults.take();
    if (result != nullptr) {
      *result = index;
    } else if (index >= 0) {
      abort_at_fault(index);
    }
  }
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
