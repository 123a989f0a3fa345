// SPDX-License-Identifier: Apache-2.0
#pragma once

// A tile that stays in scratch, in order. A team that waits for others then holds few registers, so
// more tiles are on their way at a time. Each thread has an odd number of consecutive items, which
// needs no padding against bank conflicts.

#include <Kohort/device/gpu/kernel.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

KOHORT_FUNCTION constexpr int odd_floor(std::size_t value) {
  return value == 0 ? 1 : static_cast<int>((value - 1) | 1U);
}

/// The largest tile that lets six teams share a Hopper multiprocessor, if each position takes
/// `ItemBytes` and each subgroup a `Sum`.
template <class Backend, std::size_t ItemBytes, class Sum, int MostItems = 63>
class StripShape {
  static constexpr std::size_t budget = 35200;
  static constexpr std::size_t bytes(int team, int each) {
    return team * each * ItemBytes + divide_up(team, Backend::width) * sizeof(Sum);
  }

 public:
  static constexpr int threads = [] {
    int team = 256;
    while (team > 64 && bytes(team, 1) > budget) team /= 2;
    return team;
  }();
  static_assert(bytes(threads, 1) <= budget,
                "Kohort: on a GPU, whole-View algorithms take items of up to 256 bytes");
  static constexpr int items =
      smaller(odd_floor((budget - bytes(threads, 0)) / (threads * ItemBytes)), MostItems);
  static constexpr int size = threads * items;

  template <class Exec, class Shared>
  using Plan = Kohort::Plan<Exec, Shape<threads, items>, SharedStep<Shared>,
                            Resident<Backend, threads, (sizeof(Sum) <= 16 ? 6 : 0)>>;
};

/// With `Lead`, there is also an item at index -1.
template <class T, int Size, bool Lead = false>
class Strip {
  static constexpr std::size_t alignment = largest<widest_word, alignof(T)>;
  static constexpr std::size_t lead_bytes = Lead ? round_up(sizeof(T), alignment) : 0;

 public:
  KOHORT_FUNCTION T* data() { return reinterpret_cast<T*>(m_bytes + lead_bytes); }

 private:
  alignas(alignment) char m_bytes[lead_bytes + Size * sizeof(T)];
};

/// Calls `move(word index)` for the whole 16-byte words of `count` items, if `memory` and `strip`
/// are aligned to them. Returns the number of items in those words.
template <class Team, class T, class Memory, class Move>
KOHORT_FUNCTION int in_wide_words(const Team& team, const T* strip, const Memory& memory, int count,
                                  const Move& move) {
  if (!memory.contiguous() || !is_aligned(memory.first, widest_word) ||
      !is_aligned(strip, widest_word)) {
    return 0;
  }
  constexpr unsigned period = widest_word / word_dividing(sizeof(T));
  const unsigned covered = count / period * period;
  const auto words = static_cast<int>(covered * sizeof(T) / widest_word);
  const int rank = Team::backend_type::unhoisted(team.rank());
  KOHORT_UNROLL
  for (int first = 0; first < static_cast<int>(Team::tile_size * sizeof(T) / widest_word);
       first += Team::threads) {
    if (first < words - rank) move(first + rank);
  }
  return static_cast<int>(covered);
}

/// Copies items `first` to `count`, with several loads under way at a time.
template <class T, class Team, class Get, class Put>
KOHORT_FUNCTION void copy_in_batches(const Team& team, int first, int count, const Get& get,
                                     const Put& put) {
  constexpr int batch = clamp_count(32 / sizeof(T), 7) + 1;
  KOHORT_NO_UNROLL
  for (first += team.rank(); first < count; first += batch * Team::threads) {
    Uninitialized<T[batch]> items;
    KOHORT_UNROLL
    for (int i = 0; i < batch; ++i) {
      if (const int at = first + i * Team::threads; at < count) items.value[i] = get(at);
    }
    KOHORT_UNROLL
    for (int i = 0; i < batch; ++i) {
      if (const int at = first + i * Team::threads; at < count) put(at, items.value[i]);
    }
  }
}

template <class T>
inline constexpr bool is_copy_word = (sizeof(T) == 4 || sizeof(T) == 8) && sizeof(T) == alignof(T);

/// Starts to copy one item to scratch; `await_strips` ends it.
template <class Backend, class T>
KOHORT_FUNCTION void start_item_copy(T* destination, const T* source) {
  if constexpr (is_copy_word<T>) {
    Backend::start_copy(reinterpret_cast<Word<sizeof(T)>*>(destination),
                        reinterpret_cast<const Word<sizeof(T)>*>(source));
  } else {
    *destination = *source;
  }
}

/// Starts to copy `count` items to a strip, converting them; `await_strips` ends it.
template <class Team, class T, class Source>
KOHORT_FUNCTION void fill_strip(const Team& team, T* strip, const Source& source, int count) {
  using Backend = typename Team::backend_type;
  int done = 0;
  if constexpr (Holds<Source, T>) {
    using Wide = Word<widest_word>;
    done = in_wide_words(team, strip, source, count, [&](int i) {
      Backend::start_copy(reinterpret_cast<Wide*>(strip) + i,
                          reinterpret_cast<const Wide*>(source.first) + i);
    });
  }
  if constexpr (Holds<Source, T> && is_copy_word<T>) {
    const auto own = source + done;
    KOHORT_UNROLL
    for (int i = 0; i < Team::items; ++i) {
      const int at = i * Team::threads + team.rank();
      if (at >= count - done) break;
      start_item_copy<Backend, T>(strip + done + at, &own[at]);
    }
  } else {
    copy_in_batches<T>(
        team, done, count, [&](int i) { return static_cast<T>(read<Backend>(source, i)); },
        [&](int i, const T& item) { strip[i] = item; });
  }
}

template <class Team>
KOHORT_FUNCTION void await_strips(const Team& team) {
  Team::backend_type::await_copies();
  team.barrier();
}

/// Waits for the team's writes to a strip, and copies `count` items from it.
template <class Team, class T, class Destination>
KOHORT_FUNCTION void empty_strip(const Team& team, const T* strip, const Destination& destination,
                                 int count) {
  using Backend = typename Team::backend_type;
  team.barrier();
  int done = 0;
  if constexpr (Holds<Destination, T>) {
    using Wide = Word<widest_word>;
    done = in_wide_words(team, strip, destination, count, [&](int i) {
      Backend::template store<Cache::normal>(
          reinterpret_cast<Wide*>(destination.first) + i,
          Backend::template load<Cache::normal>(reinterpret_cast<const Wide*>(strip) + i));
    });
  }
  copy_in_batches<T>(
      team, done, count, [&](int i) { return strip[i]; },
      [&](int i, const T& item) { write<Backend>(destination, i, item); });
}

/// Calls `visit(i)` for each i below `count`, which is mostly `Items`.
template <int Items, class Visit>
KOHORT_FUNCTION void for_up_to(int count, const Visit& visit) {
  if (count == Items) {
    KOHORT_UNROLL
    for (int i = 0; i < Items; ++i) visit(i);
  } else {
    KOHORT_NO_UNROLL
    for (int i = 0; i < count; ++i) visit(i);
  }
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
