// SPDX-License-Identifier: Apache-2.0
#pragma once

// Stable radix sorts of a tile of integers, floats or doubles, in place and in any arrangement.
// All threads call. The comparator is Less, the default, or Greater.

#include <Kohort/tile/impl/digit_ranker.hpp>
#include <Kohort/tile/impl/sort_tiles.hpp>

namespace Kohort::inline KOHORT_MODE {

/// The step for `radix_sort`, or with a `Value` for `radix_sort_by_key`.
template <class Key, class Value = Impl::NoValues>
struct RadixSort : Impl::SortStep<Key, Value> {
  template <class Backend, int Threads, int Items>
  static constexpr std::size_t scratch_bytes =
      Threads == 1 && !Backend::is_gpu
          ? 0
          : Impl::larger(
                Impl::SortStep<Key, Value>::template scratch_bytes<Backend, Threads, Items>,
                Impl::DigitRanker<Backend, Threads, Items>::scratch_bytes);
};

/// The step for `radix_rank`.
template <class Key>
struct RadixRank : RadixSort<Key, int> {
  template <class Other>
  static constexpr bool includes = Impl::allows<RadixSort<Key, int>, Other>;
};

namespace Impl {

/// Ranks one digit. Invalid items take the last digit, and so stay behind the valid ones.
template <class Team, class Keys, class Order>
KOHORT_IMPL_FUNCTION auto rank_digit(const Team& team, const Keys& keys, const Digit<Order>& digit,
                                     bool stable) {
  using Ranker = DigitRanker<typename Team::backend_type, Team::threads, Team::items>;
  auto ranks = keys.template like<int>();
  Ranker::rank(
      team, ranks, [&](int i) { return keys.valid(i) ? digit(keys[i]) : Ranker::digits - 1U; },
      stable, [](int, int, int) {});
  return KOHORT_IMPL_CAPTURED(ranks);
}

template <class Order, class Team, class Keys, class Values>
KOHORT_IMPL_FUNCTION void radix_sort_tiles(const Team& team, Keys& keys, Values& values,
                                           const BitRange& bits) {
  using Key = typename Keys::value_type;
  using Backend = typename Team::backend_type;
  static_assert(RadixKey<Key>,
                "Kohort::radix_sort takes integers, floats and doubles; use Kohort::merge_sort");
  static_assert(
      has_room<Team, RadixSort<Key, typename ValueOf<Values>::type>>,
      "Kohort::radix_sort: the plan has no room; add Kohort::RadixSort<Key, Value> to it");
  require_sortable<Team>(keys, values);
  require_fit<Key>(bits);

  if constexpr (!lists<Team, RadixSort<Key, typename ValueOf<Values>::type>>) {
    // Errors from the steps within would mislead.
  } else if constexpr (Team::threads == 1 && !Backend::is_gpu) {
    sort_own_items(keys, values, [&](const auto& data, const auto& spare) {
      serial_radix_sort<Order, Key>(data, spare, keys.own_count(), bits);
    });
  } else {
    using Ranked = SubgroupStriped<1>;
    using Final = typename Keys::arrangement;
    constexpr int digit_bits = DigitRanker<Backend, Team::threads, Team::items>::bits;
    if (bits.first == bits.last) return;

    // Equal integers are indistinguishable, so the order in which a whole tile starts is no matter.
    const bool any_start = !has_values<Values> && std::is_integral_v<Key> && keys.full() &&
                           bits.last - bits.first == all_bits<Key>().last;
    const auto to_ranked = [&](const auto& tile) { return rearrange<Ranked, false>(team, tile); };
    auto moved_keys = team.template tile<Key, Ranked>(keys.count());
    if (any_start) {
      copy_items(moved_keys, keys);
    } else {
      moved_keys = to_ranked(keys);
    }
    auto moved_values = if_values(values, to_ranked);

    KOHORT_IMPL_NO_UNROLL
    for (int first = bits.first;; first += digit_bits) {
      const auto ranks = rank_digit(team, moved_keys, Digit<Order>(bits, first, digit_bits),
                                    !any_start || first != bits.first);
      if (first + digit_bits >= bits.last) {
        keys = scatter<Final>(team, moved_keys, ranks);
        if constexpr (has_values<Values>) values = scatter<Final>(team, moved_values, ranks);
        return;
      }
      moved_keys = scatter(team, moved_keys, ranks);
      if constexpr (has_values<Values>) moved_values = scatter(team, moved_values, ranks);
    }
  }
}

template <class Compare>
concept RadixCompare = is_one_of<Compare, Less, Greater>;

}  // namespace Impl

/// Sorts the valid keys by `bits`, and aborts if those lie outside the key. The two zeros are
/// equal; NaNs go beyond the infinity of their sign. Needs `RadixSort<Key>`.
template <Impl::TeamHandle Team, class Key, class Layout, Impl::RadixCompare Compare = Less>
KOHORT_IMPL_FUNCTION void radix_sort(const Team& team, Tile<Key, Layout>& keys,
                                     const BitRange& bits, Compare = {}) {
  Impl::NoValues none;
  Impl::radix_sort_tiles<Impl::RadixOrderOf<Compare>>(team, keys, none, bits);
}

/// The same by the whole key.
template <Impl::TeamHandle Team, class Key, class Layout, Impl::RadixCompare Compare = Less>
KOHORT_IMPL_FUNCTION void radix_sort(const Team& team, Tile<Key, Layout>& keys,
                                     Compare compare = {}) {
  Kohort::radix_sort(team, keys, Impl::all_bits<Key>(), compare);
}

/// As `radix_sort`, moving each value with its key. Needs `RadixSort<Key, Value>`.
template <Impl::TeamHandle Team, class Key, class Layout, class Value, class ValueLayout,
          Impl::RadixCompare Compare = Less>
KOHORT_IMPL_FUNCTION void radix_sort_by_key(const Team& team, Tile<Key, Layout>& keys,
                                            Tile<Value, ValueLayout>& values, const BitRange& bits,
                                            Compare = {}) {
  Impl::radix_sort_tiles<Impl::RadixOrderOf<Compare>>(team, keys, values, bits);
}

/// The same by the whole key.
template <Impl::TeamHandle Team, class Key, class Layout, class Value, class ValueLayout,
          Impl::RadixCompare Compare = Less>
KOHORT_IMPL_FUNCTION void radix_sort_by_key(const Team& team, Tile<Key, Layout>& keys,
                                            Tile<Value, ValueLayout>& values,
                                            Compare compare = {}) {
  Kohort::radix_sort_by_key(team, keys, values, Impl::all_bits<Key>(), compare);
}

/// The position that `radix_sort` would give each valid key; `scatter` takes it. A range of one
/// digit (8 bits, or fewer in a team of over 16 subgroups) takes one pass, and in
/// SubgroupStriped<1> no exchange.
template <Impl::TeamHandle Team, class Key, class Layout, Impl::RadixCompare Compare = Less>
KOHORT_IMPL_FUNCTION Tile<int, Layout> radix_rank(const Team& team, const Tile<Key, Layout>& keys,
                                                  const BitRange& bits, Compare compare = {}) {
  using Backend = typename Team::backend_type;
  static_assert(Impl::has_room<Team, RadixRank<Key>>,
                "Kohort::radix_rank: the plan has no room; add Kohort::RadixRank<Key> to it");
  Impl::require_fit<Key>(bits);
  if constexpr (Team::threads > 1) {
    constexpr int digit_bits = Impl::DigitRanker<Backend, Team::threads, Team::items>::bits;
    if (bits.first < bits.last && bits.last - bits.first <= digit_bits) {
      const Impl::Digit<Impl::RadixOrderOf<Compare>> digit(bits, bits.first, digit_bits);
      return exchange<typename Layout::arrangement>(
          team, Impl::rank_digit(team, exchange<SubgroupStriped<1>>(team, keys), digit, true));
    }
  }
  auto positions = keys.template like<int>();
  for_each_index(keys, [&](int i) { positions[i] = keys.position(i); });
  auto sorted = keys;
  auto origins = positions;
  radix_sort_by_key(team, sorted, origins, bits, compare);
  return scatter(team, positions, origins);
}

/// The same by the whole key.
template <Impl::TeamHandle Team, class Key, class Layout, Impl::RadixCompare Compare = Less>
KOHORT_IMPL_FUNCTION Tile<int, Layout> radix_rank(const Team& team, const Tile<Key, Layout>& keys,
                                                  Compare compare = {}) {
  return Kohort::radix_rank(team, keys, Impl::all_bits<Key>(), compare);
}

KOHORT_IMPL_IN_PLACE(radix_sort)
KOHORT_IMPL_IN_PLACE(radix_sort_by_key)

}  // namespace Kohort::inline KOHORT_MODE
