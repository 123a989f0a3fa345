// SPDX-License-Identifier: Apache-2.0
#pragma once

// A scan of a tile in two steps: the total first, then the results under any prefix.

#include <Kohort/tile/impl/subgroup_totals.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// Scans the values `item(i)` at the valid positions of a tile in `Layout`, which need not hold
/// them.
template <class T, class Layout, class Op>
class TileScan {
  static_assert(
      !Layout::spans_subgroups,
      "Kohort: scans, selections and ordered reductions cannot use a Striped tile; load it "
      "in the default arrangement, or call Kohort::exchange<Kohort::Blocked>");
  using Sum = Partial<T, Op>;

 public:
  /// All threads call.
  template <class Team, class Tile, class Item>
  KOHORT_IMPL_FUNCTION TileScan(const Team& team, const Tile& tile, const Item& item, const Op& op)
      : m_op(op) {
    require_callable<typename Team::backend_type, const Op, const T, const T>();
    const auto group = team.subgroup();
    KOHORT_IMPL_UNROLL
    for (int row = 0; row < Layout::rows; ++row) {
      const int lanes = Occupancy<Layout>::lanes(group, tile, row);
      if (lanes == 0) break;
      Sum run;
      for_each_in_row(tile, row, [&](int i) { run.add(static_cast<T>(item(i)), op); });
      m_runs[row] = run;
      const T through = scan_lanes(group, run.value(), op, tile.full() ? group.width : lanes);
      m_before[row] = m_total;
      m_before[row].add(Sum(group.shuffle_up(through, 1), group.lane() > 0 && group.lane() < lanes),
                        op);
      if constexpr (Layout::rows == 1 && Team::subgroups > 1) {
        m_total = Sum(through);
      } else {
        m_total.add(group.broadcast(through, lanes - 1), op);
      }
    }
    if constexpr (Team::subgroups > 1) {
      const int holder = Layout::rows == 1 ? Occupancy<Layout>::lanes(group, tile, 0) - 1 : 0;
      const auto totals = combine_subgroups(team, m_total.value(), group.lane() == holder,
                                            Occupancy<Layout>::subgroups(tile), op);
      m_earlier_subgroups = totals.before;
      m_total = totals.all;
    }
  }

  KOHORT_IMPL_FUNCTION const Sum& total() const { return m_total; }

  /// Calls `visit(i, before, through)` for each valid item: the combination of `prefix` and all
  /// earlier items, and the same with this one. `visit` may overwrite item i.
  template <class Tile, class Item, class Visit>
  KOHORT_IMPL_FUNCTION void apply(const Tile& tile, const Item& item, Sum prefix,
                                  const Visit& visit) const {
    if (!tile.valid(0)) return;
    prefix.add(m_earlier_subgroups, m_op);
    KOHORT_IMPL_UNROLL
    for (int row = 0; row < Layout::rows; ++row) {
      if (!tile.valid(row * Layout::run)) break;
      Sum running = prefix;
      running.add(m_before[row], m_op);
      for_each_in_row(tile, row, [&](int i) {
        const T before = running.value();
        running.add(static_cast<T>(item(i)), m_op);
        visit(i, before, running.value());
      });
    }
  }

  /// Replaces each valid integer by the sum of `prefix` and all earlier ones. Subtracting from the
  /// end of each run leaves every result in its item's register; adding would shift them all by
  /// one.
  template <class Tile>
  KOHORT_IMPL_FUNCTION void exclusive_sums(Tile& tile, Sum prefix) const {
    prefix.add(m_earlier_subgroups, m_op);
    KOHORT_IMPL_UNROLL
    for (int row = 0; row < Layout::rows; ++row) {
      Sum end = prefix;
      end.add(m_before[row], m_op);
      end.add(m_runs[row], m_op);
      T running = end.value();
      KOHORT_IMPL_UNROLL
      for (int i = (row + 1) * Layout::run - 1; i >= row * Layout::run; --i) {
        if (tile.valid(i)) tile[i] = running = static_cast<T>(running - tile[i]);
      }
    }
  }

