// SPDX-License-Identifier: Apache-2.0
#pragma once

// Binary searches for several values at a time. All take the same steps, so they need no branch,
// and their reads wait for memory together.

#include <Kohort/common/sequence.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Backend, bool Upper, class Sorted, class Values, class Indices, class Compare>
struct BoundsJob {
  using Item = typename Sorted::value_type;
  using Value = typename Values::value_type;
  Sorted sorted;
  std::int64_t sorted_count;
  Values values;
  std::int64_t count;
  Indices indices;
  Compare compare;

  /// Whether `item` lies before the bound of `value`.
  KOHORT_IMPL_FUNCTION bool precedes(const Item& item, const Value& value) const {
    if constexpr (Upper) {
      require_callable<Backend, const Compare, const Value, const Item>();
      return !compare(value, item);
    } else {
      require_callable<Backend, const Compare, const Item, const Value>();
      return static_cast<bool>(compare(item, value));
    }
  }

  /// Moves each place to its value's bound, which lies at most `length` of the `items` further on.
  template <class Items, class Index, int Count>
  KOHORT_IMPL_FUNCTION void search(const Items& items, Index length, const Value* sought,
                                   Index (&places)[Count]) const {
    KOHORT_IMPL_NO_UNROLL
    for (; length > 0; length >>= 1) {
      const Index step = length - (length >> 1);
      KOHORT_IMPL_UNROLL
      for (int i = 0; i < Count; ++i) {
        const Index passed =
            precedes(read<Backend>(items, places[i] + step - 1), sought[i]) ? 1 : 0;
        places[i] += step & -passed;
      }
    }
  }
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
