// SPDX-License-Identifier: Apache-2.0
#pragma once

// One CPU thread's merge sort from the top down. Its halves differ by at most one item, so each
// merge can run from both ends without a test for the end of either.

#include <Kohort/thread/merge.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Data, class Compare>
class HalvingSort {
 public:
  HalvingSort(const Data& here, const Data& there, const Compare& compare)
      : m_here(here), m_there(there), m_compare(compare) {}

  /// Sorts pairs that are `here` stably, and leaves them there or, if they `move`, `there`.
  // NOLINTNEXTLINE(misc-no-recursion): halves
  void sort(std::int64_t first, std::int64_t count, bool move) const {
    if (count <= 4) return sort_four(first, count, move);
    sort(first, count / 2, !move);
    sort(first + count / 2, count - count / 2, !move);
    merge((move ? m_there : m_here) + first, (move ? m_here : m_there) + first, count);
  }

 private:
  /// Swaps of neighbours, made on the positions.
  void sort_four(std::int64_t first, std::int64_t count, bool move) const {
    const Data from = m_here + first;
    const Data to = m_there + first;
    const auto order = [&](std::int64_t & a, std::int64_t & b) __attribute__((always_inline)) {
      const std::int64_t change =
          (a ^ b) & -std::int64_t{m_compare(from.keys[b], from.keys[a]) ? 1 : 0};
      a ^= change;
      b ^= change;
    };
    const auto take = [&](auto... places) __attribute__((always_inline)) {
      std::int64_t next = 0;
      (to.copy_from(next++, from, places), ...);
      if (!move) copy_pairs(from, to, std::int64_t{0}, next);
    };
    std::int64_t a = 0, b = 1, c = 2, d = 3;
    if (count == 4) {
      order(a, b), order(c, d), order(b, c), order(a, b), order(c, d), order(b, c);
      take(a, b, c, d);
    } else if (count == 3) {
      order(a, b), order(b, c), order(a, b);
      take(a, b, c);
    } else if (count == 2) {
      order(a, b);
      take(a, b);
    } else if (count == 1) {
      take(a);
    }
  }

  void merge(const Data to, const Data from, std::int64_t count) const {
    const std::int64_t middle = count / 2;
    // Halves that are in order are only copied. So are those of a comparator that is no order.
    if ((count > 16 && !m_compare(from.keys[middle], from.keys[middle - 1])) ||
        !merge_from_both_ends(to, from, std::int64_t{0}, count, m_compare)) {
      copy_pairs(to, from, std::int64_t{0}, count);
    }
  }

  Data m_here;
  Data m_there;
  const Compare& m_compare;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
