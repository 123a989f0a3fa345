// SPDX-License-Identifier: Apache-2.0
#pragma once

// Many reductions at once, each of one value from every thread.
//
// At each step of a subgroup's butterfly, a lane keeps half of its values and hands over the other
// half. So n values take about n shuffles in all, and end as one total in each of n lanes.

#include <Kohort/team/impl/team_threads.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// Returns, in lane i below `Count`, the subgroup's total of `values[i]`. Lanes whose numbers
/// differ only in bits below `lanes` are one thread. It overwrites the values.
template <int Count, int Bit = 1, class Group, class T, class Op>
KOHORT_IMPL_FUNCTION T reduce_by_halves(const Group& group, T* values, int lanes, const Op& op) {
  if constexpr (Bit >= Group::width) {
    static_assert(Count == 1);
    return values[0];
  } else {
    const bool upper = (group.lane() & Bit) != 0;
    KOHORT_IMPL_UNROLL
    for (int i = 0; i < Count; i += 2) {
      // Both lanes keep a value that has no pair.
      const T even = values[i];
      const T odd = values[i + 1 < Count ? i + 1 : i];
      T kept = upper ? odd : even;
      // A choice that is passed on by reference would put both values in memory.
      const T spare = upper ? even : odd;
      if (Bit >= lanes) {
        const T given = group.shuffle_xor(spare, Bit);
        if constexpr (is_commutative<Op, T>) {
          kept = static_cast<T>(op(kept, given));
        } else {
          const T left = upper ? given : kept;
          const T right = upper ? kept : given;
          kept = static_cast<T>(op(left, right));
        }
      }
      values[i / 2] = kept;
    }
    return reduce_by_halves<(Count + 1) / 2, 2 * Bit>(group, values, lanes, op);
  }
}

/// The buffer is a table with a column for each of `Count` values. Row 0 gathers the totals. The
/// others come from whole subgroups, and then from each thread beyond the last of those.
template <int Count, class Member, class T, class Op>
KOHORT_IMPL_FUNCTION void reduce_columns(const TeamThreads<Member>& threads, T* values,
                                         const Op& op) {
  using Backend = BackendOf<Member>;
  constexpr int width = Backend::width;
  constexpr int slots = static_storage_bytes / (Count * sizeof(T)) - 1;
  const Subgroup<Backend, width, true> group(threads.lane_rank(), threads.lane_count());
  const int units = threads.lane_count() >> threads.unit_shift();
  const int threads_in_units = units * threads.whole_unit_size();
  const int rows = units + threads.size() - threads_in_units;
  const int unit = threads.lane_rank() >> threads.unit_shift();
  const int lane = threads.lane_rank() - (unit << threads.unit_shift());

  // Threads that are in no whole subgroup do not call, and so keep their values.
  T own = values[0];
  if (unit < units) own = reduce_by_halves<Count>(group, values, threads.lanes(), op);

  auto* table = reinterpret_cast<T*>(threads.buffer());
  KOHORT_IMPL_NO_UNROLL
  for (int first = 0; first < rows; first += slots) {
    const int filled = smaller(rows - first, slots);
    const int slot = (unit < units ? unit : units + threads.rank() - threads_in_units) - first;
    threads.barrier();
    if (slot >= 0 && slot < filled) {
      T* row = table + (slot + 1) * Count;
      if (unit < units) {
        if (lane < Count) row[lane] = own;
      } else if ((lane & (threads.lanes() - 1)) == 0) {
        KOHORT_IMPL_UNROLL
        for (int i = 0; i < Count; ++i) row[i] = values[i];
      }
    }
    threads.barrier();
    KOHORT_IMPL_NO_UNROLL
    for (int column = threads.lane_rank(); column < Count; column += threads.lane_count()) {
      const int start = first == 0 ? 1 : 0;
      T total = table[start * Count + column];
      KOHORT_IMPL_NO_UNROLL
      for (int row = start + 1; row <= filled; ++row)
        total = static_cast<T>(op(total, table[row * Count + column]));
      table[column] = total;
    }
  }
  threads.barrier();
  KOHORT_IMPL_UNROLL
  for (int i = 0; i < Count; ++i) values[i] = table[i];
}

/// The values that go through the buffer together, which then has at least four rows.
template <class Backend, class T>
inline constexpr int most_columns = smaller<std::size_t>(smaller(Backend::width, 32),
                                                         static_storage_bytes / 4 / sizeof(T));

/// Replaces each of `Count` values with its combination over the threads.
template <int Count, class Member, class T, class Op>
KOHORT_IMPL_FUNCTION void reduce_each(const TeamThreads<Member>& threads, T* values, const Op& op) {
  using Backend = BackendOf<Member>;
  constexpr int most = most_columns<Backend, T>;
  if constexpr (!Backend::is_gpu && moves_as_bytes<T>) {
    if (threads.size() == 1) return;
    UninitializedArray<T, Count> totals;
    for (int i = 0; i < Count; ++i) totals.value[i] = values[i];  // GCC cannot see the first visit.
    visit_by_address(
        threads.member(), values, threads.rank(), threads.size(), [&](int thread, const T* theirs) {
          for (int i = 0; i < Count; ++i) {
            totals.value[i] =
                thread == 0 ? theirs[i] : static_cast<T>(op(totals.value[i], theirs[i]));
          }
        });
    for (int i = 0; i < Count; ++i) values[i] = totals.value[i];
  } else if constexpr (TeamThreads<Member>::template shuffles<T> && most > 1) {
    KOHORT_IMPL_UNROLL
    for (int first = 0; first + most <= Count; first += most)
      reduce_columns<most>(threads, values + first, op);
    if constexpr (Count % most != 0)
      reduce_columns<Count % most>(threads, values + Count / most * most, op);
  } else {
    KOHORT_IMPL_NO_UNROLL
    for (int i = 0; i < Count; ++i)
      values[i] = threads.template combine_all<false>(values[i], op).all.value();
  }
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
