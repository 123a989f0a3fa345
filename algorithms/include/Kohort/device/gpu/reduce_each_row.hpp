// SPDX-License-Identifier: Apache-2.0
#pragma once

// The segmented reduction of a small job on GPUs, with a team for each row. It takes far fewer
// steps before its first load than one that shares the items out evenly.

#include <Kohort/device/gpu/few_rows.hpp>
#include <Kohort/device/gpu/lane_sums.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Exec, class T, class Op, class Offsets, class Source, class Destination>
struct ReduceEachRowKernel {
  using Backend = BackendFor<Exec>;
  static constexpr int threads = 256;
  union Shared {
    SubgroupSlots<Backend, threads, int> verdicts;
    SubgroupSlots<Backend, threads, T> totals;
  };
  using Plan = Kohort::Plan<Exec, Shape<threads, 1>, SharedStep<Shared>>;
  Offsets rows;
  Source source;
  Destination destination;
  T initial;
  Op op;

  /// The teams' checks grow with the square of the rows, and one team may get all the items.
  static bool suits(const Offsets& rows) {
    return rows.rows <= few_rows / 8 && rows.count <= std::int64_t{131072 / sizeof(T)};
  }

  KOHORT_IMPL_FUNCTION void operator()(const typename Plan::member_type& member) const {
    require_callable<Backend, const Op, const T, const T>();
    const auto team = Plan::team(member);
    const auto group = team.subgroup();
    const Stretch row = rows[member.league_rank()];
    if (!check_few_rows(team, rows)) return;
    const auto length = static_cast<int>(row.end - row.begin);
    const int each = larger(divide_up(length, team.subgroups), +Backend::width);
    const int first = smaller(group.id() * each, length);
    const auto own = sum_in_lanes<T>(group, Backend::width, source + (row.begin + first),
                                     smaller(each, length - first), op);
    Partial<T, Op> total(initial);
    total.add(combine_subgroups(team, own.value(), group.elect(), divide_up(length, each), op).all,
              op);
    if (team.rank() == 0) write<Backend>(destination, member.league_rank(), total.value());
  }
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
