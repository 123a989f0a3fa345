// SPDX-License-Identifier: Apache-2.0
#pragma once

// The segmented reduction on CPUs. Each worker takes an equal part of the path; the calling thread
// then completes the rows that cross from one part to the next.

#include <Kohort/device/cpu/reduce.hpp>
#include <Kohort/device/impl/row_path.hpp>
#include <Kohort/thread/search.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Exec, class T, class Op>
class CpuSegmentedReduce {
  using Sum = Partial<T, Op>;

  struct Edges {
    /// The first row that ends in the part, or -1, and the part's items of it.
    std::int64_t row;
    Sum head;
    /// The items after the last row that ends there.
    Sum tail;
  };

 public:
  CpuSegmentedReduce(const Context<Exec>& context, Arena& arena, std::int64_t rows,
                     std::int64_t count)
      : m_context(context),
        m_workers(workers_for(context, rows + count)),
        m_edges(arena.take<Edges>(m_workers)) {}

  template <class Offsets, class Source, class Destination>
  void run(const Offsets& rows, const Source& source, const Destination& destination,
           const T& initial, const Op& op) const {
    each_index(m_context, "rows", rows.rows, rows);
    if (rows.faults.any()) return;
    const auto sum_of = [&](const Stretch& items) {
      return reduce_stretch<T>(
          items, [&](std::int64_t i) { return read<CpuBackend>(source, i); }, op, source);
    };
    const auto put = [&](std::int64_t row, const Sum& sum) {
      Sum total(initial);
      total.add(sum, op);
      write<CpuBackend>(destination, row, total.value());
    };
    const auto point = [&](std::int64_t steps) {
      const auto ends_before = [&](std::int64_t row) {
        return steps_before_end(rows, row) < steps;
      };
      return PathPoint::at(rows, steps, partition_point<std::int64_t>(0, rows.rows, ends_before));
    };
    const auto reduce_part = [&](int worker, const Stretch& part) {
      const PathPoint begin = point(part.begin);
      const PathPoint end = point(part.end);
      if (begin.row == end.row) {
        m_edges[worker] = {-1, {}, sum_of({begin.item, end.item})};
        return;
      }
      const Sum head = sum_of({begin.item, rows.start(begin.row + 1)});
      for (std::int64_t row = begin.row + 1; row < end.row; ++row) put(row, sum_of(rows[row]));
      m_edges[worker] = {begin.row, head, sum_of({rows.start(end.row), end.item})};
    };
    each_part(m_context, "reduce", m_workers, steps_before_end(rows, rows.rows - 1) + 1,
              reduce_part);

    Sum open;
    for (int worker = 0; worker < m_workers; ++worker) {
      const Edges& edges = m_edges[worker];
      if (edges.row >= 0) {
        open.add(edges.head, op);
        put(edges.row, std::exchange(open, Sum()));
      }
      open.add(edges.tail, op);
    }
  }

 private:
  const Context<Exec>& m_context;
  int m_workers;
  Edges* m_edges;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
