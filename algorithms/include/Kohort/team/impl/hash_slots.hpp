// SPDX-License-Identifier: Apache-2.0
#pragma once

// The keys of a hash table: open addressing with linear probing. A slot changes once, from empty to
// its key, so no thread ever waits for another.

#include <Kohort/impl/cursor.hpp>
#include <Kohort/impl/exchange_word.hpp>
#include <Kohort/scratch.hpp>
#include <Kohort/team/impl/owners.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// A key's slot, which is negative if there is none, and whether this call took it.
struct ClaimedSlot {
  int slot;
  bool is_new;
};

/// `capacity` words are probed. An empty one has all bits set, so the key with those bits has the
/// next word to itself. The last is the owners' counter.
template <class Key, class Owners>
class HashSlots {
  using Word = ExchangeWord<Key>;
  using Backend = typename Owners::Backend;
  static constexpr Word empty = ~Word{0};

 public:
  KOHORT_IMPL_FUNCTION HashSlots(const Owners& owners, Word* words, int capacity)
      : m_owners(owners), m_words(words), m_capacity(capacity) {}

  KOHORT_IMPL_FUNCTION const Owners& owners() const { return m_owners; }
  KOHORT_IMPL_FUNCTION int capacity() const { return m_capacity; }

  /// The first of these slots, which need a `clear`.
  KOHORT_IMPL_FUNCTION HashSlots shrunk(std::int64_t capacity) const {
    return {m_owners, m_words, clamp_count(capacity, m_capacity)};
  }

  KOHORT_IMPL_FUNCTION ClaimedSlot claim(const Key& key) const {
    const Word word = to_exchange_word(key);
    if (KOHORT_IMPL_RARELY(word == empty)) return {m_capacity, offer(m_capacity, 0) == empty};
    int slot = home(word);
    KOHORT_IMPL_NO_UNROLL
    for (int probes = m_capacity; probes > 0; --probes) {
      const Word held = offer(slot, word);
      if (held == word || held == empty) return {slot, held == empty};
      if (++slot == m_capacity) slot = 0;
    }
    return {-1, false};
  }

  KOHORT_IMPL_FUNCTION int find(const Key& key) const {
    const Word word = to_exchange_word(key);
    if (KOHORT_IMPL_RARELY(word == empty)) return peek(m_capacity) == empty ? -1 : m_capacity;
    int slot = home(word);
    KOHORT_IMPL_NO_UNROLL
    for (int probes = m_capacity; probes > 0; --probes) {
      const Word held = peek(slot);
      if (held == word) return slot;
      if (held == empty) break;
      if (++slot == m_capacity) slot = 0;
    }
    return -1;
  }

  // All owners make the calls below.

  /// Also calls `reset(slot)` for each slot.
  template <class Reset>
  KOHORT_IMPL_FUNCTION void clear(const Reset& reset) const {
    m_owners.barrier();
    for_own_slots([&](int slot) KOHORT_IMPL_INLINE_LAMBDA {
      m_words[slot] = empty;
      reset(slot);
    });
    m_owners.barrier();
  }

  KOHORT_IMPL_FUNCTION int size() const {
    const int total = share().total;
    m_owners.barrier();
    return total;
  }

  /// Calls `visit(slot, key)` for each key.
  template <class Visit>
  KOHORT_IMPL_FUNCTION void for_each(const Visit& visit) const {
    m_owners.barrier();
    for_own_keys(visit);
    m_owners.barrier();
  }

  /// Calls `put(place, slot, key)` for each key, with the places from 0 on, if there are at most
  /// `room` keys. Returns their number.
  template <class Put>
  KOHORT_IMPL_FUNCTION int list(std::size_t room, const Put& put) const {
    const OwnersShare own = share();
    if (static_cast<std::size_t>(own.total) > room) {
      KOHORT_IMPL_FAIL("Kohort: a hash table's {} keys do not fit a View of {}", own.total,
                       static_cast<std::int64_t>(room));
    }
    int place = own.first;
    for_own_keys([&](int slot, const Key& key)
                     KOHORT_IMPL_INLINE_LAMBDA { put(place++, slot, key); });
    m_owners.barrier();
    return own.total;
  }

