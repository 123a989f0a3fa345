// SPDX-License-Identifier: Apache-2.0
#pragma once

// A hash map in scratch, for a team, for each subgroup or for each thread.

#include <Kohort/team/hash_set.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

template <class T, class Op>
inline constexpr bool adds_atomically =
    std::is_same_v<Op, Plus> &&
    (std::is_arithmetic_v<T> || is_one_of<T, Kokkos::complex<float>, Kokkos::complex<double>>);

/// Sets `*target` to `op(*target, value)`, atomically. A value of one word is aligned as one.
template <class Backend, class T, class Op>
KOHORT_IMPL_FUNCTION void combine_atomically(T* target, const T& value, const Op& op) {
  if constexpr (adds_atomically<T, Op>) {
    Backend::template atomic<AddUpdate>(target, value);
  } else if constexpr (std::is_integral_v<T> && is_one_of<Op, Min, Max, BitAnd, BitOr>) {
    using Extreme = std::conditional_t<std::is_same_v<Op, Min>, MinUpdate, MaxUpdate>;
    using Bitwise = std::conditional_t<std::is_same_v<Op, BitAnd>, AndUpdate, OrUpdate>;
    Backend::template atomic<std::conditional_t<is_one_of<Op, Min, Max>, Extreme, Bitwise>>(target,
                                                                                            value);
  } else {
    static_assert(sizeof(T) == 4 || sizeof(T) == 8,
                  "Kohort::HashMap::accumulate: this operator needs values of 4 or 8 bytes; "
                  "update a larger value's members atomically, through find");
    // Bits are compared, since a NaN equals nothing.
    auto* word = reinterpret_cast<ExchangeWord<T>*>(target);
    for (auto expected = Kokkos::atomic_load(word);;) {
      const auto combined = static_cast<T>(op(from_exchange_word<T>(expected), value));
      const auto old = Kokkos::atomic_compare_exchange(word, expected, to_exchange_word(combined));
      if (old == expected) return;
      expected = old;
    }
  }
}

}  // namespace Impl

/// A thread's handle on a map, from a `ScratchHashMap`, under the rules of `HashSet`. A value that
/// another thread gives is sure to show only after a barrier, so between two barriers a key takes
/// either `insert` or `accumulate`.
template <class Key, class Value, class Owners>
class HashMap {
 public:
  /// @internal
  KOHORT_IMPL_FUNCTION HashMap(const Impl::HashSlots<Key, Owners>& slots, Value* values,
                               const Value& initial = {})
      : m_slots(slots), m_values(values) {
    clear(initial);
  }

  /// The keys that it has room for. Any thread that owns it may call it alone.
  KOHORT_IMPL_FUNCTION int capacity() const { return m_slots.capacity(); }

  /// Adds the key with this value, and returns whether it is new. An old key keeps its value.
  /// Aborts if there is no room. Any thread that owns it may call it alone.
  KOHORT_IMPL_FUNCTION bool insert(const Key& key, const Value& value) const {
    return Impl::require_inserted(try_insert(key, value), capacity());
  }

  /// An `insert` that reports a full map. Any thread that owns it may call it alone.
  [[nodiscard]] KOHORT_IMPL_FUNCTION Insertion try_insert(const Key& key,
                                                          const Value& value) const {
    const Impl::ClaimedSlot claimed = m_slots.claim(key);
    if (claimed.is_new) m_values[claimed.slot] = value;
    return Impl::insertion_of(claimed);
  }

  /// Sets the key's value to `op(old, value)`, atomically and in no set order, and returns whether
  /// the key is new. A new key starts from the `initial` of the last `clear` or `shrunk`. Aborts if
  /// there is no room. Any thread that owns it may call it alone.
  template <class Op = Plus>
  KOHORT_IMPL_FUNCTION bool accumulate(const Key& key, const Value& value,
                                       const Op& op = {}) const {
    return Impl::require_inserted(try_accumulate(key, value, op), capacity());
  }

  /// An `accumulate` that reports a full map. Any thread that owns it may call it alone.
  template <class Op = Plus>
  [[nodiscard]] KOHORT_IMPL_FUNCTION Insertion try_accumulate(const Key& key, const Value& value,
                                                              const Op& op = {}) const {
    KOHORT_IMPL_EXPECT_FUNCTION(HashMap::accumulate, op, Value, Value);
    Impl::require_callable<typename Owners::Backend, const Op, const Value, const Value>();
    const Impl::ClaimedSlot claimed = m_slots.claim(key);
    if (claimed.slot < 0) return Insertion::full;
    Value& target = m_values[claimed.slot];
    if (!m_slots.owners().alone()) {
      Impl::combine_atomically<typename Owners::Backend>(&target, value, op);
    } else if constexpr (Impl::adds_atomically<Value, Op>) {
      target = Impl::Wrapping<Plus>{}(target, value);
    } else {
      target = static_cast<Value>(op(target, value));
    }
    return Impl::insertion_of(claimed);
  }

