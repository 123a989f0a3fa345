// SPDX-License-Identifier: Apache-2.0
#pragma once

// Binary search.

#include <Kohort/backend/config.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// The first index from `low` to `high` at which `before(index)` is false, or else `high`. More
/// `Parts` take more probes but fewer steps, and the probes of a step wait for memory together.
KOHORT_IMPL_TAKES_HOST_FUNCTIONS
template <class Index, int Parts = 2, class Before>
KOHORT_IMPL_FUNCTION Index partition_point(Index low, std::type_identity_t<Index> high,
                                           const Before& before) {
  if constexpr (Parts > 2) {
    while (high - low >= Parts) {
      const Index step = (high - low) / Parts;
      int passed = 0;
      KOHORT_IMPL_UNROLL
      for (int part = 1; part < Parts; ++part) passed += before(low + part * step) ? 1 : 0;
      if (passed < Parts - 1) high = low + (passed + 1) * step;
      if (passed > 0) low += passed * step + 1;
    }
  }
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
