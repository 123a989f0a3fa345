// SPDX-License-Identifier: Apache-2.0
#pragma once

// Going through memory a piece at a time, so that fetching overlaps work.

#include <Kohort/impl/serial_loops.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

inline constexpr int piece_items = 256;

/// Says that a stretch is being read on the way through memory. `source` need not be a cursor.
template <class Source>
void read_ahead([[maybe_unused]] const Source& source, [[maybe_unused]] const Stretch& stretch) {
  if constexpr (requires { requires Source::in_memory; }) {
    if (!source.contiguous()) return;
    host_read_ahead(source.first + stretch.begin,
                    (stretch.end - stretch.begin) * sizeof(*source.first));
  }
}

/// Calls `work(piece)` on consecutive pieces of a stretch, reading ahead in the `sources`.
template <class Work, class... Sources>
void in_pieces(const Stretch& stretch, const Work& work, const Sources&... sources) {
  for (std::int64_t first = stretch.begin; first < stretch.end; first += piece_items) {
    const Stretch piece{first, smaller(first + piece_items, stretch.end)};
    (read_ahead(sources, piece), ...);
    work(piece);
  }
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
