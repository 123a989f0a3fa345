// SPDX-License-Identifier: Apache-2.0
#pragma once

// Consecutive indices.

#include <Kohort/impl/bits.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

struct Stretch {
  std::int64_t begin;
  std::int64_t end;

  /// Part `index` of `count` items cut into `parts`; empty beyond the last.
  KOHORT_IMPL_FUNCTION static Stretch part(std::int64_t count, int parts, int index) {
    if (parts == 1) return {index == 0 ? 0 : count, count};
    const std::int64_t each = divide_up(count, parts);
    return {smaller(each * index, count), smaller(each * (index + 1), count)};
  }
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
