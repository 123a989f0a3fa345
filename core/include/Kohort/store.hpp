// SPDX-License-Identifier: Apache-2.0
#pragma once

// Storing a tile.

#include <Kohort/impl/scatter.hpp>
#include <Kohort/impl/transfer.hpp>

namespace Kohort::inline KOHORT_MODE {

/// The step for `store`, with the tile's arrangement and the same method.
template <class T, class... Options>
struct Store : Impl::TransferStep<T, Options...> {};

namespace Impl {

/// Writes all of a thread's items in wide accesses, if the destination's alignment allows.
template <Cache Hint, class T, class Layout, class Destination>
KOHORT_IMPL_FUNCTION bool try_write_wide([[maybe_unused]] const Tile<T, Layout>& tile,
                                         [[maybe_unused]] const Destination& destination) {
  using Stored = typename Destination::value_type;
  constexpr int access_bytes = access_dividing(Layout::run * sizeof(Stored));
  if constexpr (Destination::in_memory && moves_as_bytes<Stored> &&
                access_bytes > alignof(Stored)) {
    if (!destination.contiguous() || !is_aligned(destination.first, access_bytes)) return false;
    Stored* own = destination.first + tile.position(0);
    KOHORT_IMPL_UNROLL
    for (int i = 0; i < Layout::items; i += Layout::run) {
      UninitializedArray<Stored, Layout::run> run;
      KOHORT_IMPL_UNROLL
      for (int j = 0; j < Layout::run; ++j) run.value[j] = static_cast<Stored>(tile[i + j]);
      write_accesses<typename Layout::backend_type, Hint, access_bytes, Layout::run>(
          own + Layout::distance(tile.impl_thread(), i), run.value);
    }
    return true;
  } else {
    return false;
  }
}

/// Each thread writes those of its items that lie before position `count`.
template <Cache Hint, bool Wide, class T, class Layout, class Destination>
KOHORT_IMPL_FUNCTION void write_tile(const Tile<T, Layout>& tile, const Destination& destination,
                                     int count) {
  using Backend = typename Layout::backend_type;
  const auto own = destination + (tile.position(0) < count ? tile.position(0) : 0);
  const auto put = [&](int i) {
    write<Backend, Hint>(own, Layout::distance(tile.impl_thread(), i), tile[i]);
  };
  if constexpr (Backend::is_gpu) {
    if constexpr (Wide) {
      const bool all = count == Layout::size || tile.position(Layout::items - 1) < count;
      if (all && try_write_wide<Hint>(tile, destination)) return;
    }
    KOHORT_IMPL_UNROLL
    for (int i = 0; i < Layout::items; ++i) {
      if (Layout::distance(tile.impl_thread(), i) < count - tile.position(0)) put(i);
    }
  } else {
    const int own_count = Layout::items_before(tile.impl_thread(), count);
    if constexpr (Wide && Layout::is_blocked) {
      write_run<Backend, Hint>(own, tile.data(), own_count);
    } else {
      for (int i = 0; i < own_count; ++i) put(i);
    }
  }
}

template <Cache Hint, class Route, class Team, class Items, class Destination>
KOHORT_IMPL_FUNCTION void write_by_route(const Team& team, const Items& tile, const Destination& to,
                                         int count) {
  if constexpr (Route::template can_vectorize<Destination>) {
    if (Route::suits_vectors(to, count)) {
      using Piece = Access<Route::access_bytes>;
      Tile<Piece, typename Route::AccessLayout> pieces(team.rank(), Route::AccessLayout::size);
      copy_bytes(pieces.data(), tile.data(), sizeof(Piece) * pieces.items);
      write_tile<Hint, false>(rearrange<SubgroupStriped<1>, Route::sliced>(team, pieces),
                              MemoryCursor<Piece, false>{reinterpret_cast<Piece*>(to.first), 1},
                              pieces.capacity);
      return;
    }
  }
  if constexpr (Route::exchanges) {
    write_tile<Hint, Route::vectorized>(
        rearrange<typename Route::InMemory, Route::sliced>(team, tile), to, count);
  } else {
    write_tile<Hint, Route::vectorized>(tile, to, count);
  }
}

}  // namespace Impl

/// Writes the tile's valid items, but no more than `span` counts, to a rank-1 View, a pointer or a
/// random-access iterator, converting them to its type. Options: a method and a cache hint. All
/// threads call. Needs `Store<T, ...>` if the method exchanges. Around a store to a scratch View
/// the team synchronises; to read other threads' items back from elsewhere, call `team.barrier()`.
template <class... Options, Impl::TeamHandle Team, class T, class Layout, class Destination,
          Impl::AnySpan Place>
KOHORT_IMPL_FUNCTION void store(const Team& team, const Tile<T, Layout>& tile,
                                const Destination& destination, const Place& span) {
  static_assert((Impl::is_option_among<Options, Impl::MethodKind, Impl::HintKind> && ...),
                "Kohort::store takes a method and a cache hint as options; the arrangement is the "
                "tile's");
  using Route =
      Impl::Route<T, Layout, Impl::Pick<Impl::MethodKind, Impl::FastestMethod, Options...>,
                  Team::scratch_bytes>;
  static_assert(Route::template fits<Team>,
                "Kohort::store: the plan has no room for this method; add Kohort::Store<T, "
                "Arrangement, Method> to it");
  constexpr Impl::Cache hint = Impl::Pick<Impl::HintKind, DefaultCaching, Options...>::cache;
  static_assert(hint != Impl::Cache::read_only && !Impl::is_read_only_view<Destination>,
                "Kohort::store cannot write read-only memory; use Streaming, L2Only or no hint");
  Impl::require_shape<Team, Tile<T, Layout>>();

  const int asked = Impl::count_of(span, Team::tile_size);
  KOHORT_IMPL_CHECK(asked >= 0 && asked <= Team::tile_size,
                    "Kohort: a count of {} does not fit a tile of {}", asked, Team::tile_size);
  const int count = Impl::smaller(asked, tile.count());
  const auto to = Impl::cursor_at<typename Team::backend_type, hint>(destination, span, count);
  Impl::barrier_if_scratch<Destination>(team);
  Impl::write_by_route<hint, Route>(team, tile, to, count);
  Impl::barrier_if_scratch<Destination>(team);
}

/// Writes each valid item to `destination[index]`, for a tile of indices such as `keyed_fetch_inc`
/// returns. It synchronises as `store` does. All threads call.
template <Impl::TeamHandle Team, Impl::AnyTile Items, class Destination, Impl::AnyTile Indices>
KOHORT_IMPL_FUNCTION void store_at(const Team& team, const Items& tile,
                                   const Destination& destination, const Indices& indices) {
  using Backend = typename Team::backend_type;
  static_assert(std::is_integral_v<typename Indices::value_type>,
                "Kohort::store_at: the indices must be a tile of integers");
  Impl::require_matching(tile, indices);
  const auto to = Impl::cursor<Backend>(destination);
  const auto index = [&](int i) { return static_cast<std::int64_t>(indices[i]); };
  for_each_index(tile, [&](int i) { Impl::check_range(destination, index(i), 1); });
  Impl::barrier_if_scratch<Destination>(team);
  if constexpr (Backend::is_gpu) {
    for_each_index(tile, [&](int i) { Impl::write<Backend>(to, index(i), tile[i]); });
  } else {
    Impl::scatter<Backend>(to, tile.data(), indices.data(), tile.own_count());
  }
  Impl::barrier_if_scratch<Destination>(team);
}

}  // namespace Kohort::inline KOHORT_MODE
