// SPDX-License-Identifier: Apache-2.0
#pragma once

// Parallel IPS4o, Highway's vqsort, and the standard library's parallel sort on oneTBB, each where
// the build found it. Keys are std::uint32_t, std::int64_t or double.

#include <cstddef>
#include <cstdint>
#include <functional>

namespace Bench {

/// A user's own comparator, which no sort can tell from any other.
struct UsersOrder {
  template <class Key>
  constexpr bool operator()(Key a, Key b) const {
    return a < b;
  }
};

template <class Key, class Compare = std::less<>>
void ips4o_sort(Key* keys, std::size_t count, int threads);

template <class Key, class Compare = std::less<>>
void standard_sort(Key* keys, std::size_t count, int threads);

/// One thread: vqsort has no parallel form.
template <class Key>
void vqsort(Key* keys, std::size_t count);

}  // namespace Bench
