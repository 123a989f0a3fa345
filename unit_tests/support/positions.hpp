// SPDX-License-Identifier: Apache-2.0
#pragma once

// Where an arrangement puts each item, worked out by dealing the positions one by one.

#include <Kohort/shape.hpp>
#include <algorithm>
#include <vector>

namespace Support {

/// Element `thread * items + i` is the position of that thread's item i.
inline std::vector<int> deal(int threads, int items, int group, int run) {
  std::vector<int> positions(static_cast<std::size_t>(threads) * items);
  int next = 0;
  for (int first = 0; first < threads; first += group) {
    for (int row = 0; row < items; row += run) {
      for (int thread = first; thread < std::min(first + group, threads); ++thread) {
        for (int i = row; i < row + run; ++i) positions[thread * items + i] = next++;
      }
    }
  }
  return positions;
}

template <class Arrangement>
std::vector<int> positions(int width, int threads, int items) {
  if constexpr (std::is_same_v<Arrangement, Kohort::Blocked>) {
    return deal(threads, items, 1, items);
  } else if constexpr (std::is_same_v<Arrangement, Kohort::Striped>) {
    return deal(threads, items, threads, 1);
  } else {
    return deal(threads, items, width, Arrangement::run);
  }
}

}  // namespace Support
