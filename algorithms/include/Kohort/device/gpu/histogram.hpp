// SPDX-License-Identifier: Apache-2.0
#pragma once

// Histograms on GPUs. Each team counts in scratch if the bins fit there, and otherwise straight
// into the result with merged atomics.

#include <Kohort/device/gpu/ticket.hpp>
#include <Kohort/device/impl/samples.hpp>
#include <Kohort/load.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Exec, class Sum>
class GpuHistogram {
  using Backend = BackendFor<Exec>;
  static constexpr std::size_t most_scratch = 32768;

 public:
  template <class Input, class Sums, bool InScratch>
  struct Kernel {
    using Item = typename decltype(Input::items)::value_type;
    using Local = std::conditional_t<Input::weighted, Sum, unsigned>;
    static constexpr bool counts_in_scratch = InScratch && !Input::weighted;
    // Every team's counts meet on the same few lines in the end, so few large teams are faster.
    using Tiles =
        std::conditional_t<InScratch && sizeof(Item) <= 16,
                           Shape<1024, smaller(floor_power_of_two(32 / sizeof(Item)), 16)>,
                           GpuShape<Backend, sizeof(Item)>>;
    // Neighbouring lanes take neighbouring items, which lets atomics on sorted samples merge.
    using Arrangement = std::conditional_t<counts_in_scratch,
                                           NaturalArrangement<Tiles::items, sizeof(Item)>, Striped>;
    using Plan = Kohort::Plan<
        Exec, Tiles, SharedStep<std::int64_t>,
        Resident<Backend, Tiles::threads, (counts_in_scratch && sizeof(Item) >= 4 ? 2 : 0)>>;
    Input samples;
    Sums sums;
    ScratchArray<Local> scratch;
    /// Unless null, the teams' counts meet here, and the last team hands them on and reports.
    Zeros* zeros;
    ReportFault report;

    KOHORT_FUNCTION void operator()(const typename Plan::member_type& member) const {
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
      KOHORT_NO_UNROLL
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
            Kokkos::atomic_add(zeros == nullptr ? &sums[bin] : met() + bin,
                               static_cast<Sum>(own[bin]));
        }
        if (zeros != nullptr) hand_on(team, bins);
      }
    }

    KOHORT_FUNCTION Sum* met() const { return reinterpret_cast<Sum*>(zeros->chain); }

    template <class Team>
    KOHORT_FUNCTION void hand_on(const Team& team, int bins) const {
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
    KOHORT_FUNCTION void add_tile(const Team& team, const Place& span,
                                  [[maybe_unused]] Local* own) const {
      const auto bins =
          transform(load<Arrangement, Vectorized>(team, samples.items, span), samples.bin_of);
      int strays = 0;
      for_each_index(bins, [&](int i) KOHORT_INLINE_LAMBDA {
        using Wide =
            std::conditional_t<InScratch && sizeof(bins[i]) <= 4, std::uint32_t, std::uint64_t>;
        const auto end = static_cast<Wide>(samples.bins);
        const Wide bin = smaller(static_cast<Wide>(bins[i]), end);
        strays |= bin == end && !is_no_bin(bins[i]) ? 1 : 0;
        if constexpr (counts_in_scratch) {
          Backend::increment(own + bin);
        } else if (bin != end) {
          Kohort::atomic_add(InScratch ? reinterpret_cast<Sum*>(own) + bin : &sums[bin],
                             samples.template weight<Sum>(span.offset + bins.position(i)));
        }
      });
      KOHORT_NO_UNROLL
      for (int i = 0; strays != 0 && i < bins.own_count(); ++i) {
        const std::int64_t index = span.offset + bins.position(i);
        samples.classify(index, read<Backend>(samples.items, index), [](auto) {});
      }
    }
  };

  GpuHistogram(const Context<Exec>& context, Arena&, std::int64_t, std::int64_t)
      : m_context(context) {}

  /// Returns whether it makes the report. Few bins take one launch in all.
  template <class Input, class Sums>
  bool run(const Input& samples, const Sums& sums, const ReportFault& report) const {
    using Local = typename Kernel<Input, Sums, true>::Local;
    const bool in_scratch = samples.bins * sizeof(Local) <= most_scratch;
    const bool at_once =
        in_scratch && samples.count != 0 && samples.bins * sizeof(Sum) <= sizeof(Zeros::chain);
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
