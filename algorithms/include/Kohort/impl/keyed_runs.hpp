// SPDX-License-Identifier: Apache-2.0
#pragma once

// Reducing runs of equal keys as one scan.

#include <Kohort/impl/selectors.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// Of some consecutive items: how many begin a run, and the combination of those in the last run.
template <class T>
struct RunSummary {
  T value;
  std::int64_t heads;
};

template <class Op>
struct JoinRuns {
  Op op;

  template <class T>
  KOHORT_FUNCTION RunSummary<T> operator()(const RunSummary<T>& a, const RunSummary<T>& b) const {
    return {b.heads != 0 ? b.value : static_cast<T>(op(a.value, b.value)), a.heads + b.heads};
  }
};

template <class Equal, class Key>
KOHORT_FUNCTION void require_equality() {
  static_assert(
      std::is_same_v<std::decay_t<std::invoke_result_t<const Equal&, const Key&, const Key&>>,
                     bool>,
      "Kohort: the by_key algorithms take the keys' equality, which returns bool, before the "
      "operator");
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
