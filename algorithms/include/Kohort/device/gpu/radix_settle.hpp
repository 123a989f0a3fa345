// SPDX-License-Identifier: Apache-2.0
#pragma once

// The end of a GPU radix sort whose odd number of passes left the items in the spare copy. It
// brings them home. If the passes took only the keys' high bits, it settles the ties in those on
// the way: each key counts the ones in its run of ties that go before it.

#include <Kohort/device/gpu/radix_passes.hpp>
#include <Kohort/device/gpu/radix_probe.hpp>
#include <Kohort/store.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// A key's position in a team's window follows its unsettled bits, and keeps equal keys in order.
inline constexpr int settle_position_bits = 11;

template <class Exec, class Order, class Data, class Passes>
struct SettleKernel {
  using Backend = BackendFor<Exec>;
  using Key = typename Data::Key;
  using Value = typename Data::Value;
  using Bits = RadixBits<Key>;
  using Mask = std::conditional_t<(Backend::width > 32), std::uint64_t, std::uint32_t>;
  static constexpr int width = Backend::width;
  static constexpr int threads = 256;
  static constexpr int window = 1 << settle_position_bits;
  /// Windows overlap, so that few runs of a team's own keys reach beyond its window.
  static constexpr int margin = 32;
  static constexpr int own_items = window - 2 * margin;
  /// Read as they move, values would each wait for the store before.
  static constexpr bool holds_values = has_values<Value> && sizeof(Value) <= 8;
  struct Shared {
    Bits probes[window];
    /// The positions at which a run begins.
    Mask heads[window / width];
  };
  using Plan = KernelPlan<Exec, Shape<threads, window / threads>, SharedStep<Shared>,
                          ResidentTeams<(sizeof(Key) <= 4 ? 5 : 4)>>;
  Data home;
  Data spare;
  std::int64_t count;
  Passes passes;

  KOHORT_IMPL_FUNCTION void operator()(const typename Plan::member_type& member) const {
    const auto team = Plan::team(member);
    if (count_bits(passes.made()) % 2 == 0) return;
    const int unsettled = passes.unsettled_bits();
    KOHORT_IMPL_NO_UNROLL
    for (std::int64_t first = std::int64_t{member.league_rank()} * own_items; first < count;
         first += std::int64_t{member.league_size()} * own_items) {
      const Span own{first, clamp_count(count - first, own_items)};
      if (unsettled == 0) {
        if constexpr (moves_keys<Data>) copy(team, own, spare.keys, home.keys);
        if constexpr (has_values<Value>) copy(team, own, spare.values, home.values);
      } else if constexpr (Passes::most > 2) {
        settle(team, own, unsettled);
      }
    }
  }

  template <class Team, class Items>
  KOHORT_IMPL_FUNCTION static void copy(const Team& team, const Span& span, const Items& from,
                                        const Items& to) {
    copy_between(team, from + span.offset, to + span.offset, span.count);
  }

  template <class Team>
  KOHORT_IMPL_FUNCTION void settle(const Team& team, const Span& own, int unsettled) const {
    auto& shared = shared_of<Shared>(team);
    const InRadixOrder<Order, Key> order(passes.bits());
    const auto group = team.subgroup();
    const std::int64_t offset = larger<std::int64_t>(own.offset - margin, 0);
    const auto skipped = static_cast<int>(own.offset - offset);
    const auto from = spare + offset;
    const int last = clamp_count(count - offset, window) - 1;
    const Bits settled = order.mask & ~low_bits<Bits>(unsettled);
    // Beyond the last key, the window has it again, as runs of one.
    typename Team::template tile_type<Key, Striped> keys(Backend::unhoisted(team.rank()), window);
    for_each_index(keys, [&](int i) { keys[i] = from.keys[smaller(keys.position(i), last)]; });
    UninitializedArray<std::conditional_t<holds_values, Value, int>, Plan::items> values;
    if constexpr (holds_values) {
      for_each_index(
          keys, [&](int i) { values.value[i] = from.values[smaller(keys.position(i), last)]; });
    } else {
      prefetch_items(team, spare.values, own);
    }
    unsigned heads = 0;
    for_each_index(keys, [&](int i) {
      const int at = keys.position(i);
      const Key before = from.keys[clamp_count(at - 1, last)];
      const Bits apart = (ordered_bits<Order>(before) ^ ordered_bits<Order>(keys[i])) & settled;
      heads |= ((apart != 0) | (at > last) | (at == 0)) ? 1U << i : 0;
    });
    team.barrier();
    for_each_index(keys, [&](int i) {
      const unsigned at = keys.position(i);
      const auto row = static_cast<Mask>(group.ballot((heads >> i & 1U) != 0));
      if (group.elect()) shared.heads[at / width] = row;
      shared.probes[at] = order.probe(keys[i]) << (8 * sizeof(Bits) - unsettled) | at;
    });
    team.barrier();
    for_each_index(keys, [&](int i) KOHORT_IMPL_INLINE_LAMBDA {
      const int at = keys.position(i);
      if (at < skipped || at >= skipped + own.count) return;
      const std::int64_t place = offset + place_of(shared, at, offset, unsettled);
      if constexpr (moves_keys<Data>) home.keys[place] = keys[i];
      if constexpr (holds_values) {
        home.values[place] = values.value[i];
      } else if constexpr (has_values<Value>) {
        home.values[place] = from.values[at];
      }
    });
  }

  /// From the start of the window.
  KOHORT_IMPL_FUNCTION std::int64_t place_of(const Shared& shared, int at, std::int64_t offset,
                                             int unsettled) const {
    const Mask later = ~Mask{1} << at % unsigned{width};
    int low = at / unsigned{width};
    int high = low;
    Mask before = shared.heads[low] & ~later;
    Mask after = shared.heads[low] & later;
    KOHORT_IMPL_NO_UNROLL
    while (before == 0) before = shared.heads[--low];
    KOHORT_IMPL_NO_UNROLL
    while (after == 0 && ++high < window / width) after = shared.heads[high];
    const int begin = low * width + highest_bit(before);
    if (KOHORT_IMPL_RARELY(after == 0 || begin == 0))
      return place_in_long_run(offset + at, unsettled) - offset;
    const int end = high * width + lowest_bit(after);
    const Bits probe = shared.probes[at];
    int place = begin;
    KOHORT_IMPL_NO_UNROLL
    for (int i = begin; i < end; i += 2) {
      place += shared.probes[i] < probe ? 1 : 0;
      place += ((shared.probes[i + 1] < probe) & (i + 1 < end)) ? 1 : 0;
    }
    return place;
  }

  KOHORT_IMPL_FUNCTION std::int64_t place_in_long_run(std::int64_t index, int unsettled) const {
    const InRadixOrder<Order, Key> order(passes.bits());
    const Bits own = order.probe(spare.keys[index]);
    std::int64_t place = index;
    KOHORT_IMPL_NO_UNROLL
    for (int step = -1; step <= 1; step += 2) {
      KOHORT_IMPL_NO_UNROLL
      for (std::int64_t i = index + step; i >= 0 && i < count; i += step) {
        const Bits other = order.probe(spare.keys[i]);
        if ((other ^ own) >> unsettled != 0) break;
        if (step < 0 ? own < other : other < own) place += step;
      }
    }
    return place;
  }
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
