// SPDX-License-Identifier: Apache-2.0
#pragma once

// The segmented reduction on GPUs. Each subgroup has an equal share of the path, and reduces the
// rows that begin in it, with more lanes to a row the longer its neighbours are. A row that
// reaches far beyond its share is cut into pieces, and the last subgroup to finish one combines
// them. None waits for another. If many rows are alike, they are taken in turn instead, each by the
// same few lanes, and a few rows of moderate length each get the same number of subgroups.

#include <Kohort/device/gpu/each_row.hpp>
#include <Kohort/device/gpu/row_survey.hpp>
#include <Kohort/device/gpu/search_together.hpp>
#include <Kohort/device/impl/row_path.hpp>
#include <Kohort/impl/updates.hpp>
#include <Kohort/subgroup_scan.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Exec, class T, class Op>
class GpuSegmentedReduce {
  using Backend = BackendFor<Exec>;
  using Sum = Partial<T, Op>;
  static constexpr int threads = 256;
  static constexpr int width = Backend::width;
  /// A subgroup reads so many items in the time that it takes to combine pieces.
  static constexpr int least_long = larger<int>(256 * width / sizeof(T), 256);
  using FewRows = EachRow<Backend, T, threads>;

 public:
  struct Shares {
    int count;
    /// In each share.
    std::int64_t steps;
    /// Each share's piece of a row that began before it, and of one that begins in it.
    T* pieces;
    T* starts;
    /// At a row's first entry in `pieces`, how many are done. They start and end as zeros.
    std::uint64_t* done;

    KOHORT_IMPL_FUNCTION std::int64_t first_step(std::int64_t share) const { return share * steps; }
  };

  template <class Offsets, class Source, class Destination>
  struct Kernel {
    using Plan = KernelPlan<Exec, Shape<threads, 1>, SharedStep<typename FewRows::Shared>,
                            ResidentTeams<(sizeof(T) <= 32 ? 4 : 0)>>;
    Offsets rows;
    Shares shares;
    FewRows each_row;
    RowSurvey<Exec> survey;
    /// For each of many rows that are alike.
    int log2_lanes_each;
    Source source;
    Destination destination;
    T initial;
    Op op;

    KOHORT_IMPL_FUNCTION void operator()(const typename Plan::member_type& member) const {
      require_callable<Backend, const Op, const T, const T>();
      const auto team = Plan::team(member);
      const auto group = team.subgroup();
      if constexpr (FewRows::takes_sums) {
        if (each_row.teams() != 0) {
          if (typename FewRows::Part part{}; each_row.find_part(team, rows, part))
            return reduce_part(team, part);
          team.barrier();
        }
      }
      if (!rows_are_valid(team, rows)) return;
      if (survey.found_alike(team)) {
        // With a constant, the loop over tiny rows takes far fewer steps.
        return log2_lanes_each == 0 ? reduce_in_turn(team, 0)
                                    : reduce_in_turn(team, log2_lanes_each);
      }
      const int share = member.league_rank() * team.subgroups + group.id();
      if (share >= shares.count) return;
      const std::int64_t first = search_together(group, 0, rows.rows, [&](std::int64_t row) {
        return steps_before(rows, row) < shares.first_step(share);
      });
      const std::int64_t next =
          reduce_rows(group, first, rows.start(0) + shares.first_step(share + 1));
      const bool may_start = shares.steps > least_long && next < rows.rows;
      KOHORT_IMPL_NO_UNROLL
      for (int side = first == 0 ? 1 : 0; side < (may_start ? 2 : 1); ++side)
        reduce_piece(group, share, side == 0 ? first - 1 : next);
    }

    KOHORT_IMPL_FUNCTION void deliver(std::int64_t row, const Sum& sum) const {
      Sum total(initial);
      total.add(sum, op);
      write<Backend>(destination, row, total.value());
    }

    template <class Team>
    KOHORT_IMPL_FUNCTION void reduce_part(const Team& team,
                                          const typename FewRows::Part& part) const {
      Sum sum = sum_in_lanes<T>(team.subgroup(), width, source + part.first, part.count, op);
      const bool leads = part.number == 0 && team.subgroup().elect();
      if (each_row.cuts_rows())
        FewRows::add_parts(team, part, T(sum.value()), 1, leads ? threads : 0, sum, op);
      if (leads && part.row < rows.rows) deliver(part.row, sum);
    }

