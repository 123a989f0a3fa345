// SPDX-License-Identifier: Apache-2.0
#pragma once

// The segmented reduction on GPUs. Each subgroup has an equal share of the path, and reduces the
// rows that begin in it, with more lanes to a row the longer its neighbours are. A row of several
// shares is cut into pieces, and the last subgroup to finish one combines them. None waits for
// another.

#include <Kohort/device/gpu/few_rows.hpp>
#include <Kohort/device/gpu/lane_sums.hpp>
#include <Kohort/device/gpu/search_together.hpp>
#include <Kohort/device/impl/row_path.hpp>
#include <Kohort/impl/updates.hpp>
#include <Kohort/subgroup_scan.hpp>
#include <Kohort/thread/search.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Exec, class T, class Op>
class GpuSegmentedReduce {
  using Backend = BackendFor<Exec>;
  using Sum = Partial<T, Op>;
  static constexpr int threads = 256;
  static constexpr int width = Backend::width;

 public:
  struct Shares {
    std::int64_t count;
    /// Each has 2^`log2_steps` steps.
    int log2_steps;
    /// The first row that begins in each share or later. If null, the rows are few and unchecked.
    std::int64_t* first_rows;
    /// Each share's piece of a long row that began before it.
    T* pieces;
    /// At a long row's first piece, how many are done. They start and end as zeros.
    std::uint64_t* done;

    KOHORT_IMPL_FUNCTION std::int64_t first_step(std::int64_t share) const {
      return share << log2_steps;
    }
    KOHORT_IMPL_FUNCTION bool is_long(const Stretch& row) const {
      return row.end - row.begin > first_step(4);
    }
  };

  /// The first indices each prepare a share. The others check a few rows.
  template <class Offsets>
  struct Prepare {
    static constexpr int rows_each = 4;
    Offsets rows;
    Shares shares;

    KOHORT_IMPL_FUNCTION void operator()(std::int64_t i) const {
      if (i < shares.count) {
        shares.done[i] = 0;
        shares.first_rows[i] = partition_point<std::int64_t, 4>(
            0, rows.rows,
            [&](std::int64_t row) { return steps_before(rows, row) < shares.first_step(i); });
        return;
      }
      const std::int64_t first = (i - shares.count) * rows_each;
      bool are_valid = true;
      KOHORT_IMPL_UNROLL
      for (int row = 0; row < rows_each; ++row)
        are_valid &= rows.is_valid(rows[smaller(first + row, rows.rows - 1)]);
      KOHORT_IMPL_NO_UNROLL
      for (auto row = first; !are_valid && row < smaller(first + rows_each, rows.rows); ++row)
        rows(row);
    }
  };

  template <class Offsets, class Source, class Destination>
  struct Kernel {
    using Plan =
        Kohort::Plan<Exec, Shape<threads, 1>, SharedStep<SubgroupSlots<Backend, threads, int>>,
                     ResidentTeams<(sizeof(T) <= 8 ? 5 : 0)>>;
    Offsets rows;
    Shares shares;
    Source source;
    Destination destination;
    T initial;
    Op op;

    KOHORT_IMPL_FUNCTION void operator()(const typename Plan::member_type& member) const {
      require_callable<Backend, const Op, const T, const T>();
      const auto team = Plan::team(member);
      const auto group = team.subgroup();
      if (shares.first_rows == nullptr ? !check_few_rows(team, rows) : rows.faults.any()) return;
      const std::int64_t share = std::int64_t{member.league_rank()} * team.subgroups + group.id();
      if (share >= shares.count) return;
      const std::int64_t first = shares.first_rows != nullptr
                                     ? shares.first_rows[share]
                                     : search_together(group, 0, rows.rows, [&](std::int64_t row) {
                                         return steps_before(rows, row) < shares.first_step(share);
                                       });
      if (first != 0) reduce_piece(group, share, first - 1);
      reduce_rows(group, first, rows.start(0) + shares.first_step(share + 1));
    }

    KOHORT_IMPL_FUNCTION void deliver(std::int64_t row, const Sum& sum) const {
      Sum total(initial);
      total.add(sum, op);
      write<Backend>(destination, row, total.value());
    }

