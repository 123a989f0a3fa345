// SPDX-License-Identifier: Apache-2.0
#pragma once

// Histograms on GPUs. Each team counts in scratch, in a way that depends on the number of bins:
//
// - Few bins have a copy in each bank, so that lanes never wait for one.
// - Up to three times as many as fit are cut into slices, each with teams that read all the
// samples.
// - Of more, scratch takes those that the team meets first. The frequent ones, whose atomics would
//   queue in memory, are likely to be among them. Others go to the result by merged atomics.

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

/// What a team sums in. GPUs have no atomics on short integers, and these wrap around alike.
template <class Input, class Sum>
using LocalSum =
    std::conditional_t<!Input::weighted || (std::is_integral_v<Sum> && sizeof(Sum) < 4), unsigned,
                       Sum>;

/// A full tile in the natural arrangement, from aligned memory.
template <class Arrangement, class Team, class Item>
KOHORT_IMPL_FUNCTION auto load_short_items(const Team& team, const Item* first) {
  constexpr int run = widest_access / sizeof(Item);
  constexpr int each = sizeof(std::uint32_t) / sizeof(Item);
  auto tile = team.template tile<Item, Arrangement>();
  KOHORT_IMPL_UNROLL
  for (int i = 0; i < Team::items; i += run) {
    const auto words = Team::backend_type::template load<Cache::normal>(
        reinterpret_cast<const Access<widest_access>*>(first + tile.position(i)));
    KOHORT_IMPL_UNROLL
    for (int j = 0; j < run; ++j)
      tile[i + j] = static_cast<Item>(words.parts[j / each] >> (j % each * 8 * sizeof(Item)));
  }
  return KOHORT_IMPL_CAPTURED(tile);
}

/// Calls `add(bin, index)` for the samples of every `teams`th tile from tile `first` on, and
/// records faults. The bin is unsigned, and may be out of range.
template <class Arrangement, class Count, class Team, class Input, class Add>
KOHORT_IMPL_FUNCTION void each_sample(const Team& team, const Input& samples, int first, int teams,
                                      const Add& add) {
  const auto add_tile = [&](const auto& items, std::int64_t offset) KOHORT_IMPL_INLINE_LAMBDA {
    const auto bins = transform(items, samples.bin_of);
    bool has_strays = false;
    for_each_index(bins, [&](int i) KOHORT_IMPL_INLINE_LAMBDA {
      using Wide = UnsignedFor<decltype(bins[i] + Count{})>;
      const auto bin = static_cast<Wide>(bins[i]);
      if constexpr (!stays_in_bins<decltype(Input::bin_of)>)
        has_strays |= (bin >= static_cast<Wide>(samples.bins)) & !is_no_bin(bins[i]);
      add(bin, offset + bins.position(i));
    });
    KOHORT_IMPL_NO_UNROLL
    for (int i = 0; has_strays && i < bins.own_count(); ++i)
      samples.classify(offset + bins.position(i));
  };
  const std::int64_t step = std::int64_t{teams} * Team::tile_size;
  std::int64_t offset = std::int64_t{first} * Team::tile_size;
  using Item = typename decltype(Input::items)::value_type;
  if constexpr (decltype(Input::items)::in_memory && std::is_integral_v<Item> &&
                sizeof(Item) <= 2 && !std::is_same_v<Item, bool> &&
                !std::is_same_v<Arrangement, Striped>) {
    // `load` takes longer to unpack such items than it takes to count them.
    const bool are_aligned =
        samples.items.contiguous() && is_aligned(samples.items.first, widest_access);
    KOHORT_IMPL_NO_UNROLL
    for (; are_aligned && offset + Team::tile_size <= samples.count; offset += step)
      add_tile(load_short_items<Arrangement>(team, samples.items.first + offset), offset);
    KOHORT_IMPL_NO_UNROLL
    for (; offset < samples.count; offset += step) {
      const Span span{offset, clamp_count(samples.count - offset, Team::tile_size)};
      add_tile(load<Arrangement, Vectorized>(team, samples.items, span), offset);
    }
  } else {
    KOHORT_IMPL_NO_UNROLL
    for (; offset + Team::tile_size <= samples.count; offset += step)
      add_tile(load<Arrangement, Vectorized>(team, samples.items, FullSpan{offset}), offset);
    if (offset < samples.count) {
      const Span span{offset, static_cast<int>(samples.count - offset)};
      add_tile(load<Arrangement, Vectorized>(team, samples.items, span), offset);
    }
  }
}

