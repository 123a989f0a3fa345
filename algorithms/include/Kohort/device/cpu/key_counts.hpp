// SPDX-License-Identifier: Apache-2.0
#pragma once

// How often each of a few numbers occurs, in a hash table of their bits.

#include <Kohort/backend/host_memory.hpp>
#include <Kohort/backend/simd/matches.hpp>
#include <Kohort/impl/bits.hpp>
#include <Kohort/impl/exchange_word.hpp>
#include <algorithm>
#include <bitset>
#include <cstring>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Key>
class KeyCounts {
  static constexpr int slot_bits = 11;

 public:
  static constexpr int most = 256;

  struct Entry {
    Key key;
    std::int64_t count;
  };

  /// A slot that is empty holds a key that belongs in another, so a hit needs one test. That takes
  /// a `factor` whose top bit is set.
  explicit KeyCounts(std::uint64_t factor = golden_factor) : m_factor(factor) {
    std::fill_n(m_bits, 1 << slot_bits, 0);
    m_bits[0] = 1;
  }

  /// False if there would be more than `most`.
  __attribute__((always_inline)) bool add(Key key, std::int64_t count) {
    const std::uint64_t bits = to_exchange_word(key);
    const std::size_t slot = slot_of(bits, m_factor);
    if (KOHORT_IMPL_RARELY(m_bits[slot] != bits)) return add_beyond(key, bits, slot, count);
    m_counts[slot] += count;
    return true;
  }

  /// Adds `count` keys, a multiple of 16, if all have been met before and those are so few that
  /// comparing whole vectors with each is quicker than hashing. It reads ahead between the
  /// comparisons.
  bool add_known([[maybe_unused]] const Key* keys, [[maybe_unused]] int count) {
#ifdef KOHORT_IMPL_HAS_SIMD
    if constexpr (sizeof(Key) == 4 || sizeof(Key) == 8) {
      using Words = SimdWords<sizeof(Key)>;
      constexpr int most_known =
          sizeof(Key) == 8 ? 2 * Words::lanes : smaller(Words::lanes * 5 / 8 * 4, 32);
      if (m_size > most_known) return false;
      int found[most_known / 4 + 1][4];
      const auto share = [&](int known) { return count * smaller(known, m_size) / m_size; };
      for (int first = 0; first < m_size; first += 4) {
        host_read_ahead(keys + share(first), (share(first + 4) - share(first)) * sizeof(Key));
        typename Words::Word values[4];
        for (int k = 0; k < 4; ++k)
          std::memcpy(values + k, m_keys + smaller(first + k, m_size - 1), sizeof(Key));
        count_matches(keys, count, values, found[first / 4]);
      }
      for (int i = 0; i < m_size; ++i) count -= found[i / 4][i % 4];
      if (count != 0) return false;
      for (int i = 0; i < m_size; ++i) m_counts[m_slots[i]] += found[i / 4][i % 4];
      return true;
    }
#endif
    return false;
  }

  /// Of `tries` factors, the one that gives most keys a slot of their own. Each other key costs a
  /// mispredicted branch whenever it occurs.
  std::uint64_t best_factor(int tries) const {
    std::uint64_t best = m_factor;
    int most_used = 0;
    for (std::uint64_t factor = best; tries > 0 && most_used < m_size; --tries) {
      std::bitset<1U << slot_bits> used;
      for (int i = 0; i < m_size; ++i) used[slot_of(to_exchange_word(m_keys[i]), factor)] = true;
      if (const auto slots = static_cast<int>(used.count()); slots > most_used) {
        most_used = slots;
        best = factor;
      }
      factor = factor * golden_factor | std::uint64_t{1} << 63U;
    }
    return best;
  }

  int size() const { return m_size; }
  Entry operator[](int i) const { return {m_keys[i], m_counts[m_slots[i]]}; }

 private:
  static std::size_t slot_of(std::uint64_t bits, std::uint64_t factor) {
    return bits * factor >> (64U - slot_bits);
  }

  __attribute__((noinline)) bool add_beyond(Key key, std::uint64_t bits, std::size_t slot,
                                            std::int64_t count) {
    while (m_counts[slot] != 0 && m_bits[slot] != bits) slot = (slot + 1) % (1U << slot_bits);
    if (m_counts[slot] == 0) {
      if (m_size == most) return false;
      m_bits[slot] = bits;
      m_keys[m_size] = key;
      m_slots[m_size++] = static_cast<int>(slot);
    }
    m_counts[slot] += count;
    return true;
  }

  std::uint64_t m_factor;
  std::uint64_t m_bits[1 << slot_bits];
  std::int64_t m_counts[1 << slot_bits] = {};
  Key m_keys[most];
  int m_slots[most];
  int m_size = 0;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
