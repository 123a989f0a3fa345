// SPDX-License-Identifier: Apache-2.0
#pragma once

// The start of a GPU radix sort. One reading of the keys counts the digits of all passes, and the
// last team chooses the passes to make:
//
// - none, if the keys are in order;
// - none in whose digit all keys agree;
// - only the highest few, if those leave runs of ties so short that settling them is quicker.
//
// The runs' length is estimated from random pairs of keys, about as many as there are keys. Counts
// of single digits would not do, since digits may depend on one another. Settling takes time in
// proportion to the pairs that tie, which is what the sample measures.

#include <Kohort/common/seams.hpp>
#include <Kohort/device/gpu/radix_settle.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// What the teams find, in words that are zero between calls.
template <class Passes>
struct KeyFindings {
  static constexpr int words = Passes::most * Passes::digits + Passes::most + 3;
  static_assert(words <= Zeros::status_words);
  std::uint64_t* totals;

  /// The sample's keys whose nearest partner agrees in all digits from this pass's on, but not in
  /// the one before.
  KOHORT_IMPL_FUNCTION std::uint64_t* ties(int pass) const {
    return totals + Passes::most * Passes::digits + pass;
  }
  /// The bits in which keys differ.
  KOHORT_IMPL_FUNCTION std::uint64_t* varying() const { return ties(Passes::most + 1); }
  KOHORT_IMPL_FUNCTION std::uint64_t* is_unsorted() const { return varying() + 1; }
};

/// Each digit has a row of counters, one in each bank of scratch if there is room. Column c serves
/// pass c modulo the number of passes, and neighbouring threads use neighbouring columns, so none
/// wait for a bank.
template <class Exec, class Order, class Origin, class Passes>
struct CountDigitsKernel {
  using Backend = BackendFor<Exec>;
  using Key = typename Origin::Key;
  using Bits = RadixBits<Key>;
  using Item = typename decltype(Origin::items)::value_type;
  using Findings = KeyFindings<Passes>;
  static constexpr int columns =
      Passes::digits * 128 < Backend::architecture.team_scratch ? 32 : 16;
  static constexpr bool may_settle = !Origin::is_numbered && Passes::most > 2;
  // Every team's counts meet on the same few lines in the end, so few large teams are faster.
  static constexpr int threads = Backend::architecture.team_threads;
  struct Sample {
    /// The first half comes twice.
    Bits probes[threads + threads / 2];
    int ties[Passes::most + 1][columns];
  };
  union Shared {
    int counts[Passes::digits][columns];
    Sample sample;
    SubgroupSlots<Backend, threads, Bits> notes;
    std::int64_t arrival;
  };
  using Plan =
      KernelPlan<Exec, Shape<threads, GpuShape<Backend, sizeof(Key)>::items>, SharedStep<Shared>>;
  /// What is left when the teams can no longer all have a tile goes in short ones.
  static constexpr int short_items = smaller(Plan::items, 4);
  static constexpr int short_size = threads * short_items;
  template <int Count>
  using Items =
      Tile<Item, Layout<Backend, threads, Count, NaturalArrangement<Count, sizeof(Item)>>>;
  Origin origin;
  std::int64_t count;
  Passes passes;
  int least_saved;
  Zeros* zeros;
  /// The passes' states, which this clears.
  std::uint64_t* states;
  std::int64_t state_words;
  InRadixOrder<Order, Key> order{passes.bits()};

  KOHORT_IMPL_FUNCTION void operator()(const typename Plan::member_type& member) const {
    const auto team = Plan::team(member);
    auto& shared = shared_of<Shared>(team);
    const Findings findings{zeros->status};
    if constexpr (Origin::is_numbered) {
      if (origin.is_skipped()) {
        if (member.league_rank() == 0 && team.rank() == 0) passes.choose(0, 0);
        return;
      }
    }
    for (std::int64_t i = std::int64_t{member.league_rank()} * threads + team.rank();
         i < state_words; i += std::int64_t{member.league_size()} * threads)
      states[i] = 0;
    if constexpr (may_settle) {
      if (is_sampled()) sample_ties(team, shared.sample, findings);
    }
    count_digits(team, shared.counts[0], findings);
    if (!is_last_to_arrive(team, &zeros->arrivals, shared.arrival)) return;

    if (team.rank() == 0) choose_passes(findings, member.league_size());
    if (team.rank() < Passes::most) *passes.tickets(team.rank()) = 0;
    for (int i = team.rank(); i < passes.count() * Passes::digits; i += threads)
      passes.totals(0)[i] = findings.totals[i];
    team.barrier();
    for (int i = team.rank(); i < Findings::words; i += threads) findings.totals[i] = 0;
  }

