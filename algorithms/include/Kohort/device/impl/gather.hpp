// SPDX-License-Identifier: Apache-2.0
#pragma once

// Moving the rows of several Views by one permutation, on any back end.

#include <Kohort/device/cpu/outlet.hpp>
#include <Kohort/device/impl/faults.hpp>
#include <Kohort/load.hpp>
#include <Kohort/radix_order.hpp>
#include <Kohort/store.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// A View of rank 1 or 2.
template <class T>
struct Table {
  T* first;
  std::int64_t row_stride;
  std::int64_t column_stride;

  KOHORT_FUNCTION MemoryCursor<T, true> column(int index) const {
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
  KOHORT_FUNCTION void each(const Visit&) const {}
};

template <class First, class... Rest>
struct Several<First, Rest...> {
  First first;
  Several<Rest...> rest;

  Several(const First& head, const Rest&... tail) : first(head), rest{tail...} {}

  template <class Visit>
  KOHORT_FUNCTION void each(const Visit& visit) const {
    visit(first);
    rest.each(visit);
  }
};

/// Row i of each move's target gets row `permutation[i]` of its source. With NoValues for the
/// permutation it gets row i, unless an earlier kernel met a fault.
template <class Exec, class Permutation, class Moves, std::size_t WidestItem>
struct GatherKernel {
  static constexpr int per_thread = WidestItem <= 8 ? 2 : 1;
  using Plan =
      Kohort::Plan<Exec, DeviceShape<256, per_thread>,
                   HostShape<1, larger<int>(16384 / larger<std::size_t>(WidestItem, 8), 1)>,
                   Resident<BackendFor<Exec>, 256, (WidestItem <= 16 ? 6 : 0)>>;
  Permutation permutation;
  Moves moves;
  std::int64_t count;
  /// The rows that every source has.
  std::int64_t rows;
  Faults faults;
  bool streams = outgrows_caches<std::int64_t>(count);

  KOHORT_FUNCTION void operator()(const typename Plan::member_type& member) const {
    const auto team = Plan::team(member);
    const Span span = team.span(count);
    auto sources = team.template tile<std::int64_t, Striped>(span.count);
    if constexpr (has_values<Permutation>) {
      sources = load<Striped, Direct, As<std::int64_t>>(team, permutation, span);
      for_each(sources, [&](int i) {
        if (!KOHORT_RARELY(!is_below(sources[i], rows))) return;
        faults.record(span.offset + sources.position(i));
        sources[i] = 0;
      });
    } else {
      if (faults.any()) return;
      for_each(sources, [&](int i) { sources[i] = span.offset + sources.position(i); });
    }
    moves.each([&]<class T>(const Move<T>& move) KOHORT_INLINE_LAMBDA {
      KOHORT_NO_UNROLL
      for (int column = 0; column < move.columns; ++column) {
        const auto from = move.from.column(column);
        auto items = sources.template like<T>();
        for_each(items, [&](int i) { items[i] = from[sources[i]]; });
        if constexpr (!BackendFor<Exec>::is_gpu) {
          if (streams) {
            store<Streaming>(team, items, move.to.column(column), span);
            continue;
          }
        }
        store<Direct>(team, items, move.to.column(column), span);
      }
    });
  }
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
