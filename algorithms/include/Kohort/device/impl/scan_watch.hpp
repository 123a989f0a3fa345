// SPDX-License-Identifier: Apache-2.0
#pragma once

// What an algorithm that is built on the exclusive scan may learn from it.
//
// A watch that `checks_items` is asked `is_bad(before, item)` for each item, and told the index of
// one that is by `record`. `close(total)` follows the last item.

#include <Kohort/backend/config.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

struct Unwatched {
  static constexpr bool checks_items = false;

  template <class T>
  KOHORT_IMPL_FUNCTION void close(const T&) const {}
};

/// Leaves the total in `result`, unless that is null.
template <class T>
struct KeepTotal {
  static constexpr bool checks_items = false;
  T* result;

  KOHORT_IMPL_FUNCTION void close(const T& total) const {
    if (result != nullptr) *result = total;
  }
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
