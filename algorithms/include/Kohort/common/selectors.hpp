// SPDX-License-Identifier: Apache-2.0
#pragma once

// The pieces from which selections are put together.

#include <Kohort/common/sequence.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

// A rule says whether to keep `item`, which is `items[i]`; `is_first` says that nothing comes
// before it. A caller that does not hold the item leaves it out.

template <class Backend, class Predicate, bool Wanted = true>
struct Passes {
  static constexpr bool looks_back = false;
  Predicate predicate;

  template <class Items, class Index, class T>
  KOHORT_IMPL_FUNCTION bool operator()(const Items&, Index, bool, const T& item) const {
    require_callable<Backend, const Predicate, const T>();
    return static_cast<bool>(predicate(item)) == Wanted;
  }

  template <class Items, class Index>
  KOHORT_IMPL_FUNCTION bool operator()(const Items& items, Index i, bool is_first) const {
    return (*this)(items, i, is_first, read<Backend>(items, i));
  }
};

template <class Backend, class Equal>
struct BeginsRun {
  static constexpr bool looks_back = true;
  Equal equal;

  template <class Items, class Index, class T>
  KOHORT_IMPL_FUNCTION bool operator()(const Items& items, Index i, bool is_first,
                                       const T& item) const {
    require_callable<Backend, const Equal, const T, const T>();
    return is_first || !equal(read<Backend>(items, i - 1), item);
  }

  template <class Items, class Index>
  KOHORT_IMPL_FUNCTION bool operator()(const Items& items, Index i, bool is_first) const {
    return is_first || (*this)(items, i, false, read<Backend>(items, i));
  }
};

/// An output whose length is known only afterwards. Nothing is written at or beyond `room`.
template <class Destination>
struct Bounded {
  Destination items;
  std::int64_t room;

  template <class T>
  KOHORT_IMPL_FUNCTION void put(std::int64_t rank, const T& item) const {
    require_writable<Destination>();
    if (rank < room) items[rank] = as_item<typename Destination::value_type>(item);
  }

  template <class T>
  KOHORT_IMPL_FUNCTION void operator()(std::int64_t rank, std::int64_t, const T& item) const {
    put(rank, item);
  }
};

template <class Backend, class Output>
KOHORT_IMPL_FUNCTION Bounded<CursorOf<Backend, Output>> write_at_rank(const Output& output) {
  return {cursor<Backend>(output), capacity(output)};
}

/// Moves an item forward in its own sequence. An item that stays is not written, since another
/// thread may be comparing with it.
template <class Backend, class Items>
struct MoveToRank {
  Items items;

  template <class T>
  KOHORT_IMPL_FUNCTION void operator()(std::int64_t rank, std::int64_t index, const T& item) const {
    if (rank != index) write<Backend>(items, rank, item);
  }
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
