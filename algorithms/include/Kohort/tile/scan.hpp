// SPDX-License-Identifier: Apache-2.0
#pragma once

// Scans of a tile, in place, in any arrangement but Striped. All threads call, and all get the
// total. Passing one tile's total as the next one's initial value gives a running prefix.

#include <Kohort/tile/impl/scan.hpp>

namespace Kohort::inline KOHORT_MODE {

/// The step for `inclusive_scan` and `exclusive_scan`.
template <class T>
struct Scan : Impl::PerSubgroupStep<T> {};

namespace Impl {

template <bool Inclusive, class Team, class T, class Layout, class Op>
KOHORT_IMPL_FUNCTION T scan_items(const Team& team, Tile<T, Layout>& tile,
                                  const Partial<T, Op>& prefix, const Op& op) {
  static_assert(!Inclusive || has_room<Team, Scan<T>>,
                "Kohort::inclusive_scan: 'team' comes from a plan that has no room; add "
                "Kohort::Scan<T> to it");
  static_assert(Inclusive || has_room<Team, Scan<T>>,
                "Kohort::exclusive_scan: 'team' comes from a plan that has no room; add "
                "Kohort::Scan<T> to it");
  require_shape<Team, Tile<T, Layout>>();
  if constexpr (!Inclusive && Team::backend_type::is_gpu && std::is_same_v<Op, Plus> &&
                std::is_integral_v<T> && sizeof(T) >= sizeof(int)) {
    const TileScan<T, Layout, Op> scan(
        team, tile, [&](int i) { return tile[i]; }, op);
    scan.exclusive_sums(tile, prefix);
    return prefix.value() + scan.total().value();
  } else {
    return scan_tile(
               team, tile, [&](int i) { return tile[i]; }, prefix, op,
               [&](int i, const T& before, const T& through) {
                 tile[i] = Inclusive ? through : before;
               })
        .value();
  }
}

}  // namespace Impl

/// Each valid item becomes the combination of those up to it. An empty tile's total is undefined.
template <Impl::TeamHandle Team, class T, class Layout, Impl::Combines<T> Op = Plus>
KOHORT_IMPL_FUNCTION T inclusive_scan(const Team& team, Tile<T, Layout>& tile, const Op& op = {}) {
  return Impl::scan_items<true>(team, tile, Impl::Partial<T, Op>(), op);
}

/// The same with `initial` in front, in the total too.
template <Impl::TeamHandle Team, class T, class Layout, Impl::Combines<T> Op>
KOHORT_IMPL_FUNCTION T inclusive_scan(const Team& team, Tile<T, Layout>& tile, const Op& op,
                                      const std::type_identity_t<T>& initial) {
  return Impl::scan_items<true>(team, tile, Impl::Partial<T, Op>(initial), op);
}

/// Each valid item becomes the combination of `initial` and the items before it.
template <Impl::TeamHandle Team, class T, class Layout, class Op = Plus>
KOHORT_IMPL_FUNCTION T exclusive_scan(const Team& team, Tile<T, Layout>& tile,
                                      const std::type_identity_t<T>& initial, const Op& op = {}) {
  return Impl::scan_items<false>(team, tile, Impl::Partial<T, Op>(initial), op);
}

KOHORT_IMPL_IN_PLACE(inclusive_scan)
KOHORT_IMPL_IN_PLACE(exclusive_scan)

}  // namespace Kohort::inline KOHORT_MODE
