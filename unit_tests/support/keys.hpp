// SPDX-License-Identifier: Apache-2.0
#pragma once

// Keys and comparators for sorts.

#include <algorithm>
#include <numeric>

#include "values.hpp"

namespace Support {

/// Compares five bits of the first part, so that equal keys differ. Aborts on an item whose lowest
/// bit is clear; `marked_items` makes none, and padding is zero or `T(0)`.
struct Coarse {
  template <class T>
  KOKKOS_FUNCTION static int rank(const T& item) {
    if (!IsOdd{}(item)) Kokkos::abort("the comparator saw an invalid item");
    if constexpr (std::is_integral_v<T>) {
      return static_cast<int>(item / 2 % 32);
    } else {
      return rank(item.parts[0]);
    }
  }

  template <class T>
  KOKKOS_FUNCTION bool operator()(const T& a, const T& b) const {
    return rank(a) < rank(b);
  }
};

template <class T>
std::vector<T> marked_items(std::size_t count) {
  auto items = random_items<T>(count);
  for (T& item : items) *reinterpret_cast<unsigned char*>(&item) |= 1U;
  return items;
}

inline std::vector<int> indices(std::size_t count) {
  std::vector<int> all(count);
  std::iota(all.begin(), all.end(), 0);
  return all;
}

/// The indices of `keys` in stable order.
template <class T, class Compare>
std::vector<int> stable_order(const std::vector<T>& keys, const Compare& compare) {
  auto order = indices(keys.size());
  const std::function<bool(int, int)> less = [&](int a, int b) {
    return compare(keys[a], keys[b]);
  };
  std::stable_sort(order.begin(), order.end(), less);
  return order;
}

template <class T>
std::vector<T> gathered(const std::vector<T>& items, const std::vector<int>& order) {
  std::vector<T> result;
  result.reserve(order.size());
  for (const int index : order) result.push_back(items.at(index));
  return result;
}

}  // namespace Support
