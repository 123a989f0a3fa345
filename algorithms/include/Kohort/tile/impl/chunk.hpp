// SPDX-License-Identifier: Apache-2.0
#pragma once

// The short steps of the sorting network, taken by a subgroup in its registers.

#include <Kohort/load.hpp>
#include <Kohort/store.hpp>
#include <Kohort/thread/network.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// A chunk of up to `Items` keys per lane. A value does not travel with its key: the key's first
/// position does, and the value is fetched from there at the end.
template <class Key, class Value, int Items, class Group, class Compare>
class Chunk {
  using Backend = typename Group::backend_type;
  using Places = Layout<Backend, Group::width, Items, Blocked>;
  /// Only a key that strictly precedes moves down, so one that precedes none can fill missing
  /// places and save every guard.
  static constexpr bool pads = KeyTraits<Key, Compare>::is_plain;

 public:
  /// Whether a step may take the smaller and the larger key, not knowing which was whose.
  static constexpr bool by_extremes =
      KeyTraits<Key>::ties_are_identical && std::is_same_v<Compare, Less> && !has_values<Value>;

  /// Sorts the chunk if `unsorted`, and otherwise takes the last steps of a longer merge.
  template <class Data>
  KOHORT_IMPL_FUNCTION static void run(const Group& group, const Data& data, unsigned first,
                                       int count, bool unsorted, const Compare& compare) {
    Chunk chunk(group, count, compare);
    Tile<Key, Places> keys(group.lane(), count);
    read_tile<Cache::normal, true>(keys, data.keys + first, padding());
    // A lone value is cheap to hold, which saves a second wait for memory.
    constexpr bool holds_value = has_values<Value> && Items == 1 && sizeof(Value) <= 8;
    [[maybe_unused]] Value held = blank<Value>();
    if constexpr (holds_value) {
      if (keys.valid(0)) held = data.values[first + group.lane()];
    }
    KOHORT_IMPL_UNROLL
    for (int i = 0; i < Items; ++i) {
      chunk.m_hand.keys.value[i] = keys[i];
      if constexpr (has_values<Value>) chunk.m_hand.payloads.value[i] = keys.position(i);
    }
    chunk.m_hand.count = pads ? Items : count - keys.position(0);

    if constexpr (Items == 1 && SubgroupHandle<Group>) {
      unsorted ? chunk.sort_unrolled() : chunk.take_steps(false);
    } else {
      chunk.take_steps(unsorted);
    }

    KOHORT_IMPL_UNROLL
    for (int i = 0; i < Items; ++i) keys[i] = chunk.m_hand.keys.value[i];
    write_tile<Cache::normal, true>(keys, data.keys + first, count);
    if constexpr (holds_value) {
      held = group.broadcast(held, chunk.m_hand.payloads.value[0]);
      if (keys.valid(0)) data.values[first + group.lane()] = held;
    } else if constexpr (has_values<Value>) {
      auto values = keys.template like<Value>();
      for_each_index(
          values, [&](int i) { values[i] = data.values[first + chunk.m_hand.payloads.value[i]]; });
      group.barrier();
      write_tile<Cache::normal, true>(values, data.values + first, count);
    }
  }

  /// In a whole subgroup, sorts each `lanes` lanes' share of a Blocked tile, whose invalid items
  /// hold `padding()`.
  template <class Keys>
  KOHORT_IMPL_FUNCTION static void sort_in_registers(const Group& group, Keys& keys,
                                                     const Compare& compare,
                                                     int lanes = Group::width) {
    static_assert(pads && !has_values<Value>);
    Chunk chunk(group, lanes * Items, compare);
    chunk.m_hand.count = Items;
    KOHORT_IMPL_UNROLL
    for (int i = 0; i < Items; ++i) chunk.m_hand.keys.value[i] = keys[i];
    chunk.sort_unrolled();
    KOHORT_IMPL_UNROLL
    for (int i = 0; i < Items; ++i) keys[i] = chunk.m_hand.keys.value[i];
  }