 private:
  /// Two rounds of mixing, since one leaves clusters for some strides of keys.
  KOHORT_IMPL_FUNCTION int home(Word word) const {
    constexpr int bits = 8 * sizeof(Word);
    constexpr auto odd = static_cast<Word>(golden_factor >> (64 - bits));
    word *= odd;
    word = (word ^ word >> bits / 2) * odd;
    const auto fraction = static_cast<std::uint32_t>(word >> (bits - 32));
    return static_cast<int>(std::uint64_t{fraction} * static_cast<unsigned>(m_capacity) >> 32U);
  }

  /// Kokkos's atomic load would hide from a GPU's compiler that the word is in scratch.
  KOHORT_IMPL_FUNCTION Word peek(int slot) const {
    if (m_owners.alone()) return m_words[slot];
    if constexpr (Backend::is_gpu) {
      return *static_cast<const volatile Word*>(m_words + slot);
    } else {
      return Kokkos::atomic_load(m_words + slot);
    }
  }

  /// Puts the word into the slot if that is empty, and returns what it held.
  KOHORT_IMPL_FUNCTION Word offer(int slot, Word word) const {
    const Word held = peek(slot);
    if (held != empty) return held;
    if (!m_owners.alone()) return Kokkos::atomic_compare_exchange(m_words + slot, held, word);
    m_words[slot] = word;
    return held;
  }

  /// A GPU's threads take neighbouring slots, and a CPU's a stretch each.
  template <class Visit>
  KOHORT_IMPL_FUNCTION void for_own_slots(const Visit& visit) const {
    m_owners.once([&]() KOHORT_IMPL_INLINE_LAMBDA {
      const int slots = m_capacity + 1;
      const int rank = m_owners.rank();
      const int size = m_owners.size();
      if constexpr (Backend::is_gpu) {
        for (int slot = rank; slot < slots; slot += size) visit(slot);
      } else {
        const int each = divide_up(slots, size);
        const int end = smaller(each * (rank + 1), slots);
        for (int slot = each * rank; slot < end; ++slot) visit(slot);
      }
    });
  }

  template <class Visit>
  KOHORT_IMPL_FUNCTION void for_own_keys(const Visit& visit) const {
    for_own_slots([&](int slot) KOHORT_IMPL_INLINE_LAMBDA {
      const Word word = m_words[slot];
      if (word != empty) visit(slot, from_exchange_word<Key>(slot == m_capacity ? ~word : word));
    });
  }

  KOHORT_IMPL_FUNCTION OwnersShare share() const {
    m_owners.barrier();
    int own = 0;
    for_own_slots([&](int slot) KOHORT_IMPL_INLINE_LAMBDA { own += m_words[slot] != empty; });
    return m_owners.share(own, m_words + m_capacity + 1);
  }

  Owners m_owners;
  Word* m_words;
  int m_capacity;
};

/// The scratch for the keys of a team's tables.
template <class Key, int Level>
class HashSlotsRoom {
  static_assert(std::has_unique_object_representations_v<Key> && sizeof(Key) <= 8,
                "Kohort::ScratchHashSet and ScratchHashMap compare the bits of keys of up to 8 "
                "bytes; use an integer, an enum, or a struct of them without padding");

 public:
  HashSlotsRoom(std::int64_t capacity, int tables)
      : m_words(words_for(capacity, tables)),
        m_capacity(static_cast<int>(capacity)),
        m_tables(tables) {}

  KOHORT_IMPL_FUNCTION std::size_t scratch_size(int level) const {
    return m_words.scratch_size(level);
  }

  template <class Member, class Owners>
  KOHORT_IMPL_FUNCTION HashSlots<Key, Owners> take(const Member& member,
                                                   const Owners& owners) const {
    if (owners.tables() > m_tables) {
      KOHORT_IMPL_FAIL("Kohort: this team needs {} hash tables, but {} were declared",
                       owners.tables(), m_tables);
    }
    return {owners, m_words.view(member).data() + owners.table() * (m_capacity + 2), m_capacity};
  }

 private:
  static std::int64_t words_for(std::int64_t capacity, int tables) {
    if (capacity < 0 || tables < 1 || capacity > (1 << 30) / tables - 2) {
      throw std::invalid_argument("Kohort: scratch cannot hold " + std::to_string(tables) +
                                  " hash tables of " + std::to_string(capacity) + " keys");
    }
    return (capacity + 2) * tables;
  }

  ScratchArray<ExchangeWord<Key>, Level> m_words;
  int m_capacity;
  int m_tables;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
