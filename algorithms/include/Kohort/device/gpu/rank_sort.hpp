// SPDX-License-Identifier: Apache-2.0
#pragma once

// The sort of short Views on GPUs, or of their rows. In each launch, or level, every item finds its
// place in a group of sorted runs, and moves there in the other copy. The first level's runs are
// single keys, which are counted. Later levels search all of a group's runs at once.
//
// Under a comparator that is no strict weak order, two items may claim one place. The last team of
// a level notices, brings the level's input home, and stops the sort.

#include <Kohort/common/seams.hpp>
#include <Kohort/device/gpu/radix_probe.hpp>
#include <Kohort/device/gpu/rank_rows.hpp>
#include <Kohort/device/gpu/scratch_copies.hpp>
#include <Kohort/device/gpu/ticket.hpp>
#include <Kohort/device/impl/sort_data.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// The twin of InRadixOrder.
template <class Key, class Compare>
struct InComparatorsOrder {
  static constexpr bool is_sure = KeyTraits<Key, Compare>::is_sure_order;
  Compare compare;

  KOHORT_IMPL_FUNCTION Key probe(const Key& key) const { return key; }
};

/// `Rows` is NoValues, or RowOffsets of few rows.
template <class Exec, class Data, class Order, class Rows>
struct RankLevelKernel {
  using Backend = BackendFor<Exec>;
  using Key = typename Data::Key;
  using Probe = decltype(std::declval<const Order&>().probe(std::declval<const Key&>()));
  static constexpr int most_counted = smaller(floor_power_of_two(16384 / sizeof(Probe)), 2048);
  struct Shared {
    SubgroupSlots<Backend, RankShares::threads, std::uint64_t> totals;
    std::int64_t arrival;
    int parts[RankShares::threads];
    UninitializedArray<Probe, most_counted> probes;
  };
  using Plan = KernelPlan<Exec, Shape<RankShares::threads, 1>, SharedStep<Shared>>;
  Data from;
  Data to;
  Rows rows;
  Order order;
  RankShares shares;
  Zeros* zeros;
  int count;
  /// No item moves to this place or beyond.
  int room;
  /// The items of a run, and of a group.
  int run;
  int group;
  bool leaves_home;
  bool is_last_level;

  KOHORT_IMPL_FUNCTION std::uint64_t* claims() const { return zeros->status; }
  KOHORT_IMPL_FUNCTION std::uint64_t& stopped() const { return zeros->status[16]; }

  KOHORT_IMPL_FUNCTION void operator()(const typename Plan::member_type& member) const {
    const auto team = Plan::team(member);
    auto& shared = shared_of<Shared>(team);
    if constexpr (has_values<Rows>) {
      const RowVerdict verdict = judge_few_rows(team, rows, longest_ranked_row);
      if (verdict == RowVerdict::short_rows && run == 1) {
        rank_rows(team, from, rows, order, member.league_rank() * shares.items(), shares.items(),
                  shared.probes.value);
      }
      if (verdict != RowVerdict::long_row) return;
    }
    const bool is_stopped = !Order::is_sure && stopped() != 0;
    if (!is_stopped) move_items(team, shared);
    if (Order::is_sure && !(is_last_level && leaves_home)) return;
    if (!is_last_to_arrive(team, &zeros->arrivals, shared.arrival)) return;

    const bool is_torn = !Order::is_sure && *claims() != 0;
    if (leaves_home ? is_last_level && !is_torn : is_torn)
      copy(team, leaves_home ? to : from, leaves_home ? from : to);
    if constexpr (!Order::is_sure) {
      team.barrier();
      if (team.rank() != 0) return;
      *claims() = 0;
      stopped() = (is_stopped || is_torn) && !is_last_level ? 1 : 0;
    }
  }

  template <class Team>
  KOHORT_IMPL_FUNCTION void move_items(const Team& team, Shared& shared) const {
    const int item = smaller(shares.item(team), count - 1);
    const int first = item - item % group;
    const Key key = from.keys[item];
    Stretch near{first, smaller(first + group, count)};
    if (run == 1) {
      copy_in_batches<Probe>(
          team, 0, static_cast<int>(near.end) - first,
          [&](int i) { return order.probe(from.keys[first + i]); },
          [&](int i, const Probe& probe) { shared.probes.value[i] = probe; });
    }
    if constexpr (has_values<Rows>) {
      const Stretch row = row_around(rows, item);
      near = {larger(near.begin, row.begin), smaller(near.end, row.end)};
    }
    team.barrier();

    const auto begin = static_cast<int>(near.begin);
    const auto end = static_cast<int>(near.end);
    const int before =
        run == 1 ? shares.count_before(team, shared.probes.value, begin - first, end - first,
                                       order.probe(key), item - first, order.compare)
                 : search_runs(shares.part(team), first, begin, end, order.probe(key), item);
    const int place = begin + shares.add_parts(team, before, shared.parts);
    [[maybe_unused]] std::uint64_t claim = 0;
    if (shares.part(team) == 0 && item == shares.item(team) && place < room) {
      if constexpr (moves_keys<Data>) to.keys[place] = key;
      if constexpr (has_values<typename Data::Value>) to.values[place] = from.values[item];
      claim = seam_hash(place, 1) ^ seam_hash(item, 1);
    }
    if constexpr (!Order::is_sure) {
      claim = reduce(team.subgroup(), claim, BitXor{});
      claim =
          combine_subgroups<true>(team, claim, team.subgroup().elect(), team.subgroups, BitXor{})
              .all.value();
      if (team.rank() == 0 && claim != 0) Kokkos::atomic_xor(claims(), claim);
    }
  }

