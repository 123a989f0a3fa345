// SPDX-License-Identifier: Apache-2.0
#pragma once

// The ranges of a batched copy. Their path takes a step for each of a range's items and one for its
// end, so equal stretches of the path are equal work, whatever the lengths.

#include <Kohort/device/impl/faults.hpp>
#include <Kohort/device/impl/scan_watch.hpp>
#include <Kohort/moves_as_bytes.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

struct CopyRange {
  std::int64_t from;
  std::int64_t to;
  std::int64_t length;
};

template <class Backend, class Froms, class Tos, class Lengths>
struct CopyRanges {
  Froms froms;
  Tos tos;
  Lengths lengths;
  std::int64_t count;
  /// The items that the input and the output have.
  std::int64_t items;
  std::int64_t room;
  Faults faults;

  /// The offsets of an empty range may be anything.
  KOHORT_IMPL_FUNCTION CopyRange operator[](std::int64_t range) const {
    const CopyRange given{static_cast<std::int64_t>(read<Backend>(froms, range)),
                          static_cast<std::int64_t>(read<Backend>(tos, range)),
                          static_cast<std::int64_t>(read<Backend>(lengths, range))};
    return given.length == 0 ? CopyRange{} : given;
  }

  /// A range's steps, or 0 if it does not fit.
  KOHORT_IMPL_FUNCTION std::int64_t operator()(std::int64_t range) const {
    const auto [from, to, length] = (*this)[range];
    const bool fits =
        length >= 0 && from >= 0 && to >= 0 && length <= items - from && length <= room - to;
    return fits ? length + 1 : 0;
  }
};

/// Watches the scan of the steps. A fault recorded as they are read would hold up the next reads.
struct Misfits : Unwatched {
  static constexpr bool checks_items = true;
  Faults faults;

  KOHORT_IMPL_FUNCTION static bool is_bad(std::int64_t, std::int64_t steps) { return steps == 0; }
  KOHORT_IMPL_FUNCTION void record(std::int64_t range) const { faults.record(range); }
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
