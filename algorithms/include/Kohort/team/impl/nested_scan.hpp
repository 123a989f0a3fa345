// SPDX-License-Identifier: Apache-2.0
#pragma once

// Scans of a loop body over a team's threads or a thread's vector lanes. Each returns the total. A
// call that is not final starts from the identity, and so gives the body's contribution.

#include <Kohort/common/stretch.hpp>
#include <Kohort/team/impl/nested_range.hpp>
#include <Kohort/team/impl/team_threads.hpp>
#include <Kohort/team/impl/vector_lanes.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Index, class Body, class T>
KOHORT_IMPL_FUNCTION T run_body(Index begin, Index end, const Body& body, T sum, bool is_final) {
  for (Index i = begin; i < end; ++i) body(Index{i}, sum, bool{is_final});
  return sum;
}

/// Each of the first `workers` threads takes the stretch that it is given.
template <class Member, class Index, class Body, class T, class Op>
KOHORT_IMPL_FUNCTION T scan_stretches(const TeamThreads<Member>& threads, int workers, Index begin,
                                      Index end, const Body& body, const T& identity,
                                      const Op& op) {
  if (threads.size() == 1) return run_body(begin, end, body, identity, true);
  const auto sums =
      threads.template combine<true>(run_body(begin, end, body, identity, false), workers, op);
  Partial<T, Op> start(identity);
  start.add(sums.before, op);
  run_body(begin, end, body, start.value(), true);
  return sums.all.value();
}

/// In each round a subgroup takes a few consecutive rows, with an index of each for each thread. So
/// accesses coalesce, the rows' reads overlap, and they share one exchange between subgroups.
template <class Member, class Range, class Body, class T, class Op>
KOHORT_IMPL_FUNCTION T scan_in_rounds(const TeamThreads<Member>& threads, const Range& range,
                                      const Body& body, const T& identity, const Op& op) {
  constexpr int most_rows = sizeof(T) <= 8 ? 4 : 1;
  const std::int64_t count = indices_in(range);
  T total = identity;
  KOHORT_IMPL_NO_UNROLL
  for (std::int64_t first = 0; first < count; first += most_rows * threads.size()) {
    const int left = clamp_count(count - first, most_rows * threads.size());
    int rows = 1;
    KOHORT_IMPL_UNROLL
    for (int row = 1; row < most_rows; ++row) rows += row * threads.size() < left ? 1 : 0;
    const int own = threads.unit_start() * (rows - 1) + threads.rank();
    const int step = threads.unit_size();
    const auto call = [&](int row, T& sum, bool is_final) KOHORT_IMPL_INLINE_LAMBDA {
      if (row < rows && own + row * step < left)
        body(index_at(range, first + (own + row * step)), sum, bool{is_final});
    };

    UninitializedArray<T, most_rows> sums;
    KOHORT_IMPL_UNROLL
    for (int row = 0; row < most_rows; ++row) {
      sums.value[row] = identity;
      call(row, sums.value[row], false);
    }
    T unit_total = identity;
    threads.with_subgroup([&](const auto& group) KOHORT_IMPL_INLINE_LAMBDA {
      KOHORT_IMPL_UNROLL
      for (int row = 0; row < most_rows; ++row) {
        if (row >= rows) continue;
        const auto near = threads.template within_unit<true>(group, sums.value[row], op);
        Partial<T, Op> before(unit_total);
        before.add(near.before, op);
        sums.value[row] = before.value();
        unit_total = static_cast<T>(op(unit_total, near.all.value()));
      }
    });
    const auto far = threads.template across_units<true>(unit_total, op);
    Partial<T, Op> start(total);
    start.add(far.before, op);
    total = static_cast<T>(op(total, far.all.value()));
    KOHORT_IMPL_UNROLL
    for (int row = 0; row < most_rows; ++row) {
      auto sum = static_cast<T>(op(start.value(), sums.value[row]));
      call(row, sum, true);
    }
  }
  return total;
}

