// SPDX-License-Identifier: Apache-2.0
#pragma once

// What `permute` asks of a back end: moving the rows of several Views by one permutation.

#include <Kohort/common/pairs.hpp>
#include <Kohort/device/impl/faults.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// A View of rank 1 or 2.
template <class T>
struct Table {
  T* first;
  std::int64_t row_stride;
  std::int64_t column_stride;

  KOHORT_IMPL_FUNCTION MemoryCursor<T, true> column(int index) const {
    return {first + index * column_stride, row_stride};
  }
};

template <class T>
struct Move {
  Table<const T> from;
  Table<T> to;
  int columns;

  /// The way back from a spare copy, or no move at all.
  Move undone(bool in_place) const {
    return {{to.first, to.row_stride, to.column_stride},
            {const_cast<T*>(from.first), from.row_stride, from.column_stride},
            in_place ? columns : 0};
  }
};

/// Calls `visit` on each of several objects. Unlike std::tuple, it works in device code.
template <class... Items>
struct Several {
  template <class Visit>
  KOHORT_IMPL_FUNCTION void each(const Visit&) const {}
};

template <class First, class... Rest>
struct Several<First, Rest...> {
  First first;
  Several<Rest...> rest;

  Several(const First& head, const Rest&... tail) : first(head), rest{tail...} {}

  template <class Visit>
  KOHORT_IMPL_FUNCTION void each(const Visit& visit) const {
    visit(first);
    rest.each(visit);
  }
};

/// Row i of each move's target gets row `permutation[i]` of its source. With NoValues for the
/// permutation it gets row i, unless an earlier kernel met a fault.
template <class Backend, class Permutation, class... T>
struct GatherJob {
  static constexpr std::size_t widest_item = largest<sizeof(T)...>;
  Permutation permutation;
  Several<Move<T>...> moves;
  std::int64_t count;
  /// The rows that every source has.
  std::int64_t rows;
  Faults faults;

  KOHORT_IMPL_FUNCTION bool is_cancelled() const {
    return !has_values<Permutation> && faults.any();
  }

  KOHORT_IMPL_FUNCTION std::int64_t source_of(std::int64_t row) const {
    if constexpr (has_values<Permutation>) {
      return static_cast<std::int64_t>(read<Backend>(permutation, row));
    } else {
      return row;
    }
  }

  /// Records a source that is out of range, and replaces it.
  KOHORT_IMPL_FUNCTION void check(std::int64_t row, std::int64_t& source) const {
    if (!has_values<Permutation> || is_below(source, rows)) return;
    faults.record(row);
    source = 0;
  }
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
