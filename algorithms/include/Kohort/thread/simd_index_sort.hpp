// SPDX-License-Identifier: Apache-2.0
#pragma once

// One CPU thread's stable sort of a few keys with values, in vectors. It sorts 32-bit words that
// have a key's highest varying bits above its index, fetches the pairs in that order, and settles
// the keys that differ only in lower bits.

#include <Kohort/thread/settle.hpp>
#include <Kohort/thread/simd_sort.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

#ifdef KOHORT_IMPL_HAS_SIMD
/// Beyond this the words outgrow the first cache, and a radix sort of 32-bit keys is as quick.
inline constexpr int most_sorted_by_index = 4096;

/// Leaves the pairs in `to`. False if they are less than a vector, or too many keys agree in their
/// high bits.
template <class Order, class Key, class To, class From, class Words = SimdWords<4>>
__attribute__((noinline)) bool simd_index_sort(const To to, const From from, int count,
                                               const BitRange& bits) {
  using Bits = RadixBits<Key>;
  if (count < Words::lanes) return false;
  const Bits mask = mask_of<Key>(bits);
  const auto order_at = [&](int i) { return ordered_bits<Order, Key>(from.keys[i]) & mask; };
  Bits least = ~Bits{0}, most = 0;
  for (int i = 0; i < count; ++i) {
    least = smaller(least, order_at(i));
    most = larger(most, order_at(i));
  }
  const int index_bits = highest_bit(count - 1U) + 1;
  const int dropped = larger(highest_bit((most - least) | 1U) + 1 + index_bits - 31, 0);
  std::int32_t words[most_sorted_by_index];
  for (int i = 0; i < count; ++i)
    words[i] = static_cast<std::int32_t>((order_at(i) - least) >> dropped << index_bits) | i;
  SimdKeys<Ascending, std::int32_t>::encode_all(words, count, 32, words).sort();
  for (int i = 0; i < count; ++i) to.copy_from(i, from, words[i] & ((1 << index_bits) - 1));
  return dropped <= bits.first || settle<Order, Key>(to, count, bits);
}
#endif

/// Sorts so if the CPU and the data allow it, and says whether it did. The pairs end in `data` or,
/// if they are to move, in `spare`.
template <class Order, class Key, class Data, class Spare>
KOHORT_IMPL_FUNCTION bool try_simd_index_sort([[maybe_unused]] const Data& data,
                                              [[maybe_unused]] const Spare& spare,
                                              [[maybe_unused]] int count,
                                              [[maybe_unused]] const BitRange& bits,
                                              [[maybe_unused]] bool moves) {
#ifdef KOHORT_IMPL_HAS_SIMD
  if (count <= smaller(most_sorted_by_index, longest_simd_sort) &&
      simd_index_sort<Order, Key>(spare, data, count, bits)) {
    if (!moves) copy_pairs(data, spare, 0, count);
    return true;
  }
#endif
  return false;
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
