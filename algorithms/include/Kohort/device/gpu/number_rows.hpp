// SPDX-License-Identifier: Apache-2.0
#pragma once

// Sorting short rows of numbers on GPUs. A subgroup takes a batch of rows, the longest first, and
// sorts as many at a time as its registers hold.

#include <Kohort/device/gpu/row_network.hpp>
#include <Kohort/device/impl/row_offsets.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// A narrower subgroup does not hold a short row, nor a lane its share of larger values.
template <class Backend, class Data, class Compare>
inline constexpr bool takes_number_rows = Backend::width >= 32 &&
                                          has_radix_order<typename Data::Key, Compare> &&
                                          sizeof(typename Data::Value) <= 8;

/// Leaves rows of more than `Longest` items as they are.
template <class Exec, class Data, class Offsets, class Order, int Longest>
struct NumberRowsKernel {
  using Backend = BackendFor<Exec>;
  static constexpr int threads = 128;
  static constexpr int width = Backend::width;
  static constexpr int items = 16;
  static_assert(Longest <= width * items);
  struct Shared {
    std::uint32_t words[threads * (items + 1)];
  };
  using Plan = KernelPlan<Exec, Shape<threads, 1>, SharedStep<Shared>,
                          ResidentTeams<(sizeof(typename Data::Key) <= 4 ? 8 : 6)>>;
  using Group = typename Plan::team_type::subgroup_type;
  template <int Items>
  using Rows = RowNetwork<Items, Group, Data, Order>;
  Offsets rows;
  Data data;
  /// A subgroup's rows, up to one for each lane.
  int batch;

  /// Full batches leave the fewest lanes idle. A small job is quicker on more subgroups, as long as
  /// each has the items to fill its registers.
  static void launch(const Context<Exec>& context, const Offsets& rows, const Data& data) {
    const std::int64_t wanted = larger(rows.rows * width / context.exec.concurrency(),
                                       rows.rows * width * items / (rows.count + 1));
    const int batch = clamp_count(wanted, width - 1) + 1;
    launch_teams(context, "short", divide_up(rows.rows, batch * threads / width),
                 NumberRowsKernel{rows, data, batch});
  }

  KOHORT_IMPL_FUNCTION void operator()(const typename Plan::member_type& member) const {
    if (rows.faults.any()) return;
    const auto team = Plan::team(member);
    const Group group = team.subgroup();
    const std::int64_t row =
        (std::int64_t{member.league_rank()} * team.subgroups + group.id()) * batch + group.lane();
    const Stretch own = group.lane() < batch && row < rows.rows ? rows[row] : Stretch{0, 0};
    const std::int64_t length = own.end - own.begin;
    const bool sorts = length > 1 && length <= Longest;
    const int taken = group.size_of(group.ballot(sorts));
    if (taken == 0) return;
    Tile<int, Layout<Backend, width, 1, Blocked>> turns(group.lane(), width);
    turns[0] = group.lane() - (sorts ? static_cast<int>(length) * width : 0);
    Chunk<int, NoValues, 1, Group, Less>::sort_in_registers(group, turns, {});
    std::uint32_t* scratch = shared_of<Shared>(team).words + group.id() * width * (items + 1);

    bool is_hard = false;
    KOHORT_IMPL_NO_UNROLL
    for (int done = 0; done < taken;) {
      const int longest = length_of(group.broadcast(turns[0], done));
      const unsigned log2_items = log2_items_for(longest);
      const int log2_lanes = highest_bit(((longest - 1U) >> log2_items) * 2 + 1);
      const int place = done + (group.lane() >> log2_lanes);
      const int turn = group.broadcast(turns[0], place < taken ? place : done);
      const Data pairs = row_at(group.broadcast(own.begin, turn & (width - 1)));
      const int count = place < taken ? length_of(turn) : 0;
      if (log2_items == 2) {
        is_hard = Rows<4>{group, pairs, count, log2_lanes, scratch}.sort(is_hard);
      } else if (log2_items == 3) {
        is_hard = Rows<8>{group, pairs, count, log2_lanes, scratch}.sort(is_hard);
      } else {
        is_hard = Rows<items>{group, pairs, count, log2_lanes, scratch}.sort(is_hard);
      }
      done += width >> log2_lanes;
    }
  }

  /// Fewer items to a lane take more shuffles, but reach memory in longer pieces. Without values,
  /// that does not repay a second lane.
  KOHORT_IMPL_FUNCTION static unsigned log2_items_for(int longest) {
    if (!has_values<typename Data::Value> && longest > 4 && longest <= 8) return 3;
    return longest <= 16 ? 2 : (longest <= 64 ? 3 : 4);
  }

  /// A turn is a row's lane, less `width` times its length.
  KOHORT_IMPL_FUNCTION static int length_of(int turn) {
    return static_cast<int>(static_cast<unsigned>(width - 1 - turn) / width);
  }

  /// Left to the compiler, each access would add `first` again.
  KOHORT_IMPL_FUNCTION Data row_at(std::int64_t first) const {
    Data row = data + first;
    row.keys.first = Backend::unhoisted(row.keys.first);
    if constexpr (has_values<typename Data::Value>)
      row.values.first = Backend::unhoisted(row.values.first);
    return KOHORT_IMPL_CAPTURED(row);
  }
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
