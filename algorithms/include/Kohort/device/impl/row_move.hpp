// SPDX-License-Identifier: Apache-2.0
#pragma once

// The rows of a View of any rank and layout as words, whatever the type of its items.

#include <Kohort/device/impl/moves.hpp>
#include <algorithm>
#include <array>
#include <numeric>

namespace Kohort::inline KOHORT_MODE::Impl {

/// Where the items of a View lie. Strides count bytes.
template <int Rank>
struct ByteLayout {
  char* first;
  std::array<std::int64_t, Rank> extent;
  std::array<std::int64_t, Rank> stride;

  template <AnyView View>
  static ByteLayout of(const View& view, std::int64_t rows) {
    using T = typename View::non_const_value_type;
    ByteLayout layout{reinterpret_cast<char*>(const_cast<T*>(view.data())), {}, {}};
    for (int d = 0; d < Rank; ++d) {
      layout.extent[d] = d == 0 ? rows : static_cast<std::int64_t>(view.extent(d));
      layout.stride[d] = static_cast<std::int64_t>(view.stride(d) * sizeof(T));
    }
    return layout;
  }

  std::int64_t items() const {
    return std::accumulate(extent.begin(), extent.end(), std::int64_t{1}, Multiplies{});
  }

  /// The dimensions, from the shortest stride to the longest.
  std::array<int, Rank> by_stride() const {
    std::array<int, Rank> order{};
    for (int d = 0; d < Rank; ++d) {
      int at = d;
      for (; at > 0 && stride[order[at - 1]] > stride[d]; --at) order[at] = order[at - 1];
      order[at] = d;
    }
    return order;
  }

  /// The same order of dimensions in other memory, without gaps.
  ByteLayout packed(void* memory, std::int64_t item_bytes) const {
    ByteLayout copy{static_cast<char*>(memory), extent, {}};
    for (const int d : by_stride()) {
      copy.stride[d] = item_bytes;
      item_bytes *= extent[d];
    }
    return copy;
  }
};

/// The words of a row are numbered along its dimensions, the target's shortest stride first.
/// Dimensions that continue each other in both Views count as one.
template <int Rank>
struct RowMove {
  const char* from;
  char* to;
  std::int64_t from_row;
  std::int64_t to_row;
  /// In a row.
  std::int64_t words = 1;
  int dimensions = 1;
  std::int64_t extent[Rank] = {};
  std::int64_t from_stride[Rank] = {};
  std::int64_t to_stride[Rank] = {};

  /// In words of one byte.
  RowMove(const ByteLayout<Rank>& source, const ByteLayout<Rank>& target, std::int64_t item_bytes)
      : from(source.first),
        to(target.first),
        from_row(source.stride[0]),
        to_row(target.stride[0]),
        words(item_bytes) {
    extent[0] = item_bytes;
    from_stride[0] = to_stride[0] = 1;
    for (const int d : target.by_stride()) {
      if (d == 0 || target.extent[d] == 1) continue;
      words *= target.extent[d];
      const int last = dimensions - 1;
      if (source.stride[d] == from_stride[last] * extent[last] &&
          target.stride[d] == to_stride[last] * extent[last]) {
        extent[last] *= target.extent[d];
      } else if constexpr (Rank > 1) {
        extent[dimensions] = target.extent[d];
        from_stride[dimensions] = source.stride[d];
        to_stride[dimensions++] = target.stride[d];
      }
    }
  }

  /// The widest word that suits a move in words of one byte.
  int widest_word() const {
    auto bits = static_cast<std::int64_t>(
        (reinterpret_cast<std::uintptr_t>(from) | reinterpret_cast<std::uintptr_t>(to)) %
        widest_access);
    bits |= from_row | to_row | extent[0];
    for (int d = 1; d < dimensions; ++d) bits |= from_stride[d] | to_stride[d];
    return access_dividing(bits);
  }

  RowMove in_words_of(int bytes) const {
    RowMove move = *this;
    move.words /= bytes;
    move.extent[0] /= bytes;
    move.from_stride[0] = move.to_stride[0] = bytes;
    if (move.extent[0] == 1 && dimensions > 1) {
      --move.dimensions;
      for (std::int64_t* each : {move.extent, move.from_stride, move.to_stride})
        std::copy(each + 1, each + Rank, each);
    }
    return move;
  }

  /// Whether a word's neighbour in the target is the same word of the next row.
  KOHORT_IMPL_FUNCTION bool goes_down_columns() const { return to_row < to_stride[0]; }

  /// Whether a row's words follow each other in both Views.
  bool is_solid(int word_bytes) const {
    return dimensions == 1 && from_stride[0] == word_bytes && to_stride[0] == word_bytes;
  }

  struct Offsets {
    std::int64_t from;
    std::int64_t to;
  };

  /// Of a word from the start of its row.
  KOHORT_IMPL_FUNCTION Offsets offsets(std::int64_t word) const {
    Offsets found{0, 0};
    KOHORT_IMPL_UNROLL
    for (int d = 0; d < Rank; ++d) {
      if (d >= dimensions) break;
      std::int64_t rest = 0;
      if (d + 1 < Rank && d + 1 < dimensions) rest = word / extent[d];
      found.from += (word - rest * extent[d]) * from_stride[d];
      found.to += (word - rest * extent[d]) * to_stride[d];
      word = rest;
    }
    return found;
  }
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
