// SPDX-License-Identifier: Apache-2.0
#pragma once

// Rows of uneven lengths, made where the data lives, and plain loops that check work on them.

#include "items.hpp"

namespace Bench {

/// In place of a mean length: the share of rows with at least L items is 1 / (L + 1), up to 10^6.
inline constexpr int power_law = 0;

/// Other lengths vary by half their mean.
struct LengthAt {
  int mean;
  int least;

  KOKKOS_FUNCTION std::int64_t operator()(std::int64_t row) const {
    const std::uint64_t bits = random_bits(~row);
    if (mean != power_law) return mean - mean / 2 + bits % (mean / 2 * 2 + 1);
    const auto length = static_cast<std::int64_t>((1U << 30U) / (1 + (bits >> 34U))) - 1;
    return Kokkos::clamp<std::int64_t>(length, least, 1'000'000);
  }
};

struct Segments {
  Vector<int> offsets;
  /// Each item's row.
  Vector<int> row_of;

  int count() const { return offsets.extent_int(0) - 1; }
};

/// Rows that cover `size` items. None has fewer than `least`, which is 0 or 1.
inline Segments segments_of(std::int64_t size, int mean, int least) {
  const std::int64_t most = size / Kokkos::max(mean - mean / 2, 1) + 1;
  const auto starts = allocate<int>(most + 1);
  const LengthAt length{mean, least};
  Kokkos::parallel_scan(
      Range(0, most), KOKKOS_LAMBDA(std::int64_t row, std::int64_t & start, bool is_final) {
        if (is_final) starts(row) = static_cast<int>(start < size ? start : size);
        start += length(row);
      });
  const auto rows = static_cast<int>(sum_of(
      most, KOKKOS_LAMBDA(std::int64_t row) { return starts(row) < size; }));
  Kokkos::deep_copy(Kokkos::subview(starts, rows), static_cast<int>(size));
  const auto row_of = KOKKOS_LAMBDA(std::int64_t i) {
    int low = 0;
    for (int high = rows; high - low > 1;) {
      const int middle = (low + high) / 2;
      (starts(middle) <= i ? low : high) = middle;
    }
    return low;
  };
  return {Vector<int>(starts, std::pair(0, rows + 1)), generate<int>(size, row_of)};
}

template <class T>
Vector<T> row_sums(const Vector<T>& items, const Vector<int>& offsets) {
  return generate<T>(
      offsets.size() - 1, KOKKOS_LAMBDA(std::int64_t row) {
        T sum{};
        for (int i = offsets(row); i < offsets(row + 1); ++i) sum = static_cast<T>(sum + items(i));
        return sum;
      });
}

/// Whether `out` has the running sums of each row. An empty `row_of` stands for one row.
template <class T>
bool is_scan(const Vector<T>& in, const Vector<T>& out, bool inclusive,
             const Vector<int>& row_of = {}) {
  return holds_for_all(
      in.size(), KOKKOS_LAMBDA(std::int64_t i) {
        const bool starts = i == 0 || (row_of.size() != 0 && row_of(i - 1) != row_of(i));
        if (starts) return out(i) == (inclusive ? in(i) : T{});
        return out(i) == static_cast<T>(out(i - 1) + in(inclusive ? i : i - 1));
      });
}

}  // namespace Bench
