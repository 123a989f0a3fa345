// SPDX-License-Identifier: Apache-2.0
#pragma once

// The pattern of C = A B with Kohort. A row of C is the union of the rows of B that A's row names.
// A subgroup gathers it in a hash set. If that fills up, a whole team marks the row's columns in a
// window of bits instead, which it moves along until none is left.

#include <Kohort/atomic.hpp>
#include <Kohort/device/segmented_sort.hpp>
#include <Kohort/team/hash_set.hpp>

#include "rows.hpp"

namespace sparse {

template <class Exec>
struct ProductData {
  Matrix<Exec> a, b, c;
  Vector<Exec, int> long_rows;
  Kokkos::View<int, typename Exec::memory_space> long_count;
};

/// Counts each row's columns and lists the rows that overflow, or else fills in the other rows.
template <class Exec, bool Fills>
struct ShortRows : ProductData<Exec> {
  using Teams = RowTeams<Exec>;
  using Group = typename Teams::Group;
  static constexpr int capacity = 4096 / (Teams::subgroups > 1 ? Teams::subgroups : 2);

  Kohort::ScratchHashSet<int> room{capacity, Teams::subgroups};

  KOKKOS_FUNCTION void operator()(const typename Teams::Member& member) const {
    const Group group = Teams::Plan::team(member).subgroup();
    const auto table = room.for_subgroup(member, group);
    Teams::for_rows(member, group, this->a.rows, [&](int row) {
      if constexpr (Fills) {
        const Kokkos::pair place(this->c.offsets(row), this->c.offsets(row + 1));
        if (place.second - place.first > capacity) return;
        const auto set = table.shrunk(3 * (place.second - place.first));
        gather(group, row, set);
        set.copy_to(Kokkos::subview(this->c.column, place));
      } else {
        const int count = gather(group, row, table.shrunk(2 * products(group, row)));
        if (!group.elect()) return;
        this->c.offsets(row) = count;
        if (count < 0) this->long_rows(Kohort::atomic_fetch_inc(this->long_count.data())) = row;
      }
    });
  }

  /// A bound on the row's columns.
  KOKKOS_FUNCTION std::int64_t products(const Group& group, int row) const {
    const auto &a = this->a, &b = this->b;
    int sum = 0;  // The rows of B are distinct, so this is at most B's entries.
    for (std::int64_t i = a.offsets(row) + std::int64_t{group.lane()}; i < a.offsets(row + 1);
         i += Group::width)
      sum += b.offsets(a.column(i) + 1) - b.offsets(a.column(i));
    return Kohort::reduce(group, sum);
  }

  /// Returns the number of the row's columns, or -1 if the set has no room for them.
  template <class Set>
  KOKKOS_FUNCTION int gather(const Group& group, int row, const Set& set) const {
    const auto &a = this->a, &b = this->b;
    const int end = a.offsets(row + 1);
    int added = 0;
    for (int at = a.offsets(row), batch = 0; at < end; at += batch) {
      // Each lane looks up one row of B, and then all go through those rows together.
      batch = Kokkos::min(end - at, +Group::width);
      const int k = a.column(at + Kokkos::min(group.lane(), batch - 1));
      const int own_start = b.offsets(k), own_length = b.offsets(k + 1) - own_start;
      for (int lane = 0; lane < batch; ++lane) {
        const int start = group.broadcast(own_start, lane);
        const int length = group.broadcast(own_length, lane);
        bool is_full = false;
        for (int i = group.lane(); i < length && !is_full; i += Group::width) {
          const Kohort::Insertion result = set.try_insert(b.column(start + i));
          added += result == Kohort::Insertion::added ? 1 : 0;
          is_full = result == Kohort::Insertion::full;
        }
        if (group.any(is_full)) return -1;
      }
    }
    return Kohort::reduce(group, added);
  }
};

/// Counts or fills in the listed rows.
template <class Exec, bool Fills>
struct LongRows : ProductData<Exec> {
  using Teams = RowTeams<Exec>;
  using Team = typename Teams::Plan::team_type;
  static constexpr int words = 4096;

  Kohort::ScratchArray<unsigned> window{words};
  Kohort::ScratchArray<int> tally{2};

