// SPDX-License-Identifier: Apache-2.0
#pragma once

// Sorting short rows on GPUs, with work in proportion to their items whatever their lengths.
//
// A team takes a window of items, and sorts the short rows that begin in it. A bitmap of the rows'
// starts tells each item its row. Items stay in their threads and learn their places: at each level
// a binary search ranks an item in the sorted stretch beside its own.

#include <Kohort/device/gpu/merge_tile.hpp>
#include <Kohort/device/gpu/tiny_rows.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

inline constexpr int bitmap_word = 8 * sizeof(std::uint32_t);

template <class Backend, class Data>
struct WindowShape {
  using Merges = MergeShapeFor<Backend, Data>;
  static constexpr std::size_t widest = Merges::widest;
  static constexpr int threads = Merges::threads;
  static constexpr int items =
      Merges::items == 1 ? 1 : smaller(floor_power_of_two(Merges::items + 1), 8);
  /// A team holds its window, and room for the last row to run on.
  static constexpr int size = threads * items;
  static constexpr int longest_row = round_up(size / 4, bitmap_word);
  static constexpr int window = size - longest_row;
};

template <class Exec, class Data, class Compare>
struct ShortRowsKernel {
  using Backend = BackendFor<Exec>;
  using Tiles = WindowShape<Backend, Data>;
  using Key = typename Data::Key;
  using Value = typename Data::Value;
  /// What is compared: numbers become unsigned integers, for which a search takes fewer steps.
  static constexpr bool by_bits = has_radix_order<Key, Compare>;
  using Probe = std::conditional_t<by_bits, RadixBits<Key>, Key>;
  static constexpr int items = Tiles::items;
  static constexpr int words = Tiles::size / bitmap_word;
  /// Stretches this short are sorted by counting, which takes fewer steps than their merges.
  static constexpr int counted = by_bits && sizeof(Probe) <= 4 ? 8 : 1;
  /// Stands for a start that is too far off to belong to a short row.
  static constexpr int far = 2 * Tiles::size;

  /// A word of the bitmap, with the nearest starts before and after it.
  struct alignas(16) Starts {
    std::uint32_t bits;
    int before;
    int after;
    /// The rows in which two items claim one place.
    std::uint32_t tangled;
  };

  struct Shared {
    SubgroupSlots<Backend, Tiles::threads, int> totals;
    Starts starts[words];
    alignas(largest<widest_access, alignof(Key), alignof(Value)>) char staged
        [Tiles::size * largest<Tiles::widest, sizeof(Probe), 2>];
  };
  using Plan = KernelPlan<Exec, Shape<Tiles::threads, items>, SharedStep<Shared>,
                          ResidentTeams<(Tiles::widest <= 8 ? (counted > 1 ? 5 : 4) : 0)>>;

  /// Positions are the team's. An item outside the rows to sort has an empty row.
  struct Item {
    int row_first;
    int row_length;
    /// Within the row.
    int place;
  };

  Data data;
  std::int64_t count;
  /// Readable for a tile's length beyond `count`.
  const std::uint32_t* bitmap;
  Faults faults;
  TinyRows tiny;
  Compare compare;

  KOHORT_IMPL_FUNCTION static int position(int thread, int item) {
    return item * Tiles::threads + thread;
  }

