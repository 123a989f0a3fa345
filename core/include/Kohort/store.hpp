// SPDX-License-Identifier: Apache-2.0
#pragma once

// Storing a tile.

#include <Kohort/impl/transfer.hpp>

namespace Kohort::inline KOHORT_MODE {

/// The step for `store`, with the tile's arrangement and the same method.
template <class T, class... Options>
struct Store : Impl::TransferStep<T, Options...> {};

namespace Impl {

/// Writes all of a thread's items in wide words, if the destination's alignment allows.
template <Cache Hint, class T, class Layout, class Destination>
KOHORT_FUNCTION bool try_write_wide([[maybe_unused]] const Tile<T, Layout>& tile,
                       [[maybe_unused]] const Destination& destination) {
  using Stored = typename Destination::value_type;
  constexpr int word = word_dividing(Layout::run * sizeof(Stored));
  if constexpr (Destination::in_memory && std::is_trivially_copyable_v<Stored> &&
                word > alignof(Stored)) {
    if (!destination.contiguous() || !is_aligned(destination.first, word)) return false;
    Stored* own = destination.first + tile.position(0);
    KOHORT_UNROLL
    for (int i = 0; i < Layout::items; i += Layout::run) {
      Uninitialized<Stored[Layout::run]> run;
      KOHORT_UNROLL
      for (int j = 0; j < Layout::run; ++j) run.value[j] = static_cast<Stored>(tile[i + j]);
      write_words<typename Layout::backend_type, Hint, word, Layout::run>(
          own + (tile.position(i) - tile.position(0)), run.value);
    }
    return true;
  } else {
    return false;
  }
}

/// Each thread writes those of its items that lie before position `count`.
template <Cache Hint, bool Wide, class T, class Layout, class Destination>
KOHORT_FUNCTION void write_tile(const Tile<T, Layout>& tile, const Destination& destination, int count) {
  using Backend = typename Layout::backend_type;
  const auto own = destination + (tile.position(0) < count ? tile.position(0) : 0);
  const auto put = [&](int i) {
    write<Backend, Hint>(own, tile.position(i) - tile.position(0), tile[i]);
  };
  if constexpr (Backend::is_gpu) {
    if constexpr (Wide) {
      const bool all = count == Layout::size || tile.position(Layout::items - 1) < count;
      if (all && try_write_wide<Hint>(tile, destination)) return;
    }
    KOHORT_UNROLL
    for (int i = 0; i < Layout::items; ++i) {
      if (tile.position(i) < count) put(i);
    }
  } else {
    const int own_count = Layout::items_before(tile.thread(), count);
    if constexpr (Wide && Layout::is_blocked && Destination::in_memory &&
                  std::is_same_v<T, typename Destination::value_type>) {
      if (own.contiguous() && own_count != 0) {
        Backend::template store_bytes<Hint>(own.first, tile.data(), own_count * sizeof(T));
        return;
      }
    }
    for (int i = 0; i < own_count; ++i) put(i);
  }
}

}  // namespace Impl

/// Writes the tile's valid items, but no more than `span` counts, to a rank-1 View, a pointer or a
/// random-access iterator, converting them to its type. Options: a method and a cache hint. All
/// threads call. Needs `Store<T, ...>` if the method exchanges. Around a store to a scratch View the
/// team synchronises; to read other threads' items back from elsewhere, call `team.barrier()`.
template <class... Options, Impl::TeamHandle Team, class T, class Layout, class Destination,
          Impl::AnySpan Place>
KOHORT_FUNCTION void store(const Team& team, const Tile<T, Layout>& tile, const Destination& destination,
              const Place& span) {
  static_assert((Impl::is_option_among<Options, Impl::MethodKind, Impl::HintKind> && ...),
                "Kohort::store takes a method and a cache hint as options; the arrangement is the "
                "tile's");
  using Route = Impl::Route<T, Layout, Impl::Pick<Impl::MethodKind, Impl::FastestMethod, Options...>,
                            Team::scratch_bytes>;
  static_assert(Route::scratch_bytes <= Team::scratch_bytes,
                "Kohort::store: the plan has no room for this method; add Kohort::Store<T, "
                "Arrangement, Method> to it");
  constexpr Impl::Cache hint = Impl::Pick<Impl::HintKind, DefaultCaching, Options...>::cache;
  static_assert(hint != Impl::Cache::read_only && !Impl::is_read_only_view<Destination>,
                "Kohort::store cannot write read-only memory; use Streaming, L2Only or no hint");
  Impl::require_shape<Team, Tile<T, Layout>>();

  const int asked = Impl::count_of(span, Team::tile_size);
  KOHORT_CHECK(asked >= 0 && asked <= Team::tile_size,
               "Kohort: a count of {} does not fit a tile of {}", asked, Team::tile_size);
  const int count = Impl::smaller(asked, tile.count());
  const auto to = Impl::cursor_at<typename Team::backend_type, hint>(destination, span, count);
  if constexpr (Impl::is_scratch_sequence<Destination>) team.barrier();
  if constexpr (Route::exchanges) {
    Impl::write_tile<hint, Route::vectorized>(
        Impl::rearrange<typename Route::InMemory, Route::sliced>(team, tile), to, count);
  } else {
    Impl::write_tile<hint, Route::vectorized>(tile, to, count);
  }
  if constexpr (Impl::is_scratch_sequence<Destination>) team.barrier();
}

}  // namespace Kohort::inline KOHORT_MODE
