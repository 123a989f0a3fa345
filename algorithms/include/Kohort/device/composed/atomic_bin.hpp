// SPDX-License-Identifier: Apache-2.0
#pragma once

// Binning by atomics, on any back end. Each bin's count goes to the offset after its own. A scan
// makes that the bin's start, and dealing the items out advances it to the next bin's.

#include <Kohort/bins.hpp>
#include <Kohort/device/scan.hpp>
#include <Kohort/device/segmented_sort.hpp>
#include <Kohort/keyed.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Keys, class Offsets, class Permutation, bool Drops>
struct BinJob {
  /// Whether `no_bin` leaves an item out, or is a fault.
  static constexpr bool drops = Drops;
  using Offset = typename Offsets::value_type;
  Keys keys;
  Offsets offsets;
  Permutation permutation;
  std::int64_t count;
  std::int64_t bins;
  Faults faults;

  template <class Key>
  KOHORT_IMPL_FUNCTION static bool is_dropped(Key key) {
    return drops && is_no_bin(key);
  }
};

/// Whether kernels are to do nothing, because an earlier one left this verdict.
struct Skip {
  const std::int64_t* verdict = nullptr;
  std::int64_t when = 0;

  KOHORT_IMPL_FUNCTION bool operator()() const { return verdict != nullptr && *verdict == when; }
};

template <class Exec, class Job, bool Deals>
struct BinKernel {
  using Plan = KernelPlan<Exec, DeviceShape<256, 8>, HostShape<1, 2048>>;
  Job job;
  Skip skip;

  KOHORT_IMPL_FUNCTION void operator()(const typename Plan::member_type& member) const {
    if (skip()) return;
    const auto team = Plan::team(member);
    const Span span = team.span(job.count);
    auto keys = load<SubgroupStriped<1>, Vectorized>(team, job.keys, span);
    if (Deals && job.faults.any()) return;
    if constexpr (Job::drops) {
      for_each_index(keys, [&](int i) { take(span.offset + keys.position(i), keys[i]); });
    } else if constexpr (Deals) {
      auto indices = keys.template like<typename decltype(job.permutation)::value_type>();
      for_each_index(keys, [&](int i) { indices[i] = span.offset + keys.position(i); });
      store_at(team, indices, job.permutation, keyed_fetch_inc(team, keys, job.offsets + 1));
    } else {
      for_each_index(keys, [&](int i) {
        if (!KOHORT_IMPL_RARELY(!is_below(keys[i], job.bins))) return;
        job.faults.record(span.offset + keys.position(i));
        keys[i] = 0;
      });
      keyed_inc(team, keys, job.offsets + 1);
    }
  }

  template <class Key>
  KOHORT_IMPL_FUNCTION void take(std::int64_t index, Key key) const {
    if (!is_below(key, job.bins)) {
      if (!Job::is_dropped(key)) job.faults.record(index);
    } else if constexpr (Deals) {
      write<BackendFor<Exec>>(job.permutation, Kohort::atomic_fetch_inc(counter(key)), index);
    } else {
      Kohort::atomic_inc(counter(key));
    }
  }

  template <class Key>
  KOHORT_IMPL_FUNCTION auto* counter(Key key) const {
    return &job.offsets[static_cast<std::int64_t>(key) + 1];
  }
};

template <class Exec, class Job, bool IsStable>
class AtomicBin {
  using Offset = typename Job::Offset;
  using Indices = Pairs<decltype(Job::permutation), NoValues>;
  struct NoSort {
    NoSort(const Context<Exec>&, Arena&, std::int64_t) {}
  };

 public:
  AtomicBin(const Context<Exec>& context, Arena& arena, std::int64_t count, std::int64_t bins)
      : m_context(context), m_scan(context, arena, bins), m_sort(context, arena, count) {}

  void run(const Job& job, const Skip& skip = {}) const {
    set_to_zero(m_context, job.offsets, job.bins + 1);
    launch<false>("count", job, skip);
    m_scan.template run<false>(job.offsets + 1, job.offsets + 1, Partial<Offset, Plus>(Offset(0)),
                               Plus{});
    launch<true>("deal", job, skip);
    if constexpr (IsStable) {
      using Rows = RowOffsets<BackendFor<Exec>, decltype(job.offsets)>;
      m_sort.run(Rows{job.offsets, job.bins, job.count, job.faults}, Indices{job.permutation, {}},
                 Less{});
    }
  }

 private:
  template <bool Deals>
  void launch(const char* step, const Job& job, const Skip& skip) const {
    using Kernel = BinKernel<Exec, Job, Deals>;
    launch_teams(m_context, step, Kernel::Plan::tiles(job.count), Kernel{job, skip});
  }

  const Context<Exec>& m_context;
  ScanDispatch<Exec, Offset, Plus> m_scan;
  std::conditional_t<IsStable, SegmentedSortDispatch<Exec, Indices, Less>, NoSort> m_sort;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
