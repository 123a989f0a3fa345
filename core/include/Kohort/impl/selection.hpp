// SPDX-License-Identifier: Apache-2.0
#pragma once

// Saying which items of a tile take part.

#include <Kohort/backend/simd/loops.hpp>
#include <Kohort/impl/lookahead.hpp>
#include <Kohort/impl/passing.hpp>
#include <Kohort/tile.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// Whether valid item i is selected by `keep`: a predicate on items, or a tile of flags.
template <class Items, class Keep>
KOHORT_IMPL_FUNCTION bool is_selected(const Items& tile, const Keep& keep, int i) {
  if constexpr (AnyTile<Keep>) {
    require_matching(tile, keep);
    return static_cast<bool>(keep[i]);
  } else {
    require_callable<typename Items::layout_type::backend_type, const Keep,
                     const typename Items::value_type>();
    return static_cast<bool>(keep(tile[i]));
  }
}

/// One bit for each of a thread's items, so that flags take few registers.
template <int Items>
class ItemFlags {
 public:
  KOHORT_IMPL_FUNCTION void set(int item, bool flag) {
    m_words[item / bits] |= (flag ? 1U : 0U) << (item % bits);
  }
  KOHORT_IMPL_FUNCTION bool operator[](int item) const {
    return (m_words[item / bits] >> (item % bits) & 1U) != 0;
  }

  KOHORT_IMPL_FUNCTION int count() const {
    int total = 0;
    KOHORT_IMPL_UNROLL
    for (const std::uint32_t word : m_words) total += count_bits(word);
    return total;
  }

 private:
  static constexpr int bits = 8 * sizeof(std::uint32_t);
  std::uint32_t m_words[divide_up(Items, bits)] = {};
};

template <class Items, class Keep>
KOHORT_IMPL_FUNCTION ItemFlags<Items::items> selected_items(const Items& tile, const Keep& keep) {
  ItemFlags<Items::items> flags;
  for_each_index(tile, [&](int i) { flags.set(i, is_selected(tile, keep, i)); });
  return KOHORT_IMPL_CAPTURED(flags);
}

/// Packs the calling thread's selected items into `packed`, which has room for all and may be the
/// tile's own. Returns their number.
template <class Items, class Keep>
KOHORT_IMPL_FUNCTION int pack_selected(const Items& tile, const Keep& keep,
                                       typename Items::value_type* packed,
                                       [[maybe_unused]] Lookahead& tiles) {
  int count = 0;
  if constexpr (Items::layout_type::backend_type::is_gpu) {
    for_each_index(tile, [&](int i) {
      if (is_selected(tile, keep, i)) packed[count++] = tile[i];
    });
  } else if constexpr (packs_in_vectors<typename Items::value_type>) {
    KOKKOS_IF_ON_HOST((count = host_pack(tile.data(), tile.own_count(), packed,
                                         [&](int i) { return is_selected(tile, keep, i); });))
  } else {
    // Short pieces of large items keep the requests for memory in small bursts.
    constexpr int piece = sizeof(*packed) >= 16 ? Passing::least : Passing::most;
    for (int first = 0, own = tile.own_count(); first < own; first += piece) {
      tiles.fetch(piece / 2 * sizeof(*packed));
      const Passing selected(smaller(own - first, piece),
                             [&](int i) { return is_selected(tile, keep, first + i); });
      const auto* from = &tile[first];
      const int size = selected.size();
      tiles.fetch(piece / 2 * sizeof(*packed));
      KOHORT_IMPL_LONG_LOOP
      for (int i = 0; i < size; ++i) packed[count + i] = from[selected[i]];
      count += size;
    }
  }
  return count;
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
