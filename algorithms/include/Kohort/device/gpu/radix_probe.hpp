// SPDX-License-Identifier: Apache-2.0
#pragma once

// A radix sort's order, for kernels that compare keys.

#include <Kohort/radix_order.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// A key's probe is an unsigned integer with the bits that count.
template <class Order, class Key>
struct InRadixOrder {
  static constexpr bool is_sure = true;
  RadixBits<Key> mask;
  Less compare = {};

  KOHORT_IMPL_FUNCTION explicit InRadixOrder(const BitRange& bits) : mask(mask_of<Key>(bits)) {}

  KOHORT_IMPL_FUNCTION RadixBits<Key> probe(Key key) const {
    return ordered_bits<Order>(key) & mask;
  }
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
