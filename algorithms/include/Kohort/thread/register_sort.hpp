// SPDX-License-Identifier: Apache-2.0
#pragma once

// One thread's stable sort of its items of a tile. Every index is a constant, so on a GPU the items
// stay in registers.

#include <Kohort/common/pairs.hpp>
#include <Kohort/common/seams.hpp>
#include <utility>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class T>
KOHORT_IMPL_FUNCTION void swap_if(bool condition, T& a, T& b) {
  const T first = condition ? b : a;
  b = condition ? a : b;
  a = first;
}

/// Batcher's odd-even merge sort of `Items`, as a list of the pairs to order.
template <int Items>
struct BatcherNetwork {
  int low[Items * Items / 2 + 1] = {};
  int high[Items * Items / 2 + 1] = {};
  int size = 0;

  constexpr BatcherNetwork() {
    for (int sorted = 1; sorted < Items; sorted *= 2) {
      for (int apart = sorted; apart > 0; apart /= 2) {
        for (int i = 0; i + apart < Items; ++i) {
          const bool same_merge = i / (2 * sorted) == (i + apart) / (2 * sorted);
          if (!same_merge || ((i & apart) == 0) != (apart == sorted)) continue;
          low[size] = i;
          high[size++] = i + apart;
        }
      }
    }
  }
};

template <int Items>
inline constexpr BatcherNetwork<Items> batcher_network;

template <class Keys, class Values, class Compare>
KOHORT_IMPL_FUNCTION void order_items(int low, int high, Keys& keys,
                                      [[maybe_unused]] Values& values, const Compare& compare) {
  const bool swap = precedes_if(keys.valid(high), false, keys[high], keys[low], compare);
  swap_if(swap, keys[low], keys[high]);
  if constexpr (has_values<Values>) swap_if(swap, values[low], values[high]);
}

template <int Items, int Step>
inline constexpr int batcher_low = batcher_network<Items>.low[Step];
template <int Items, int Step>
inline constexpr int batcher_high = batcher_network<Items>.high[Step];
template <int Items>
using BatcherSteps = std::make_integer_sequence<int, batcher_network<Items>.size>;

/// Invalid items become the last of all numbers, which no step moves, so that none needs a guard.
template <class Keys, class Compare, int... Steps>
KOHORT_IMPL_FUNCTION void batcher_sort(Keys& keys, const Compare& compare,
                                       std::integer_sequence<int, Steps...>) {
  using Key = typename Keys::value_type;
  KOHORT_IMPL_UNROLL
  for (int i = 0; i < Keys::items; ++i)
    keys[i] = keys.valid(i) ? keys[i] : last_key<Key, Compare>();
  const auto order = [&](int low, int high) KOHORT_IMPL_INLINE_LAMBDA {
    swap_if(compare(keys[high], keys[low]), keys[low], keys[high]);
    return true;
  };
  // A list, as compilers limit the length of a fold.
  [[maybe_unused]] const bool done[] = {
      order(batcher_low<Keys::items, Steps>, batcher_high<Keys::items, Steps>)...};
}

/// Swaps of neighbours are stable. Batcher's network takes far fewer steps and is not, so it serves
/// where equal keys cannot be told apart: among plain numbers, unless one is -0.
template <class Keys, class Values, class Compare>
KOHORT_IMPL_FUNCTION void sort_within_threads(Keys& keys, Values& values, const Compare& compare) {
  using Key = typename Keys::value_type;
  using Traits = KeyTraits<Key, Compare>;
  const auto two_rounds = [&]() KOHORT_IMPL_INLINE_LAMBDA {
    KOHORT_IMPL_UNROLL
    for (int i = 1; i < Keys::items; i += 2) order_items(i - 1, i, keys, values, compare);
    KOHORT_IMPL_UNROLL
    for (int i = 2; i < Keys::items; i += 2) order_items(i - 1, i, keys, values, compare);
  };
  if constexpr (Traits::answers_alike && (Traits::is_integer || Traits::is_real) &&
                !has_values<Values> && Keys::items >= 8 && Keys::items <= 64) {
    bool has_minus_zero = false;
    if constexpr (Traits::is_real) {
      KOHORT_IMPL_UNROLL
      for (int i = 0; i < Keys::items; ++i)
        has_minus_zero |= keys.valid(i) && is_minus_zero(keys[i]);
    }
    if (!has_minus_zero) return batcher_sort(keys, compare, BatcherSteps<Keys::items>{});
    KOHORT_IMPL_NO_UNROLL
    for (int round = 0; round < Keys::items; round += 2) two_rounds();
  } else {
    KOHORT_IMPL_UNROLL
    for (int round = 1; round < Keys::items; round += 2) two_rounds();
    if constexpr (Keys::items % 2 == 1) {
      KOHORT_IMPL_UNROLL
      for (int i = 1; i < Keys::items; i += 2) order_items(i - 1, i, keys, values, compare);
    }
  }
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
