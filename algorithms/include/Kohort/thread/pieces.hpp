// SPDX-License-Identifier: Apache-2.0
#pragma once

// On CPUs: going through memory a piece at a time, so that fetching overlaps work.

#include <Kohort/backend/portable.hpp>
#include <Kohort/common/stretch.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

inline constexpr int piece_items = 256;
inline constexpr std::size_t short_output_bytes = 8192;

/// Says that a stretch is being used on the way through memory. `source` need not be a cursor.
template <class Source>
KOHORT_IMPL_FUNCTION void read_ahead([[maybe_unused]] const Source& source,
                                     [[maybe_unused]] const Stretch& stretch) {
  if constexpr (requires { requires Source::in_memory; }) {
    if (!source.contiguous()) return;
    PortableBackend<false>::read_ahead(source.first + stretch.begin,
                                       (stretch.end - stretch.begin) * sizeof(*source.first));
  }
}

/// Requests all the lines of a short output at once. Stores alone would wait for them nearly one
/// by one, and the CPU's own prefetcher needs a longer stretch to get going.
template <class Destination>
KOHORT_IMPL_FUNCTION void claim_if_short([[maybe_unused]] const Destination& destination,
                                         [[maybe_unused]] std::int64_t count) {
  if constexpr (requires { requires Destination::in_memory; }) {
    const std::size_t bytes = count * sizeof(*destination.first);
    if (bytes >= short_output_bytes || !destination.contiguous()) return;
    for (std::size_t at = 0; at < bytes; at += cache_line) {
      PortableBackend<false>::prefetch_for_write(reinterpret_cast<const char*>(destination.first) +
                                                 at);
    }
  }
}

/// Calls `work(piece)` on consecutive pieces of a stretch, reading ahead in the `sources`.
KOHORT_IMPL_TAKES_HOST_FUNCTIONS
template <int Items = piece_items, class Work, class... Sources>
KOHORT_IMPL_FUNCTION void in_pieces(const Stretch& stretch, const Work& work,
                                    const Sources&... sources) {
  for (std::int64_t first = stretch.begin; first < stretch.end; first += Items) {
    const Stretch piece{first, smaller(first + Items, stretch.end)};
    (read_ahead(sources, piece), ...);
    work(piece);
  }
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
