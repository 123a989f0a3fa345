// SPDX-License-Identifier: Apache-2.0
#pragma once

// The pieces from which selections are put together.

#include <Kohort/impl/sequence.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// Keeps the items for which the predicate gives `Wanted`.
template <class Predicate, bool Wanted = true>
struct KeepIf {
  Predicate predicate;

  template <class T>
  KOHORT_FUNCTION bool passes(const T& item) const {
    return static_cast<bool>(predicate(item)) == Wanted;
  }

  template <class T>
  KOHORT_FUNCTION bool operator()(std::int64_t, const T& item) const {
    return passes(item);
  }
};

/// Keeps the first of each run of equal items.
template <class Backend, class Source, class Equal>
struct KeepHeads {
  Source source;
  Equal equal;

  template <class T>
  KOHORT_FUNCTION bool operator()(std::int64_t index, const T& item) const {
    return index == 0 || !equal(read<Backend>(source, index - 1), item);
  }
};

/// Writes an item at its rank, if the output has room.
template <class Backend, class Destination>
struct WriteAtRank {
  Destination destination;
  std::int64_t room;

  template <class T>
  KOHORT_FUNCTION void operator()(std::int64_t rank, std::int64_t, const T& item) const {
    if (rank < room) write<Backend>(destination, rank, item);
  }

  /// On a CPU, for consecutive ranks.
  template <class T>
  KOHORT_FUNCTION void take_run(std::int64_t rank, const T* items, int count) const {
    if (rank < room) write_run<Backend>(destination + rank, items, clamp_count(room - rank, count));
  }
};

template <class Backend, class Output>
KOHORT_FUNCTION WriteAtRank<Backend, CursorOf<Backend, Output>> write_at_rank(
    const Output& output) {
  return {cursor<Backend>(output), capacity(output)};
}

/// Moves an item forward in its own sequence. An item that stays is not written, since another
/// thread may be comparing with it.
template <class Backend, class Items>
struct MoveToRank {
  Items items;

  template <class T>
  KOHORT_FUNCTION void operator()(std::int64_t rank, std::int64_t index, const T& item) const {
    if (rank != index) write<Backend>(items, rank, item);
  }
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
