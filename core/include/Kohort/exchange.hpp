// SPDX-License-Identifier: Apache-2.0
#pragma once

// Moving a tile's items between threads.

#include <Kohort/impl/staging.hpp>
#include <Kohort/options.hpp>
#include <Kohort/team.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

template <class... Options>
inline constexpr bool is_time_sliced = is_one_of<TimeSliced, Options...>;

/// The positions that scratch holds at a time.
template <class Backend, int Threads, int Items, bool Sliced>
inline constexpr int exchange_window =
    (Sliced ? smaller(Backend::width, Threads) : Threads) * Items;

template <class... Options>
inline constexpr bool are_exchange_options = ((OptionOf<Options, ArrangementKind> ||
                                               std::is_same_v<Options, TimeSliced>)&&...);

}  // namespace Impl

/// The step for `exchange` and the scatters; with `TimeSliced`, for their time-sliced forms.
template <class T, class... Options>
struct Exchange : Impl::Step<T> {
  template <class Backend, int Threads, int Items>
  static constexpr std::size_t scratch_bytes =
      Threads == 1
          ? 0
          : Impl::staging_bytes<Backend>(
                Impl::exchange_window<Backend, Threads, Items, Impl::is_time_sliced<Options...>>,
                sizeof(T));
};

namespace Impl {

template <class Arrangement, bool Sliced, class Team, class T, class From>
KOHORT_IMPL_FUNCTION auto rearrange(const Team& team, const Tile<T, From>& tile) {
  using Backend = typename Team::backend_type;
  using To = typename From::template Rearranged<Arrangement>;
  Tile<T, To> result(tile.impl_thread(), tile.count());
  if constexpr (same_positions<From, To>) {
    copy_items(result, tile);
  } else {
    const Staging<Backend, T, From::run, To::run> staging(team.impl_scratch());
    if constexpr (Sliced) {
      constexpr int window = exchange_window<Backend, From::threads, From::items, true>;
      KOHORT_IMPL_NO_UNROLL
      for (int first = 0; first < From::size; first += window) {
        team.barrier();
        staging.write_window(tile, first, window);
        team.barrier();
        staging.read_window(result, first, window);
      }
    } else {
      team.barrier();
      staging.write_tile(tile);
      if constexpr (From::spans_subgroups || To::spans_subgroups) {
        team.barrier();
      } else {
        team.subgroup().barrier();
      }
      staging.read_tile(result);
    }
  }
  return result;
}

/// `moves(i)` says whether the thread's valid item i takes part.
template <class... Options, class Team, class T, class From, class Ranks, class Moves>
KOHORT_IMPL_FUNCTION auto scatter_where(const Team& team, const Tile<T, From>& tile,
                                        const Ranks& ranks, const Moves& moves) {
  static_assert(are_exchange_options<Options...>,
                "Kohort::scatter takes an arrangement and TimeSliced as options");
  static_assert(has_room<Team, Exchange<T, Options...>>,
                "Kohort::scatter: the plan has no room; add Kohort::Exchange<T> to it");
  static_assert(std::is_integral_v<typename Ranks::value_type>,
                "Kohort::scatter: the ranks must be a tile of integers");
  using Backend = typename Team::backend_type;
  using To = typename From::template Rearranged<
      Pick<ArrangementKind, typename From::arrangement, Options...>>;
  require_shape<Team, Tile<T, From>>();
  require_matching(tile, ranks);
  for_each_index(tile, [&]([[maybe_unused]] int i) {
    KOHORT_IMPL_CHECK(!moves(i) || static_cast<std::uint64_t>(ranks[i]) < From::size,
                      "Kohort::scatter: rank {} is outside a tile of {}", ranks[i], From::size);
  });

  Tile<T, To> result(tile.impl_thread(), tile.count());
  if constexpr (Team::threads == 1) {
    for_each_index(tile, [&](int i) {
      if (moves(i)) result[static_cast<int>(ranks[i])] = tile[i];
    });
  } else {
    constexpr int window =
        exchange_window<Backend, Team::threads, Team::items, is_time_sliced<Options...>>;
    constexpr bool whole = window == From::size;
    const Staging<Backend, T, 1, To::run> staging(team.impl_scratch());
    KOHORT_IMPL_NO_UNROLL
    for (int first = 0; first < From::size; first += window) {
      team.barrier();
      for_each_index(tile, [&](int i) {
        if (!moves(i)) return;
        const int at = static_cast<int>(ranks[i]) - first;
        if (whole || (at >= 0 && at < window)) staging.write(at, &tile[i]);
      });
      team.barrier();
      if constexpr (whole) {
        staging.read_tile(result);
      } else {
        staging.read_window(result, first, window);
      }
    }
  }
  return KOHORT_IMPL_CAPTURED(result);
}

}  // namespace Impl

/// The same items, valid or not, in another arrangement: `exchange<Blocked>(team, tile)`.
/// All threads call. Needs `Exchange<T>`, unless the tile has that arrangement.
template <class... Options, Impl::TeamHandle Team, class T, class Layout>
KOHORT_IMPL_FUNCTION auto exchange(const Team& team, const Tile<T, Layout>& tile) {
  static_assert(Impl::are_exchange_options<Options...>,
                "Kohort::exchange takes an arrangement and TimeSliced as options");
  using Arrangement =
      Impl::Pick<Impl::ArrangementKind, typename Team::default_arrangement, Options...>;
  static_assert(std::is_same_v<Arrangement, typename Layout::arrangement> ||
                    Impl::has_room<Team, Exchange<T, Options...>>,
                "Kohort::exchange: the plan has no room; add Kohort::Exchange<T> to it");
  Impl::require_shape<Team, Tile<T, Layout>>();
  return Impl::rearrange<Arrangement, Impl::is_time_sliced<Options...>>(team, tile);
}

/// The tile in which each valid item stands at the position that `ranks` gives it. Ranks must be
/// distinct and inside the tile; positions that get no item hold no defined value. The count stays,
/// and so does the arrangement unless one is named. All threads call. Needs `Exchange<T>`.
template <class... Options, Impl::TeamHandle Team, Impl::AnyTile Items, Impl::AnyTile Ranks>
KOHORT_IMPL_FUNCTION auto scatter(const Team& team, const Items& tile, const Ranks& ranks) {
  return Impl::scatter_where<Options...>(team, tile, ranks, [](int) { return true; });
}

/// As `scatter`, leaving out items whose rank is negative. Needs `Exchange<T>`.
template <class... Options, Impl::TeamHandle Team, Impl::AnyTile Items, Impl::AnyTile Ranks>
KOHORT_IMPL_FUNCTION auto scatter_guarded(const Team& team, const Items& tile, const Ranks& ranks) {
  static_assert(std::is_signed_v<typename Ranks::value_type>,
                "Kohort::scatter_guarded skips negative ranks; use a signed rank type");
  return Impl::scatter_where<Options...>(team, tile, ranks, [&](int i) { return ranks[i] >= 0; });
}

/// As `scatter`, for the items whose flag is set. Needs `Exchange<T>`.
template <class... Options, Impl::TeamHandle Team, Impl::AnyTile Items, Impl::AnyTile Ranks,
          Impl::AnyTile Flags>
KOHORT_IMPL_FUNCTION auto scatter_flagged(const Team& team, const Items& tile, const Ranks& ranks,
                                          const Flags& flags) {
  Impl::require_matching(tile, flags);
  return Impl::scatter_where<Options...>(team, tile, ranks,
                                         [&](int i) { return static_cast<bool>(flags[i]); });
}

}  // namespace Kohort::inline KOHORT_MODE
