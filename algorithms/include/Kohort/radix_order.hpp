// SPDX-License-Identifier: Apache-2.0
#pragma once

// The order in which radix sorts put keys.

#include <Kohort/common/key_traits.hpp>
#include <Kohort/impl/fail.hpp>

namespace Kohort::inline KOHORT_MODE {

/// The bits of a key from `first` up to but not including `last`; bit 0 is the lowest. The bits of
/// a signed or floating-point key are those of an unsigned integer that sorts the same way.
struct BitRange {
  int first;
  int last;
};

namespace Impl {

template <class Key>
KOHORT_IMPL_FUNCTION constexpr BitRange all_bits() {
  return {0, 8 * sizeof(Key)};
}

/// Two half shifts reach the word's width with no `?:`, whose mask ptxas 13.0 can work out in one
/// loop and use in a later one, even if the first never ran.
template <class Key>
KOHORT_IMPL_FUNCTION RadixBits<Key> mask_of(const BitRange& bits) {
  const auto bit = [](unsigned index) { return RadixBits<Key>{1} << index / 2 << (index + 1) / 2; };
  return bit(bits.last) - bit(bits.first);
}

template <class Key>
KOHORT_IMPL_FUNCTION bool fits(const BitRange& bits) {
  return 0 <= bits.first && bits.first <= bits.last && bits.last <= all_bits<Key>().last;
}

template <class Key>
KOHORT_IMPL_FUNCTION void require_fit(const BitRange& bits) {
  if (!fits<Key>(bits)) {
    KOHORT_IMPL_FAIL("Kohort: bits {} to {} are no range in a key of {} bits", bits.first,
                     bits.last, all_bits<Key>().last);
  }
}

/// Extracts one digit of keys.
template <class Order>
struct Digit {
  int shift;
  unsigned mask;

  /// Up to `most` bits from `first` on, within `bits`.
  KOHORT_IMPL_FUNCTION Digit(const BitRange& bits, int first, int most)
      : shift(first), mask(low_bits<unsigned>(smaller(most, bits.last - first))) {}

  template <class Key>
  KOHORT_IMPL_FUNCTION unsigned operator()(Key key) const {
    return static_cast<unsigned>(ordered_bits<Order>(key) >> shift) & mask;
  }
};

}  // namespace Impl
}  // namespace Kohort::inline KOHORT_MODE
