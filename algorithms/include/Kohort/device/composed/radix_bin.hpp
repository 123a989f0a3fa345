// SPDX-License-Identifier: Apache-2.0
#pragma once

// Binning on GPUs by a radix sort of the indices, on only as many bits as the bins need. It is
// stable, and takes the same time whatever the keys.

#include <Kohort/device/composed/atomic_bin.hpp>
#include <Kohort/device/gpu/radix_sort.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// The origin of that sort. An item that has no bin goes after all bins.
template <class Job>
struct BinKeys {
  static constexpr bool is_numbered = true;
  using Key = std::uint32_t;
  using Item = typename decltype(Job::keys)::value_type;
  decltype(Job::keys) items;
  Key bins;
  Faults faults;
  Skip skip;

  KOHORT_IMPL_FUNCTION Key key_of(Item item) const {
    return is_below(item, bins) ? static_cast<Key>(item) : bins;
  }
  KOHORT_IMPL_FUNCTION bool is_bad(Item item) const {
    return !is_below(item, bins) && !Job::is_dropped(item);
  }
  bool is_doubtful() const { return skip.verdict != nullptr; }
  KOHORT_IMPL_FUNCTION bool is_skipped() const { return skip(); }
  KOHORT_IMPL_FUNCTION bool is_void() const { return faults.any(); }

  template <class Items>
  KOHORT_IMPL_FUNCTION void check(const Items& tile, std::int64_t offset) const {
    int first = Items::capacity;
    for_each_index(tile, [&](int i) {
      if (is_bad(tile[i])) first = smaller(first, tile.position(i));
    });
    if (first != Items::capacity) faults.record(offset + first);
  }
};

template <class Exec, class Job>
class RadixBin {
  using Key = typename BinKeys<Job>::Key;
  using Data = Pairs<MemoryCursor<Key, false>, decltype(Job::permutation)>;
  using Sweeps = GpuRadixSweeps<Exec, Ascending, Data>;
  using Passes = typename Sweeps::Passes;

 public:
  static constexpr bool takes_indices = sizeof(typename Data::Value) <= 8;

  /// The offsets of a single pass are its digits' totals. Others are searched for in the sorted
  /// keys.
  struct FindOffset {
    decltype(Job::offsets) offsets;
    Passes passes;
    const Key* sorted;
    std::int64_t count;

    KOHORT_IMPL_FUNCTION void operator()(std::int64_t bin) const {
      if (passes.made() == 0) return;
      std::uint64_t before = 0;
      if (passes.count() == 1) {
        for (int digit = 0; digit < bin; ++digit) before += passes.totals(0)[digit];
      } else {
        before = partition_point<std::int64_t, 4>(0, count,
                                                  [&](std::int64_t i) { return sorted[i] < bin; });
      }
      write<BackendFor<Exec>>(offsets, bin, before);
    }
  };

  static int bits_for(std::int64_t bins) {
    return highest_bit(static_cast<std::uint64_t>(Job::drops ? bins : bins - 1) | 1U) + 1;
  }
  static bool is_single_pass(std::int64_t bins) { return bits_for(bins) <= Passes::digit_bits; }

  /// A single pass writes no keys, and has no spare copy.
  RadixBin(const Context<Exec>& context, Arena& arena, std::int64_t count, std::int64_t bins)
      : m_context(context),
        m_sweeps(context, arena, count),
        m_sorted(arena.take<Key>(is_single_pass(bins) ? 0 : count)),
        m_spare(take_spare<Data>(arena, is_single_pass(bins) ? 0 : count)) {}

  /// There is a key, and the bins are fewer than 2^32.
  void run(const Job& job, const Skip& skip = {}) const {
    const Passes passes =
        m_sweeps.run(BinKeys<Job>{job.keys, static_cast<Key>(job.bins), job.faults, skip},
                     Data{{m_sorted, 1}, job.permutation}, m_spare, {0, bits_for(job.bins)});
    each_index(m_context, "offsets", job.bins + 1,
               FindOffset{job.offsets, passes, m_sorted, job.count});
  }

 private:
  const Context<Exec>& m_context;
  Sweeps m_sweeps;
  Key* m_sorted;
  Data m_spare;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
