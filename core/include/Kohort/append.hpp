// SPDX-License-Identifier: Apache-2.0
#pragma once

// Writing a tile's selected items to the end of a shared output.

#include <Kohort/impl/cursor.hpp>
#include <Kohort/impl/selection.hpp>
#include <Kohort/options.hpp>
#include <Kohort/reserve.hpp>

namespace Kohort::inline KOHORT_MODE {

/// The step for `append`.
template <class T>
struct Append : Impl::Steps<T, Reserve> {};

namespace Impl {

/// How many of `count` items from `start` on fit an output of `capacity`.
template <class Counter>
KOHORT_IMPL_FUNCTION int room_for(Counter start, int count, std::size_t capacity) {
  // A negative start becomes a huge one.
  const auto first = static_cast<std::uint64_t>(static_cast<std::int64_t>(start));
  return first >= capacity ? 0 : static_cast<int>(smaller<std::uint64_t>(capacity - first, count));
}

}  // namespace Impl

/// Writes the selected valid items, in no set order, to the rank-1 View `output` from `*counter`
/// on, and advances the counter with one atomic per team. `keep` is a predicate on items or a tile
/// of flags. Items that do not fit are counted but not written, so the counter ends as the size
/// needed. The option is a cache hint. All threads call. Needs `Append<T>`.
template <class Hint = DefaultCaching, Impl::TeamHandle Team, class T, class Layout, class Keep,
          Impl::AnyView Output, class Counter>
KOHORT_IMPL_FUNCTION void append(const Team& team, const Tile<T, Layout>& tile, const Keep& keep,
                                 const Output& output, Counter* counter) {
  static_assert(Impl::has_room<Team, Append<T>>,
                "Kohort::append: the plan has no room; add Kohort::Append<T> to it");
  static_assert(Impl::is_one_of<Hint, DefaultCaching, Streaming, L2Only> &&
                    (Hint::cache == Impl::Cache::normal || !Impl::is_scratch_sequence<Output>),
                "Kohort::append takes Streaming or L2Only as its option, for global memory");
  using Backend = typename Team::backend_type;
  Impl::require_counter<Counter>();
  Impl::require_shape<Team, Tile<T, Layout>>();
  const auto slots = Impl::cursor<Backend>(output);
  KOHORT_IMPL_CHECK(!Impl::ranges_overlap(slots, static_cast<std::int64_t>(output.extent(0)),
                                          Impl::cursor<Backend>(counter), 1),
                    "Kohort::append: the output and the counter overlap");

  if constexpr (Backend::is_gpu) {
    // One ballot per item makes a subgroup's writes consecutive.
    const auto group = team.subgroup();
    const auto flags = Impl::selected_items(tile, keep);
    const int total = reduce(group, flags.count());
    const Counter start = Impl::subgroup_start<Up>(team, counter, static_cast<Counter>(total));
    const int room = Impl::room_for(start, total, output.extent(0));
    const auto to =
        Impl::advanced<Backend>(slots, room == 0 ? 0 : static_cast<std::int64_t>(start));
    int written = 0;
    KOHORT_IMPL_UNROLL
    for (int i = 0; i < Layout::items; ++i) {
      const LaneMask writers = group.ballot(flags[i]);
      const int at = written + group.rank_among(writers);
      if (flags[i] && at < room) Impl::write<Backend, Hint::cache>(to, at, tile[i]);
      written += group.size_of(writers);
    }
  } else {
    auto packed = tile.template like<T>();
    const int total = Impl::pack_selected(tile, keep, packed.data(), team.impl_lookahead());
    const Counter start = Impl::subgroup_start<Up>(team, counter, static_cast<Counter>(total));
    const int room = Impl::room_for(start, total, output.extent(0));
    const auto to = slots + (room == 0 ? 0 : static_cast<std::int64_t>(start));
    Impl::write_run<Backend, Hint::cache>(to, packed.data(), room);
  }
  Impl::barrier_if_scratch<Output>(team);
}

}  // namespace Kohort::inline KOHORT_MODE
