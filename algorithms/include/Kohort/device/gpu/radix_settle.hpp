// SPDX-License-Identifier: Apache-2.0
#pragma once

// The end of a GPU radix sort whose odd number of passes left the items in the spare copy. It
// brings them home. If the passes took only the keys' high bits, it settles the ties in those on
// the way: each key moves past the neighbours that are out of order with it. Only its ties can be.

#include <Kohort/device/gpu/radix_passes.hpp>
#include <Kohort/device/gpu/radix_probe.hpp>
#include <Kohort/store.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// How far a key moves among keys that are in order in their `settled` bits.
template <class Bits>
struct SettlingMove {
  static constexpr int batch = 4;
  /// Beyond this, most ties lie on one side.
  static constexpr int close = 32;
  Bits own;
  Bits settled;
  int places = 0;

  /// Passes the lesser ones of the keys `after(1)` to `after(batch)`. True if more ties may follow.
  template <class After>
  KOHORT_IMPL_FUNCTION bool pass(const After& after) {
    Bits other = 0;
    KOHORT_IMPL_UNROLL
    for (int i = 1; i <= batch; ++i) {
      other = after(i);
      places -= borrow(other, own);
    }
    return ties_with(other);
  }

  /// For the key at `middle`. False if its ties may lie beyond `reach`, or are not close.
  KOHORT_IMPL_FUNCTION bool pass_both_sides(const Bits* middle, int reach) {
    KOHORT_IMPL_NO_UNROLL
    for (int distance = batch; distance <= smaller(reach, close); distance += batch) {
      const Bits* before = middle - distance;
      const Bits* after = middle + distance;
      KOHORT_IMPL_UNROLL
      for (int i = 0; i < batch; ++i) places += borrow(own, before[i]) - borrow(after[-i], own);
      const bool ties_before = ties_with(*before);
      const bool ties_after = ties_with(*after);
      if (!ties_before && !ties_after) return true;
    }
    return false;
  }

 private:
  KOHORT_IMPL_FUNCTION bool ties_with(Bits other) const { return ((other ^ own) & settled) == 0; }

  /// -1 if `from` is less, or 0. A wide difference takes fewer instructions than a comparison.
  KOHORT_IMPL_FUNCTION static int borrow(Bits from, Bits taken) {
    if constexpr (sizeof(Bits) < 8) {
      return static_cast<int>((std::uint64_t{from} - taken) >> 32U);
    } else {
      return from < taken ? -1 : 0;
    }
  }
};

template <class Exec, class Order, class Data, class Passes>
struct SettleKernel {
  using Backend = BackendFor<Exec>;
  using Key = typename Data::Key;
  using Value = typename Data::Value;
  using Bits = RadixBits<Key>;
  using Move = SettlingMove<Bits>;
  static constexpr int threads = 256;
  static constexpr int window = 2048;
  /// Windows overlap, so that few runs of a team's own keys reach beyond its window.
  static constexpr int margin = 32;
  static constexpr int own_items = window - 2 * margin;
  /// Read as they move, values would each wait for the store before.
  static constexpr bool holds_values = has_values<Value> && sizeof(Value) <= 8;
  struct Shared {
    Bits probes[window];
  };
  using Plan = KernelPlan<Exec, Shape<threads, window / threads>, SharedStep<Shared>,
                          ResidentTeams<(sizeof(Key) <= 4 ? 5 : 4)>>;
  Data home;
  Data spare;
  std::int64_t count;
  Passes passes;
  InRadixOrder<Order, Key> order{passes.bits()};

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
    const std::int64_t offset = larger<std::int64_t>(own.offset - margin, 0);
    const auto skipped = static_cast<int>(own.offset - offset);
    const auto from = spare + offset;
    const int last = clamp_count(count - offset, window) - 1;
    const Bits settled = mask_of<Key>({unsettled, passes.bits().last});
    typename Team::template tile_type<Key, Striped> keys(Backend::unhoisted(team.rank()), window);
    for_each_index(keys, [&](int i) { keys[i] = from.keys[smaller(keys.position(i), last)]; });
    UninitializedArray<std::conditional_t<holds_values, Value, int>, Plan::items> values;
    if constexpr (holds_values) {
      for_each_index(
          keys, [&](int i) { values.value[i] = from.values[smaller(keys.position(i), last)]; });
    } else {
      prefetch_items(team, spare.values, own);
    }
    team.barrier();
    for_each_index(keys, [&](int i) { shared.probes[keys.position(i)] = order.probe(keys[i]); });
    team.barrier();
    unsigned in_long_runs = 0;
    for_each_index(keys, [&](int i) KOHORT_IMPL_INLINE_LAMBDA {
      const int at = keys.position(i);
      if (at < skipped || at >= skipped + own.count) return;
      Move move{order.probe(keys[i]), settled};
      if (!move.pass_both_sides(shared.probes + at, smaller(at, last - at))) {
        in_long_runs |= 1U << i;
        return;
      }
      const std::int64_t place = offset + (at + move.places);
      if constexpr (moves_keys<Data>) home.keys[place] = keys[i];
      if constexpr (holds_values) {
        home.values[place] = values.value[i];
      } else if constexpr (has_values<Value>) {
        home.values[place] = from.values[at];
      }
    });
    // Unrolled, this would slow the loop above by its size.
    KOHORT_IMPL_NO_UNROLL
    for (; in_long_runs != 0; in_long_runs &= in_long_runs - 1) {
      const int at = keys.position(lowest_bit(in_long_runs));
      const std::int64_t place = place_in_long_run(shared, at, last, offset, settled);
      if constexpr (moves_keys<Data>) home.keys[place] = from.keys[at];
      if constexpr (has_values<Value>) home.values[place] = from.values[at];
    }
  }

  /// Takes one side at a time, and goes on in memory where the window ends.
  KOHORT_IMPL_FUNCTION std::int64_t place_in_long_run(const Shared& shared, int at, int last,
                                                      std::int64_t offset, Bits settled) const {
    const Bits own = shared.probes[at];
    const std::int64_t index = offset + at;
    std::int64_t place = index;
    KOHORT_IMPL_NO_UNROLL
    for (int side = -1; side <= 1; side += 2) {
      // Reversed, the keys before are out of order if they are less, as those after are.
      const Bits flip = side < 0 ? ~Bits{0} : 0;
      Move move{own ^ flip, settled};
      const int seen = (side < 0 ? at : last - at) / Move::batch * Move::batch;
      bool goes_on = true;
      KOHORT_IMPL_NO_UNROLL
      for (int passed = 0; goes_on && passed < seen; passed += Move::batch)
        goes_on = move.pass([&](int i) { return shared.probes[at + side * (passed + i)] ^ flip; });
      place += side * move.places;
      const std::int64_t all = side < 0 ? index : count - 1 - index;
      KOHORT_IMPL_NO_UNROLL
      for (std::int64_t passed = seen; goes_on && passed < all; passed += Move::batch) {
        move.places = 0;
        goes_on = move.pass([&](int i) {
          return passed + i <= all ? order.probe(spare.keys[index + side * (passed + i)]) ^ flip
                                   : ~Bits{0};
        });
        place += side * move.places;
      }
    }
    return place;
  }
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
