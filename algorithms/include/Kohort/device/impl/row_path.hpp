// SPDX-License-Identifier: Apache-2.0
#pragma once

// Dividing rows evenly whatever their lengths. The path steps through each row's items and then its
// end, so a stretch of the path has a bounded number of both.

#include <Kohort/device/impl/row_offsets.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// A point on the path: the rows that have ended before it, and the next item.
struct PathPoint {
  std::int64_t row;
  std::int64_t item;

  template <class Offsets>
  KOHORT_IMPL_FUNCTION static PathPoint at(const Offsets& rows, std::int64_t steps,
                                           std::int64_t ended_rows) {
    return {ended_rows, smaller(rows.start(0) + steps - ended_rows, rows.start(rows.rows))};
  }
};

/// The steps before a row. Offsets that are not yet checked may wrap around.
template <class Offsets>
KOHORT_IMPL_FUNCTION std::int64_t steps_before(const Offsets& rows, std::int64_t row) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(rows.start(row)) + row -
                                   rows.start(0));
}

/// The steps before the end of a row.
template <class Offsets>
KOHORT_IMPL_FUNCTION std::int64_t steps_before_end(const Offsets& rows, std::int64_t row) {
  return row + rows.start(row + 1) - rows.start(0);
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