  /// Only long Views repay a second team on a multiprocessor.
  std::int64_t league_size(const Context<Exec>& context) const {
    const std::int64_t full = teams_that_fill(context, threads);
    if (Plan::tiles(count) >= 8 * full) return larger(full, fewest_teams(count));
    return smaller(divide_up(count, short_size), teams_in_a_wave(context, threads, 1));
  }

  /// A View for which one pass would do gets a rank sort.
  KOHORT_IMPL_FUNCTION bool is_sampled() const { return passes.count() >= 3 + least_saved; }

  /// The keys that each thread compares its own random one with.
  KOHORT_IMPL_FUNCTION int partners(int teams) const {
    return static_cast<int>(count / (std::int64_t{teams} * threads)) + 1;
  }

  template <class Team>
  KOHORT_IMPL_FUNCTION void sample_ties(const Team& team, Sample& sample,
                                        const Findings& findings) const {
    // With an address for a seed, no input fools the sample in every run.
    const auto seed = reinterpret_cast<std::uintptr_t>(states) +
                      std::uint64_t{threads} * team.member().league_rank() + team.rank();
    for (int i = team.rank(); i < (Passes::most + 1) * columns; i += threads)
      sample.ties[i / columns][i % columns] = 0;
    constexpr int round = threads / 2 - 1;
    KOHORT_IMPL_NO_UNROLL
    for (int left = partners(team.member().league_size()); left > 0; left -= round) {
      const Bits own = order.probe(origin.items[seam_hash(left, seed) % count]);
      sample.probes[team.rank()] = own;
      if (team.rank() < threads / 2) sample.probes[threads + team.rank()] = own;
      team.barrier();
      // Only a few ties in all are too many, so those of one key may count as one.
      Bits apart = ~Bits{0};
      for (int distance = smaller(left, round); distance > 0; --distance)
        apart = smaller(apart, own ^ sample.probes[team.rank() + distance]);
      apart >>= passes.bits().first;
      const unsigned differing = apart == 0 ? 0 : highest_bit(apart) + Passes::digit_bits;
      Backend::increment(
          &sample.ties[differing / Passes::digit_bits][team.rank() % unsigned{columns}]);
      team.barrier();
    }
    if (team.rank() < passes.count()) {
      std::uint64_t total = 0;
      for (int turn = 0; turn < columns; ++turn)
        total += sample.ties[team.rank()][(team.rank() + turn) % columns];
      if (total != 0) Kokkos::atomic_add(findings.ties(team.rank()), total);
    }
    team.barrier();
  }