    /// This needs no search, and the device reads memory in order.
    template <class Team>
    KOHORT_IMPL_FUNCTION void reduce_in_turn(const Team& team, int log2_lanes) const {
      const std::int64_t step = std::int64_t{team.member().league_size()} * threads >> log2_lanes;
      // The next row's offsets stay in their own type, as widening them would wait for the load.
      const auto offset = [&](std::int64_t row) {
        return read<Backend>(rows.offsets, smaller(row, rows.rows));
      };
      std::int64_t row =
          (std::int64_t{team.member().league_rank()} * threads + team.rank()) >> log2_lanes;
      auto begin = offset(row);
      auto end = offset(row + 1);
      KOHORT_IMPL_NO_UNROLL
      for (; row - (team.rank() >> log2_lanes) < rows.rows; row += step) {
        const auto items = source + static_cast<std::int64_t>(begin);
        const auto length = static_cast<int>(end - begin);
        begin = offset(row + step);
        end = offset(row + step + 1);
        const Sum sum = sum_in_lanes<T>(team.subgroup(), 1 << log2_lanes, items, length, op);
        if (row < rows.rows && team.rank() % (1U << log2_lanes) == 0) deliver(row, sum);
      }
    }

    /// The rows from `first` on whose start and number add up to less than `end`, but for one
    /// that is cut. Returns the row after them.
    template <class Group>
    KOHORT_IMPL_FUNCTION std::int64_t reduce_rows(const Group& group, std::int64_t first,
                                                  std::int64_t end) const {
      const auto lanes_row = [&](std::int64_t from) {
        return rows[smaller(from + group.lane(), rows.rows - 1)];
      };
      Stretch next = lanes_row(first);
      KOHORT_IMPL_NO_UNROLL
      for (int taken = width; taken == width; first += taken) {
        const Stretch own = next;
        const std::int64_t row = first + group.lane();
        const bool takes =
            row < rows.rows && own.begin + row < end && own.end + row - end <= least_long;
        taken = group.size_of(group.ballot(takes));
        if (taken == 0) break;
        if (taken == width) next = lanes_row(first + width);
        const int length = takes ? static_cast<int>(own.end - own.begin) : 0;
        const int items = reduce(group, length);
        if (taken == width && items <= 16 * width) {
          // The next rows are probably as short.
          const std::int64_t after = group.broadcast(own.end, width - 1);
          prefetch_lines<Backend>(source, {after, clamp_count(rows.count - after, items)},
                                  group.lane(), width);
        }
        const int log2_lanes = log2_lanes_for(items, taken);
        if (log2_lanes == 0) {
          const Sum sum = sum_in_lanes<T>(group, 1, source + own.begin, length, op);
          if (takes) deliver(row, sum);
          continue;
        }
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
      return first;
    }

    /// Each lane gets about four to eight of a row's items, or fewer if lanes would be idle.
    KOHORT_IMPL_FUNCTION static int log2_lanes_for(int items, int taken) {
      const int log2_rows = highest_bit(2U * taken - 1);
      const int log2_width = highest_bit(unsigned{width});
      return smaller(larger(highest_bit(items | 1U) - 2, log2_width) - log2_rows, log2_width);
    }

    /// The share's piece of the row, if that is cut. A short start belongs to the next piece.
    template <class Group>
    KOHORT_IMPL_FUNCTION void reduce_piece(const Group& group, std::int64_t share,
                                           std::int64_t row) const {
      const Stretch items = rows[row];
      if (items.end - items.begin <= least_long) return;
      const std::int64_t step_to_item = rows.start(0) - row;
      const std::int64_t first = (items.begin - step_to_item) / shares.steps + 1;
      const std::int64_t last = (items.end - 1 - step_to_item) / shares.steps;
      const std::int64_t edge = shares.first_step(first) + step_to_item;
      const int starts = edge - items.begin > least_long ? 1 : 0;
      if (items.end - edge <= least_long || share < first - starts || share > last) return;
      const std::int64_t begin =
          share == first - starts ? items.begin : shares.first_step(share) + step_to_item;
      const std::int64_t end = smaller(shares.first_step(share + 1) + step_to_item, items.end);
      const Sum piece =
          sum_in_lanes<T>(group, width, source + begin, static_cast<int>(end - begin), op);
      std::uint64_t earlier = 0;
      if (group.elect()) {
        (share < first ? shares.starts : shares.pieces)[share] = piece.value();
        Kokkos::memory_fence();
        earlier = Backend::template atomic_fetch<AddUpdate>(shares.done + first, std::uint64_t{1});
      }
      group.barrier();
      if (static_cast<std::int64_t>(group.broadcast(earlier)) != last - first + starts) return;
      Kokkos::memory_fence();
      const Sum rest = sum_in_lanes<T>(group, width, cursor<Backend>(shares.pieces + first),
                                       static_cast<int>(last - first + 1), op);
      if (!group.elect()) return;
      shares.done[first] = 0;
      Sum sum;
      if (starts != 0) sum.add(shares.starts[first - 1], op);
      sum.add(rest, op);
      deliver(row, sum);
    }
  };

