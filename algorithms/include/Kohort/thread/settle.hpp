// SPDX-License-Identifier: Apache-2.0
#pragma once

// Finishing a sort that looked only at the keys' high bits.

#include <Kohort/common/pairs.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// Sorts pairs that are nearly in order by insertion. Gives up, with equal keys still in their
/// order, after as many moves as there are pairs.
template <class Order, class Key, class Data>
KOHORT_IMPL_FUNCTION bool settle(const Data data, std::int64_t count, const BitRange& bits) {
  const auto mask = mask_of<Key>(bits);
  const auto order_at = [&](std::int64_t i) {
    return ordered_bits<Order, Key>(data.keys[i]) & mask;
  };
  std::int64_t moves_left = count;
  for (std::int64_t i = 1; i < count; ++i) {
    if (!KOHORT_IMPL_RARELY(order_at(i) < order_at(i - 1))) continue;
    for (std::int64_t at = i; at > 0 && order_at(at) < order_at(at - 1); --at, --moves_left)
      data.swap(at - 1, at);
    if (moves_left < 0) return false;
  }
  return true;
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
