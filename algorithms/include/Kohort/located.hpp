// SPDX-License-Identifier: Apache-2.0
#pragma once

// A value with the place where it was found.

#include <Kohort/backend/callable.hpp>
#include <Kohort/moves_as_bytes.hpp>
#include <Kohort/operators.hpp>

namespace Kohort::inline KOHORT_MODE {

/// What `arg_min` and `arg_max` return: `{value, position}`.
template <class T, class Index = int>
struct Located {
  T value;
  Index position;
};

namespace Impl {

template <class T, class Index>
inline constexpr bool parts_move_as_bytes<Located<T, Index>> = moves_as_bytes<T>;

template <class T, class Index>
KOHORT_IMPL_FUNCTION Located<T, Index> moved_by(const Located<T, Index>& item, Index distance) {
  return {item.value, item.position + distance};
}

template <class Compare>
struct Reversed {
  Compare compare;

  template <class A, class B>
  KOHORT_IMPL_FUNCTION bool operator()(const A& a, const B& b) const {
    return compare(b, a);
  }
};

/// 1 for a comparator that is known to be `<`, -1 for `>`, and otherwise 0.
template <class Compare>
inline constexpr int direction_of = std::is_same_v<Compare, Less>      ? 1
                                    : std::is_same_v<Compare, Greater> ? -1
                                                                       : 0;
template <class Compare>
inline constexpr int direction_of<Reversed<Compare>> = -direction_of<Compare>;
template <class Backend, class Compare>
inline constexpr int direction_of<Guarded<Backend, Compare>> = direction_of<Compare>;

/// Picks the smaller value, and of equal ones the first, or with `Last` the last. Under `Less` and
/// `Greater` a NaN loses to any number, and to an earlier NaN.
template <class Compare, bool Last = false>
struct PickSmaller {
  static constexpr bool is_commutative = true;
  Compare compare;

  template <class T, class Index>
  KOHORT_IMPL_FUNCTION Located<T, Index> operator()(const Located<T, Index>& a,
                                                    const Located<T, Index>& b) const {
    const bool a_wins_ties = (a.position < b.position) != (Last && !is_skipped(a.value));
    const bool a_wins = a_wins_ties ? !beats(b.value, a.value) : beats(a.value, b.value);
    // A choice between whole structs would put both in memory on AMD's GPUs.
    return {a_wins ? a.value : b.value, a_wins ? a.position : b.position};
  }

  /// Cheaper, where `later` is known to come later. A new best is rare, and on a CPU a branch
  /// spares each comparison the wait for the one before.
  template <class T, class Index>
  KOHORT_IMPL_FUNCTION void add_in_order(Located<T, Index>& best,
                                         const Located<T, Index>& later) const {
    static_assert(!Last);
    if (KOHORT_IMPL_RARELY(!holds_against(best.value, later.value))) {
      if (!is_skipped(later.value)) best = later;
    }
  }

  /// The same where `best` is not skipped.
  template <class T, class Index>
  KOHORT_IMPL_FUNCTION void improve(Located<T, Index>& best, const Located<T, Index>& later) const {
    if (KOHORT_IMPL_RARELY(compare(later.value, best.value))) best = later;
    if constexpr (Last) {
      // Ties may be common, so they get arithmetic and no branch.
      const Index tie = holds_against(later.value, best.value) ? -1 : 0;
      best.position = (later.position & tie) | (best.position & ~tie);
    }
  }

  template <class T>
  KOHORT_IMPL_FUNCTION static bool is_skipped(const T& value) {
    return direction_of<Compare> != 0 && is_nan(value);
  }

 private:
  /// Whether `a` is no greater than `b` and neither is skipped, in one comparison.
  template <class T>
  KOHORT_IMPL_FUNCTION bool holds_against(const T& a, const T& b) const {
    if constexpr (has_nans<T> && direction_of<Compare> != 0) {
      return direction_of<Compare> == 1 ? a <= b : b <= a;
    } else {
      return !compare(b, a);
    }
  }

  template <class T>
  KOHORT_IMPL_FUNCTION bool beats(const T& a, const T& b) const {
    return !holds_against(b, a) && !is_skipped(a);
  }
};

}  // namespace Impl
}  // namespace Kohort::inline KOHORT_MODE