  KOKKOS_FUNCTION void operator()(const typename Teams::Member& member) const {
    const auto team = Teams::Plan::team(member);
    unsigned* bits = window.view(member).data();
    int* found = tally.view(member).data();
    int* next = found + 1;
    const int used_words = Kokkos::min(+words, this->b.columns / 32 + 1);
    for (int i = member.league_rank(); i < this->long_count(); i += member.league_size()) {
      const int row = this->long_rows(i);
      if (team.rank() == 0) *found = 0;
      for (int first = 0; first != no_column; first = *next) {
        team.barrier();
        for (int word = team.rank(); word < used_words; word += team.size()) bits[word] = 0;
        if (team.rank() == 0) *next = no_column;
        team.barrier();
        mark(team.subgroup(), row, first, bits, found, next);
        team.barrier();
      }
      if (!Fills && team.rank() == 0) this->c.offsets(row) = *found;
    }
  }

  /// Takes the columns in the window from `first` on, and lowers `*next` to the first beyond it.
  KOKKOS_FUNCTION void mark(const typename Teams::Group& group, int row, int first, unsigned* bits,
                            int* found, int* next) const {
    const auto &a = this->a, &b = this->b, &c = this->c;
    for (std::int64_t i = a.offsets(row) + std::int64_t{group.id()}; i < a.offsets(row + 1);
         i += Teams::subgroups) {
      const int k = a.column(i);
      for (std::int64_t j = b.offsets(k) + std::int64_t{group.lane()}; j < b.offsets(k + 1);
           j += group.size()) {
        const int column = b.column(j);
        if (column < first) continue;
        if (column - first >= 32 * words) {
          Kohort::atomic_min(next, column);
          break;
        }
        unsigned* word = bits + (column - first) / 32;
        const unsigned bit = 1U << (column - first) % 32;
        if ((Kokkos::atomic_load(word) & bit) != 0) continue;
        if ((Kokkos::atomic_fetch_or(word, bit) & bit) != 0) continue;
        [[maybe_unused]] const int place = Kohort::atomic_fetch_inc(found);
        if constexpr (Fills) c.column(c.offsets(row) + place) = column;
      }
    }
  }
};

template <class Exec>
class KohortProduct {
 public:
  KohortProduct(const Exec& exec, const Matrix<Exec>& a, const Matrix<Exec>& b)
      : m_rows{exec},
        m_a(a),
        m_b(b),
        m_long_rows(uninitialized_vector<Exec, int>("long rows", a.rows)) {}

  /// Sets the offsets of C's rows, as Kokkos Kernels' symbolic phase does. Returns C's entries.
  int count(const Matrix<Exec>& c) {
    Kokkos::deep_copy(m_rows.exec, m_long_count, 0);
    run_pass<false>(c);
    return m_rows.place(c.offsets);
  }

  /// Then sets the columns.
  void fill(Matrix<Exec>& c, int entries) {
    set_size(c.column, entries);
    run_pass<true>(c);
    Kohort::segmented_sort(m_rows.workspace, c.offsets, c.column);
  }

 private:
  template <bool Fills>
  void run_pass(const Matrix<Exec>& c) {
    using Teams = RowTeams<Exec>;
    const ProductData<Exec> data{m_a, m_b, c, m_long_rows, m_long_count};
    const ShortRows<Exec, Fills> short_rows{data};
    Kokkos::parallel_for("sparse::product::short_rows",
                         Teams::policy(m_rows.exec, c.rows, short_rows.room), short_rows);
    // The teams share out the list, so the host need not wait to learn its length.
    const LongRows<Exec, Fills> long_rows{data};
    const int teams =
        std::min(c.rows, std::max(m_rows.exec.concurrency() / Teams::Plan::threads, 1));
    Kokkos::parallel_for(
        "sparse::product::long_rows",
        Teams::Plan::league_policy(m_rows.exec, teams, long_rows.window, long_rows.tally),
        long_rows);
  }

  RowPlacer<Exec> m_rows;
  Matrix<Exec> m_a, m_b;
  Vector<Exec, int> m_long_rows;
  Kokkos::View<int, typename Exec::memory_space> m_long_count{"long count"};
};

}  // namespace sparse
