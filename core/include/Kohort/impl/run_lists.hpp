// SPDX-License-Identifier: Apache-2.0
#pragma once

// On CPUs: listing the runs among a thread's items, and working on one with no branch on its length
// unless it is long.

#include <Kohort/backend/simd/windows.hpp>
#include <Kohort/impl/bits.hpp>
#include <Kohort/impl/items.hpp>
#include <Kohort/impl/passing.hpp>
#include <Kohort/impl/updates.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// Writes the index at which each run of equal keys starts, and then `count`, which is at most
/// `Size`. Returns the runs.
template <int Size, class Keys>
KOHORT_IMPL_FUNCTION int list_runs(const Keys keys, int count, int* starts) {
  using Key = std::decay_t<decltype(keys[0])>;
  starts[0] = 0;
  int runs = count == 0 ? 0 : 1;
  int first = 1;
  const auto add = [&](const Passing& heads, int items) {
    const int size = heads.size();
    int* own = starts + runs;
    for (int i = 0; i < size; ++i) own[i] = first + heads[i];
    runs += size;
    first += items;
  };
  if constexpr (std::is_pointer_v<Keys> && finds_breaks<Key> && Size > window_items) {
    KOKKOS_IF_ON_HOST((while (count - first >= window_items) {
      const int items = smaller((count - first) & -window_items, Passing::most);
      add(Passing([own = keys + first](int i) { return window_breaks(own + i); }, items), items);
    }))
  }
  while (first < count) {
    const Keys earlier = keys + (first - 1);
    const int items = smaller(count - first, Passing::most);
    add(Passing(items, [&](int i) { return earlier[i + 1] != earlier[i]; }), items);
  }
  starts[runs] = count;
  return runs;
}

/// The sum of the items from `begin` to `end` in an array of `Size`.
template <int Size, class T, class Value>
KOHORT_IMPL_FUNCTION T sum_run(const Value* values, int begin, int end) {
  constexpr Wrapping<Plus> plus;
  if constexpr (std::is_same_v<T, Value> && sums_windows<T> && Size > window_items) {
    KOKKOS_IF_ON_HOST((if (end <= Size - window_items) {
      T sum = window_sum(values + begin, smaller(end - begin, window_items));
      while ((begin += window_items) < end)
        sum = plus(sum, window_sum(values + begin, smaller(end - begin, window_items)));
      return sum;
    }))
  }
  auto sum = static_cast<T>(values[begin]);
  while (++begin < end) sum = plus(sum, static_cast<T>(values[begin]));
  return sum;
}

/// Numbers those items from `number` on. It may overwrite later ones.
template <int Size, class T>
KOHORT_IMPL_FUNCTION void number_run(T* items, int begin, int end, T number) {
  constexpr Wrapping<Plus> plus;
  if (Size > window_items && end <= Size - window_items) {
    do {
      KOHORT_IMPL_VECTOR_LOOP
      for (int i = 0; i < window_items; ++i) items[begin + i] = plus(number, static_cast<T>(i));
      number = plus(number, T(window_items));
    } while ((begin += window_items) < end);
  }
  for (; begin < end; ++begin, number = plus(number, T(1))) items[begin] = number;
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
