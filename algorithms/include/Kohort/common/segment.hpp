// SPDX-License-Identifier: Apache-2.0
#pragma once

// The operator with which one scan starts afresh at each head of a segment.

#include <Kohort/common/partial.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// Of some consecutive items: the combination of those from the last head on, and whether there is
/// a head or, if `Heads` is a number, how many. `T` is a Partial where segments may be empty.
template <class T, class Heads = bool>
struct Segment {
  T value;
  Heads heads;
};

template <class T, class Heads>
inline constexpr bool parts_move_as_bytes<Segment<T, Heads>> = moves_as_bytes<T>;

/// `Op` may be a reference.
template <class Op>
struct SegmentedOp {
  Op op;

  template <class T, class Heads>
  KOHORT_IMPL_FUNCTION Segment<T, Heads> operator()(const Segment<T, Heads>& a,
                                                    const Segment<T, Heads>& b) const {
    if constexpr (std::is_same_v<Heads, bool>) {
      if (b.heads) return b;
      return {joined(a.value, b.value), a.heads};
    } else {
      return {b.heads != 0 ? b.value : joined(a.value, b.value), a.heads + b.heads};
    }
  }

 private:
  template <class T>
  KOHORT_IMPL_FUNCTION T joined(const T& a, const T& b) const {
    return static_cast<T>(op(a, b));
  }

  template <class T>
  KOHORT_IMPL_FUNCTION Partial<T, Op> joined(Partial<T, Op> a, const Partial<T, Op>& b) const {
    a.add(b, op);
    return a;
  }
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