/// Indices go to other threads than in Kokkos's own loops, so the team waits before and after.
template <OverThreads Range, class Body, class T, class Op>
KOHORT_IMPL_FUNCTION T nested_scan(const Range& range, const Body& body, const T& identity,
                                   const Op& op) {
  const auto threads = threads_of(member_in(range));
  const auto leave = [&](const T& total) KOHORT_IMPL_INLINE_LAMBDA {
    threads.barrier();
    return total;
  };
  threads.barrier();
  if constexpr (HoldsOwnStretch<Range>) {
    return leave(
        scan_stretches(threads, threads.size(), range.start, range.end, body, identity, op));
  } else if constexpr (TeamThreads<RangeMember<Range>>::template shuffles<T>) {
    return leave(scan_in_rounds(threads, range, body, identity, op));
  } else {
    const int workers = threads.template workers_for<T>(indices_in(range));
    const Stretch own = Stretch::part(indices_in(range), workers, threads.rank());
    return leave(scan_stretches(threads, workers, index_at(range, own.begin),
                                index_at(range, own.end), body, identity, op));
  }
}

template <class Backend, class Range, class Body, class T, class Op>
KOHORT_IMPL_FUNCTION T scan_in_lanes(const VectorLanes<Backend>& lanes, const Range& range,
                                     const Body& body, const T& identity, const Op& op) {
  const std::int64_t count = indices_in(range);
  const int lane = lanes.lane();
  T total = identity;
  lanes.barrier();
  KOHORT_IMPL_NO_UNROLL
  for (std::int64_t first = 0; first < count; first += lanes.size()) {
    const bool works = first + lane < count;
    T through = identity;
    if (works) body(index_at(range, first + lane), through, false);
    KOHORT_IMPL_UNROLL
    for (int distance = 1; distance < Backend::width; distance *= 2) {
      if (distance >= lanes.size()) continue;
      const T below = lanes.broadcast(through, larger(lane - distance, 0));
      if (lane >= distance) through = static_cast<T>(op(below, through));
    }
    through = static_cast<T>(op(total, through));
    const T before = lanes.broadcast(through, larger(lane - 1, 0));
    T sum = lane == 0 ? total : before;
    total = lanes.broadcast(through, lanes.size() - 1);
    if (works) body(index_at(range, first + lane), sum, true);
  }
  lanes.barrier();
  return total;
}

/// For lanes that cannot exchange sums: each works out the total, and one makes the final calls.
/// Kokkos's loops end with the lanes waiting for one another.
template <class Range, class Body, class T>
KOHORT_IMPL_FUNCTION T scan_in_one_lane(const Range& range, const Body& body, const T& identity) {
  using Index = RangeIndex<Range>;
  T total = run_body(range.start, range.end, body, identity, false);
  Kokkos::parallel_for(range, [](Index) {});
  Kokkos::parallel_for(range, [&](Index i) {
    if (i == range.start) run_body(range.start, range.end, body, identity, true);
  });
  return total;
}

template <OverLanes Range, class Body, class T, class Op>
KOHORT_IMPL_FUNCTION T nested_scan(const Range& range, const Body& body, const T& identity,
                                   [[maybe_unused]] const Op& op) {
  using Backend = BackendOf<RangeMember<Range>>;
  if constexpr (!Backend::is_gpu) {
    return run_body(range.start, range.end, body, identity, true);
  } else if constexpr (Backend::width > 1 && moves_as_bytes<T>) {
    const int lanes = Backend::vector_length(member_in(range));
    if (lanes == 1) return run_body(range.start, range.end, body, identity, true);
    if constexpr (Backend::has_varying_width) {
      require_subgroups(member_in(range));
      if (lanes > Backend::width) return scan_in_one_lane(range, body, identity);
    }
    return scan_in_lanes(VectorLanes<Backend>(lanes), range, body, identity, op);
  } else {
    return scan_in_one_lane(range, body, identity);
  }
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
