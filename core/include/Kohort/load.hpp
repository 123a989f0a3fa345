// SPDX-License-Identifier: Apache-2.0
#pragma once

// Loading a tile.

#include <Kohort/impl/transfer.hpp>

namespace Kohort::inline KOHORT_MODE {

/// The step for `load`, with the same arrangement and method.
template <class T, class... Options>
struct Load : Impl::TransferStep<T, Options...> {};

namespace Impl {

/// Reads all of a thread's items in wide accesses, if the source's alignment allows.
template <Cache Hint, class T, class Layout, class Source>
KOHORT_IMPL_FUNCTION bool try_read_wide([[maybe_unused]] Tile<T, Layout>& tile,
                                        [[maybe_unused]] const Source& source) {
  using Stored = typename Source::value_type;
  constexpr int access_bytes = access_dividing(Layout::run * sizeof(Stored));
  if constexpr (Source::in_memory && moves_as_bytes<Stored> && access_bytes > alignof(Stored)) {
    if (!source.contiguous() || !is_aligned(source.first, access_bytes)) return false;
    const Stored* own = source.first + tile.position(0);
    KOHORT_IMPL_UNROLL
    for (int i = 0; i < Layout::items; i += Layout::run) {
      UninitializedArray<Stored, Layout::run> run;
      read_accesses<typename Layout::backend_type, Hint, access_bytes, Layout::run>(
          run.value, own + Layout::distance(tile.impl_thread(), i));
      KOHORT_IMPL_UNROLL
      for (int j = 0; j < Layout::run; ++j) tile[i + j] = static_cast<T>(run.value[j]);
    }
    return true;
  } else {
    return false;
  }
}

/// Each thread reads its own valid items, and gives the others the value `fill`.
template <Cache Hint, bool Wide, class T, class Layout, class Source>
KOHORT_IMPL_FUNCTION void read_tile(Tile<T, Layout>& tile, const Source& source, const T& fill) {
  using Backend = typename Layout::backend_type;
  const auto own = source + (tile.valid(0) ? tile.position(0) : 0);
  const auto item = [&](int i) {
    return static_cast<T>(read<Backend, Hint>(own, Layout::distance(tile.impl_thread(), i)));
  };
  if constexpr (Backend::is_gpu) {
    const bool all_valid = tile.valid(Layout::items - 1);
    if constexpr (Wide) {
      if (all_valid && try_read_wide<Hint>(tile, source)) return;
    }
    if (all_valid) {
      KOHORT_IMPL_UNROLL
      for (int i = 0; i < Layout::items; ++i) tile[i] = item(i);
    } else {
      KOHORT_IMPL_UNROLL
      for (int i = 0; i < Layout::items; ++i) tile[i] = tile.valid(i) ? item(i) : fill;
    }
  } else {
    const int own_count = tile.own_count();
    int i = 0;
    if constexpr (Source::in_memory && Layout::is_blocked) {
      constexpr int stretch = divide_up<int>(256, sizeof(*own.first));
      constexpr int last = Layout::items - stretch;
      for (; i <= last && own.contiguous() && i + stretch <= own_count; i += stretch) {
        Backend::read_ahead(&own[i], stretch * sizeof(*own.first));
        for (int j = i; j < i + stretch; ++j) tile[j] = static_cast<T>(own.first[j]);
      }
    }
    for (; i < own_count; ++i) tile[i] = item(i);
    for (; i < Layout::items; ++i) tile[i] = fill;
  }
}

template <Cache Hint, class Route, class Result, class Team>
KOHORT_IMPL_FUNCTION Result read_vectorized(const Team& team, const void* source) {
  using Piece = Access<Route::access_bytes>;
  using Striping = typename Route::AccessLayout::template Rearranged<SubgroupStriped<1>>;
  Tile<Piece, Striping> pieces(team.rank(), Striping::size);
  read_tile<Hint, false>(
      pieces, MemoryCursor<const Piece, false>{static_cast<const Piece*>(source), 1}, Piece{});
  Result tile(team.rank(), Result::capacity);
  copy_bytes(tile.data(), rearrange<Blocked, Route::sliced>(team, pieces).data(),
             sizeof(Piece) * Striping::items);
  return tile;
}

template <class Team, class Source, class... Options>
using LoadedItem =
    typename Pick<ConversionKind,
                  As<typename CursorOf<typename Team::backend_type, Source>::value_type>,
                  Options...>::type;

}  // namespace Impl

/// Reads the items at `span` from a rank-1 View, a pointer or a random-access iterator, and touches
/// nothing beyond them. Invalid items hold `fill`. Options: an arrangement, a method, a cache hint
/// and `As<T>`. All threads call. Needs `Load<T, ...>` if the method exchanges.
template <class... Options, Impl::TeamHandle Team, class Source, Impl::AnySpan Place>
KOHORT_IMPL_FUNCTION auto load(const Team& team, const Source& source, const Place& span,
                               const Impl::LoadedItem<Team, Source, Options...>& fill) {
  static_assert(Impl::are_transfer_options<Options...>,
                "Kohort::load takes an arrangement, a method, a cache hint and As<T> as options");
  using T = Impl::LoadedItem<Team, Source, Options...>;
  using Arrangement =
      Impl::Pick<Impl::ArrangementKind, typename Team::default_arrangement, Options...>;
  using Result = typename Team::template tile_type<T, Arrangement>;
  using Route = Impl::Route<T, typename Result::layout_type,
                            Impl::Pick<Impl::MethodKind, Impl::FastestMethod, Options...>,
                            Team::scratch_bytes>;
  static_assert(Route::template fits<Team>,
                "Kohort::load: the plan has no room for this method; add Kohort::Load<T, "
                "Arrangement, Method> to it");
  constexpr Impl::Cache hint =
      Impl::Pick<Impl::HintKind,
                 std::conditional_t<Impl::is_read_only_view<Source>, ReadOnly, DefaultCaching>,
                 Options...>::cache;

  const int count = Impl::count_of(span, Team::tile_size);
  const auto from = Impl::cursor_at<typename Team::backend_type, hint>(source, span, count);
  if constexpr (!Team::backend_type::is_gpu && Team::threads == 1 && decltype(from)::in_memory) {
    if (from.contiguous()) team.impl_lookahead().follow(from.first, count * sizeof(*from.first));
  }
  if constexpr (Route::exchanges) {
    if constexpr (Route::template can_vectorize<decltype(from)>) {
      if (Route::suits_vectors(from, count))
        return Impl::read_vectorized<hint, Route, Result>(team, from.first);
    }
    auto tile = team.template tile<T, typename Route::InMemory>(count);
    Impl::read_tile<hint, Route::vectorized>(tile, from, fill);
    return Impl::rearrange<Arrangement, Route::sliced>(team, tile);
  } else {
    // A function of its own lets the compiler build a long host tile in the caller's place.
    return [&]() KOHORT_IMPL_INLINE_LAMBDA {
      Result tile(team.rank(), count);
      Impl::read_tile<hint, Route::vectorized>(tile, from, fill);
      return tile;
    }();
  }
}

/// The same without a fill value: invalid items hold no defined value.
template <class... Options, Impl::TeamHandle Team, class Source, Impl::AnySpan Place>
KOHORT_IMPL_FUNCTION auto load(const Team& team, const Source& source, const Place& span) {
  return load<Options...>(team, source, span,
                          Impl::blank<Impl::LoadedItem<Team, Source, Options...>>());
}

/// @internal Names the fault of passing a member.
template <class... Options, Impl::TeamMember Member, class... Rest>
KOHORT_IMPL_FUNCTION auto load(const Member&, const Rest&...) {
  static_assert(sizeof(Member) == 0,
                "Kohort::load: 'team' must be Plan::team(member), not the member");
}

}  // namespace Kohort::inline KOHORT_MODE
