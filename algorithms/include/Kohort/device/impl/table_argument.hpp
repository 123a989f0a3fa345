// SPDX-License-Identifier: Apache-2.0
#pragma once

// Describing a View of any rank, and finding whether it shares memory with another.

#include <Kohort/device/impl/arguments.hpp>
#include <Kohort/device/impl/row_move.hpp>
#include <utility>

namespace Kohort::inline KOHORT_MODE::Impl {

/// Rows and columns, as equal lines at the longer of the two strides.
struct TableFootprint {
  std::int64_t first;
  /// The items of any line, from its start.
  Footprint line;
  /// Each line as one item, gaps included.
  Footprint lines;

  /// `a` and `b` are the first column and the first row, in either order.
  TableFootprint(Footprint a, Footprint b) : first(a.first) {
    if (a.count <= 1 || (b.count > 1 && a.stride < b.stride)) std::swap(a, b);
    line = b;
    line.first = 0;
    lines = a;
    lines.bytes = line.end();
    if (line.count == 0) lines.count = 0;
  }

  std::int64_t end() const { return lines.end(); }

  bool meets(const TableFootprint& other) const {
    return lines.any_overlap(other.lines, [&](std::int64_t distance) {
      Footprint moved = other.line;
      moved.first = distance;
      return line.meets(moved);
    });
  }

  bool meets(const Footprint& other) const {
    Footprint item = other;
    item.count = 1;
    return meets(TableFootprint(other, item));
  }
};

/// Any number of dimensions. Where two such spans meet, it halves them until they are tables.
struct GridFootprint {
  static constexpr int most = 8;
  std::int64_t first;
  /// From the first item on, by rising stride. Those beyond `rank` have one item.
  std::array<Footprint, most> lines;
  int rank = 0;

  template <int Rank>
  GridFootprint(const ByteLayout<Rank>& layout, std::int64_t item_bytes)
      : first(reinterpret_cast<std::intptr_t>(layout.first)) {
    Footprint item;
    item.count = layout.items() == 0 ? 0 : 1;
    item.bytes = item.stride = item_bytes;
    lines.fill(item);
    for (const int d : layout.by_stride()) {
      if (item.count == 0 || layout.extent[d] == 1 || layout.stride[d] == 0) continue;
      Footprint& last = lines[larger(rank, 1) - 1];
      if (rank != 0 && layout.stride[d] == last.stride * last.count) {
        last.count *= layout.extent[d];
      } else {
        lines[rank].count = layout.extent[d];
        lines[rank++].stride = layout.stride[d];
      }
    }
  }

  std::int64_t end() const {
    std::int64_t last = first;
    for (const Footprint& line : lines) last += (line.count - 1) * line.stride;
    return last + lines[0].bytes;
  }

  /// `other` is any kind of footprint.
  template <class Other>
  bool meets(const Other& other) const {  // NOLINT(misc-no-recursion): under 64 levels
    if (lines[0].count == 0 || end() <= other.first || other.end() <= first) return false;
    if (rank <= 2) {
      Footprint a = lines[0];
      Footprint b = lines[1];
      a.first = b.first = first;
      if constexpr (std::is_same_v<Other, GridFootprint>) {
        return other.meets(TableFootprint(a, b));
      } else {
        return TableFootprint(a, b).meets(other);
      }
    }
    if constexpr (std::is_same_v<Other, GridFootprint>) {
      if (other.rank > 2 && other.end() - other.first > end() - first) return other.meets(*this);
    }
    const Footprint& outer = lines[rank - 1];
    return part(0, outer.count / 2).meets(other) || part(outer.count / 2, outer.count).meets(other);
  }

 private:
  /// Of the outermost dimension.
  GridFootprint part(std::int64_t begin, std::int64_t end) const {
    GridFootprint piece = *this;
    piece.first += begin * lines[rank - 1].stride;
    piece.lines[rank - 1].count = end - begin;
    if (end - begin == 1) --piece.rank;
    return piece;
  }
};

/// As Argument, for the first `count` rows of a View.
template <class View>
struct TableArgument {
  const char* role;
  const View& view;
  std::int64_t count;

  GridFootprint footprint() const {
    return {ByteLayout<View::rank>::of(view, count), sizeof(typename View::value_type)};
  }

  std::string description() const { return described(role, view); }
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
