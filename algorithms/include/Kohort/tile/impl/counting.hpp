// SPDX-License-Identifier: Apache-2.0
#pragma once

// Counting into bins that a team shares.

#include <Kohort/bins.hpp>
#include <Kohort/impl/cursor.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Counts>
KOHORT_IMPL_FUNCTION void require_bins() {
  static_assert(!Counts::memory_traits::is_atomic && !std::is_const_v<typename Counts::value_type>,
                "Kohort::histogram counts into a writable View without the Atomic trait");
}

/// Adds 1 to a bin's count and returns the old one, or 0 for `no_bin`. With `alone`, no other
/// thread counts. Aborts on any other bin outside the View.
template <class Backend, class Counts, class Bin>
KOHORT_IMPL_FUNCTION typename Counts::value_type count_one(const Counts& counts, Bin bin,
                                                           bool alone) {
  static_assert(is_integer<Bin>, "Kohort::histogram: a bin is an integer index");
  if (!is_below(bin, static_cast<std::int64_t>(counts.extent(0)))) {
    if (is_no_bin(bin)) return 0;
    KOHORT_IMPL_FAIL("Kohort::histogram: bin {} is not among {} bins",
                     static_cast<std::int64_t>(bin), static_cast<std::int64_t>(counts.extent(0)));
  }
  auto* count = &counts(static_cast<std::size_t>(bin));
  return alone ? (*count)++ : Backend::increment(count);
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
