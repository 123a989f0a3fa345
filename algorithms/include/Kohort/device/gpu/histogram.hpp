// SPDX-License-Identifier: Apache-2.0
#pragma once

// Histograms on GPUs. Each team counts in scratch if the bins fit there, and otherwise straight
// into the result with merged atomics.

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
    // Neighbouring lanes take neighbouring items, which lets atomics on sorted samples merge.
    using Arrangement = std::conditional_t<
        InScratch && !Input::weighted,
        NaturalArrangement<DefaultShape<Backend, sizeof(Item)>::items, sizeof(Item)>, Striped>;
    using Plan = Kohort::Plan<Exec, DefaultShape<Backend, sizeof(Item)>>;
    Input samples;
    Sums sums;
    ScratchArray<Local> scratch;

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
          if (own[bin] != Local(0)) Kokkos::atomic_add(&sums[bin], static_cast<Sum>(own[bin]));
        }
      }
    }

    template <class Team, class Place>
    KOHORT_FUNCTION void add_tile(const Team& team, const Place& span,
                                  [[maybe_unused]] Local* own) const {
      const auto tile = load<Arrangement, Vectorized>(team, samples.items, span);
      for_each(tile, [&](int i) KOHORT_INLINE_LAMBDA {
        const std::int64_t index = span.offset + tile.position(i);
        samples.classify(index, tile[i], [&](auto bin) KOHORT_INLINE_LAMBDA {
          if constexpr (InScratch && !Input::weighted) {
            Backend::increment(own + bin);
          } else {
            Kohort::atomic_add(InScratch ? reinterpret_cast<Sum*>(own) + bin : &sums[bin],
                               samples.template weight<Sum>(index));
          }
        });
      });
    }
  };

  GpuHistogram(const Context<Exec>& context, Arena&, std::int64_t, std::int64_t)
      : m_context(context) {}

  template <class Input, class Sums>
  void run(const Input& samples, const Sums& sums) const {
    set_to_zero(m_context, sums, samples.bins);
    if (samples.bins * sizeof(typename Kernel<Input, Sums, true>::Local) <= most_scratch) {
      launch<Kernel<Input, Sums, true>>(samples, sums, samples.bins);
    } else {
      launch<Kernel<Input, Sums, false>>(samples, sums, 0);
    }
  }

 private:
  template <class Chosen, class Input, class Sums>
  void launch(const Input& samples, const Sums& sums, std::int64_t in_scratch) const {
    const ScratchArray<typename Chosen::Local> scratch(in_scratch);
    launch_looping(m_context, "count", samples.count, Chosen{samples, sums, scratch}, scratch);
  }

  const Context<Exec>& m_context;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
