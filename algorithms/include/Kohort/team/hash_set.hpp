// SPDX-License-Identifier: Apache-2.0
#pragma once

// A hash set in scratch, for a team, for each subgroup or for each thread.

#include <Kohort/common/expect.hpp>
#include <Kohort/team/impl/hash_slots.hpp>

namespace Kohort::inline KOHORT_MODE {

/// What became of a key that was offered to a hash table.
enum class Insertion {
  added,    ///< It is new. Of several threads that offer it, one gets this.
  present,  ///< The table had it.
  full      ///< It is new, but there is no room. The table is as it was.
};

namespace Impl {

KOHORT_IMPL_FUNCTION Insertion insertion_of(const ClaimedSlot& claimed) {
  return claimed.slot < 0 ? Insertion::full
                          : (claimed.is_new ? Insertion::added : Insertion::present);
}

/// Whether the key was new. Aborts if it found no room.
KOHORT_IMPL_FUNCTION bool require_inserted(Insertion result, int capacity) {
  if (result == Insertion::full) {
    KOHORT_IMPL_FAIL(
        "Kohort: a hash table of {} keys is full; declare a larger one, or call try_insert or "
        "try_accumulate",
        capacity);
  }
  return result == Insertion::added;
}

}  // namespace Impl

/// A thread's handle on a set, from a `ScratchHashSet`. It must not outlive the member. The set's
/// owners are the team, the subgroup, or the thread with its vector lanes. Calls that all owners
/// make synchronise them before and after.
template <class Key, class Owners>
class HashSet {
 public:
  /// @internal
  KOHORT_IMPL_FUNCTION explicit HashSet(const Impl::HashSlots<Key, Owners>& slots)
      : m_slots(slots) {
    clear();
  }

  /// The keys that it has room for. Any thread that owns it may call it alone.
  KOHORT_IMPL_FUNCTION int capacity() const { return m_slots.capacity(); }

  /// Adds the key, and returns whether it is new. Aborts if there is no room. Any thread that owns
  /// it may call it alone.
  KOHORT_IMPL_FUNCTION bool insert(const Key& key) const {
    return Impl::require_inserted(try_insert(key), capacity());
  }

  /// An `insert` that reports a full set. Any thread that owns it may call it alone.
  [[nodiscard]] KOHORT_IMPL_FUNCTION Insertion try_insert(const Key& key) const {
    return Impl::insertion_of(m_slots.claim(key));
  }

  /// Whether the set has the key. Another thread's key is sure to show only after a barrier. Any
  /// thread that owns it may call it alone.
  KOHORT_IMPL_FUNCTION bool contains(const Key& key) const { return m_slots.find(key) >= 0; }

  /// Empties the set. All threads that own it call.
  KOHORT_IMPL_FUNCTION void clear() const {
    m_slots.clear([](int) {});
  }

  /// An empty set in the same memory, with room for `keys` or for `capacity()`, whichever is less.
  /// The calls of all owners take time in proportion to that. This set needs a `clear` before it is
  /// used again. All threads that own it call.
  [[nodiscard]] KOHORT_IMPL_FUNCTION HashSet shrunk(std::int64_t keys) const {
    return HashSet(m_slots.shrunk(keys));
  }

  /// The number of keys. All threads that own it call.
  KOHORT_IMPL_FUNCTION int size() const { return m_slots.size(); }

  /// Calls `visit(key)` once for each key, in some owner. It must not insert. All threads that own
  /// it call.
  template <class Visit>
  KOHORT_IMPL_FUNCTION void for_each(const Visit& visit) const {
    KOHORT_IMPL_EXPECT_FUNCTION(HashSet::for_each, visit, Key);
    m_slots.for_each([&](int, const Key& key) KOHORT_IMPL_INLINE_LAMBDA { visit(key); });
  }

  /// Writes the keys to the start of a View, in no set order, and returns their number. Aborts if
  /// they do not fit. All threads that own it call.
  template <Impl::AnyView Keys>
  KOHORT_IMPL_FUNCTION int copy_to(const Keys& keys) const {
    using Caller = Owners;
    KOHORT_IMPL_EXPECT_OUTPUT(HashSet::copy_to, keys);
    return m_slots.list(keys.extent(0), [&](int place, int, const Key& key)
                                            KOHORT_IMPL_INLINE_LAMBDA { keys(place) = key; });
  }

 private:
  Impl::HashSlots<Key, Owners> m_slots;
};

/// Hash sets in each team's scratch at `Level`. Make it on the host, give it to the policy as a
/// `ScratchArray`, and capture it in the kernel. There every thread calls one of `for_team`,
/// `for_subgroup` and `for_thread`, once. A key is an integer, an enum or a struct without padding,
/// of up to 8 bytes, and may have any value.
template <class Key, int Level = 0>
class ScratchHashSet {
 public:
  /// `tables` sets with room for `capacity` keys each, besides the key whose bits are all set. They
  /// are fastest while at most half full. Throws std::invalid_argument if `capacity` is negative,
  /// `tables` is not positive, or they make over 2^30 slots.
  explicit ScratchHashSet(std::int64_t capacity, int tables = 1) : m_keys(capacity, tables) {}

  /// The bytes to request per team at `level`. Host code or any thread may call it.
  KOHORT_IMPL_FUNCTION std::size_t scratch_size(int level) const {
    return m_keys.scratch_size(level);
  }

  /// Takes an empty `HashSet` that the team shares. Every thread calls it once. Aborts if scratch
  /// has run out.
  template <Impl::TeamMember Member>
  KOHORT_IMPL_FUNCTION auto for_team(const Member& member) const {
    return take(member, Impl::MemberOwners<Member, true>(member));
  }

  /// Takes an empty `HashSet` for each subgroup, or for each part of a `split` one. Every thread
  /// calls it once. Aborts if there are more of them than tables.
  template <Impl::TeamMember Member, Impl::SubgroupHandle Group>
  KOHORT_IMPL_FUNCTION auto for_subgroup(const Member& member, const Group& group) const {
    return take(member, Impl::SubgroupOwners<Group>(group));
  }

  /// Takes an empty `HashSet` for each `team_rank`, which its vector lanes share. Every thread
  /// calls it once. Aborts if the team's size exceeds the tables.
  template <Impl::TeamMember Member>
  KOHORT_IMPL_FUNCTION auto for_thread(const Member& member) const {
    return take(member, Impl::MemberOwners<Member, false>(member));
  }

 private:
  template <class Member, class Owners>
  KOHORT_IMPL_FUNCTION HashSet<Key, Owners> take(const Member& member, const Owners& owners) const {
    return HashSet<Key, Owners>(m_keys.take(member, owners));
  }

  Impl::HashSlotsRoom<Key, Level> m_keys;
};

}  // namespace Kohort::inline KOHORT_MODE
