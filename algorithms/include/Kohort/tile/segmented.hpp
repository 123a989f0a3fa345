// SPDX-License-Identifier: Apache-2.0
#pragma once

// Scans and reductions that start afresh at each flagged item, in any arrangement but Striped.
// All threads call. `heads` is a tile of flags, such as `head_flags` gives.

#include <Kohort/common/segment.hpp>
#include <Kohort/tile/neighbours.hpp>
#include <Kohort/tile/select.hpp>

namespace Kohort::inline KOHORT_MODE {

/// The step for `segmented_inclusive_scan` and `segmented_exclusive_scan`.
template <class T>
struct SegmentedScan : Impl::PerSubgroupStep<T, Impl::Segment<T>> {};

/// The step for `segmented_reduce`.
template <class T>
struct SegmentedReduce : Impl::Steps<T, SegmentedScan<T>, Neighbours<bool>, Select<T>> {};

namespace Impl {

template <class Team, class T, class Layout, class Item, class Op, class Visit>
KOHORT_IMPL_FUNCTION T scan_segments(const Team& team, const Tile<T, Layout>& tile,
                                     const Item& item, const T* carry, const Op& op,
                                     const Visit& visit) {
  static_assert(has_room<Team, SegmentedScan<T>>,
                "Kohort: segmented scans need Kohort::SegmentedScan<T> in the plan");
  require_shape<Team, Tile<T, Layout>>();
  require_callable<typename Team::backend_type, const Op, const T, const T>();
  using Join = SegmentedOp<const Op&>;
  using Prefix = Partial<Segment<T>, Join>;
  const Prefix prefix = carry != nullptr ? Prefix({*carry, false}) : Prefix();
  return scan_tile(team, tile, item, prefix, Join{op}, visit).value().value;
}

}  // namespace Impl

/// Each valid item becomes the combination of its segment's items up to it. Items before the first
/// head continue from `*carry`, if there is one. Returns the last segment's total: the next carry.
template <Impl::TeamHandle Team, class T, class Layout, Impl::AnyTile Flags, class Op = Plus>
KOHORT_IMPL_FUNCTION T segmented_inclusive_scan(const Team& team, Tile<T, Layout>& tile,
                                                const Flags& heads, const Op& op = {},
                                                Impl::Outside<T> carry = nullptr) {
  using Segment = Impl::Segment<T>;
  Impl::require_matching(tile, heads);
  return Impl::scan_segments(
      team, tile,
      [&](int i) {
        return Segment{tile[i], static_cast<bool>(heads[i])};
      },
      carry, op, [&](int i, const Segment&, const Segment& through) { tile[i] = through.value; });
}

/// Each valid item becomes the combination of `initial` and its segment's items before it. Items
/// before the first head continue from `*carry`, or else from `initial`. Returns the next carry.
template <Impl::TeamHandle Team, class T, class Layout, Impl::AnyTile Flags, class Op = Plus>
KOHORT_IMPL_FUNCTION T segmented_exclusive_scan(const Team& team, Tile<T, Layout>& tile,
                                                const Flags& heads,
                                                const std::type_identity_t<T>& initial,
                                                const Op& op = {},
                                                Impl::Outside<T> carry = nullptr) {
  using Segment = Impl::Segment<T>;
  Impl::require_matching(tile, heads);
  const T first = carry != nullptr ? *carry : initial;
  return Impl::scan_segments(
      team, tile,
      [&](int i) {
        return heads[i] ? Segment{static_cast<T>(op(initial, tile[i])), true}
                        : Segment{tile[i], false};
      },
      &first, op,
      [&](int i, const Segment& before, const Segment&) {
        tile[i] = heads[i] ? initial : before.value;
      });
}

/// The tile of each segment's total, in order; its count is the number of segments. The first item
/// begins a segment, flagged or not.
template <Impl::TeamHandle Team, class T, class Layout, Impl::AnyTile Flags, class Op = Plus>
KOHORT_IMPL_FUNCTION Tile<T, Layout> segmented_reduce(const Team& team, Tile<T, Layout> tile,
                                                      const Flags& heads, const Op& op = {}) {
  static_assert(
      Impl::has_room<Team, SegmentedReduce<T>>,
      "Kohort::segmented_reduce: the plan has no room; add Kohort::SegmentedReduce<T> to it");
  segmented_inclusive_scan(team, tile, heads, op);
  const bool ends = true;
  const auto flags = transform(heads, [](const auto& flag) { return static_cast<bool>(flag); });
  select(team, tile, shift_left(team, flags, &ends));
  return tile;
}

KOHORT_IMPL_IN_PLACE(segmented_inclusive_scan)
KOHORT_IMPL_IN_PLACE(segmented_exclusive_scan)

}  // namespace Kohort::inline KOHORT_MODE
