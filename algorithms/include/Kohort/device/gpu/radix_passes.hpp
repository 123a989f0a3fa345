// SPDX-License-Identifier: Apache-2.0
#pragma once

// What the kernels of a GPU radix sort share: the passes, and the digits' totals.

#include <Kohort/device/gpu/scratch_copies.hpp>
#include <Kohort/device/gpu/ticket.hpp>
#include <Kohort/device/impl/sort_data.hpp>
#include <Kohort/device/launch/each_index.hpp>
#include <Kohort/load.hpp>
#include <Kohort/store.hpp>
#include <Kohort/tile/impl/digit_ranker.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// A sort's passes, from the lowest digit up. A pass in whose digit all keys agree is skipped. Only
/// kernels know which those are, so each works out where the keys are by then.
template <class Key, int DigitBits>
class RadixPasses {
 public:
  static constexpr int digits = 1 << DigitBits;
  static constexpr int most = divide_up<int>(8 * sizeof(Key), DigitBits);
  /// The digits' totals in each pass, a ticket counter for each, and the bits in which keys differ.
  static constexpr int words = most * digits + most + 1;

  RadixPasses(std::uint64_t* zeroed, const BitRange& bits) : m_words(zeroed), m_bits(bits) {}

  KOHORT_IMPL_FUNCTION int count() const {
    return divide_up(m_bits.last - m_bits.first, DigitBits);
  }
  KOHORT_IMPL_FUNCTION std::uint64_t* totals(int pass) const { return m_words + pass * digits; }
  KOHORT_IMPL_FUNCTION std::uint64_t* tickets(int pass) const { return totals(most) + pass; }
  KOHORT_IMPL_FUNCTION std::uint64_t* differing() const { return tickets(most); }

  template <class Order>
  KOHORT_IMPL_FUNCTION Digit<Order> digit(int pass) const {
    return {m_bits, m_bits.first + pass * DigitBits, DigitBits};
  }

  /// Bit i is set if pass i is made.
  KOHORT_IMPL_FUNCTION unsigned made() const {
    const std::uint64_t varying = *differing();
    unsigned passes = 0;
    KOHORT_IMPL_NO_UNROLL
    for (int pass = 0; pass < count(); ++pass) {
      const auto place = digit<Ascending>(pass);
      if ((varying >> place.shift & place.mask) != 0) passes |= 1U << pass;
    }
    return passes;
  }

 private:
  std::uint64_t* m_words;
  BitRange m_bits;
};

/// Counts the digits of all passes in one reading of the keys, and clears the passes' states.
///
/// Each digit has a row of counters, one in each bank of scratch if there is room. Column c serves
/// pass c modulo the number of passes, and neighbouring threads use neighbouring columns, so none
/// wait for a bank.
template <class Exec, class Order, class Keys, class Passes>
struct CountDigitsKernel {
  using Backend = BackendFor<Exec>;
  using Key = typename Keys::value_type;
  static constexpr int columns =
      Passes::digits * 128 < Backend::architecture.team_scratch ? 32 : 16;
  struct Shared {
    int counts[Passes::digits][columns];
  };
  // Every team's counts meet on the same few lines in the end, so few large teams are faster.
  using Plan =
      Kohort::Plan<Exec,
                   Shape<Backend::architecture.team_threads, GpuShape<Backend, sizeof(Key)>::items>,
                   SharedStep<Shared>>;
  Keys keys;
  std::int64_t count;
  Passes passes;
  std::uint64_t* states;
  std::int64_t state_words;

  KOHORT_IMPL_FUNCTION void operator()(const typename Plan::member_type& member) const {
    const auto team = Plan::team(member);
    int* counts = shared_of<Shared>(team).counts[0];
    const int period = floor_power_of_two(2 * passes.count() - 1);
    for (int i = team.rank(); i < Passes::digits * columns; i += team.size()) counts[i] = 0;
    for (std::int64_t i = std::int64_t{member.league_rank()} * team.size() + team.rank();
         i < state_words; i += std::int64_t{member.league_size()} * team.size())
      states[i] = 0;
    team.barrier();

    const Key reference = keys[0];
    RadixBits<Key> varying = 0;
    const auto add_tile = [&](const auto& span) KOHORT_IMPL_INLINE_LAMBDA {
      const auto tile = load<NaturalArrangement<Plan::items, sizeof(Key)>>(team, keys, span);
      for_each_index(tile, [&](int i) { varying |= differing_bits(tile[i], reference); });
      KOHORT_IMPL_NO_UNROLL
      for (int turn = 0; turn < period; ++turn) {
        const int column = (team.rank() + turn) % columns;
        const int pass = column & (period - 1);
        if (pass >= passes.count()) continue;
        const auto digit = passes.template digit<Order>(pass);
        for_each_index(
            tile, [&](int i) { Backend::increment(counts + digit(tile[i]) * columns + column); });
      }
    };
    const std::int64_t step = std::int64_t{member.league_size()} * Plan::tile_size;
    std::int64_t offset = team.full_span().offset;
    KOHORT_IMPL_NO_UNROLL
    for (; offset + Plan::tile_size <= count; offset += step) add_tile(FullSpan{offset});
    if (offset < count) add_tile(Span{offset, static_cast<int>(count - offset)});

    team.barrier();
    for (int i = team.rank(); i < passes.count() * Passes::digits; i += team.size()) {
      const int* row = counts + i % Passes::digits * columns;
      std::uint64_t total = 0;
      for (int turn = 0; turn < columns; turn += period)
        total += row[(i * period + turn) % columns + i / Passes::digits];
      if (total != 0) Kokkos::atomic_add(passes.totals(0) + i, total);
    }
    const std::uint64_t found = reduce(team.subgroup(), varying, BitOr{});
    if (team.subgroup().elect() && (found & ~Backend::observe(passes.differing())) != 0) {
      Kokkos::atomic_or(passes.differing(), found);
    }
  }
};

/// Brings the items home if an odd number of passes left them in the spare copy.
template <class Exec, class Data, class Passes>
struct CopyBackKernel {
  using Backend = BackendFor<Exec>;
  using Plan = Kohort::Plan<Exec, GpuShape<Backend, Data::bytes>>;
  Data data;
  Data spare;
  std::int64_t count;
  Passes passes;

  KOHORT_IMPL_FUNCTION void operator()(const typename Plan::member_type& member) const {
    const auto team = Plan::team(member);
    if (count_bits(passes.made()) % 2 == 0) return;
    KOHORT_IMPL_NO_UNROLL
    for (std::int64_t tile = member.league_rank(); tile < Plan::tiles(count);
         tile += member.league_size()) {
      const Span span = team.span(count, tile);
      store<Direct>(team, load<Striped, Direct>(team, spare.keys, span), data.keys, span);
      if constexpr (has_values<typename Data::Value>) {
        store<Direct>(team, load<Striped, Direct>(team, spare.values, span), data.values, span);
      }
    }
  }
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
