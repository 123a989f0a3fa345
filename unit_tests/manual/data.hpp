// SPDX-License-Identifier: Apache-2.0
#pragma once

// The inputs of the manual's snippets, under the names that the pages use.

#include <gtest/gtest.h>

#include <Kohort.hpp>
#include <algorithm>
#include <functional>
#include <numeric>
#include <vector>

/// A test whose body may hold a KOKKOS_LAMBDA.
#define SNIPPET_TEST(Name)       \
  void Name();                   \
  TEST(Manual, Name) { Name(); } \
  void Name()

namespace Manual {

using Exec = Kokkos::DefaultExecutionSpace;
using Member = Kokkos::TeamPolicy<Exec>::member_type;
using Ints = Kokkos::View<int*>;
using Reals = Kokkos::View<double*>;

/// More than one tile on every back end, and no whole number of them.
constexpr int n = 5001;
constexpr int key_limit = 300;

/// Runs of three equal keys.
inline int key_at(int i) { return i / 3 * 37 % key_limit; }
/// Whole numbers from -50 to 50, so that sums are exact.
inline double item_at(int i) { return i * 29 % 101 - 50; }
inline int index_at(int i) { return i; }

template <class Function>
auto listed(int size, const Function& function) {
  std::vector<decltype(function(0))> list(size);
  for (int i = 0; i < size; ++i) list[i] = function(i);
  return list;
}

template <class T>
Kokkos::View<T*> uploaded(const std::vector<T>& list) {
  Kokkos::View<T*> view("view", list.size());
  Kokkos::deep_copy(view, Kokkos::View<const T*, Kokkos::HostSpace>(list.data(), list.size()));
  return view;
}

template <class T>
std::vector<T> downloaded(const Kokkos::View<T*>& view) {
  std::vector<T> list(view.size());
  Kokkos::deep_copy(Kokkos::View<T*, Kokkos::HostSpace>(list.data(), list.size()), view);
  return list;
}

inline Ints make_keys() { return uploaded(listed(n, key_at)); }
inline Reals make_items() { return uploaded(listed(n, item_at)); }

/// The results of `function` for the indices in `order`.
template <class Function>
auto gathered(const std::vector<int>& order, const Function& function) {
  return listed(static_cast<int>(order.size()), [&](int i) { return function(order[i]); });
}

/// The indices below n, sorted stably by their `rank` within each stretch of `length`.
inline std::vector<int> sorted_order(int length, const std::function<double(int)>& rank) {
  std::vector<int> order = listed(n, index_at);
  for (int first = 0; first < n; first += length) {
    std::stable_sort(order.begin() + first, order.begin() + std::min(first + length, +n),
                     [&](int a, int b) { return rank(a) < rank(b); });
  }
  return order;
}

inline std::vector<int> key_counts() {
  std::vector<int> counts(key_limit);
  for (int i = 0; i < n; ++i) ++counts[key_at(i)];
  return counts;
}

/// Where each group starts, and where the last ends.
inline std::vector<int> starts_of(const std::vector<int>& counts) {
  std::vector<int> starts(counts.size() + 1);
  std::partial_sum(counts.begin(), counts.end(), starts.begin() + 1);
  return starts;
}

/// The first `count` of a list, sorted.
template <class T>
std::vector<T> sorted(std::vector<T> list, int count) {
  list.resize(count);
  std::sort(list.begin(), list.end());
  return list;
}

}  // namespace Manual
