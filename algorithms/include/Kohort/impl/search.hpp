// SPDX-License-Identifier: Apache-2.0
#pragma once

// Binary search.

#include <Kohort/backend/config.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// The first index from `low` to `high` at which `before(index)` is false, or else `high`.
template <class Index, class Before>
KOHORT_FUNCTION Index partition_point(Index low, std::type_identity_t<Index> high,
                                      const Before& before) {
  while (low < high) {
    const Index middle = low + ((high - low) >> 1);
    if (before(middle)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