/// Each team has all the bins of a slice in scratch.
template <class Exec, class Input, class Sums>
struct SlicedHistogramKernel {
  using Backend = BackendFor<Exec>;
  using Item = typename decltype(Input::items)::value_type;
  using Sum = typename Sums::value_type;
  using Local = LocalSum<Input, Sum>;
  /// Every team's counts meet on the same few lines in the end, so few large teams are faster. Two
  /// of this size also fit the later cards that a program may find itself on.
  static constexpr int threads = smaller(768, Backend::architecture.team_threads);
  /// Room for 32 copies of 256 bins, and of one more that takes the strays.
  static constexpr int most_counts =
      smaller(257 * 128, Backend::architecture.scratch_each(2, threads) - 384) / sizeof(Local);
  using Tiles =
      std::conditional_t<sizeof(Item) <= 16,
                         Shape<threads, smaller(floor_power_of_two(32 / sizeof(Item)), 16)>,
                         GpuShape<Backend, sizeof(Item)>>;
  // Neighbouring lanes take neighbouring items, which lets atomics on sorted samples merge.
  using Arrangement =
      std::conditional_t<Input::weighted, Striped, NaturalArrangement<Tiles::items, sizeof(Item)>>;
  using Plan = KernelPlan<Exec, Tiles, SharedStep<std::int64_t>,
                          ResidentTeams<(Input::weighted || sizeof(Item) > 16 ? 0 : 2)>>;
  Input samples;
  Sums sums;
  ScratchArray<Local> scratch;
  int slices;
  int slice_bins;
  int copies;
  /// Unless null, the teams' counts meet here, and the last team hands them on and reports.
  Zeros* zeros;
  ReportFault report;

  KOHORT_IMPL_FUNCTION void operator()(const typename Plan::member_type& member) const {
    const auto team = Plan::team(member);
    Local* counts = scratch.view(member).data();
    const int first = member.league_rank() % slices * slice_bins;
    const int bins = smaller(static_cast<int>(samples.bins) - first, slice_bins);
    for (int i = team.rank(); i < bins * copies; i += team.size()) counts[i] = Local(0);
    team.barrier();

    Local* own = counts + (team.rank() & (copies - 1));
    // In bytes, which saves an instruction for each sample.
    [[maybe_unused]] const int pitch = Backend::unhoisted(copies * static_cast<int>(sizeof(Local)));
    each_sample<Arrangement, int>(
        team, samples, member.league_rank() / slices, member.league_size() / slices,
        [&]<class Wide>(Wide bin, [[maybe_unused]] std::int64_t index) KOHORT_IMPL_INLINE_LAMBDA {
          const auto at = static_cast<int>(smaller<Wide>(bin - first, bins));
          if constexpr (!Input::weighted) {
            Backend::increment(reinterpret_cast<Local*>(reinterpret_cast<char*>(own) + at * pitch));
          } else if (at != bins) {
            add_weight(own + at, static_cast<Local>(samples.template weight<Sum>(index)));
          }
        });
    team.barrier();

    for (int bin = team.rank(); bin < bins; bin += team.size()) {
      Local total(0);
      for (int turn = 0; turn < copies; ++turn)
        total += counts[bin * copies + ((bin + turn) & (copies - 1))];
      if (total != Local(0))
        add_weight(zeros == nullptr ? &sums[first + bin] : met() + first + bin,
                   static_cast<Sum>(total));
    }
    if (zeros == nullptr ||
        !is_last_to_arrive(team, &zeros->arrivals, shared_of<std::int64_t>(team)))
      return;
    for (int bin = team.rank(); bin < samples.bins; bin += team.size()) {
      sums[bin] = met()[bin];
      met()[bin] = Sum(0);
    }
    if (team.rank() == 0) report(0);
  }

  KOHORT_IMPL_FUNCTION Sum* met() const { return reinterpret_cast<Sum*>(zeros->status); }
};

/// Each team has a table of bins in scratch. A slot belongs to the first bin that claims it.
template <class Exec, class Input, class Sums>
struct CachedHistogramKernel {
  using Backend = BackendFor<Exec>;
  using Sum = typename Sums::value_type;
  using Local = LocalSum<Input, Sum>;
  /// Other types' atomics retry or take locks, which is slower still in scratch.
  static constexpr int log2_slots = is_mergeable<Local> ? 11 : 0;
  static constexpr int slots = log2_slots == 0 ? 1 : 1 << log2_slots;
  struct Shared {
    /// A bin plus 1, or 0.
    unsigned owners[slots];
    UninitializedArray<Local, slots> counts;
  };
  using Plan =
      KernelPlan<Exec,
                 GpuShape<Backend, sizeof(typename decltype(Input::items)::value_type), 256, 32>,
                 SharedStep<Shared>>;
  Input samples;
  Sums sums;

