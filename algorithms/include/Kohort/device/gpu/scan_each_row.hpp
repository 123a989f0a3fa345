// SPDX-License-Identifier: Apache-2.0
#pragma once

// The segmented scan of a few rows on GPUs, each by its own subgroups.

#include <Kohort/device/gpu/each_row.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// If some row is bad or long, it prepares the scan in tiles instead, by calling `find` for each of
/// its tiles and one more. Otherwise it makes the first of `find.first_rows` negative.
template <class Exec, class T, class Op, class Find, class Source, class Destination>
struct ScanEachRowKernel {
  using Backend = BackendFor<Exec>;
  using Sum = Partial<T, Op>;
  static constexpr int threads = 256;
  using Rows = EachRow<Backend, T, threads>;
  using Plan = KernelPlan<Exec, Shape<threads, 1>, SharedStep<typename Rows::Shared>>;
  Rows each_row;
  Find find;
  Source source;
  Destination destination;
  Sum initial;
  Op op;
  bool is_inclusive;

  KOHORT_IMPL_FUNCTION void operator()(const typename Plan::member_type& member) const {
    require_callable<Backend, const Op, const T, const T>();
    const auto team = Plan::team(member);
    const auto group = team.subgroup();
    const int thread = member.league_rank() * threads + team.rank();
    typename Rows::Part part{};
    if (!each_row.find_part(team, find.rows, part)) {
      for (std::int64_t i = thread; i <= find.tiles; i += member.league_size() * threads) find(i);
      return;
    }
    if (thread == 0) find.first_rows[0] = -1;
    Sum running = initial;
    if (each_row.cuts_rows()) {
      const int needed = (part.number + 1) * part.each < part.length ? part.count : 0;
      const Sum own = sum_in_lanes<T>(group, group.width, source + part.first, needed, op);
      Rows::add_parts(team, part, own.value(), 0, part.count == 0 ? 0 : part.number, running, op);
    }
    scan_part(group, source + part.first, destination + part.first, part.count, running);
  }

  template <class Group>
  KOHORT_IMPL_FUNCTION void scan_part(const Group& group, const Source& from, const Destination& to,
                                      int count, Sum running) const {
    constexpr int items = clamp_count(31 / sizeof(T), 3) + 1;
    KOHORT_IMPL_NO_UNROLL
    for (int done = 0; done < count; done += items * Group::width) {
      const int first = done + group.lane() * items;
      const int lanes = smaller(divide_up(count - done, items), Group::width);
      UninitializedArray<T, items> own;
      KOHORT_IMPL_UNROLL
      for (int i = 0; i < items; ++i)
        own.value[i] = static_cast<T>(read<Backend>(from, smaller(first + i, count - 1)));
      // In place, another lane may write the last item.
      group.barrier();
      KOHORT_IMPL_UNROLL
      for (int i = 1; i < items; ++i) {
        own.value[i] = first + i < count ? static_cast<T>(op(own.value[i - 1], own.value[i]))
                                         : own.value[i - 1];
      }
      const T through = scan_lanes(group, own.value[items - 1], op, lanes);
      Sum before = running;
      before.add({group.shuffle_up(through, 1), group.lane() > 0 && group.lane() < lanes}, op);
      running.add(group.broadcast(through, lanes - 1), op);
      KOHORT_IMPL_UNROLL
      for (int i = 0; i < items; ++i) {
        if (first + i >= count) break;
        Sum sum = before;
        if (is_inclusive) {
          sum.add(own.value[i], op);
        } else if (i != 0) {
          sum.add(own.value[larger(i - 1, 0)], op);
        }
        write<Backend>(to, first + i, sum.value());
      }
    }
  }
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
