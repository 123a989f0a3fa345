// SPDX-License-Identifier: Apache-2.0
#pragma once

// The same parts in plain Kokkos.

#include <Kokkos_Core.hpp>
#include <Kokkos_NestedSort.hpp>

#include "matrix.hpp"

namespace tutorial::plain {

using Policy = Kokkos::TeamPolicy<Exec>;

inline void multiply(const Ints& rows, const Ints& columns, const Reals& values, const Reals& x,
                     const Reals& y) {
  const Kokkos::View<const double*, Exec::memory_space, Kokkos::MemoryTraits<Kokkos::RandomAccess>>
      cached_x = x;
  Kokkos::parallel_for(
      "plain multiply", values.size(),
      KOKKOS_LAMBDA(int i) { Kokkos::atomic_add(&y(rows(i)), values(i) * cached_x(columns(i))); });
}

inline void sort_rows(const Offsets& offsets, const Ints& columns, const Reals& values) {
  Kokkos::parallel_for(
      "plain sort rows", Policy(offsets.extent_int(0) - 1, row_threads),
      KOKKOS_LAMBDA(const Policy::member_type& member) {
        const int row = member.league_rank();
        const auto entries = Kokkos::make_pair(offsets(row), offsets(row + 1));
        Kokkos::Experimental::sort_by_key_team(member, Kokkos::subview(columns, entries),
                                               Kokkos::subview(values, entries));
      });
}

inline void scan_tiles(const Reals& in, const Reals& out, int tile_size) {
  const int n = in.extent_int(0);
  Kokkos::parallel_for(
      "plain prefix", Policy((n + tile_size - 1) / tile_size, Kokkos::AUTO),
      KOKKOS_LAMBDA(const Policy::member_type& member) {
        const int first = member.league_rank() * tile_size;
        const int count = Kokkos::min(tile_size, n - first);
        const auto add = [&](int i, double& sum, bool is_final) {
          const double item = in(first + i);
          if (is_final) out(first + i) = sum;
          sum += item;
        };
        Kokkos::parallel_scan(Kokkos::TeamThreadRange(member, count), add);
      });
}

inline void find_offsets(const Ints& counts, const Offsets& offsets) {
  Kokkos::parallel_scan(
      "plain offsets", counts.size(), KOKKOS_LAMBDA(int i, std::int64_t& sum, bool is_final) {
        if (is_final) offsets(i) = sum;
        sum += counts(i);
      });
}

inline std::int64_t mirror(const Ints& rows, const Ints& columns, const Ints& out) {
  std::int64_t total = 0;
  Kokkos::parallel_scan(
      "plain mirror", rows.size(),
      KOKKOS_LAMBDA(int i, std::int64_t& at, bool is_final) {
        const int row = rows(i), column = columns(i);
        if (is_final && column >= row) out(at) = column;
        if (is_final && column > row) out(at + 1) = row;
        at += outputs(row, column);
      },
      total);
  return total;
}

}  // namespace tutorial::plain
