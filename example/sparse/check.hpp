// SPDX-License-Identifier: Apache-2.0
#pragma once

// The sequential results.

#include <cmath>

#include "matrix.hpp"

namespace sparse {

inline HostMatrix serial_sum(const HostMatrix& a, const HostMatrix& b) {
  HostMatrix c{a.columns};
  std::vector<Entry> entries;
  for (int row = 0; row < a.rows(); ++row) {
    for (const HostMatrix* term : {&a, &b}) {
      for (int i = term->offsets[row]; i < term->offsets[row + 1]; ++i)
        entries.push_back({term->column[i], term->value[i]});
    }
    c.add_row(entries);
  }
  return c;
}

inline HostMatrix serial_pattern(const HostMatrix& a, const HostMatrix& b) {
  HostMatrix c{b.columns};
  std::vector<int> last_row(b.columns, -1);
  for (int row = 0; row < a.rows(); ++row) {
    for (int i = a.offsets[row]; i < a.offsets[row + 1]; ++i) {
      for (int j = b.offsets[a.column[i]]; j < b.offsets[a.column[i] + 1]; ++j) {
        if (last_row[b.column[j]] != row) c.column.push_back(b.column[j]);
        last_row[b.column[j]] = row;
      }
    }
    std::sort(c.column.begin() + c.offsets.back(), c.column.end());
    c.end_row();
  }
  return c;
}

/// A sum has at most two terms in a place, so it is exact.
inline bool are_same(const HostMatrix& a, const HostMatrix& b) {
  return a.offsets == b.offsets && a.column == b.column &&
         std::equal(a.value.begin(), a.value.end(), b.value.begin(), b.value.end(),
                    [](double x, double y) { return x == y || (std::isnan(x) && std::isnan(y)); });
}

}  // namespace sparse
