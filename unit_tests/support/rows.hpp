// SPDX-License-Identifier: Apache-2.0
#pragma once

// Offsets for the tests of algorithms on rows.

#include "support/whole_views.hpp"

namespace Support {

/// Mixes of rows over `count` items, some of which leave items out at either end.
inline std::vector<std::vector<int>> row_mixes(int count) {
  std::vector<int> gaps(20000, 7);
  gaps.push_back(count / 2);
  gaps.resize(30000, count / 2);
  gaps.push_back(count);
  return {{},
          {3},
          {0, count},
          gaps,
          even_offsets(count / 512, 512),
          even_offsets(count / 513, 513),
          even_offsets(count / 150, 150),
          even_offsets(count / 3, 3),
          mixed_offsets(0, count),
          mixed_offsets(1000, count)};
}

/// Offsets of bad rows among 5,000 items, each with its first bad row.
inline std::vector<std::pair<std::vector<int>, int>> bad_rows() {
  auto many = indices(4500);
  auto early = many, late = many;
  many[4498] = 0;
  early[0] = -1;
  std::fill(late.begin() + 3000, late.end(), 5001);
  return {{many, 4497},
          {early, 0},
          {late, 2999},
          {{-1, 9, 5000}, 0},
          {{0, 9, 5001}, 1},
          {{0, 5000, 0, 5000, 0, 5000, 0, 5000, 0, 5000}, 1},
          {{0, 9, INT32_MAX, 4000}, 1},
          {{4000, 9, 20}, 0},
          {{0, 9, INT32_MIN, 20}, 1}};
}

}  // namespace Support
