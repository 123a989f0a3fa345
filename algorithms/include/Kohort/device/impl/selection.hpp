// SPDX-License-Identifier: Apache-2.0
#pragma once

// What a whole-View selection keeps, and where it puts the items.

#include <Kohort/impl/sequence.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

// A rule says whether to keep `items[i]`; `is_first` says that nothing comes before it.

template <class Backend, class Predicate, bool Wanted = true>
struct Passes {
  static constexpr bool looks_back = false;
  Predicate predicate;

  template <class Items, class Index>
  KOHORT_FUNCTION bool operator()(const Items& items, Index i, bool) const {
    require_callable<Backend, const Predicate, const typename Items::value_type>();
    return static_cast<bool>(predicate(read<Backend>(items, i))) == Wanted;
  }
};

template <class Backend, class Equal>
struct BeginsRun {
  static constexpr bool looks_back = true;
  Equal equal;

  template <class Items, class Index>
  KOHORT_FUNCTION bool operator()(const Items& items, Index i, bool is_first) const {
    using T = typename Items::value_type;
    require_callable<Backend, const Equal, const T, const T>();
    return is_first || !equal(read<Backend>(items, i - 1), read<Backend>(items, i));
  }
};

/// An output whose length is known only afterwards. Nothing is written at or beyond `room`.
template <class Destination>
struct Bounded {
  Destination items;
  std::int64_t room;

  template <class T>
  KOHORT_FUNCTION void put(std::int64_t index, const T& item) const {
    if (index < room) items[index] = static_cast<typename Destination::value_type>(item);
  }
};

template <class Output>
Bounded<decltype(Output::cursor)> bounded(const Output& output) {
  return {output.cursor, capacity(output.items)};
}

template <class Rejected>
inline constexpr bool keeps_rejected = !std::is_same_v<Rejected, Discard>;

}  // namespace Kohort::inline KOHORT_MODE::Impl