  KOHORT_IMPL_FUNCTION void operator()(const typename Plan::member_type& member) const {
    const auto team = Plan::team(member);
    auto& shared = shared_of<Shared>(team);
    for (int slot = team.rank(); slot < slots; slot += team.size()) {
      shared.owners[slot] = 0;
      shared.counts.value[slot] = Local(0);
    }
    team.barrier();
    each_sample<Striped, std::int64_t>(
        team, samples, member.league_rank(), member.league_size(),
        [&]<class Wide>(Wide bin, std::int64_t index) KOHORT_IMPL_INLINE_LAMBDA {
          if (bin < static_cast<Wide>(samples.bins))
            add(shared, static_cast<std::int64_t>(bin), samples.template weight<Sum>(index));
        });
    team.barrier();
    for (int slot = team.rank(); slot < slots; slot += team.size()) {
      if (shared.owners[slot] != 0)
        add_weight(&sums[shared.owners[slot] - 1], static_cast<Sum>(shared.counts.value[slot]));
    }
  }

  KOHORT_IMPL_FUNCTION void add([[maybe_unused]] Shared& shared, std::int64_t bin,
                                const Sum& weight) const {
    if constexpr (log2_slots != 0) {
      const unsigned claim = static_cast<unsigned>(bin) + 1;
      const unsigned slot = claim * 0x9e3779b1U >> (32 - log2_slots);
      unsigned owner = *static_cast<volatile unsigned*>(shared.owners + slot);
      if (owner == 0 && bin < UINT32_MAX)
        owner = Kokkos::atomic_compare_exchange(shared.owners + slot, 0U, claim);
      if (bin < UINT32_MAX && (owner == 0 || owner == claim)) {
        if constexpr (Input::weighted) {
          add_weight(shared.counts.value + slot, static_cast<Local>(weight));
        } else {
          Backend::increment(shared.counts.value + slot);
        }
        return;
      }
    }
    add_weight(&sums[bin], weight);
  }
};

template <class Exec, class Sum>
class GpuHistogram {
 public:
  GpuHistogram(const Context<Exec>& context, Arena&, std::int64_t, std::int64_t)
      : m_context(context) {}

  /// Returns whether it makes the report. Few bins take one launch in all.
  template <class Input, class Sums>
  bool run(const Input& samples, const Sums& sums, const ReportFault& report) const {
    if constexpr (is_mergeable<LocalSum<Input, Sum>>) {
      using Kernel = SlicedHistogramKernel<Exec, Input, Sums>;
      const std::int64_t slices = divide_up<std::int64_t>(samples.bins, Kernel::most_counts - 1);
      if (slices <= 3 && samples.count != 0)
        return run_in_slices<Kernel>(samples, sums, report, larger(static_cast<int>(slices), 1));
    }
    set_to_zero(m_context, sums, samples.bins);
    launch_looping<1>(m_context, "count", samples.count,
                      CachedHistogramKernel<Exec, Input, Sums>{samples, sums});
    return false;
  }

 private:
  template <class Kernel, class Input, class Sums>
  bool run_in_slices(const Input& samples, const Sums& sums, const ReportFault& report,
                     int slices) const {
    using Plan = typename Kernel::Plan;
    const int slice_bins = divide_up(static_cast<int>(samples.bins), slices);
    const std::int64_t wave = teams_that_fill(m_context, Plan::threads);
    const std::int64_t teams = smaller(
        Plan::tiles(samples.count), larger(divide_up(wave, slices), fewest_teams(samples.count)));
    // Copies pay if a team has many more samples than counts to clear and add up.
    const std::int64_t room = smaller<std::int64_t>(Kernel::most_counts, samples.count / teams / 8);
    const int copies =
        Input::weighted ? 1 : smaller(floor_power_of_two(room / (slice_bins + 1)), 32);
    const bool at_once = samples.bins * sizeof(Sum) <= sizeof(Zeros::status);
    if (!at_once) set_to_zero(m_context, sums, samples.bins);
    const ScratchArray<typename Kernel::Local> scratch((slice_bins + 1) * copies);
    launch_teams(m_context, "count", teams * slices,
                 Kernel{samples, sums, scratch, slices, slice_bins, copies,
                        at_once ? m_context.zeros : nullptr, report},
                 scratch);
    return at_once;
  }

  const Context<Exec>& m_context;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
