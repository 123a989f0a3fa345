// SPDX-License-Identifier: Apache-2.0
#pragma once

// A check of many rows that also tells the next kernel whether none is far above their mean.

#include <Kohort/device/gpu/few_rows.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Exec>
struct RowSurvey {
  using Backend = BackendFor<Exec>;
  static constexpr int threads = 256;
  static constexpr std::int64_t team_rows = std::int64_t{8} * threads;
  static_assert(team_rows <= few_rows);
  static constexpr int most_teams = 1024;
  /// None where the rows are so few that the next kernel checks them.
  int teams;
  /// Whether each team's rows are alike: none has more than `limit` items.
  int* verdicts;
  /// Zero if the rows are too long to be left whole.
  int limit;

  template <class Offsets>
  struct Kernel {
    using Plan =
        KernelPlan<Exec, Shape<threads, 1>, SharedStep<SubgroupSlots<Backend, threads, int>>>;
    Offsets rows;
    int* verdicts;
    int limit;

    KOHORT_IMPL_FUNCTION void operator()(const typename Plan::member_type& member) const {
      const auto team = Plan::team(member);
      bool are_alike = true;
      KOHORT_IMPL_NO_UNROLL
      for (std::int64_t first = member.league_rank() * team_rows; first < rows.rows;
           first += member.league_size() * team_rows) {
        // The last batch overlaps the one before it, so that all are full.
        are_alike &= check_own(smaller(first, rows.rows - team_rows) + team.rank());
      }
      const bool verdict = holds_in_team(team, are_alike);
      if (team.rank() == 0) verdicts[member.league_rank()] = verdict ? 1 : 0;
    }

    /// Returns whether the thread's rows are alike. In 64 bits the tests would outlast the loads of
    /// narrower offsets.
    KOHORT_IMPL_FUNCTION bool check_own(std::int64_t first) const {
      using Given = decltype(+read<Backend>(rows.offsets, 0));
      using Offset = std::conditional_t<sizeof(Given) < 8, Given, std::int64_t>;
      using Length = std::make_unsigned_t<Offset>;
      const auto own = rows.offsets + first;
      auto lowest = static_cast<Offset>(read<Backend>(own, 0));
      auto highest = lowest;
      Length longest = 0;
      bool are_forward = true;
      KOHORT_IMPL_UNROLL
      for (int row = 0; row < team_rows; row += threads) {
        const auto begin = static_cast<Offset>(read<Backend>(own, row));
        const auto end = static_cast<Offset>(read<Backend>(own, row + 1));
        lowest = smaller(lowest, begin);
        highest = larger(highest, end);
        longest = larger(longest, static_cast<Length>(end) - static_cast<Length>(begin));
        are_forward &= begin <= end;
      }
      if (!are_forward || !rows.is_valid({lowest, highest})) {
        KOHORT_IMPL_NO_UNROLL
        for (int row = 0; row < team_rows; row += threads) rows(first + row);
      }
      return longest <= static_cast<Length>(limit);
    }
  };

  RowSurvey(Arena& arena, std::int64_t rows, std::int64_t count)
      : teams(rows <= few_rows ? 0 : clamp_count(divide_up(rows, team_rows), most_teams)),
        verdicts(arena.take<int>(teams)),
        limit(teams == 0 || count / rows > 128 * Backend::width
                  ? 0
                  : larger(static_cast<int>(count / rows) * 2, 32)) {}

  template <class Offsets>
  void run(const Context<Exec>& context, const Offsets& rows) const {
    launch_teams(context, "rows", teams, Kernel<Offsets>{rows, verdicts, limit});
  }

  /// For a later kernel. It uses scratch as `holds_in_team` does.
  template <class Team>
  KOHORT_IMPL_FUNCTION bool found_alike(const Team& team) const {
    if (limit == 0) return false;
    bool are_alike = true;
    KOHORT_IMPL_UNROLL
    for (int first = 0; first < most_teams; first += Team::threads)
      are_alike &= verdicts[smaller(first + team.rank(), teams - 1)] != 0;
    return holds_in_team(team, are_alike);
  }
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
