// SPDX-License-Identifier: Apache-2.0
#pragma once

// Binning a short View on GPUs in one launch, in which each team reads all the keys. The first
// teams count the keys that go before each, which is its place. The others each count a stretch of
// bins, for their offsets.

#include <Kohort/device/composed/radix_bin.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Exec, class Job>
struct RankBinKernel {
  using Backend = BackendFor<Exec>;
  using Key = typename BinKeys<Job>::Key;
  static constexpr int most_keys = 6144;
  struct Shared {
    SubgroupSlots<Backend, RankShares::threads, int> verdicts;
    int parts[RankShares::threads];
    Key keys[most_keys];
  };
  using Plan = KernelPlan<Exec, Shape<RankShares::threads, 1>, SharedStep<Shared>>;
  Job job;
  RankShares shares;
  int key_teams;

  /// Up to about 256 comparisons for each thread of the device, this is quicker than more launches.
  /// A bin costs as much as 64, and one more for each 64 keys.
  static bool suits(const Context<Exec>& context, const Job& job) {
    const std::int64_t comparisons = std::int64_t{256} * context.exec.concurrency();
    return job.count <= most_keys &&
           job.bins < (comparisons - job.count * job.count) / (job.count / 64 + 64);
  }

  static void run(const Context<Exec>& context, const Job& job) {
    const RankShares shares(context, job.count);
    const int key_teams = divide_up(static_cast<int>(job.count), shares.items());
    launch_teams(context, "ranks", key_teams + divide_up(job.bins + 1, RankShares::threads),
                 RankBinKernel{job, shares, key_teams});
  }

  KOHORT_IMPL_FUNCTION void operator()(const typename Plan::member_type& member) const {
    using Item = typename BinKeys<Job>::Item;
    const auto team = Plan::team(member);
    auto& shared = shared_of<Shared>(team);
    const BinKeys<Job> keys{job.keys, static_cast<Key>(job.bins), job.faults, {}};
    const auto count = static_cast<int>(job.count);
    int first_bad = count;
    copy_in_batches<Item>(
        team, 0, count, [&](int i) { return read<Backend>(job.keys, i); },
        [&](int i, Item item) {
          shared.keys[i] = keys.key_of(item);
          if (keys.is_bad(item)) first_bad = smaller(first_bad, i);
        });
    const auto group = team.subgroup();
    first_bad = combine_subgroups<true>(team, reduce(group, first_bad, Min{}), group.elect(),
                                        team.subgroups, Min{})
                    .all.value();
    if (first_bad != count) {
      if (team.rank() == 0) job.faults.record(first_bad);
      return;
    }
    if (member.league_rank() >= key_teams) return find_offsets(team, shared);
    const int item = smaller(shares.item(team), count - 1);
    const int place = shares.add_parts(
        team, shares.count_before(team, shared.keys, 0, count, shared.keys[item], item, Less{}),
        shared.parts);
    if (shares.part(team) == 0 && item == shares.item(team))
      write<Backend>(job.permutation, place, item);
  }

  /// A thread to a bin.
  template <class Team>
  KOHORT_IMPL_FUNCTION void find_offsets(const Team& team, Shared& shared) const {
    const Key first = (team.member().league_rank() - key_teams) * Team::threads;
    shared.parts[team.rank()] = 0;
    team.barrier();
    int earlier = 0;
    for (int i = team.rank(); i < job.count; i += Team::threads) {
      const Key key = shared.keys[i];
      earlier += key < first ? 1 : 0;
      if (key - first < Team::threads) Backend::increment(shared.parts + (key - first));
    }
    earlier = combine_threads(team, earlier, Team::threads, Plus{}).all.value();
    const auto own = combine_threads(team, shared.parts[team.rank()], Team::threads, Plus{});
    if (team.rank() != 0) earlier += own.before.value();
    if (first + team.rank() <= job.bins) write<Backend>(job.offsets, first + team.rank(), earlier);
  }
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