  KOHORT_IMPL_FUNCTION void operator()(const typename Plan::member_type& member) const {
    require_callable<Backend, const Compare, const Key, const Key>();
    if (tiny.suit()) return;
    const auto team = Plan::team(member);
    auto& shared = shared_of<Shared>(team);
    const std::int64_t offset = std::int64_t{member.league_rank()} * Tiles::window;
    const Span window{offset, clamp_count(count - offset, Tiles::window)};
    prefetch_items(team, data.keys, window);
    if (team.rank() < words)
      shared.starts[team.rank()].bits = bitmap[offset / bitmap_word + team.rank()];
    if (faults.any()) return;
    team.barrier();
    link_words(team, shared.starts);
    team.barrier();

    const Data own = data + offset;
    Item rows[items];
    UninitializedArray<Probe, items> keys;
    int longest = 0;
    // Where the last row that begins in the window ends.
    const int reach = shared.starts[Tiles::window / bitmap_word - 1].after;
    KOHORT_IMPL_UNROLL
    for (int i = 0; i < items; ++i) {
      rows[i] = {0, 0, 0};
      if (position(0, i + 1) > Tiles::window && position(team.rank(), i) >= reach) continue;
      rows[i] = item_at(position(team.rank(), i), shared.starts);
      if (rows[i].row_length != 0) keys.value[i] = probe_of(own.keys[position(team.rank(), i)]);
      longest = larger(longest, rows[i].row_length);
    }
    longest = reduce_in_team(team, longest, Max{});
    if (longest == 0) return;
    prefetch_items(team, data.values, window);

    const auto each_item = [&](const auto& visit) KOHORT_IMPL_INLINE_LAMBDA {
      KOHORT_IMPL_UNROLL
      for (int i = 0; i < items; ++i) {
        if (rows[i].row_length != 0) visit(i);
      }
    };
    auto* staged = reinterpret_cast<Probe*>(shared.staged);
    if constexpr (counted > 1) {
      each_item([&](int i) { staged[position(team.rank(), i)] = keys.value[i]; });
      team.barrier();
      each_item([&](int i) { count_earlier(rows[i], keys.value[i], staged); });
    }
    merge_levels<counted>(team, rows, keys.value, staged, longest);
    if constexpr (!by_bits) untangle(team, shared, rows);

    const auto move = [&]<class Items>(const Items& memory,
                                       const auto& item) KOHORT_IMPL_INLINE_LAMBDA {
      using T = typename Items::value_type;
      auto* moved = reinterpret_cast<T*>(shared.staged);
      const auto mine = memory + team.rank();
      UninitializedArray<T, items> held;
      each_item([&](int i) { held.value[i] = item(mine, i); });
      team.barrier();
      each_item([&](int i) { moved[rows[i].row_first + rows[i].place] = held.value[i]; });
      team.barrier();
      each_item([&](int i) { mine[position(0, i)] = moved[position(team.rank(), i)]; });
    };
    const auto fetch = [](const auto& mine, int i) { return read<Backend>(mine, position(0, i)); };
    if constexpr (by_bits && KeyTraits<Key>::is_integer) {
      move(own.keys, [&](const auto&, int i) {
        return key_with_bits<RadixOrderOf<Compare>, Key>(keys.value[i]);
      });
    } else {
      move(own.keys, fetch);
    }
    if constexpr (has_values<Value>) move(own.values, fetch);
  }

  /// Under a comparator that is no strict weak order, two items may claim one place. Their row then
  /// stays as it was.
  template <class Team>
  KOHORT_IMPL_FUNCTION static void untangle(const Team& team, Shared& shared, Item (&rows)[items]) {
    auto* claims = reinterpret_cast<std::int16_t*>(shared.staged);
    const auto step = [&](const auto& visit) KOHORT_IMPL_INLINE_LAMBDA {
      team.barrier();
      KOHORT_IMPL_UNROLL
      for (int i = 0; i < items; ++i) {
        const int first = rows[i].row_first;
        if (rows[i].row_length == 0) continue;
        visit(rows[i], position(team.rank(), i),
              shared.starts[first / unsigned{bitmap_word}].tangled,
              1U << first % unsigned{bitmap_word});
      }
    };
    if (team.rank() < words) shared.starts[team.rank()].tangled = 0;
    step([&](Item& item, int at, std::uint32_t&, unsigned) {
      claims[item.row_first + item.place] = static_cast<std::int16_t>(at);
    });
    step([&](Item& item, int at, std::uint32_t& tangled, unsigned bit) {
      if (claims[item.row_first + item.place] != at) Kokkos::atomic_or(&tangled, bit);
    });
    step([&](Item& item, int at, std::uint32_t& tangled, unsigned bit) {
      if ((tangled & bit) != 0) item.place = at - item.row_first;
    });
  }

  KOHORT_IMPL_FUNCTION static Probe probe_of(const Key& key) {
    if constexpr (by_bits) {
      return comparable_bits<RadixOrderOf<Compare>>(key);
    } else {
      return key;
    }
  }

  template <class Team>
  KOHORT_IMPL_FUNCTION static void link_words(const Team& team, Starts* starts) {
    constexpr int reach = Tiles::longest_row / bitmap_word + 1;
    const int word = team.rank() % words;
    if (team.rank() < words) {
      int other = word - 1;
      while (other >= larger(word - reach, 0) && starts[other].bits == 0) --other;
      const bool found = other >= larger(word - reach, 0);
      starts[word].before = found ? other * bitmap_word + highest_bit(starts[other].bits) : -far;
    } else if (team.rank() < 2 * words) {
      int other = word + 1;
      while (other < smaller(word + reach + 1, words) && starts[other].bits == 0) ++other;
      const bool found = other < smaller(word + reach + 1, words);
      starts[word].after = found ? other * bitmap_word + lowest_bit(starts[other].bits) : far;
    }
  }