  /// The keys from `begin` to `end` that go before `own`, in this part's runs of the group.
  KOHORT_IMPL_FUNCTION int search_runs(int part, int first, int begin, int end, const Probe& own,
                                       int item) const {
    constexpr int at_once = sizeof(Key) <= 8 ? 4 : 2;
    const int stride = shares.parts() * run;
    int before = 0;
    KOHORT_IMPL_NO_UNROLL
    for (first += part * run; first < end; first += at_once * stride) {
      int passed[at_once];
      int ends[at_once];
      KOHORT_IMPL_UNROLL
      for (int i = 0; i < at_once; ++i) {
        passed[i] = larger(first + i * stride, begin);
        ends[i] = smaller(first + i * stride + run, end);
        const bool is_own = passed[i] <= item && item < ends[i];
        if (is_own) before += item - passed[i];
        // A search with nothing to do looks at the item itself, and stays.
        if (is_own || passed[i] >= ends[i]) passed[i] = ends[i] = item + 1;
        before -= passed[i];
      }
      KOHORT_IMPL_NO_UNROLL
      for (int step = 1 << highest_bit(static_cast<unsigned>(run)); step != 0; step >>= 1) {
        UninitializedArray<Probe, at_once> probes;
        KOHORT_IMPL_UNROLL
        for (int i = 0; i < at_once; ++i)
          probes.value[i] = order.probe(from.keys[smaller(passed[i] + step, ends[i]) - 1]);
        KOHORT_IMPL_UNROLL
        for (int i = 0; i < at_once; ++i) {
          if (ends[i] <= item ? !order.compare(own, probes.value[i])
                              : static_cast<bool>(order.compare(probes.value[i], own)))
            passed[i] = smaller(passed[i] + step, ends[i]);
        }
      }
      KOHORT_IMPL_UNROLL
      for (int i = 0; i < at_once; ++i) before += passed[i];
    }
    return before;
  }

  template <class Team>
  KOHORT_IMPL_FUNCTION void copy(const Team& team, const Data& source, const Data& target) const {
    if constexpr (moves_keys<Data>) copy_between(team, source.keys, target.keys, count);
    if constexpr (has_values<typename Data::Value>)
      copy_between(team, source.values, target.values, count);
  }
};

/// Longer keys leave no room in scratch to count a team's items.
template <class Key>
inline constexpr bool can_rank_sort = sizeof(Key) <= 64;

/// Whether this sort is quicker than one that makes `passes` radix passes, each of which leaves
/// most of the device idle. On an H200 that holds up to about 30,000 keys for each pass, and 85,000
/// in all.
template <class Exec>
bool suits_rank_sort(const Context<Exec>& context, std::int64_t count, int passes) {
  return count <=
         smaller<std::int64_t>(
             std::int64_t{context.exec.concurrency()} * smaller(2 * passes, 5) / 16, 1 << 17);
}

/// Where the first `count` items go, if not home. It needs a sure order.
template <class Data>
struct FirstItems {
  Data to;
  int count = 0;
};

/// The last team copies a single level's result home. Otherwise the levels are two or four.
template <class Exec, class Data, class Order, class Rows = NoValues>
void rank_sort(const Context<Exec>& context, const Data& data, const Data& spare,
               std::int64_t length, const Order& order, const Rows& rows = {},
               const FirstItems<Data>& first = {}) {
  using Kernel = RankLevelKernel<Exec, Data, Order, Rows>;
  const auto count = static_cast<int>(length);
  // Counting takes as long as two launches at about 128 comparisons for each thread of the device.
  const int counted =
      smaller(larger(floor_power_of_two(std::size_t{128} * context.exec.concurrency() / count),
                     RankShares::most_items),
              Kernel::most_counted);
  const int levels = count <= counted ? 1 : (count <= 32 * counted ? 2 : 4);
  // Four levels have up to eight runs to a group, which two threads search in one go.
  const RankShares shares = levels == 4 ? RankShares() : RankShares(context, count);
  int group = levels == 1 ? counted : RankShares::most_items;
  while (group < counted && group * (levels == 2 ? 16 : 512) < count) group *= 2;
  int ways = 1;
  while (group * (levels == 4 ? ways * ways * ways : ways) < count) ++ways;

  for (int level = 0, run = 1; level < levels; ++level, run = group, group *= ways) {
    const bool leaves_home = level % 2 == 0;
    Kernel kernel{leaves_home ? data : spare,
                  leaves_home ? spare : data,
                  rows,
                  order,
                  shares,
                  context.zeros,
                  count,
                  count,
                  run,
                  group,
                  leaves_home,
                  level == levels - 1};
    if (kernel.is_last_level && first.count != 0) {
      kernel.to = first.to;
      kernel.room = first.count;
      kernel.leaves_home = false;
    }
    launch_teams(context, "ranks", divide_up(count, shares.items()), kernel);
  }
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
