// SPDX-License-Identifier: Apache-2.0
#pragma once

// The stable sort of a short row of numbers by a few lanes of a subgroup. They sort words of 32
// bits in registers, each of which has some bits of a key above the item's place.
//
// The first round takes the highest bits in which the row's keys differ. If those leave ties, a few
// exchanges of neighbours settle them. Failing that, further rounds take all bits, from the lowest.

#include <Kohort/device/launch/teams.hpp>
#include <Kohort/tile/impl/chunk.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// All lanes of a subgroup call, with the same `log2_lanes`. A lane takes up to `Items`.
template <int Items, class Group, class Data, class Order>
struct RowNetwork {
  using Backend = typename Group::backend_type;
  using Key = typename Data::Key;
  using Bits = RadixBits<Key>;
  using Word = std::uint32_t;
  using Words = Tile<Word, Layout<Backend, Group::width, Items, Blocked>>;
  Group group;
  /// Its first item is read even if `length` is 0.
  Data row;
  int length;
  int log2_lanes;
  /// The subgroup's, with a word more than `Items` for each lane.
  Word* scratch;

  /// Returns whether the highest bits failed. The next rows are then probably as `hard`, which
  /// spares them that round.
  KOHORT_IMPL_FUNCTION bool sort(bool hard) const {
    if constexpr (KeyTraits<Key>::is_integer && sizeof(Key) <= 4 &&
                  !has_values<typename Data::Value>) {
      sort_words([&](int, int place) { return probe(within(place)); });
      each_place([&](int, int place) {
        const Key key = key_with_bits<Order, Key>(sorted_word(place));
        if (place < length) row.keys[place] = key;
      });
      return false;
    } else {
      prefetch_lines<Backend>(row.values, {0, length}, lane(), lanes());
      return sort_in_rounds(hard ? 0 : -1);
    }
  }

 private:
  KOHORT_IMPL_FUNCTION int lanes() const { return 1 << log2_lanes; }
  KOHORT_IMPL_FUNCTION int lane() const { return group.lane() & (lanes() - 1); }
  KOHORT_IMPL_FUNCTION int place_bits() const { return log2_lanes + highest_bit(unsigned{Items}); }
  KOHORT_IMPL_FUNCTION Bits probe(int place) const {
    return comparable_bits<Order, Key>(row.keys[place]);
  }

  /// Reads beyond the row repeat its last item, as guards would make each wait for the one before.
  KOHORT_IMPL_FUNCTION int within(int place) const { return smaller(place, larger(length - 1, 0)); }

  /// Neighbouring lanes have neighbouring places.
  template <class Visit>
  KOHORT_IMPL_FUNCTION void each_place(const Visit& visit) const {
    // Kept from one call to the next, the places and their addresses would spill.
    const int step = Backend::unhoisted(lanes());
    int place = Backend::unhoisted(lane());
    KOHORT_IMPL_UNROLL
    for (int i = 0; i < Items; ++i, place += step) visit(i, place);
  }

  KOHORT_IMPL_FUNCTION Word sorted_word(unsigned place) const {
    return scratch[(group.lane() - lane()) * (Items + 1) + place + place / Items];
  }

  /// Leaves them in scratch too.
  template <class WordAt>
  KOHORT_IMPL_FUNCTION Words sort_words(const WordAt& word_at) const {
    Words words(group.lane(), Group::width * Items);
    each_place(
        [&](int i, int place) { words[i] = word_at(i, place) | (place < length ? 0 : ~Word{0}); });
    Chunk<Word, NoValues, Items, Group, Less>::sort_in_registers(group, words, {}, lanes());
    group.barrier();
    KOHORT_IMPL_UNROLL
    for (int i = 0; i < Items; ++i) scratch[group.lane() * (Items + 1) + i] = words[i];
    group.barrier();
    return words;
  }

  KOHORT_IMPL_FUNCTION bool sort_in_rounds(int round) const {
    const int round_bits = 32 - place_bits();
    KOHORT_IMPL_NO_UNROLL
    for (;; ++round) {
      Bits probes[Items] = {};
      Bits low = ~Bits{0};
      Bits high = 0;
      each_place([&](int i, int place) {
        probes[i] = probe(within(place));
        low = smaller(low, probes[i]);
        high = larger(high, probes[i]);
      });
      KOHORT_IMPL_NO_UNROLL
      for (int bit = 1; bit < lanes(); bit *= 2) {
        low = smaller(low, group.broadcast(low, group.lane() ^ bit));
        high = larger(high, group.broadcast(high, group.lane() ^ bit));
      }
      const int bits = low < high ? highest_bit(high - low) + 1 : 0;
      const int shift = round < 0 ? larger(bits - round_bits, 0) : round * round_bits;
      const Words words = sort_words([&](int i, int place) {
        return static_cast<Word>((probes[i] - low) >> shift) << place_bits() | place;
      });
      const unsigned ties = group.any(shift != 0) && round < 0 ? ties_among(words) : 0;
      move(row.keys);
      if constexpr (has_values<typename Data::Value>) move(row.values);
      group.barrier();
      if (round < 0 ? settle(shift != 0 ? ties : 0) : group.all(bits <= shift + round_bits))
        return round >= 0;
    }
  }

  /// Bit i says that the lane's word i has the same bits of a key as the row's next.
  KOHORT_IMPL_FUNCTION unsigned ties_among(const Words& words) const {
    const Word after = group.shuffle_down(words[0], 1);
    unsigned ties = 0;
    KOHORT_IMPL_UNROLL
    for (int i = 0; i < Items; ++i) {
      const Word next = i + 1 < Items ? words[smaller(i + 1, Items - 1)] : after;
      if ((words[i] ^ next) < Word{1} << place_bits()) ties |= 1U << i;
    }
    return ties & low_bits<unsigned>(clamp_count(length - 1 - lane() * Items, Items));
  }

  template <class Column>
  KOHORT_IMPL_FUNCTION void move(const Column& column) const {
    UninitializedArray<typename Column::value_type, Items> held;
    each_place([&](int i, int place) {
      held.value[i] = column[within(sorted_word(place) & (lanes() * Items - 1))];
    });
    group.barrier();
    each_place([&](int i, int place) {
      if (place < length) column[place] = held.value[i];
    });
  }

  /// Orders tied neighbours, the even pairs and the odd in turn. Returns whether that has sorted
  /// all of the subgroup's rows.
  KOHORT_IMPL_FUNCTION bool settle(unsigned ties) const {
    if (!group.any(ties != 0)) return true;
    KOHORT_IMPL_NO_UNROLL
    for (int turn = 0; turn < 5; ++turn) {
      int swaps = 0;
      for (unsigned left = ties & 0x55555555U << turn % 2; left != 0 && swaps < 3;
           left &= left - 1) {
        const int place = lane() * Items + lowest_bit(left);
        if (probe(place) <= probe(place + 1)) continue;
        row.swap(place, place + 1);
        ++swaps;
      }
      group.barrier();
      if (group.any(swaps == 3)) break;
      if (turn != 0 && !group.any(swaps != 0)) return true;
    }
    return false;
  }
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