  KOHORT_IMPL_FUNCTION static Item item_at(int at, const Starts* starts) {
    const Starts near = starts[static_cast<unsigned>(at) / bitmap_word];
    const int word_first = at & -bitmap_word;
    const std::uint32_t later = ~std::uint32_t{1} << (at - word_first);
    const std::uint32_t before = near.bits & ~later;
    const std::uint32_t after = near.bits & later;
    const int first = before != 0 ? word_first + highest_bit(before) : near.before;
    const int length = (after != 0 ? word_first + lowest_bit(after) : near.after) - first;
    const bool sorts = first < Tiles::window && length > 1 && length <= Tiles::longest_row;
    return {first, sorts ? length : 0, sorts ? at - first : 0};
  }

  /// Moves an item to its place among the `counted` around it.
  KOHORT_IMPL_FUNCTION static void count_earlier(Item& item, const Probe& key,
                                                 const Probe* staged) {
    const int first = item.place & -counted;
    const Probe* others = staged + item.row_first + first;
    const auto ranked = [](std::uint64_t probe, unsigned place) { return probe << 32U | place; };
    const int own = item.place - first;
    item.place = first;
    const auto count = [&](int i) {
      if (ranked(others[i], i) < ranked(key, own)) ++item.place;
    };
    if (item.row_length - first >= counted) {
      KOHORT_IMPL_UNROLL
      for (int i = 0; i < counted; ++i) count(i);
    } else {
      KOHORT_IMPL_NO_UNROLL
      for (int i = 0; i < item.row_length - first; ++i) count(i);
    }
  }

  /// Merges sorted stretches of `Width`, and then longer ones, until they hold the `longest` row.
  template <int Width, class Team>
  KOHORT_IMPL_FUNCTION void merge_levels(const Team& team, Item (&rows)[items], const Probe* keys,
                                         Probe* staged, int longest) const {
    if (Width >= longest) return;
    team.barrier();
    KOHORT_IMPL_UNROLL
    for (int i = 0; i < items; ++i) {
      if (rows[i].row_length != 0) staged[rows[i].row_first + rows[i].place] = keys[i];
    }
    team.barrier();
    KOHORT_IMPL_UNROLL
    for (int i = 0; i < items; ++i) merge_level<Width>(rows[i], keys[i], staged);
    if constexpr (2 * Width < Tiles::longest_row)
      merge_levels<2 * Width>(team, rows, keys, staged, longest);
  }

  /// Moves an item to its place in the merge of its sorted stretch of `Width` and the neighbour.
  template <int Width>
  KOHORT_IMPL_FUNCTION void merge_level(Item& item, const Probe& key, const Probe* staged) const {
    const int other = (item.place ^ Width) & -Width;
    if (other >= item.row_length) return;
    // Equal keys of the left stretch come first.
    const bool is_right = (item.place & Width) != 0;
    const auto precedes = [&](const Probe& probe) {
      if constexpr (by_bits) {
        return probe <= key - (is_right ? 0U : 1U);
      } else {
        return static_cast<bool>(compare(is_right ? key : probe, is_right ? probe : key)) !=
               is_right;
      }
    };
    if constexpr (by_bits) {
      if (!is_right && key == 0) return;
    }
    // In bytes, to the end of the keys that are known to precede, and to the end of the row.
    constexpr int size = sizeof(Probe);
    const int first = (item.row_first + other) * size;
    const int last = (item.row_first + item.row_length) * size;
    int passed = first;
    const auto advance = [&](int step) {
      const int next = smaller(passed + step * size, last);
      const auto* after =
          reinterpret_cast<const Probe*>(reinterpret_cast<const char*>(staged) + next);
      if (precedes(after[-1])) passed = next;
    };
    KOHORT_IMPL_UNROLL
    for (int step = Width / 2; step > 0; step /= 2) advance(step);
    advance(1);
    item.place =
        (item.place & ~Width) + static_cast<int>(static_cast<unsigned>(passed - first) / size);
  }
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