 private:
  template <class Tile, class Visit>
  KOHORT_IMPL_FUNCTION static void for_each_in_row(const Tile& tile, int row, const Visit& visit) {
    if constexpr (Layout::rows == 1) {
      for_each_index(tile, visit);
    } else {
      KOHORT_IMPL_UNROLL
      for (int i = row * Layout::run; i < (row + 1) * Layout::run; ++i) {
        if (tile.valid(i)) visit(i);
      }
    }
  }

  const Op& m_op;
  /// Of the subgroup's items before each of the thread's runs.
  Sum m_before[Layout::rows];
  Sum m_runs[Layout::rows];
  Sum m_earlier_subgroups;
  Sum m_total;
};

/// Calls `visit(i, before, through)` as TileScan::apply does, and returns the total with the
/// prefix.
template <class T, class Op, class Team, class Tile, class Item, class Visit>
KOHORT_IMPL_FUNCTION Partial<T, Op> scan_tile(const Team& team, const Tile& tile, const Item& item,
                                              Partial<T, Op> prefix, const Op& op,
                                              const Visit& visit) {
  if constexpr (Team::threads == 1 && !Tile::layout_type::spans_subgroups) {
    require_callable<typename Team::backend_type, const Op, const T, const T>();
    for_each_index(tile, [&](int i) {
      const T before = prefix.value();
      prefix.add(static_cast<T>(item(i)), op);
      visit(i, before, prefix.value());
    });
  } else {
    const TileScan<T, typename Tile::layout_type, Op> scan(team, tile, item, op);
    scan.apply(tile, item, prefix, visit);
    prefix.add(scan.total(), op);
  }
  return prefix;
}

/// The combination of the values `item(i)` at the calling thread's valid positions.
template <class T, class Op, class Tile, class Item>
KOHORT_IMPL_FUNCTION Partial<T, Op> reduce_own(const Tile& tile, const Item& item, const Op& op) {
  Partial<T, Op> own;
  // Floating-point operations are slow to finish, and the compiler may not reorder them itself.
  constexpr int chains = 4;
  if constexpr (std::is_floating_point_v<T> && is_commutative<Op, T> && Tile::items % chains == 0) {
    if (tile.full()) {
      T sums[chains];
      KOHORT_IMPL_UNROLL
      for (int i = 0; i < chains; ++i) sums[i] = static_cast<T>(item(i));
      KOHORT_IMPL_UNROLL
      for (int first = chains; first < Tile::items; first += chains) {
        KOHORT_IMPL_UNROLL
        for (int i = 0; i < chains; ++i) add_in_order(op, sums[i], static_cast<T>(item(first + i)));
      }
      return Partial<T, Op>(static_cast<T>(op(op(sums[0], sums[1]), op(sums[2], sums[3]))));
    }
  }
  for_each_index(tile, [&](int i) { own.add(static_cast<T>(item(i)), op); });
  return KOHORT_IMPL_CAPTURED(own);
}

/// The combination of the values `item(i)` at a tile's valid positions.
template <class T, class Op, class Team, class Tile, class Item>
KOHORT_IMPL_FUNCTION Partial<T, Op> reduce_tile(const Team& team, const Tile& tile,
                                                const Item& item, const Op& op) {
  using Layout = typename Tile::layout_type;
  if constexpr (!is_commutative<Op, T> && (Layout::rows > 1 || Layout::spans_subgroups)) {
    return TileScan<T, Layout, Op>(team, tile, item, op).total();
  } else {
    require_callable<typename Team::backend_type, const Op, const T, const T>();
    const auto own = reduce_own<T>(tile, item, op);
    const auto group = team.subgroup();
    const int lanes = tile.full() ? group.size() : group.size_of(group.ballot(tile.valid(0)));
    const T total = reduce_first(group, own.value(), op, lanes);
    if constexpr (Team::subgroups == 1) {
      return {group.broadcast(total), lanes > 0};
    } else {
      const int groups = Layout::spans_subgroups
                             ? smaller(divide_up(tile.count(), group.width), Team::subgroups)
                             : Occupancy<Layout>::subgroups(tile);
      return combine_subgroups(team, total, group.elect(), groups, op).all;
    }
  }
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
