// SPDX-License-Identifier: Apache-2.0
#pragma once

// Histograms in plain Kokkos, of samples that are their own bins.

#include <Kokkos_ScatterView.hpp>
#include <algorithm>

#include "support/data.hpp"

namespace Bench {

using ScatteredCounts = Kokkos::Experimental::ScatterView<int*, Vector<int>::array_layout, Exec>;

inline void count_scattered(const Vector<std::uint32_t>& samples, ScatteredCounts& scatter,
                            Vector<int>& counts) {
  Kokkos::deep_copy(Exec(), counts, 0);
  scatter.reset_except(Exec(), counts);
  // A thread looks up its copy of the bins once for many samples.
  constexpr std::int64_t chunk = on_gpu ? 1 : 4096;
  Kokkos::parallel_for(
      "count", Range(0, samples.size() / chunk), KOKKOS_LAMBDA(std::int64_t part) {
        auto bins = scatter.access();
        for (std::int64_t i = part * chunk; i < (part + 1) * chunk; ++i) bins(samples(i)) += 1;
      });
  Kokkos::Experimental::contribute(Exec(), counts, scatter);
}

/// Each team counts its part of the samples in scratch, `Width` to a load, and adds its bins to the
/// result at the end. A CPU's team is one thread, so it needs no atomics there. It keeps `Width`
/// copies of the bins, so that equal samples in a row do not wait for each other. Given a `queue`,
/// a CPU's teams take short stretches as they come free, in place of one part each.
template <int Bins, int Width>
struct CountInScratch {
  struct alignas(4 * Width) Pack {
    std::uint32_t samples[Width];
  };
  static constexpr int copies = on_gpu ? 1 : Width;
  static constexpr std::size_t scratch_bytes = sizeof(int) * Bins * copies;

  const Pack* packs;
  std::int64_t size;
  int* counts;
  std::int64_t* queue;

  KOKKOS_FUNCTION void operator()(const Kokkos::TeamPolicy<Exec>::member_type& member) const {
    auto* bins = static_cast<int*>(member.team_scratch(0).get_shmem(std::size_t{scratch_bytes}));
    Kokkos::parallel_for(Kokkos::TeamThreadRange(member, Bins * copies),
                         [&](int bin) { bins[bin] = 0; });
    member.team_barrier();
    if constexpr (on_gpu) {
      const int step = member.league_size() * member.team_size();
      for (std::int64_t i = member.league_rank() * member.team_size() + member.team_rank();
           i < size; i += step) {
        const Pack pack = packs[i];
        for (int j = 0; j < Width; ++j) Kokkos::atomic_inc(bins + pack.samples[j]);
      }
    } else {
      const auto count = [&](std::int64_t begin, std::int64_t end) {
        for (std::int64_t i = begin; i < end; ++i) {
          for (int j = 0; j < Width; ++j) ++bins[packs[i].samples[j] * std::size_t{copies} + j];
        }
      };
      if (queue == nullptr) {
        count(size * member.league_rank() / member.league_size(),
              size * (member.league_rank() + 1) / member.league_size());
      } else {
        constexpr std::int64_t step = 65536 / Width;
        for (std::int64_t first = 0; (first = Kokkos::atomic_fetch_add(queue, step)) < size;)
          count(first, Kokkos::min(first + step, size));
      }
    }
    member.team_barrier();
    Kokkos::parallel_for(Kokkos::TeamThreadRange(member, Bins), [&](int bin) {
      int sum = 0;
      for (int copy = 0; copy < copies; ++copy) sum += bins[bin * copies + copy];
      Kokkos::atomic_add(counts + bin, sum);
    });
  }
};

/// With as many teams as run at once. `Width` must divide the number of samples. Only a CPU,
/// whose launch returns when it is done, can go `by_queue`.
template <int Bins, int Width>
void count_in_scratch(const Vector<std::uint32_t>& samples, const Vector<int>& counts,
                      bool by_queue) {
  std::int64_t queue = 0;
  using Kernel = CountInScratch<Bins, Width>;
  const Exec exec;
  const int threads = on_gpu ? 512 : 1;
  Kokkos::TeamPolicy<Exec> policy(exec, std::max(exec.concurrency() / threads, 1), threads);
  Kokkos::deep_copy(exec, counts, 0);
  Kokkos::parallel_for("count", policy.set_scratch_size(0, Kokkos::PerTeam(Kernel::scratch_bytes)),
                       Kernel{reinterpret_cast<const typename Kernel::Pack*>(samples.data()),
                              static_cast<std::int64_t>(samples.size() / Width), counts.data(),
                              by_queue ? &queue : nullptr});
}

}  // namespace Bench