    /// The rows from `first` on whose start and number add up to less than `end`, but for a long
    /// one.
    template <class Group>
    KOHORT_IMPL_FUNCTION void reduce_rows(const Group& group, std::int64_t first,
                                          std::int64_t end) const {
      const auto lanes_row = [&](std::int64_t from) {
        return rows[smaller(from + group.lane(), rows.rows - 1)];
      };
      Stretch next = lanes_row(first);
      KOHORT_IMPL_NO_UNROLL
      for (int taken = width; taken == width; first += width) {
        const Stretch own = next;
        const std::int64_t row = first + group.lane();
        const bool takes = row < rows.rows && own.begin + row < end && !shares.is_long(own);
        taken = group.size_of(group.ballot(takes));
        if (taken == 0) return;
        if (taken == width) next = lanes_row(first + width);
        const int length = takes ? static_cast<int>(own.end - own.begin) : 0;
        const int log2_lanes = log2_lanes_for(reduce(group, length), taken);
        KOHORT_IMPL_NO_UNROLL
        for (int done = 0; done < taken; done += width >> log2_lanes) {
          const int holder = done + (group.lane() >> log2_lanes);
          const Sum sum =
              sum_in_lanes<T>(group, 1 << log2_lanes, source + group.broadcast(own.begin, holder),
                              group.broadcast(length, holder), op);
          if (holder < taken && group.lane() % (1U << log2_lanes) == 0)
            deliver(first + holder, sum);
        }
      }
    }

    /// Each lane gets about four to eight of a row's items, or fewer if lanes would be idle.
    KOHORT_IMPL_FUNCTION static int log2_lanes_for(int items, int taken) {
      const int log2_rows = highest_bit(2U * taken - 1);
      const int log2_width = highest_bit(unsigned{width});
      return smaller(larger(highest_bit(items | 1U) - 2, log2_width) - log2_rows, log2_width);
    }

    /// The share's piece of the row, if that is long. The first piece reaches back to its start.
    template <class Group>
    KOHORT_IMPL_FUNCTION void reduce_piece(const Group& group, std::int64_t share,
                                           std::int64_t row) const {
      const Stretch items = rows[row];
      const std::int64_t step_to_item = rows.start(0) - row;
      const std::int64_t first = ((items.begin - step_to_item) >> shares.log2_steps) + 1;
      const std::int64_t last = (items.end - 1 - step_to_item) >> shares.log2_steps;
      if (!shares.is_long(items) || share > last) return;
      const std::int64_t begin =
          share == first ? items.begin : shares.first_step(share) + step_to_item;
      const std::int64_t end = smaller(shares.first_step(share + 1) + step_to_item, items.end);
      const Sum piece =
          sum_in_lanes<T>(group, width, source + begin, static_cast<int>(end - begin), op);
      std::uint64_t earlier = 0;
      if (group.elect()) {
        shares.pieces[share] = piece.value();
        Kokkos::memory_fence();
        earlier = Backend::template atomic_fetch<AddUpdate>(shares.done + first, std::uint64_t{1});
      }
      group.barrier();
      if (static_cast<std::int64_t>(group.broadcast(earlier)) != last - first) return;
      Kokkos::memory_fence();
      const Sum sum = sum_in_lanes<T>(group, width, cursor<Backend>(shares.pieces + first),
                                      static_cast<int>(last - first + 1), op);
      if (!group.elect()) return;
      shares.done[first] = 0;
      deliver(row, sum);
    }
  };

  GpuSegmentedReduce(const Context<Exec>& context, Arena& arena, std::int64_t rows,
                     std::int64_t count)
      : m_context(context), m_shares{0, 8, nullptr, nullptr, context.zeros->status} {
    // Short shares spread a small job over the device, and long ones spare a large job searches.
    const auto shares = [&] { return divide_up(rows + count, m_shares.first_step(1)); };
    while (m_shares.log2_steps < 11 && shares() > Zeros::status_words) ++m_shares.log2_steps;
    m_shares.count = shares();
    m_shares.pieces = arena.take<T>(m_shares.count);
    m_prepares = rows > few_rows || m_shares.count > Zeros::status_words;
    if (!m_prepares) return;
    m_shares.first_rows = arena.take<std::int64_t>(m_shares.count);
    m_shares.done = arena.take<std::uint64_t>(m_shares.count);
  }

  template <class Offsets, class Source, class Destination>
  void run(const Offsets& rows, const Source& source, const Destination& destination,
           const T& initial, const Op& op) const {
    if (m_prepares) {
      each_index(m_context, "rows",
                 m_shares.count + divide_up(rows.rows, Prepare<Offsets>::rows_each),
                 Prepare<Offsets>{rows, m_shares});
    }
    launch_teams(
        m_context, "reduce", divide_up(m_shares.count, threads / width),
        Kernel<Offsets, Source, Destination>{rows, m_shares, source, destination, initial, op});
  }

 private:
  const Context<Exec>& m_context;
  Shares m_shares;
  bool m_prepares = false;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
