// SPDX-License-Identifier: Apache-2.0
#pragma once

// One subgroup's share of a radix select: consecutive chunks, the same in every kernel. It looks at
// a chunk's range in each lane, and reads the chunks that matter one after the other.

#include <Kohort/device/impl/radix_select.hpp>
#include <Kohort/device/launch/teams.hpp>
#include <Kohort/load.hpp>
#include <Kohort/subgroup_scan.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// Every lane makes each call.
template <class Order, class Keys, class Group>
class SelectShare {
  using Backend = typename Group::backend_type;
  using Key = typename Keys::value_type;
  using Bits = RadixBits<Key>;
  using Chunks = SelectChunks<Key>;
  static constexpr int width = Group::width;
  static constexpr int items = smaller<int>(Chunks::size / width, 64 / sizeof(Bits));

 public:
  KOHORT_IMPL_FUNCTION SelectShare(const Group& group, const Keys& keys, const Chunks& chunks,
                                   const Stretch& own)
      : m_group(group), m_keys(keys), m_chunks(chunks), m_own(own) {}

  /// Notes each chunk's range, and gives it to `visit` in one lane. Returns the range of all.
  template <class Visit>
  KOHORT_IMPL_FUNCTION KeyRange<Bits> note_ranges(const Visit& visit) const {
    auto all = KeyRange<Bits>::none();
    KOHORT_IMPL_NO_UNROLL
    for (std::int64_t chunk = m_own.begin; chunk < m_own.end; ++chunk) {
      auto range = KeyRange<Bits>::none();
      each_tile_of<Wide>(chunk, [&](const auto& keys, std::int64_t) KOHORT_IMPL_INLINE_LAMBDA {
        for_each_index(keys, [&](int i) { range.add({bits_of(keys[i]), bits_of(keys[i])}); });
      });
      range = {reduce(m_group, range.low, Min{}), reduce(m_group, range.high, Max{})};
      all.add(range);
      if (!m_group.elect()) continue;
      m_chunks.ranges[chunk] = range;
      visit(range);
    }
    return all;
  }

  /// Calls `visit(bits, copies)` in some lane for keys in the window, or later ones that stand for
  /// them, as far as the chunks' ranges tell.
  template <class Visit>
  KOHORT_IMPL_FUNCTION void survey_ranges(const KeyRange<Bits>& window, const Visit& visit) const {
    for (std::int64_t chunk = m_own.begin + m_group.lane(); chunk < m_own.end; chunk += width) {
      const KeyRange<Bits> range = m_chunks.ranges[chunk];
      if (range.low <= window.high) visit(range.low, 1);
      if (range.high <= window.high) visit(range.high, m_chunks.length(chunk) - 1);
    }
  }

  /// Calls `visit(bits, copies)` for the keys in the window, each in some lane, and returns the
  /// number of keys ahead of it. With `Keeps` it keeps the former if they fit.
  template <bool Keeps, class Visit>
  KOHORT_IMPL_FUNCTION int survey(const KeyRange<Bits>& window, KeptKeys& record,
                                  const Visit& visit) const {
    Bits* const kept = m_chunks.kept + m_own.begin * Chunks::room;
    int ahead = 0;
    if (const KeptKeys known = record; known.count >= 0) {
      const auto classify = [&](Bits bits) KOHORT_IMPL_INLINE_LAMBDA {
        ahead += bits < window.low ? 1 : 0;
        if (window.holds(bits)) visit(bits, 1);
      };
      each_tile<SubgroupStriped<1>>(cursor<Backend>(kept), static_cast<int>(known.count),
                                    [&](const auto& bits, int) KOHORT_IMPL_INLINE_LAMBDA {
                                      for_each_index(bits, [&](int i) { classify(bits[i]); });
                                    });
      return static_cast<int>(known.ahead) + reduce(m_group, ahead);
    }

    const int room =
        Keeps && Chunks::room != 0 ? static_cast<int>(m_own.end - m_own.begin) * Chunks::room : -1;
    int filled = 0;
    bool is_whole = true;
    const auto must_read = [&](std::int64_t chunk, const KeyRange<Bits>& range) {
      if (range.high < window.low) ahead += m_chunks.length(chunk);
      if (range.high < window.low || range.low > window.high) return false;
      if (!range.is_single()) return true;
      visit(range.low, m_chunks.length(chunk));
      is_whole = false;
      return false;
    };
    const auto take = [&](const auto& keys, std::int64_t) KOHORT_IMPL_INLINE_LAMBDA {
      unsigned flags = 0;
      for_each_index(keys, [&](int i) {
        ahead += bits_of(keys[i]) < window.low ? 1 : 0;
        flags |= window.holds(bits_of(keys[i])) ? 1U << i : 0;
      });
      // Most items are outside the window in every lane.
      const unsigned any = reduce(m_group, flags, BitOr{});
      KOHORT_IMPL_UNROLL
      for (int i = 0; i < items; ++i) {
        if ((any >> i & 1U) == 0) continue;
        const bool is_inside = (flags >> i & 1U) != 0;
        if (is_inside) visit(bits_of(keys[i]), 1);
        if (filled > room) continue;
        const LaneMask inside = m_group.ballot(is_inside);
        const int place = filled + m_group.rank_among(inside);
        filled += m_group.size_of(inside);
        if (is_inside && filled <= room) kept[place] = bits_of(keys[i]);
      }
    };
    each_chunk(must_read, [&](std::int64_t chunk)
                              KOHORT_IMPL_INLINE_LAMBDA { each_tile_of<Wide>(chunk, take); });
    const int total = reduce(m_group, ahead);
    if (m_group.all(is_whole) && filled <= room && m_group.elect()) record = {filled, total};
    return total;
  }

