// SPDX-License-Identifier: Apache-2.0
#pragma once

// Histograms on GPUs. Each team counts in scratch if the bins fit there, and otherwise straight
// into the result with merged atomics.

#include <Kohort/device/gpu/ticket.hpp>
#include <Kohort/device/impl/samples.hpp>
#include <Kohort/load.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// Part by part, as an atomic on a whole complex number retries or takes a lock.
template <class T>
KOHORT_IMPL_FUNCTION void add_weight(T* sum, const T& weight) {
  if constexpr (is_one_of<T, Kokkos::complex<float>, Kokkos::complex<double>>) {
    Kohort::atomic_add(&sum->real(), weight.real());
    Kohort::atomic_add(&sum->imag(), weight.imag());
  } else {
    Kohort::atomic_add(sum, weight);
  }
}

template <class Exec, class Sum>
class GpuHistogram {
  using Backend = BackendFor<Exec>;
  /// Every team's counts meet on the same few lines in the end, so few large teams are faster. Two
  /// of this size also fit the later cards that a program may find itself on.
  static constexpr int threads = smaller(768, Backend::architecture.team_threads);
  static constexpr std::size_t most_scratch =
      smaller(32768, Backend::architecture.scratch_each(2, threads) - 512);

 public:
  template <class Input, class Sums, bool InScratch>
  struct Kernel {
    using Item = typename decltype(Input::items)::value_type;
    /// GPUs have no atomics on short integers, and these wrap around alike.
    using Local =
        std::conditional_t<!Input::weighted || (std::is_integral_v<Sum> && sizeof(Sum) < 4),
                           unsigned, Sum>;
    static constexpr bool counts_in_scratch = InScratch && !Input::weighted;
    using Tiles =
        std::conditional_t<InScratch && sizeof(Item) <= 16,
                           Shape<threads, smaller(floor_power_of_two(32 / sizeof(Item)), 16)>,
                           GpuShape<Backend, sizeof(Item)>>;
    // Neighbouring lanes take neighbouring items, which lets atomics on sorted samples merge.
    using Arrangement = std::conditional_t<counts_in_scratch,
                                           NaturalArrangement<Tiles::items, sizeof(Item)>, Striped>;
    using Plan = Kohort::Plan<Exec, Tiles, SharedStep<std::int64_t>,
                              ResidentTeams<(counts_in_scratch && sizeof(Item) >= 4 ? 2 : 0)>>;
    Input samples;
    Sums sums;
    ScratchArray<Local> scratch;
    /// Unless null, the teams' counts meet here, and the last team hands them on and reports.
    Zeros* zeros;
    ReportFault report;

    KOHORT_IMPL_FUNCTION void operator()(const typename Plan::member_type& member) const {
      const auto team = Plan::team(member);
      [[maybe_unused]] Local* own = nullptr;
      [[maybe_unused]] const auto bins = static_cast<int>(samples.bins);
      if constexpr (InScratch) {
        own = scratch.view(member).data();
        for (int bin = team.rank(); bin < bins; bin += team.size()) own[bin] = Local(0);
        team.barrier();
      }
      const std::int64_t step = std::int64_t{member.league_size()} * Plan::tile_size;
      std::int64_t offset = team.full_span().offset;
      KOHORT_IMPL_NO_UNROLL
      for (; offset + Plan::tile_size <= samples.count; offset += step) {
        add_tile(team, FullSpan{offset}, own);
      }
      if (offset < samples.count) {
        add_tile(team, Span{offset, static_cast<int>(samples.count - offset)}, own);
      }
      if constexpr (InScratch) {
        team.barrier();
        for (int bin = team.rank(); bin < bins; bin += team.size()) {
          if (own[bin] != Local(0))
            add_weight(zeros == nullptr ? &sums[bin] : met() + bin, static_cast<Sum>(own[bin]));
        }
        if (zeros != nullptr) hand_on(team, bins);
      }
    }

    KOHORT_IMPL_FUNCTION Sum* met() const { return reinterpret_cast<Sum*>(zeros->status); }

    template <class Team>
    KOHORT_IMPL_FUNCTION void hand_on(const Team& team, int bins) const {
      team.barrier();
      if (team.rank() == 0) Kokkos::memory_fence();
      if (take_ticket(team, &zeros->arrivals, shared_of<std::int64_t>(team)) !=
          team.member().league_size() - 1)
        return;
      Kokkos::memory_fence();
      for (int bin = team.rank(); bin < bins; bin += team.size()) {
        sums[bin] = met()[bin];
        met()[bin] = Sum(0);
      }
      if (team.rank() != 0) return;
      zeros->arrivals = 0;
      report(0);
    }

    template <class Team, class Place>
    KOHORT_IMPL_FUNCTION void add_tile(const Team& team, const Place& span,
                                       [[maybe_unused]] Local* own) const {
      const auto bins =
          transform(load<Arrangement, Vectorized>(team, samples.items, span), samples.bin_of);
      int strays = 0;
      for_each_index(bins, [&](int i) KOHORT_IMPL_INLINE_LAMBDA {
        using Count = std::conditional_t<InScratch, int, std::int64_t>;
        using Wide = UnsignedFor<decltype(bins[i] + Count{})>;
        const auto end = static_cast<Wide>(samples.bins);
        const Wide bin = smaller(static_cast<Wide>(bins[i]), end);
        if constexpr (!stays_in_bins<decltype(Input::bin_of)>)
          strays |= bin == end && !is_no_bin(bins[i]) ? 1 : 0;
        if constexpr (counts_in_scratch) {
          Backend::increment(own + bin);
        } else if (bin != end) {
          const Sum weight = samples.template weight<Sum>(span.offset + bins.position(i));
          if constexpr (InScratch) {
            add_weight(own + bin, static_cast<Local>(weight));
          } else {
            add_weight(&sums[bin], weight);
          }
        }
      });
      KOHORT_IMPL_NO_UNROLL
      for (int i = 0; strays != 0 && i < bins.own_count(); ++i)
        samples.classify(span.offset + bins.position(i));
    }
  };

  GpuHistogram(const Context<Exec>& context, Arena&, std::int64_t, std::int64_t)
      : m_context(context) {}

  /// Returns whether it makes the report. Few bins take one launch in all.
  template <class Input, class Sums>
  bool run(const Input& samples, const Sums& sums, const ReportFault& report) const {
    using Local = typename Kernel<Input, Sums, true>::Local;
    // Other types' atomics retry or take locks, which is slower still in scratch.
    const bool in_scratch = is_mergeable<Local> && samples.bins * sizeof(Local) <= most_scratch;
    const bool at_once =
        in_scratch && samples.count != 0 && samples.bins * sizeof(Sum) <= sizeof(Zeros::status);
    if (!at_once) set_to_zero(m_context, sums, samples.bins);
    // One more bin takes the strays.
    const ScratchArray<Local> scratch(in_scratch ? samples.bins + 1 : 0);
    const auto launch = [&](const auto& kernel) {
      launch_looping<1>(m_context, "count", samples.count, kernel, scratch);
    };
    Zeros* zeros = at_once ? m_context.zeros : nullptr;
    in_scratch ? launch(Kernel<Input, Sums, true>{samples, sums, scratch, zeros, report})
               : launch(Kernel<Input, Sums, false>{samples, sums, scratch, zeros, report});
    return at_once;
  }

 private:
  const Context<Exec>& m_context;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
