// SPDX-License-Identifier: Apache-2.0
#pragma once

// Describing a View of rank 1 or 2, and finding whether it shares memory with another.

#include <Kohort/device/impl/arguments.hpp>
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

/// As Argument, for the first `count` rows of a View.
template <class View>
struct TableArgument {
  const char* role;
  const View& view;
  std::int64_t count;

  TableFootprint footprint() const {
    constexpr int last = View::rank - 1;
    return {{view.data(), count, static_cast<std::int64_t>(view.stride(0))},
            {view.data(), last == 0 ? 1 : static_cast<std::int64_t>(view.extent(last)),
             static_cast<std::int64_t>(view.stride(last))}};
  }

  std::string description() const { return described(role, view); }
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
