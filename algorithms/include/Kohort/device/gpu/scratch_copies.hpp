// SPDX-License-Identifier: Apache-2.0
#pragma once

// A team's copies of consecutive items between global memory and scratch.

#include <Kohort/device/launch/teams.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// Copies are slower unless lines of scratch and of global memory begin together.
inline constexpr std::size_t line_bytes = 128;

/// How many of `count` items can move in whole 16-byte accesses.
template <class T, class Memory>
KOHORT_IMPL_FUNCTION int wide_items(const T* scratch, const Memory& memory, int count) {
  constexpr unsigned period = widest_access / access_dividing(sizeof(T));
  const bool suits = memory.contiguous() && is_aligned(memory.first, widest_access) &&
                     is_aligned(scratch, widest_access);
  return suits ? static_cast<int>(count / period * period) : 0;
}

/// Calls `move(access index)` for those accesses, and returns the number of items in them.
template <class Team, class T, class Memory, class Move>
KOHORT_IMPL_FUNCTION int in_wide_accesses(const Team& team, const T* scratch, const Memory& memory,
                                          int count, const Move& move) {
  const int covered = wide_items(scratch, memory, count);
  const auto accesses = static_cast<int>(covered * sizeof(T) / widest_access);
  const int rank = Team::backend_type::unhoisted(team.rank());
  KOHORT_IMPL_UNROLL
  for (int first = 0; first < static_cast<int>(Team::tile_size * sizeof(T) / widest_access);
       first += Team::threads) {
    if (first < accesses - rank) move(first + rank);
  }
  return covered;
}

/// Copies items `first` to `count`, with several loads under way at a time.
template <class T, class Team, class Get, class Put>
KOHORT_IMPL_FUNCTION void copy_in_batches(const Team& team, int first, int count, const Get& get,
                                          const Put& put) {
  constexpr int batch = clamp_count(32 / sizeof(T), 7) + 1;
  KOHORT_IMPL_NO_UNROLL
  for (first += team.rank(); first < count; first += batch * Team::threads) {
    UninitializedArray<T, batch> items;
    KOHORT_IMPL_UNROLL
    for (int i = 0; i < batch; ++i) {
      if (const int at = first + i * Team::threads; at < count) items.value[i] = get(at);
    }
    KOHORT_IMPL_UNROLL
    for (int i = 0; i < batch; ++i) {
      if (const int at = first + i * Team::threads; at < count) put(at, items.value[i]);
    }
  }
}

/// The same from one place in global memory to another.
template <class Team, class Items>
KOHORT_IMPL_FUNCTION void copy_between(const Team& team, const Items& from, const Items& to,
                                       int count) {
  using T = typename Items::value_type;
  copy_in_batches<T>(
      team, 0, count, [&](int i) { return from[i]; }, [&](int i, const T& item) { to[i] = item; });
}

template <class T>
inline constexpr bool fits_one_access = (sizeof(T) == 4 || sizeof(T) == 8) &&
                                        sizeof(T) == alignof(T);

/// Starts to copy one item to scratch; `await_copies` ends it.
template <class Backend, class T>
KOHORT_IMPL_FUNCTION void start_item_copy(T* destination, const T* source) {
  if constexpr (fits_one_access<T>) {
    Backend::start_copy(reinterpret_cast<Access<sizeof(T)>*>(destination),
                        reinterpret_cast<const Access<sizeof(T)>*>(source));
  } else {
    *destination = *source;
  }
}

/// The same for items `first` to `count`, converting them.
template <class Team, class T, class Source>
KOHORT_IMPL_FUNCTION void start_item_copies(const Team& team, T* scratch, const Source& source,
                                            int first, int count) {
  using Backend = typename Team::backend_type;
  if constexpr (Holds<Source, T> && fits_one_access<T>) {
    for (int i = first + team.rank(); i < count; i += Team::threads)
      start_item_copy<Backend, T>(scratch + i, &source[i]);
  } else {
    copy_in_batches<T>(
        team, first, count, [&](int i) { return static_cast<T>(read<Backend>(source, i)); },
        [&](int i, const T& item) { scratch[i] = item; });
  }
}

/// The same for `count` items, in wide accesses where it can.
template <class Team, class T, class Source>
KOHORT_IMPL_FUNCTION void start_copies(const Team& team, T* scratch, const Source& source,
                                       int count) {
  int done = 0;
  if constexpr (Holds<Source, T>) {
    using Wide = Access<widest_access>;
    done = in_wide_accesses(team, scratch, source, count, [&](int i) {
      Team::backend_type::start_copy(reinterpret_cast<Wide*>(scratch) + i,
                                     reinterpret_cast<const Wide*>(source.first) + i);
    });
  }
  start_item_copies(team, scratch, source, done, count);
}

template <class Team>
KOHORT_IMPL_FUNCTION void await_copies(const Team& team) {
  Team::backend_type::await_copies();
  team.barrier();
}

template <class Team, class T, class Destination>
KOHORT_IMPL_FUNCTION void copy_items_out(const Team& team, const T* scratch,
                                         const Destination& destination, int first, int count) {
  copy_in_batches<T>(
      team, first, count, [&](int i) { return scratch[i]; },
      [&](int i, const T& item) { write<typename Team::backend_type>(destination, i, item); });
}

/// Waits for the team's writes to scratch, and copies `count` items from it.
template <class Team, class T, class Destination>
KOHORT_IMPL_FUNCTION void copy_out(const Team& team, const T* scratch,
                                   const Destination& destination, int count) {
  using Backend = typename Team::backend_type;
  team.barrier();
  int done = 0;
  if constexpr (Holds<Destination, T>) {
    using Wide = Access<widest_access>;
    done = in_wide_accesses(team, scratch, destination, count, [&](int i) {
      Backend::template store<Cache::normal>(
          reinterpret_cast<Wide*>(destination.first) + i,
          Backend::template load<Cache::normal>(reinterpret_cast<const Wide*>(scratch) + i));
    });
  }
  copy_items_out(team, scratch, destination, done, count);
}

/// The same, if this kernel never reads them again. A barrier must precede the next write to
/// scratch.
template <class Team, class T, class Destination>
KOHORT_IMPL_FUNCTION void send_out(const Team& team, const T* scratch,
                                   const Destination& destination, int count) {
  using Backend = typename Team::backend_type;
  if constexpr (Backend::stores_in_bulk && Holds<Destination, T>) {
    const int done = wide_items(scratch, destination, count);
    Backend::before_bulk_store();
    team.barrier();
    if (team.rank() == 0 && done != 0)
      Backend::bulk_store(destination.first, scratch, done * sizeof(T));
    copy_items_out(team, scratch, destination, done, count);
  } else {
    copy_out(team, scratch, destination, count);
  }
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
