// SPDX-License-Identifier: Apache-2.0
#pragma once

// The fourth way in: call an algorithm on whole Views from the host.

#include <Kohort.hpp>

#include "matrix.hpp"

namespace tutorial {

/// Finds where each row starts. The sums have the initial value's type, so 32-bit counts may add
/// up to more than 32 bits hold.
inline void find_offsets(const Ints& counts, const Offsets& offsets) {
  // snippet: find_offsets
  Kohort::exclusive_scan(Exec(), counts, offsets, std::int64_t{0});
  // end snippet
}

}  // namespace tutorial