  /// The address of the key's value, or null. Any thread that owns it may call it alone.
  KOHORT_IMPL_FUNCTION Value* find(const Key& key) const {
    const int slot = m_slots.find(key);
    return slot < 0 ? nullptr : m_values + slot;
  }

  /// Whether the map has the key. Any thread that owns it may call it alone.
  KOHORT_IMPL_FUNCTION bool contains(const Key& key) const { return m_slots.find(key) >= 0; }

  /// Empties the map. Keys that `accumulate` adds then start from `initial`. All threads that own
  /// it call.
  KOHORT_IMPL_FUNCTION void clear(const Value& initial = {}) const {
    m_slots.clear([&](int slot) KOHORT_IMPL_INLINE_LAMBDA { m_values[slot] = initial; });
  }

  /// An empty map in the same memory, as from `HashSet::shrunk`, whose `initial` is as for `clear`.
  /// All threads that own it call.
  [[nodiscard]] KOHORT_IMPL_FUNCTION HashMap shrunk(std::int64_t keys,
                                                    const Value& initial = {}) const {
    return {m_slots.shrunk(keys), m_values, initial};
  }

  /// The number of keys. All threads that own it call.
  KOHORT_IMPL_FUNCTION int size() const { return m_slots.size(); }

  /// Calls `visit(key, value)` once for each key, in some owner. It may change the value, but must
  /// not insert. All threads that own it call.
  template <class Visit>
  KOHORT_IMPL_FUNCTION void for_each(const Visit& visit) const {
    KOHORT_IMPL_EXPECT_FUNCTION(HashMap::for_each, visit, Key, Value);
    m_slots.for_each([&](int slot, const Key& key)
                         KOHORT_IMPL_INLINE_LAMBDA { visit(key, m_values[slot]); });
  }

  /// Writes the keys and their values to the start of two Views, in no set order, and returns their
  /// number. Aborts if they do not fit. All threads that own it call.
  template <Impl::AnyView Keys, Impl::AnyView Values>
  KOHORT_IMPL_FUNCTION int copy_to(const Keys& keys, const Values& values) const {
    using Caller = Owners;
    KOHORT_IMPL_EXPECT_OUTPUT(HashMap::copy_to, keys);
    KOHORT_IMPL_EXPECT_OUTPUT(HashMap::copy_to, values);
    return m_slots.list(Impl::smaller<std::size_t>(keys.extent(0), values.extent(0)),
                        [&](int place, int slot, const Key& key) KOHORT_IMPL_INLINE_LAMBDA {
                          keys(place) = key;
                          values(place) = m_values[slot];
                        });
  }

 private:
  Impl::HashSlots<Key, Owners> m_slots;
  Value* m_values;
};

/// Hash maps in each team's scratch at `Level`, declared and taken as a `ScratchHashSet` is, and
/// with the same keys. A value is of any type that a `ScratchArray` holds and `{}` makes.
template <class Key, class Value, int Level = 0>
class ScratchHashMap {
 public:
  /// `tables` maps with room for `capacity` keys each, under the rules of `ScratchHashSet`.
  explicit ScratchHashMap(std::int64_t capacity, int tables = 1)
      : m_keys(capacity, tables), m_values((capacity + 1) * tables) {}

  /// The bytes to request per team at `level`. Host code or any thread may call it.
  KOHORT_IMPL_FUNCTION std::size_t scratch_size(int level) const {
    return m_keys.scratch_size(level) + m_values.scratch_size(level);
  }

  /// Takes an empty `HashMap` that the team shares. Every thread calls it once. Aborts if scratch
  /// has run out.
  template <Impl::TeamMember Member>
  KOHORT_IMPL_FUNCTION auto for_team(const Member& member) const {
    return take(member, Impl::MemberOwners<Member, true>(member));
  }

  /// Takes an empty `HashMap` for each subgroup, or for each part of a `split` one. Every thread
  /// calls it once. Aborts if there are more of them than tables.
  template <Impl::TeamMember Member, Impl::SubgroupHandle Group>
  KOHORT_IMPL_FUNCTION auto for_subgroup(const Member& member, const Group& group) const {
    return take(member, Impl::SubgroupOwners<Group>(group));
  }

  /// Takes an empty `HashMap` for each `team_rank`, which its vector lanes share. Every thread
  /// calls it once. Aborts if the team's size exceeds the tables.
  template <Impl::TeamMember Member>
  KOHORT_IMPL_FUNCTION auto for_thread(const Member& member) const {
    return take(member, Impl::MemberOwners<Member, false>(member));
  }

 private:
  template <class Member, class Owners>
  KOHORT_IMPL_FUNCTION HashMap<Key, Value, Owners> take(const Member& member,
                                                        const Owners& owners) const {
    const auto slots = m_keys.take(member, owners);
    return {slots, m_values.view(member).data() + owners.table() * (slots.capacity() + 1)};
  }

  Impl::HashSlotsRoom<Key, Level> m_keys;
  ScratchArray<Value, Level> m_values;
};

}  // namespace Kohort::inline KOHORT_MODE
