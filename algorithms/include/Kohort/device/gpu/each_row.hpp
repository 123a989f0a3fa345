// SPDX-License-Identifier: Apache-2.0
#pragma once

// Giving each of a few rows the same number of subgroups. That takes far fewer steps before the
// first load than sharing the items out evenly, but suits no long row.

#include <Kohort/device/gpu/few_rows.hpp>
#include <Kohort/device/gpu/lane_sums.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// For teams of `Threads`, whose sums have type `T`.
template <class Backend, class T, int Threads>
class EachRow {
  static constexpr int width = Backend::width;
  static constexpr int subgroups = Threads / width;

 public:
  /// Larger sums would take too much scratch.
  static constexpr bool takes_sums = sizeof(T) <= 64;
  union Shared {
    SubgroupSlots<Backend, Threads, int> verdicts;
    SubgroupSlots<Backend, Threads, std::conditional_t<takes_sums, T, int>> totals;
  };

  /// A subgroup's share of a row, or of none if `row` is beyond the last.
  struct Part {
    int row;
    int number;
    std::int64_t first;
    int count;
    /// The items of the row, and of each of its parts but the last.
    int length;
    int each;
  };

  /// The rows share as many threads as a large device runs at once, and a thread may get
  /// `thread_bytes`. Many short rows need less than a subgroup each.
  EachRow(std::int64_t rows, std::int64_t count, int thread_bytes) {
    if (!takes_sums || rows > few_rows || (rows > few_rows / 4 && count < 16 * rows)) return;
    const int most = smaller(floor_power_of_two(131072 / rows), Threads);
    const auto items = static_cast<int>(thread_bytes / sizeof(T));
    // Parts of under two items a thread do not repay their meeting, unless no row can then be long.
    const std::int64_t wanted =
        larger(count / rows / 2, count <= most * items ? divide_up(count, items) : 0);
    int lanes = width;
    while (lanes < smaller<std::int64_t>(wanted, most)) lanes *= 2;
    // Rows that fill the device take as long as their reading does, so they may be longer.
    m_longest =
        larger(lanes * items, rows < 256 ? 0 : clamp_count(count / rows * 2, 4 * lanes * items));
    m_log2_parts = highest_bit(static_cast<unsigned>(lanes / width));
    if (count <= rows * m_longest) m_teams = divide_up(static_cast<int>(rows), Threads / lanes);
  }

  /// None if the rows are not even considered.
  KOHORT_IMPL_FUNCTION int teams() const { return m_teams; }
  KOHORT_IMPL_FUNCTION int longest() const { return m_longest; }

  /// False if some row is bad or long. It uses scratch as `holds_in_team` does.
  template <class Team, class Offsets>
  KOHORT_IMPL_FUNCTION bool find_part(const Team& team, const Offsets& rows, Part& part) const {
    const int id = team.subgroup().id();
    part.row = (team.member().league_rank() * subgroups + id) >> m_log2_parts;
    part.number = id & ((1 << m_log2_parts) - 1);
    const Stretch items = part.row < rows.rows ? rows[part.row] : Stretch{0, 0};
    if (judge_few_rows(team, rows, m_longest) != RowVerdict::short_rows) return false;
    const auto length = static_cast<int>(items.end - items.begin);
    const int each = larger(((length - 1) >> m_log2_parts) + 1, width);
    const int before = smaller(part.number * each, length);
    part.first = items.begin + before;
    part.count = smaller(each, length - before);
    part.length = length;
    part.each = each;
    return true;
  }

  KOHORT_IMPL_FUNCTION bool cuts_rows() const { return m_log2_parts != 0; }

  /// Adds the totals of the row's parts from `begin` to `end` to `sum`. All threads call, and the
  /// first lane of each subgroup gives its `own`.
  template <class Team, class Op>
  KOHORT_IMPL_FUNCTION static void add_parts(const Team& team, const Part& part, const T& own,
                                             int begin, int end, Partial<T, Op>& sum,
                                             const Op& op) {
    const auto group = team.subgroup();
    T* totals = shared_of<Shared>(team).totals.value + (group.id() - part.number);
    team.barrier();
    if (group.elect() && part.count != 0) totals[part.number] = own;
    team.barrier();
    for (int i = begin; i < end && i * part.each < part.length; ++i) sum.add(totals[i], op);
  }

 private:
  int m_teams = 0;
  int m_log2_parts = 0;
  int m_longest = 0;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
