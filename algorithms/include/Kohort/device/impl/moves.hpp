// SPDX-License-Identifier: Apache-2.0
#pragma once

// What `permute` asks of a back end: moving the rows of several Views by one permutation. Views
// with a few small items in a row move together, a column at a time. For others, see row_move.hpp.

#include <Kohort/common/pairs.hpp>
#include <Kohort/device/impl/faults.hpp>
#include <Kohort/tuple.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// Row i of a target gets row `permutation[i]` of its source. With NoValues for the permutation it
/// gets row i.
template <class Backend, class Permutation>
struct RowOrder {
  Permutation permutation;
  std::int64_t count;
  /// The rows that every source has.
  std::int64_t rows;
  Faults faults;
  /// If not null, an earlier kernel has left there how many of the `count` rows move.
  const std::int64_t* limit = nullptr;
  /// Nothing moves if an earlier kernel met a fault.
  bool is_guarded = false;

  KOHORT_IMPL_FUNCTION std::int64_t moving() const {
    if (is_guarded && faults.any()) return 0;
    return limit != nullptr ? *limit : count;
  }

  /// The way back from spare copies.
  RowOrder<Backend, NoValues> straight() const { return {{}, count, rows, faults, limit, true}; }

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

  KOHORT_IMPL_FUNCTION std::int64_t checked_source_of(std::int64_t row) const {
    std::int64_t source = source_of(row);
    check(row, source);
    return source;
  }
};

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
  using value_type = T;
  Table<const T> from;
  Table<T> to;
  int columns;
};

template <class Order, class... T>
struct GatherJob : Order {
  static constexpr std::size_t widest_item = largest<sizeof(T)...>;
  Tuple<Move<T>...> moves;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
