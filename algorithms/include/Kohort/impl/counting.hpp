// SPDX-License-Identifier: Apache-2.0
#pragma once

// Counting into bins that a team shares.

#include <Kohort/impl/cursor.hpp>
#include <Kohort/impl/updates.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// Adds 1 to a count, and returns the old one if `Fetch`. With `alone`, no other thread does.
template <class Backend, bool Fetch, class Count>
KOHORT_FUNCTION Count count_one(Count* count, bool alone) {
  if (alone) return (*count)++;
  if constexpr (Fetch) {
    return Backend::template atomic_fetch<AddUpdate>(count, Count(1));
  } else {
    Backend::template atomic<AddUpdate>(count, Count(1));
    return 0;
  }
}

template <class Counts>
KOHORT_FUNCTION void require_bins() {
  static_assert(!Counts::memory_traits::is_atomic && !std::is_const_v<typename Counts::value_type>,
                "Kohort::histogram counts into a writable View without the Atomic trait");
}

/// Aborts unless `bin` is one of `bins`.
template <class Bin>
KOHORT_FUNCTION std::size_t checked_bin(Bin bin, std::size_t bins) {
  static_assert(std::is_integral_v<Bin>, "Kohort::histogram: a bin is an integer index");
  if (static_cast<std::size_t>(bin) >= bins) {
    fail("Kohort::histogram: bin {} is not among {} bins", static_cast<std::int64_t>(bin),
         static_cast<std::int64_t>(bins));
  }
  return static_cast<std::size_t>(bin);
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
