// SPDX-License-Identifier: Apache-2.0
#pragma once

// The segmented sort on CPUs. Workers take the rows that begin in equal stretches of items; a row
// that would hold one up is left for all of them to sort together.

#include <Kohort/device/cpu/radix_sort.hpp>
#include <Kohort/device/cpu/sample_sort.hpp>
#include <Kohort/device/impl/row_offsets.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

inline constexpr int most_counted_keys = 64;

/// Sorts a few pairs stably, in vectors and without a branch, by counting the keys before each.
template <class Order, class Data>
void sort_by_counting(const Data data, const Data spare, int count) {
  using Key = typename Data::Key;
  using Signed = std::make_signed_t<RadixBits<Key>>;
  constexpr int lanes = 8;
  constexpr auto sign = RadixBits<Key>{1} << (8 * sizeof(Signed) - 1);
  Signed bits[most_counted_keys];
  Signed ranks[most_counted_keys];
  for (int i = 0; i < count; ++i) {
    bits[i] = static_cast<Signed>(comparable_bits<Order>(data.keys[i]) ^ sign);
    spare.copy_from(i, data, i);
  }
  std::fill(bits + count, bits + round_up(count, lanes), 0);
  for (int first = 0; first < count; first += lanes) {
    Signed own[lanes];
    Signed before[lanes];
    for (int i = 0; i < lanes; ++i) {
      own[i] = bits[first + i];
      before[i] = first;
    }
    const auto add = [&](int begin, int end, const auto& precedes) {
      for (int j = begin; j < end; ++j) {
        KOHORT_IMPL_VECTOR_LOOP
        for (int i = 0; i < lanes; ++i) before[i] += precedes(bits[j], j - first, i);
      }
    };
    const int last = smaller(first + lanes, count);
    add(0, first, [&](Signed other, int, int i) { return -Signed(own[i] < other); });
    add(first, last, [&](Signed other, int lane, int i) {
      return Signed(other < own[i]) | (Signed(other == own[i]) & Signed(lane < i));
    });
    add(last, count, [&](Signed other, int, int i) { return Signed(other < own[i]); });
    std::copy_n(before, lanes, ranks + first);
  }
  for (int i = 0; i < count; ++i) data.copy_from(static_cast<int>(ranks[i]), spare, i);
}

template <class Exec, class Data, class Compare>
class CpuSegmentedSort {
  using Key = typename Data::Key;
  using Order = RadixOrderOf<Compare>;
  static constexpr bool by_radix = has_radix_order<Key, Compare>;
  using WholeSort =
      std::conditional_t<by_radix, CpuRadixSort<Exec, Order, Data>, CpuSampleSort<Exec, Data>>;
  static constexpr int tasks_per_worker = 16;

 public:
  CpuSegmentedSort(const Context<Exec>& context, Arena& arena, std::int64_t count)
      : m_context(context),
        m_workers(workers_for(context, count, least_parallel_comparisons)),
        m_longest_alone(
            smaller<std::int64_t>(larger<std::int64_t>(count / m_workers / 4, 32768), 1 << 20)),
        m_long_rows(arena.take<std::int64_t>(count / m_longest_alone)),
        m_whole(context, arena, count) {}

  template <class Offsets>
  void run(const Offsets& rows, const Data& data, const Compare& compare) const {
    each_index(m_context, "rows", rows.rows, rows);
    if (rows.faults.any()) return;
    std::atomic<std::int64_t> long_rows = 0;
    const int tasks = m_workers * tasks_per_worker;
    each_task(m_context, "short", m_workers, tasks, [&](std::int64_t task) {
      const auto first_row = [&](std::int64_t part) {
        const std::int64_t item = Stretch::part(rows.count, tasks, static_cast<int>(part)).begin;
        return partition_point<std::int64_t>(
            0, rows.rows, [&](std::int64_t row) { return rows.start(row) < item; });
      };
      const std::int64_t begin = first_row(task);
      const std::int64_t end = first_row(task + 1);
      if (begin == end) return;
      // Every row uses the start of the task's spare, which stays in the cache.
      const Data spare = m_whole.spare() + rows.start(begin);
      for (std::int64_t row = begin; row < end; ++row) {
        const Stretch items = rows[row];
        if (items.end - items.begin > m_longest_alone) {
          m_long_rows[long_rows++] = row;
        } else if (items.end - items.begin > 1) {
          sort_row(data + items.begin, spare, static_cast<int>(items.end - items.begin), compare);
        }
      }
    });
    for (std::int64_t i = 0; i < long_rows; ++i) {
      const Stretch items = rows[m_long_rows[i]];
      if constexpr (by_radix) {
        m_whole.run(data + items.begin, items.end - items.begin, all_bits<Key>());
      } else {
        m_whole.run(data + items.begin, items.end - items.begin, compare);
      }
    }
  }

 private:
  static void sort_row(const Data& row, const Data& spare, int count,
                       [[maybe_unused]] const Compare& compare) {
    if constexpr (!by_radix) {
      HalvingSort(row, spare, compare).sort(0, count, false);
    } else if (count > most_counted_keys) {
      serial_radix_sort<Order, Key>(row, spare, count, all_bits<Key>());
    } else {
      read_ahead(row.keys, {0, count});
      read_ahead(row.values, {0, count});
      sort_by_counting<Order>(row, spare, count);
    }
  }

  const Context<Exec>& m_context;
  int m_workers;
  std::int64_t m_longest_alone;
  std::int64_t* m_long_rows;
  WholeSort m_whole;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
