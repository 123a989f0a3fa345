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
  static constexpr int threads = RankShares::threads;
  static constexpr int most_keys = 6144;
  static constexpr int most_bins_each = 15;
  struct Shared {
    SubgroupSlots<Backend, threads, int> verdicts;
    int parts[threads];
    union {
      Key keys[most_keys];
      int counts[most_bins_each * threads];
    };
  };
  using Plan = KernelPlan<Exec, Shape<threads, 1>, SharedStep<Shared>>;
  Job job;
  RankShares shares;
  int key_teams;
  /// For each thread of the other teams. It is odd, so that they meet in no bank.
  int bins_each;

  /// Up to about 256 comparisons for each thread of the device, this is quicker than more launches.
  /// A bin costs as much as 8, and one more for each 1,024 keys.
  static bool suits(const Context<Exec>& context, const Job& job) {
    const std::int64_t comparisons = std::int64_t{256} * context.exec.concurrency();
    return job.count <= most_keys &&
           job.bins < (comparisons - job.count * job.count) / (job.count / 1024 + 8);
  }

  static void run(const Context<Exec>& context, const Job& job) {
    const RankShares shares(context, job.count);
    const int key_teams = divide_up(static_cast<int>(job.count), shares.items());
    const int bins_each = clamp_count(job.bins / (128 * threads), most_bins_each) | 1;
    launch_teams(context, "ranks", key_teams + divide_up(job.bins + 1, bins_each * threads),
                 RankBinKernel{job, shares, key_teams, bins_each});
  }

  KOHORT_IMPL_FUNCTION void operator()(const typename Plan::member_type& member) const {
    const auto team = Plan::team(member);
    auto& shared = shared_of<Shared>(team);
    if (member.league_rank() >= key_teams) return find_offsets(team, shared);
    if (!read_keys(team, [&](int i, Key key) { shared.keys[i] = key; })) return;
    const auto count = static_cast<int>(job.count);
    const int item = smaller(shares.item(team), count - 1);
    const int place = shares.add_parts(
        team, shares.count_before(team, shared.keys, 0, count, shared.keys[item], item, Less{}),
        shared.parts);
    if (shares.part(team) == 0 && item == shares.item(team))
      write<Backend>(job.permutation, place, item);
  }

  /// Calls `take(index, key)` for each, and then has a barrier. False if one is bad.
  template <class Team, class Take>
  KOHORT_IMPL_FUNCTION bool read_keys(const Team& team, const Take& take) const {
    using Item = typename BinKeys<Job>::Item;
    const BinKeys<Job> keys{job.keys, static_cast<Key>(job.bins), job.faults, {}};
    const auto count = static_cast<int>(job.count);
    int first_bad = count;
    copy_in_batches<Item>(
        team, 0, count, [&](int i) { return read<Backend>(job.keys, i); },
        [&](int i, Item item) {
          take(i, keys.key_of(item));
          if (keys.is_bad(item)) first_bad = smaller(first_bad, i);
        });
    const auto group = team.subgroup();
    first_bad = combine_subgroups<true>(team, reduce(group, first_bad, Min{}), group.elect(),
                                        team.subgroups, Min{})
                    .all.value();
    if (first_bad != count && team.rank() == 0) job.faults.record(first_bad);
    return first_bad == count;
  }

  template <class Team>
  KOHORT_IMPL_FUNCTION void find_offsets(const Team& team, Shared& shared) const {
    const int stretch = bins_each * threads;
    const Key first = (team.member().league_rank() - key_teams) * stretch;
    int* own = shared.counts + team.rank() * bins_each;
    for (int i = 0; i < bins_each; ++i) own[i] = 0;
    team.barrier();
    int earlier = 0;
    const auto count = [&](int, Key key) {
      earlier += key < first ? 1 : 0;
      if (key - first < static_cast<Key>(stretch))
        Backend::increment(shared.counts + (key - first));
    };
    if (!read_keys(team, count)) return;
    int total = 0;
    for (int i = 0; i < bins_each; ++i) total += own[i];
    earlier = combine_threads(team, earlier, threads, Plus{}).all.value();
    const auto totals = combine_threads(team, total, threads, Plus{});
    if (team.rank() != 0) earlier += totals.before.value();
    for (int i = 0; i < bins_each; ++i) {
      const int keys = own[i];
      own[i] = earlier;
      earlier += keys;
    }
    team.barrier();
    for (int i = team.rank(); i < stretch && first + i <= job.bins; i += threads)
      write<Backend>(job.offsets, first + i, shared.counts[i]);
  }
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
