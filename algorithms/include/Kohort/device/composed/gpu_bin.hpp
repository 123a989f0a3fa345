// SPDX-License-Identifier: Apache-2.0
#pragma once

// The choice among a GPU's ways to bin. Atomics are the quickest for keys that are nearly in order
// and spread over many bins, but ten times slower than a radix sort for others. A sample tells
// which.

#include <Kohort/common/seams.hpp>
#include <Kohort/device/composed/rank_bin.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// Sets `*suit_atomics` to 1 or 0. Atomics are quick if a subgroup's counters share a few cache
/// lines, and different subgroups' do not.
template <class Exec, class Job>
struct SampleBinsKernel {
  using Backend = BackendFor<Exec>;
  static constexpr int threads = 256;
  struct Shared {
    SubgroupSlots<Backend, threads, int> totals;
    std::int64_t keys[threads];
  };
  using Plan = KernelPlan<Exec, Shape<threads, 1>, SharedStep<Shared>>;
  Job job;
  std::int64_t* suit_atomics;

  KOHORT_IMPL_FUNCTION void operator()(const typename Plan::member_type& member) const {
    constexpr int others = 8;
    const auto team = Plan::team(member);
    auto& shared = shared_of<Shared>(team);
    const auto at = static_cast<std::int64_t>(seam_hash(team.rank(), 1) % (job.count - others));
    const auto key = [&](int i) {
      return static_cast<std::int64_t>(read<Backend>(job.keys, at + i));
    };
    const std::int64_t own = key(0);
    const auto is_close = [&](std::int64_t other) {
      return static_cast<std::uint64_t>(other) - own + 16 <= 32;
    };
    bool has_neighbour = false;
    KOHORT_IMPL_UNROLL
    for (int i = 1; i <= others; ++i) has_neighbour |= is_close(key(i));
    shared.keys[team.rank()] = own;
    team.barrier();
    int clashes = 0;
    for (int i = 1; i <= others && !Job::is_dropped(own); ++i)
      clashes += is_close(shared.keys[(team.rank() + i) % threads]) ? 1 : 0;
    const int neighboured =
        combine_threads(team, has_neighbour ? 1 : 0, threads, Plus{}).all.value();
    clashes = combine_threads(team, clashes, threads, Plus{}).all.value();
    if (team.rank() == 0)
      *suit_atomics = 2 * neighboured >= threads && 100 * clashes <= others * threads ? 1 : 0;
  }
};

/// Launches both ways, of which one returns at once. The host need not wait for the sample.
template <class Exec, class Job>
class EitherBin {
 public:
  EitherBin(const Context<Exec>& context, Arena& arena, std::int64_t count, std::int64_t bins)
      : m_context(context),
        m_suit_atomics(arena.take<std::int64_t>(1)),
        m_atomics(context, arena, count, bins),
        m_radix(context, arena, count, bins) {}

  void run(const Job& job) const {
    launch_teams(m_context, "sample", 1, SampleBinsKernel<Exec, Job>{job, m_suit_atomics});
    m_atomics.run(job, {m_suit_atomics, 0});
    m_radix.run(job, {m_suit_atomics, 1});
  }

 private:
  const Context<Exec>& m_context;
  std::int64_t* m_suit_atomics;
  AtomicBin<Exec, Job, false> m_atomics;
  RadixBin<Exec, Job> m_radix;
};

template <bool IsStable, class Call, class Job>
void bin_on_gpu(const Call& call, const Job& job) {
  using Exec = ExecOf<Call>;
  using Atomics = AtomicBin<Exec, Job, IsStable>;
  using Radix = RadixBin<Exec, Job>;
  if (RankBinKernel<Exec, Job>::suits(call, job)) return RankBinKernel<Exec, Job>::run(call, job);
  if constexpr (Radix::takes_indices) {
    // Several passes take more memory than `bin` may demand of a buffer.
    const bool may_sort = job.count != 0 && job.bins <= UINT32_MAX;
    const auto fits = [&]<class Dispatch>(std::type_identity<Dispatch>) {
      return may_sort && (Radix::is_single_pass(job.bins) ||
                          call.template has_room_for<Dispatch>(job.count, job.bins));
    };
    bool sorts = fits(std::type_identity<Radix>{});
    if constexpr (!IsStable) {
      // With fewer keys the sample costs more than it can save, and fewer bins always clash.
      if (sorts && job.count >= 8 * std::int64_t{call.exec.concurrency()} && job.bins > 4096) {
        if constexpr (Call::waits) {
          auto* suit_atomics = call.template result<std::int64_t>();
          launch_teams(call, "sample", 1, SampleBinsKernel<Exec, Job>{job, suit_atomics});
          sorts = call.finish(suit_atomics, Identity{}) == 0;
        } else if (fits(std::type_identity<EitherBin<Exec, Job>>{})) {
          return call.template make<EitherBin<Exec, Job>>(job.count, job.bins).run(job);
        }
      }
    }
    if (sorts) return call.template make<Radix>(job.count, job.bins).run(job);
  }
  call.template make<Atomics>(job.count, job.bins).run(job);
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
