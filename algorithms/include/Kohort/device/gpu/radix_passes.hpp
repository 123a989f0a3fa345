// SPDX-License-Identifier: Apache-2.0
#pragma once

// What the kernels of a GPU radix sort share: the passes, the digits' totals, and where the keys
// are.

#include <Kohort/device/gpu/scratch_copies.hpp>
#include <Kohort/device/gpu/ticket.hpp>
#include <Kohort/device/impl/sort_data.hpp>
#include <Kohort/load.hpp>
#include <Kohort/tile/impl/digit_ranker.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// A sort's passes, from the lowest digit up. The kernel that counts the digits chooses those that
/// are made, so the host launches them all.
template <class Key, int DigitBits>
class RadixPasses {
 public:
  static constexpr int digit_bits = DigitBits;
  static constexpr int digits = 1 << DigitBits;
  static constexpr int most = divide_up<int>(8 * sizeof(Key), DigitBits);
  /// The digits' totals in each pass, a ticket counter for each, and the choice.
  static constexpr int words = most * digits + most + 2;

  RadixPasses(std::uint64_t* memory, const BitRange& bits) : m_words(memory), m_bits(bits) {}

  KOHORT_IMPL_FUNCTION const BitRange& bits() const { return m_bits; }
  KOHORT_IMPL_FUNCTION int count() const {
    return divide_up(m_bits.last - m_bits.first, DigitBits);
  }
  KOHORT_IMPL_FUNCTION std::uint64_t* totals(int pass) const { return m_words + pass * digits; }
  KOHORT_IMPL_FUNCTION std::uint64_t* tickets(int pass) const { return totals(most) + pass; }

  template <class Order>
  KOHORT_IMPL_FUNCTION Digit<Order> digit(int pass) const {
    return {m_bits, m_bits.first + pass * DigitBits, DigitBits};
  }

  /// Bit i is set if pass i is made.
  KOHORT_IMPL_FUNCTION unsigned made() const { return static_cast<unsigned>(*tickets(most)); }
  /// If not 0, keys that agree from this bit up are still to be put in order.
  KOHORT_IMPL_FUNCTION int unsettled_bits() const { return static_cast<int>(*tickets(most + 1)); }

  KOHORT_IMPL_FUNCTION void choose(unsigned passes, int unsettled) const {
    *tickets(most) = passes;
    *tickets(most + 1) = unsettled;
  }

 private:
  std::uint64_t* m_words;
  BitRange m_bits;
};

/// The origin of a sort whose pairs start at home.
///
/// Any other origin `is_numbered`: the first pass reads its keys, their indices are the values, and
/// the last pass ends at home. It `check`s the keys as they are counted, and may then prove void.
/// If it is doubtful, an earlier kernel may have decided that it `is_skipped`.
template <class Keys>
struct AtHome {
  static constexpr bool is_numbered = false;
  using Key = typename Keys::value_type;
  Keys items;

  KOHORT_IMPL_FUNCTION static Key key_of(Key key) { return key; }
  template <class Items>
  KOHORT_IMPL_FUNCTION static void check(const Items&, std::int64_t) {}
  static bool is_doubtful() { return false; }
  KOHORT_IMPL_FUNCTION static bool is_void() { return false; }
};

/// The keys of a tile of an origin's items.
template <class Origin, class Items>
KOHORT_IMPL_FUNCTION auto keys_of(const Origin& origin, const Items& items) {
  auto keys = items.template like<typename Origin::Key>();
  KOHORT_IMPL_UNROLL
  for (int i = 0; i < Items::items; ++i) keys[i] = origin.key_of(items[i]);
  return KOHORT_IMPL_CAPTURED(keys);
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
