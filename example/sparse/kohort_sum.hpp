// SPDX-License-Identifier: Apache-2.0
#pragma once

// C = A + B with Kohort. A subgroup merges two rows, with one entry of each in a lane at a time. So
// rows may have any length, and memory is read and written in order. One pass counts, and one
// fills.

#include "rows.hpp"

namespace sparse {

template <class Exec, bool Fills>
struct MergeRows {
  using Teams = RowTeams<Exec>;
  using Group = typename Teams::Group;

  Matrix<Exec> a, b, c;

  KOKKOS_FUNCTION void operator()(const typename Teams::Member& member) const {
    const Group group = Teams::Plan::team(member).subgroup();
    Teams::for_rows(member, group, a.rows, [&](int row) {
      if constexpr (Group::width == 1) {
        merge_alone(row);
      } else {
        merge(group, row);
      }
    });
  }

  /// One lane is better off with branches, which a CPU predicts.
  KOKKOS_FUNCTION void merge_alone(int row) const {
    int a_at = a.offsets(row), b_at = b.offsets(row), c_at = Fills ? c.offsets(row) : 0;
    const int a_end = a.offsets(row + 1), b_end = b.offsets(row + 1);
    Entry x = entry(a, a_at, a_end, 0), y = entry(b, b_at, b_end, 0);
    for (; x.column != no_column || y.column != no_column; ++c_at) {
      const int order = x.column - y.column;
      if constexpr (Fills)
        put(c_at, order < 0 ? x : order > 0 ? y : Entry{x.column, x.value + y.value});
      if (order <= 0) x = entry(a, ++a_at, a_end, 0);
      if (order >= 0) y = entry(b, ++b_at, b_end, 0);
    }
    if constexpr (!Fills) c.offsets(row) = c_at;
  }

  KOKKOS_FUNCTION void merge(const Group& group, int row) const {
    int a_at = a.offsets(row), b_at = b.offsets(row), c_at = Fills ? c.offsets(row) : 0;
    const int a_end = a.offsets(row + 1), b_end = b.offsets(row + 1);
    while (a_at < a_end || b_at < b_end) {
      const Entry x = entry(a, a_at, a_end, group.lane()), y = entry(b, b_at, b_end, group.lane());
      // Up to the smaller of the last lane's columns, the lanes hold all that both rows have left.
      const int last = group.broadcast(Kokkos::min(x.column, y.column), Group::width - 1);
      const int limit = Kokkos::min(last, no_column - 1);
      const bool takes_x = x.column <= limit, takes_y = y.column <= limit;

      const int ys_before = lanes_before(group, y.column, x.column);
      const bool x_has_twin = group.shuffle(y.column, ys_before) == x.column && takes_x;
      const Kohort::LaneMask twins = group.ballot(x_has_twin);
      if constexpr (Fills) {
        const double twin = group.shuffle(y.value, ys_before);
        if (takes_x) {
          put(c_at + (group.lane() + ys_before - group.rank_among(twins)),
              {x.column, x_has_twin ? x.value + twin : x.value});
        }
        const int xs_before = lanes_before(group, x.column, y.column);
        const bool y_has_twin = group.shuffle(x.column, xs_before) == y.column;
        const int twins_before = group.rank_among(group.ballot(y_has_twin));
        if (takes_y && !y_has_twin) put(c_at + (group.lane() + xs_before - twins_before), y);
      }
      const int xs = group.size_of(group.ballot(takes_x)),
                ys = group.size_of(group.ballot(takes_y));
      a_at += xs;
      b_at += ys;
      c_at += xs + ys - group.size_of(twins);
    }
    if (!Fills && group.elect()) c.offsets(row) = c_at;
  }

  KOKKOS_FUNCTION static Entry entry(const Matrix<Exec>& matrix, int at, int end, int lane) {
    if (lane >= end - at) return {no_column, 0};
    return {matrix.column(at + lane), Fills ? matrix.value(at + lane) : 0};
  }

  /// How many lanes, the last aside, have a column before `key`. The columns rise with the lanes.
  KOKKOS_FUNCTION static int lanes_before(const Group& group, int column, int key) {
    int count = 0;
    for (int step = Group::width / 2; step > 0; step /= 2) {
      if (group.shuffle(column, count + step - 1) < key) count += step;
    }
    return count;
  }

  KOKKOS_FUNCTION void put(int place, const Entry& item) const {
    c.column(place) = item.column;
    c.value(place) = item.value;
  }
};

template <class Exec>
class KohortSum {
 public:
  KohortSum(const Exec& exec, const Matrix<Exec>& a, const Matrix<Exec>& b)
      : m_rows{exec}, m_a(a), m_b(b) {}

  void run(Matrix<Exec>& c) {
    const auto policy = RowTeams<Exec>::policy(m_rows.exec, c.rows);
    Kokkos::parallel_for("sparse::sum::count", policy, MergeRows<Exec, false>{m_a, m_b, c});
    const int entries = m_rows.place(c.offsets);
    set_size(c.column, entries);
    set_size(c.value, entries);
    Kokkos::parallel_for("sparse::sum::fill", policy, MergeRows<Exec, true>{m_a, m_b, c});
  }

 private:
  RowPlacer<Exec> m_rows;
  Matrix<Exec> m_a, m_b;
};

}  // namespace sparse
