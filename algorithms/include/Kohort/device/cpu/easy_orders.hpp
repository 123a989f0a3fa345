// SPDX-License-Identifier: Apache-2.0
#pragma once

// Inputs that need no real sort on a CPU. Each test gives up within a few hundred keys of any
// other.

#include <Kohort/backend/simd/matches.hpp>
#include <Kohort/device/impl/sort_data.hpp>
#include <Kohort/device/launch/workers.hpp>
#include <algorithm>
#include <mutex>

namespace Kohort::inline KOHORT_MODE::Impl {

/// Whether `breaks(keys[i], keys[i - 1])` holds nowhere.
template <class Exec, class Keys, class Test>
bool never_breaks(const Context<Exec>& context, const Keys keys, std::int64_t count,
                  const Test& breaks) {
  std::atomic<bool> is_broken = false;
  const auto look = [&](std::int64_t begin, std::int64_t end) {
    for (; begin < end && !is_broken.load(std::memory_order_relaxed); begin += piece_items) {
      const Stretch piece{begin, smaller(begin + piece_items, end)};
      read_ahead(keys, piece);
      int found = 0;
      for (std::int64_t i = piece.begin; i < piece.end; ++i)
        found += breaks(keys[i + 1], keys[i]) ? 1 : 0;
      if (found != 0) is_broken = true;
    }
  };
  const std::int64_t start = smaller<std::int64_t>(count - 1, 32);
  look(0, start);
  if (is_broken) return false;
  each_part(context, "look", workers_for(context, count), count - 1 - start,
            [&](int, const Stretch& part) { look(start + part.begin, start + part.end); });
  return !is_broken;
}

/// Finishes a sort of at least two keys that are in order, or strictly against it.
template <class Exec, class Data, class Compare>
bool finish_if_ordered(const Context<Exec>& context, const Data& data, std::int64_t count,
                       const Compare& compare) {
  using Key = typename Data::Key;
  if (never_breaks(context, data.keys, count, compare)) return true;
  if (!never_breaks(context, data.keys, count,
                    [&](const Key& a, const Key& b) { return !compare(a, b); })) {
    return false;
  }
  each_part(context, "reverse", workers_for(context, count), count / 2,
            [&](int, const Stretch& part) {
              for (std::int64_t i = part.begin; i < part.end; ++i) data.swap(i, count - 1 - i);
            });
  return true;
}

/// How often each of a few numbers occurs, in a hash table of their bits.
template <class Key>
class KeyCounts {
  static constexpr int slot_bits = 11;

 public:
  static constexpr int most = 256;

  struct Entry {
    Key key;
    std::int64_t count;
  };

  /// A slot that is empty holds a key that belongs in another, so a hit needs one test.
  KeyCounts() {
    std::fill_n(m_bits, 1 << slot_bits, 0);
    m_bits[0] = 1;
  }

  /// False if there would be more than `most`.
  __attribute__((always_inline)) bool add(Key key, std::int64_t count) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &key, sizeof(Key));
    const std::size_t slot = (bits ^ bits >> 31U) * 0x9e3779b97f4a7c15U >> (64U - slot_bits);
    if (KOHORT_IMPL_RARELY(m_bits[slot] != bits)) return add_beyond(key, bits, slot, count);
    m_counts[slot] += count;
    return true;
  }

  /// Adds `count` keys, a multiple of 16, if all have been met before and those are so few that
  /// comparing whole vectors with each is quicker than hashing.
  bool add_known([[maybe_unused]] const Key* keys, [[maybe_unused]] int count) {
#ifdef KOHORT_IMPL_HAS_SIMD
    if constexpr (sizeof(Key) == 4 || sizeof(Key) == 8) {
      using Words = SimdWords<sizeof(Key)>;
      constexpr int most_known = smaller(Words::lanes * 5 / 8 * 4, 32);
      if (m_size > most_known) return false;
      int found[most_known / 4 + 1][4];
      for (int first = 0; first < m_size; first += 4) {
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

  int size() const { return m_size; }
  Entry operator[](int i) const { return {m_keys[i], m_counts[m_slots[i]]}; }

 private:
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

  std::uint64_t m_bits[1 << slot_bits];
  std::int64_t m_counts[1 << slot_bits] = {};
  Key m_keys[most];
  int m_slots[most];
  int m_size = 0;
};

/// Sorts numbers of which few are distinct by counting them, unless two that differ are equal.
template <class Exec, class Keys, class Compare>
bool finish_if_few(const Context<Exec>& context, const Keys keys, std::int64_t count,
                   const Compare& compare) {
  using Counts = KeyCounts<typename Keys::value_type>;
  std::atomic<bool> are_few = true;
  const auto count_part = [&](Counts& counts, const Stretch& part) {
    constexpr int length = 4096 / sizeof(typename Keys::value_type);
    for (std::int64_t first = part.begin; first < part.end && are_few; first += length) {
      const Stretch piece{first, smaller(first + length, part.end)};
      read_ahead(keys, piece);
      if constexpr (Keys::in_memory) {
        if (keys.contiguous() && first + length <= part.end &&
            counts.add_known(keys.first + first, length))
          continue;
      }
      KOHORT_IMPL_LONG_LOOP
      for (std::int64_t i = piece.begin; i < piece.end; ++i) {
        if (!counts.add(keys[i], 1)) return void(are_few = false);
      }
    }
  };
  Counts all;
  const std::int64_t start = smaller<std::int64_t>(count, 4 * Counts::most);
  count_part(all, {0, start});
  if (!are_few) return false;
  const int workers = workers_for(context, count);
  std::mutex mutex;
  each_part(context, "count", workers, count - start, [&](int, const Stretch& part) {
    Counts own;
    count_part(own, {start + part.begin, start + part.end});
    const std::lock_guard lock(mutex);
    for (int i = 0; i < own.size(); ++i) {
      if (!all.add(own[i].key, own[i].count)) are_few = false;
    }
  });
  if (!are_few) return false;

  typename Counts::Entry runs[Counts::most];
  for (int i = 0; i < all.size(); ++i) {
    int at = i;
    for (; at > 0 && compare(all[i].key, runs[at - 1].key); --at) runs[at] = runs[at - 1];
    if (at > 0 && !compare(runs[at - 1].key, all[i].key)) return false;
    runs[at] = all[i];
  }
  each_part(context, "fill", workers, count, [&](int, const Stretch& part) {
    std::int64_t begin = 0;
    for (int run = 0; run < all.size(); begin += runs[run++].count) {
      const auto key = runs[run].key;
      const std::int64_t end = smaller(begin + runs[run].count, part.end);
      for (std::int64_t i = larger(begin, part.begin); i < end; ++i) keys[i] = key;
    }
  });
  return true;
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