  template <class Team>
  KOHORT_IMPL_FUNCTION void count_digits(const Team& team, int* counts,
                                         const Findings& findings) const {
    const auto probe_at = [&](std::int64_t index) {
      return order.probe(origin.key_of(read<Backend>(origin.items, smaller(index, count - 1))));
    };
    const unsigned period = floor_power_of_two(2 * passes.count() - 1);
    const Bits reference = probe_at(0);
    for (int i = team.rank(); i < Passes::digits * columns; i += threads) counts[i] = 0;
    team.barrier();

    Bits varying = 0;
    bool is_unsorted = false;
    const auto add_tile = [&](auto items, std::int64_t offset) KOHORT_IMPL_INLINE_LAMBDA {
      read_tile<Cache::normal, true>(items, origin.items + offset, blank<Item>());
      origin.check(items, offset);
      const auto keys = keys_of(origin, items);
      for_each_index(keys, [&](int i) { varying |= order.probe(keys[i]) ^ reference; });
      if (!is_unsorted) {
        constexpr int run = decltype(keys)::layout_type::run;
        for_each_index(keys, [&](int i) {
          const int next = smaller(i + 1, decltype(keys)::items - 1);
          const Bits after = (i + 1) % run == 0
                                 ? probe_at(offset + keys.position(i) + 1)
                                 : order.probe(keys.valid(next) ? keys[next] : keys[i]);
          is_unsorted |= after < order.probe(keys[i]);
        });
      }
      KOHORT_IMPL_NO_UNROLL
      for (unsigned turn = team.rank(); turn < team.rank() + period; ++turn) {
        // Columns beyond the last pass are never read.
        const unsigned shift =
            (passes.bits().first + (turn & (period - 1)) * Passes::digit_bits) % (8 * sizeof(Bits));
        int* column = Backend::unhoisted(static_cast<int>(turn % columns)) + counts;
        for_each_index(keys, [&](int i) {
          const auto digit = static_cast<unsigned>(order.probe(keys[i]) >> shift) % Passes::digits;
          Backend::increment(column + digit * columns);
        });
      }
    };
    const std::int64_t teams = team.member().league_size();
    const std::int64_t own = team.member().league_rank();
    std::int64_t done = 0;
    KOHORT_IMPL_NO_UNROLL
    for (; count - done >= teams * Plan::tile_size; done += teams * Plan::tile_size)
      add_tile(Items<Plan::items>(team.rank(), Plan::tile_size), done + own * Plan::tile_size);
    KOHORT_IMPL_NO_UNROLL
    for (done += own * short_size; done < count; done += teams * short_size)
      add_tile(Items<short_items>(team.rank(), clamp_count(count - done, short_size)), done);

    team.barrier();
    for (int i = team.rank(); i < passes.count() * Passes::digits; i += threads) {
      const int* row = counts + i % Passes::digits * columns;
      std::uint64_t total = 0;
      for (unsigned turn = 0; turn < columns; turn += period)
        total += row[(i * period + turn) % columns + i / Passes::digits];
      if (total != 0) Kokkos::atomic_add(findings.totals + i, total);
    }
    note(team, findings.varying(), varying);
    note(team, findings.is_unsorted(), is_unsorted ? 1 : 0);
  }

  /// Atomics on one word take turns, so a team makes only one.
  template <class Team>
  KOHORT_IMPL_FUNCTION static void note(const Team& team, std::uint64_t* word, Bits own) {
    team.barrier();
    const std::uint64_t found = reduce_in_team(team, own, BitOr{});
    if (team.rank() == 0 && found != 0) Kokkos::atomic_or(word, found);
  }

  KOHORT_IMPL_FUNCTION void choose_passes(const Findings& findings, int teams) const {
    if (origin.is_void()) return passes.choose(0, 0);
    if (*findings.is_unsorted() == 0)
      return passes.choose(Origin::is_numbered ? 1U << (passes.count() - 1) : 0, 0);
    unsigned needed = 0;
    for (int pass = 0; pass < passes.count(); ++pass) {
      const auto digit = passes.template digit<Order>(pass);
      if ((*findings.varying() >> digit.shift & digit.mask) != 0) needed |= 1U << pass;
    }
    passes.choose(needed, 0);
    if constexpr (may_settle) {
      const double pairs = static_cast<double>(teams) * threads * partners(teams);
      double ties = 0;
      KOHORT_IMPL_NO_UNROLL
      for (int pass = 0; is_sampled() && pass < passes.count(); ++pass) {
        ties += static_cast<double>(*findings.ties(pass));
        const unsigned high = needed >> pass << pass;
        const int unsettled = passes.template digit<Order>(pass).shift;
        // Settling costs a pass if each key has about five ties besides itself. It also brings the
        // items home.
        const int saved = count_bits(needed ^ high);
        if (saved >= least_saved && count_bits(high) % 2 != 0 && (high >> pass & 1U) != 0 &&
            ties * static_cast<double>(count) <= pairs * smaller(5 * saved + 1, 14))
          passes.choose(high, unsettled);
      }
    }
  }
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