  /// Deals out the keys, of which those in the window `kth` tie. `before` counts those of earlier
  /// shares, and `all` those of all.
  template <class Output>
  KOHORT_IMPL_FUNCTION void deal(const KeyRange<Bits>& kth, SelectTally before,
                                 const SelectTally& all, const Output& output) const {
    // None of the rest moves to an earlier place.
    const std::int64_t rest_chunks =
        output.room > all.ahead + all.ties ? divide_up(output.room, Chunks::size) : 0;
    const auto put = [&](const auto& keys, std::int64_t offset) KOHORT_IMPL_INLINE_LAMBDA {
      // The items of which some lane's has a place.
      unsigned placed = 0;
      KOHORT_IMPL_UNROLL
      for (int i = 0; i < items; ++i) placed |= bits_of(keys[i]) <= kth.high ? 1U << i : 0;
      const bool places_rest =
          all.ahead + all.ties + (offset - before.ahead - before.ties) < output.room;
      placed = places_rest ? ~0U : reduce(m_group, placed, BitOr{});
      KOHORT_IMPL_UNROLL
      for (int i = 0; i < items; ++i) {
        if ((placed >> i & 1U) == 0) continue;
        const Bits bits = bits_of(keys[i]);
        const LaneMask ahead = m_group.ballot(keys.valid(i) && bits < kth.low);
        const LaneMask ties = m_group.ballot(keys.valid(i) && kth.holds(bits));
        const SelectTally own =
            before + SelectTally{m_group.rank_among(ahead), m_group.rank_among(ties)};
        const std::int64_t index = offset + keys.position(i);
        const std::int64_t later =
            kth.holds(bits) ? own.ties : all.ties + (index - own.ahead - own.ties);
        if (keys.valid(i))
          output.put(bits < kth.low ? own.ahead : all.ahead + later, index, keys[i]);
        before = before + SelectTally{m_group.size_of(ahead), m_group.size_of(ties)};
      }
    };
    // Once no tie has room, the count of ties may fall behind.
    const auto matters = [&](std::int64_t chunk, const KeyRange<Bits>& range) {
      return chunk < rest_chunks || range.low < kth.low ||
             (range.low <= kth.high && all.ahead + before.ties < output.room);
    };
    each_chunk(matters, [&](std::int64_t chunk) KOHORT_IMPL_INLINE_LAMBDA {
      if (all.ahead + before.ties < output.room || matters(chunk, m_chunks.ranges[chunk]))
        each_tile_of<SubgroupStriped<1>>(chunk, put);
    });
  }

 private:
  using Wide = NaturalArrangement<items, sizeof(Key)>;

  KOHORT_IMPL_FUNCTION static Bits bits_of(Key key) { return comparable_bits<Order>(key); }

  /// One lane asks `wanted(chunk, range)`. All call `visit(chunk)` if it agrees, in order.
  template <class Wanted, class Visit>
  KOHORT_IMPL_FUNCTION void each_chunk(const Wanted& wanted, const Visit& visit) const {
    KOHORT_IMPL_NO_UNROLL
    for (std::int64_t first = m_own.begin; first < m_own.end; first += width) {
      const std::int64_t chunk = first + m_group.lane();
      LaneMask lanes = m_group.ballot(chunk < m_own.end && wanted(chunk, m_chunks.ranges[chunk]));
      if (lanes != 0) prefetch(first + m_group.leader(lanes));
      KOHORT_IMPL_NO_UNROLL
      while (lanes != 0) {
        const std::int64_t next = first + m_group.leader(lanes);
        lanes &= lanes - 1;
        if (lanes != 0) prefetch(first + m_group.leader(lanes));
        visit(next);
      }
    }
  }

  KOHORT_IMPL_FUNCTION void prefetch(std::int64_t chunk) const {
    prefetch_lines<Backend>(m_keys, {chunk * Chunks::size, m_chunks.length(chunk)}, m_group.lane(),
                            width);
  }

  /// Calls `visit(tile, offset)` for each of the subgroup's tiles of `count` items.
  template <class Arrangement, class Source, class Visit>
  KOHORT_IMPL_FUNCTION void each_tile(const Source& source, int count, const Visit& visit) const {
    using T = typename Source::value_type;
    KOHORT_IMPL_NO_UNROLL
    for (int first = 0; first < count; first += width * items) {
      Tile<T, Layout<Backend, width, items, Arrangement>> tile(
          m_group.lane(), smaller(count - first, width * items));
      read_tile<Cache::normal, true>(tile, source + first, T{});
      visit(tile, first);
    }
  }

  template <class Arrangement, class Visit>
  KOHORT_IMPL_FUNCTION void each_tile_of(std::int64_t chunk, const Visit& visit) const {
    const std::int64_t offset = chunk * Chunks::size;
    each_tile<Arrangement>(m_keys + offset, m_chunks.length(chunk),
                           [&](const auto& tile, int first)
                               KOHORT_IMPL_INLINE_LAMBDA { visit(tile, offset + first); });
  }

  Group m_group;
  const Keys& m_keys;
  const Chunks& m_chunks;
  Stretch m_own;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