  GpuSegmentedReduce(const Context<Exec>& context, Arena& arena, std::int64_t rows,
                     std::int64_t count)
      : m_context(context), m_survey(arena, rows, count) {
    m_shares.steps = steps_each(rows, rows + count);
    m_shares.count = static_cast<int>(divide_up(rows + count, m_shares.steps));
    // Longer shares save no memory, or fewer rows would need more of it.
    const std::int64_t most_shares = divide_up(rows + count, steps_each(0, rows + count));
    m_shares.pieces = arena.take<T>(most_shares);
    m_shares.starts = arena.take<T>(m_shares.steps > least_long ? most_shares : 0);
    m_shares.done =
        fits_zeros() ? context.zeros->status : arena.take<std::uint64_t>(m_shares.count);
  }

  template <class Offsets, class Source, class Destination>
  void run(const Offsets& rows, const Source& source, const Destination& destination,
           const T& initial, const Op& op) const {
    // A thread reads that much in the time that sharing the items out would take.
    const FewRows each_row(rows.rows, rows.count, 512);
    if (!fits_zeros()) set_to_zero(m_context, m_shares.done, m_shares.count);
    m_survey.run(m_context, rows);
    // A lane gets one or two batches of a mean row's loads.
    const std::uint64_t batches = rows.count / rows.rows / (sizeof(T) <= 8 ? 8 : 4);
    const int log2_lanes = smaller(highest_bit(batches | 1U), highest_bit(unsigned{width}));
    // Unless rows are tiny, a team gets few of them. More teams then even out their loads.
    const std::int64_t in_turn = m_survey.limit == 0 || log2_lanes == 0
                                     ? 0
                                     : smaller(divide_up(rows.rows << log2_lanes, threads),
                                               2 * teams_that_fill(m_context, threads));
    const int teams = larger(divide_up(m_shares.count, threads / width), each_row.teams());
    launch_teams(
        m_context, "reduce", larger<std::int64_t>(teams, in_turn),
        Kernel<Offsets, Source, Destination>{rows, m_shares, each_row, m_survey, log2_lanes, source,
                                             destination, initial, op});
  }

 private:
  /// A large device runs 4,096 subgroups at once, or as many lanes in narrower ones. Where each
  /// team checks all the rows, half as many are quicker until the items take longer than that.
  static std::int64_t steps_each(std::int64_t rows, std::int64_t steps) {
    constexpr int most = Zeros::status_words;
    const std::int64_t least =
        rows > few_rows / 4 && rows <= few_rows ? clamp_count(divide_up(steps, most / 2), 256) : 0;
    const std::int64_t narrow =
        larger<std::int64_t>(divide_up(steps, most * larger(32 / width, 1)), 2048);
    return larger<std::int64_t>(
        smaller(divide_up(steps, most), smaller<std::int64_t>(narrow, 1 << 28)),
        larger<std::int64_t>(least, 64));
  }

  bool fits_zeros() const { return m_shares.count <= Zeros::status_words; }

  const Context<Exec>& m_context;
  RowSurvey<Exec> m_survey;
  Shares m_shares{};
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