  KOHORT_IMPL_FUNCTION static Key padding() {
    if constexpr (pads) {
      return last_key<Key, Compare>();
    } else {
      return blank<Key>();
    }
  }

 private:
  KOHORT_IMPL_FUNCTION Chunk(const Group& group, int count, const Compare& compare)
      : m_group(group), m_count(count), m_compare(compare) {}

  KOHORT_IMPL_FUNCTION void take_steps(bool unsorted) {
    if (unsorted) m_hand.sort(m_compare);
    // `lanes` take part in each merge; a longer merge enters the loop at its last round.
    KOHORT_IMPL_NO_UNROLL
    for (int lanes = unsorted ? 2 : 2 * m_group.size(); !unsorted || lanes / 2 * Items < m_count;
         lanes *= 2) {
      if (unsorted) cross<true>(lanes - 1, lanes / 2);
      KOHORT_IMPL_NO_UNROLL
      for (int bit = lanes / 4; bit > 0; bit /= 2) cross<false>(bit, bit);
      m_hand.template finish_merge<Items / 2>(m_compare);
      if (!unsorted) break;
    }
  }

  /// The whole sort, for steps so light that the loops would take as long.
  KOHORT_IMPL_FUNCTION void sort_unrolled() {
    m_hand.sort(m_compare);
    KOHORT_IMPL_UNROLL
    for (int lanes = 2; lanes <= Group::width; lanes *= 2) {
      if (lanes / 2 * Items >= m_count) break;
      cross<true>(lanes - 1, lanes / 2);
      KOHORT_IMPL_UNROLL
      for (int bit = Group::width / 4; bit > 0; bit /= 2) {
        if (bit <= lanes / 4) cross<false>(bit, bit);
      }
      m_hand.template finish_merge<Items / 2>(m_compare);
    }
  }

  /// A step between lanes that differ in `flip`; the lane with `bit` set gets the larger keys.
  template <bool Mirrors>
  KOHORT_IMPL_FUNCTION void cross(int flip, int bit) {
    const int partner = m_group.lane() ^ flip;
    const bool upper = (m_group.lane() & bit) != 0;
    const auto own = m_hand;
    const auto opposite = [](int i) { return Mirrors ? Items - 1 - i : i; };
    const auto theirs = [&](int i) {
      return m_group.broadcast(own.keys.value[opposite(i)], partner);
    };
    const auto take_if = [&](bool swap, int i, const Key& other) KOHORT_IMPL_INLINE_LAMBDA {
      m_hand.keys.value[i] = swap ? other : own.keys.value[i];
      if constexpr (has_values<Value>) {
        const int origin = m_group.broadcast(own.payloads.value[opposite(i)], partner);
        if (swap) m_hand.payloads.value[i] = origin;
      }
    };
    if constexpr (pads) {
      KOHORT_IMPL_UNROLL
      for (int i = 0; i < Items; ++i) {
        const Key mine = own.keys.value[i];
        const Key other = theirs(i);
        if constexpr (by_extremes) {
          m_hand.keys.value[i] = upper ? Max{}(mine, other) : Min{}(mine, other);
        } else {
          take_if(upper ? m_compare(mine, other) : m_compare(other, mine), i, other);
        }
      }
    } else {
      // The upper lane decides for both.
      UninitializedArray<Key, Items> others;
      unsigned swaps = 0;
      KOHORT_IMPL_UNROLL
      for (int i = 0; i < Items; ++i) {
        others.value[i] = theirs(i);
        if (upper && i < own.count && m_compare(own.keys.value[i], others.value[i]))
          swaps |= 1U << i | 1U << (Items + opposite(i));
      }
      swaps = m_group.broadcast(swaps, larger(partner, m_group.lane())) >> (upper ? 0 : Items);
      KOHORT_IMPL_UNROLL
      for (int i = 0; i < Items; ++i) take_if((swaps >> i & 1U) != 0, i, others.value[i]);
    }
  }

  const Group& m_group;
  int m_count;
  const Compare& m_compare;
  Hand<Key, std::conditional_t<has_values<Value>, int, NoValues>, Items> m_hand;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
