// SPDX-License-Identifier: Apache-2.0
#pragma once

// A value with the place where it was found.

#include <Kohort/backend/config.hpp>

namespace Kohort::inline KOHORT_MODE {

template <class T, class Index = int>
struct Located {
  T value;
  Index position;
};

namespace Impl {

/// Picks the smaller value, and of equal ones the first, or with `Last` the last.
template <class Compare, bool Last = false>
struct PickSmaller {
  static constexpr bool is_commutative = true;
  Compare compare;

  template <class T, class Index>
  KOHORT_FUNCTION Located<T, Index> operator()(const Located<T, Index>& a,
                                               const Located<T, Index>& b) const {
    const bool a_wins_ties = (a.position < b.position) != Last;
    return (a_wins_ties ? !compare(b.value, a.value) : compare(a.value, b.value)) ? a : b;
  }

  /// Cheaper, where `later` is known to come later. A new best is rare, and on a CPU a branch
  /// spares each comparison the wait for the one before.
  template <class T, class Index>
  KOHORT_FUNCTION void add_in_order(Located<T, Index>& best, const Located<T, Index>& later) const {
    if (KOHORT_RARELY(compare(later.value, best.value))) best = later;
    if constexpr (Last) {
      // Ties may be common, so they get arithmetic and no branch.
      const Index tie = compare(best.value, later.value) ? 0 : -1;
      best.position = (later.position & tie) | (best.position & ~tie);
    }
  }
};

template <class Compare>
struct Reversed {
  Compare compare;

  template <class A, class B>
  KOHORT_FUNCTION bool operator()(const A& a, const B& b) const {
    return compare(b, a);
  }
};

}  // namespace Impl
}  // namespace Kohort::inline KOHORT_MODE
