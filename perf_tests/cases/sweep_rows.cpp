// SPDX-License-Identifier: Apache-2.0
// The sweep's sums, scans, sorts and copies of rows.

#include <Kohort/device/batched_copy.hpp>
#include <Kohort/device/segmented_reduce.hpp>
#include <Kohort/device/segmented_scan.hpp>
#include <Kohort/device/segmented_sort.hpp>

#include "support/sweep_sorts.hpp"
#ifdef KOHORT_BENCH_CUB_3
#include <cub/device/device_memcpy.cuh>
#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_segmented_sort.cuh>
#endif
#ifdef KOHORT_BENCH_CUB_3_6
#include <cub/device/device_segmented_scan.cuh>
#endif

namespace Bench::sweep_rows {

template <class T>
struct Rows : Input<T> {
  Rows(std::int64_t n, const Shape& shape)
      : Input<T>(generate<T>(n, TermAt<T>{})), rows(segments_of(n, shape.length, 0)) {
    this->bytes += bytes_of(rows.offsets);
  }

  Segments rows;
};

template <class T>
struct Sums : Rows<T> {
  Sums(std::int64_t n, const Shape& shape)
      : Rows<T>(n, shape),
        expected(row_sums(this->in, this->rows.offsets)),
        sums(allocate<T>(this->rows.count())) {
    this->bytes += bytes_of(sums);
  }
  void poison() override { wipe(sums); }
  bool correct() override { return equal(sums, expected); }

  void with_kohort() {
    Kohort::segmented_reduce(this->workspace, this->rows.offsets, this->in, sums);
  }
#ifdef KOHORT_BENCH_CUB_3
  void with_cub() {
    const int* starts = this->rows.offsets.data();
    BENCH_CUB(DeviceSegmentedReduce::Sum, this->in.data(), sums.data(), this->rows.count(), starts,
              starts + 1);
  }
#endif

  Vector<T> expected, sums;
};

template <class T>
void thread_per_row(Sums<T>& job) {
  const auto items = job.in, sums = job.sums;
  const auto starts = job.rows.offsets;
  Kokkos::parallel_for(
      "rows", Kokkos::RangePolicy<Exec>(0, job.rows.count()), KOKKOS_LAMBDA(int row) {
        T sum = 0;
        for (int i = starts(row), end = starts(row + 1); i < end; ++i) sum += items(i);
        sums(row) = sum;
      });
}

template <class T, int Threads>
void team_per_row(Sums<T>& job) {
  using Policy = Kokkos::TeamPolicy<Exec>;
  const auto items = job.in, sums = job.sums;
  const auto starts = job.rows.offsets;
  Kokkos::parallel_for(
      "rows", Policy(job.rows.count(), on_gpu ? Threads : 1),
      KOKKOS_LAMBDA(const Policy::member_type& team) {
        const int row = team.league_rank();
        T total = 0;
        Kokkos::parallel_reduce(
            Kokkos::TeamThreadRange(team, starts(row), starts(row + 1)),
            [&](int i, T& sum) { sum += items(i); }, total);
        if (team.team_rank() == 0) sums(row) = total;
      });
}

template <class T>
struct Scans : Rows<T> {
  Scans(std::int64_t n, const Shape& shape) : Rows<T>(n, shape), out(allocate<T>(n)) {
    this->bytes += bytes_of(out);
  }
  void poison() override { wipe(out); }

  Vector<T> out;
};

template <class T>
struct Exclusive : Scans<T> {
  using Scans<T>::Scans;
  bool correct() override { return is_scan(this->in, this->out, false, this->rows.row_of); }

  void with_kohort() {
    Kohort::segmented_exclusive_scan(this->workspace, this->rows.offsets, this->in, this->out, T{});
  }
#ifdef KOHORT_BENCH_CUB_3_6
  void with_cub() {
    const int* starts = this->rows.offsets.data();
    BENCH_CUB(DeviceSegmentedScan::ExclusiveSegmentedSum, this->in.data(), this->out.data(), starts,
              starts + 1, std::int64_t{this->rows.count()});
  }
#endif
};

template <class T>
struct Inclusive : Scans<T> {
  using Scans<T>::Scans;
  bool correct() override { return is_scan(this->in, this->out, true, this->rows.row_of); }

  void with_kohort() {
    Kohort::segmented_inclusive_scan(this->workspace, this->rows.offsets, this->in, this->out);
  }
#ifdef KOHORT_BENCH_CUB_3_6
  void with_cub() {
    const int* starts = this->rows.offsets.data();
    BENCH_CUB(DeviceSegmentedScan::InclusiveSegmentedSum, this->in.data(), this->out.data(), starts,
              starts + 1, std::int64_t{this->rows.count()});
  }
#endif
};

template <class Key, class Value>
struct RowSorting : Sorting<Key, Value> {
  RowSorting(std::int64_t n, const Shape& shape, bool with_values)
      : Sorting<Key, Value>(n, shape, with_values), rows(segments_of(n, shape.length, 0)) {
    this->row_of = rows.row_of;
    this->bytes += bytes_of(rows.offsets);
  }

  Segments rows;
};

/// CUB's radix sort gives each row a team in each pass, which takes seconds on millions of rows.
inline bool suits_radix_sort(const Shape& shape) { return shape.length > 1000; }

template <class Key>
struct Keys : RowSorting<Key, int> {
  Keys(std::int64_t n, const Shape& shape) : RowSorting<Key, int>(n, shape, false) {}

  void with_kohort() { Kohort::segmented_sort(this->workspace, this->rows.offsets, this->keys); }
#ifdef KOHORT_BENCH_CUB_3
  void with_cub() {
    const int* starts = this->rows.offsets.data();
    this->with_buffers([&](cub::DoubleBuffer<Key>& both, cub::DoubleBuffer<int>&) {
      BENCH_CUB(DeviceSegmentedSort::SortKeys, both, this->size, this->rows.count(), starts,
                starts + 1);
    });
  }
  void with_cub_radix() {
    const int* starts = this->rows.offsets.data();
    this->with_buffers([&](cub::DoubleBuffer<Key>& both, cub::DoubleBuffer<int>&) {
      BENCH_CUB(DeviceSegmentedRadixSort::SortKeys, both, this->size, this->rows.count(), starts,
                starts + 1, 0, int{8 * sizeof(Key)});
    });
  }
  static void add_peers(const Shape& shape, std::vector<Run<Keys>>& runs) {
    if (suits_radix_sort(shape))
      runs.push_back({"cub_radix", [](Keys& job) { job.with_cub_radix(); }});
  }
#endif
};

template <class Key, class Value>
struct Pairs : RowSorting<Key, Value> {
  Pairs(std::int64_t n, const Shape& shape) : RowSorting<Key, Value>(n, shape, true) {}

  void with_kohort() {
    Kohort::segmented_sort_by_key(this->workspace, this->rows.offsets, this->keys, this->values);
  }
#ifdef KOHORT_BENCH_CUB_3
  void with_cub() {
    const int* starts = this->rows.offsets.data();
    this->with_buffers([&](cub::DoubleBuffer<Key>& both, cub::DoubleBuffer<Value>& tags) {
      BENCH_CUB(DeviceSegmentedSort::StableSortPairs, both, tags, this->size, this->rows.count(),
                starts, starts + 1);
    });
  }
  void with_cub_radix() {
    const int* starts = this->rows.offsets.data();
    this->with_buffers([&](cub::DoubleBuffer<Key>& both, cub::DoubleBuffer<Value>& tags) {
      BENCH_CUB(DeviceSegmentedRadixSort::SortPairs, both, tags, this->size, this->rows.count(),
                starts, starts + 1, 0, int{8 * sizeof(Key)});
    });
  }
  static void add_peers(const Shape& shape, std::vector<Run<Pairs>>& runs) {
    if (suits_radix_sort(shape))
      runs.push_back({"cub_radix", [](Pairs& job) { job.with_cub_radix(); }});
  }
#endif
};

/// Copies the rows into the opposite order. Each library finds the ranges ready in its own form.
template <class T>
struct Copies : Rows<T> {
  struct Address {
    T* item;
  };

  Copies(std::int64_t n, const Shape& shape) : Rows<T>(n, shape), out(allocate<T>(n)) {
    describe_ranges();
    this->bytes += bytes_of(out, targets, counts);
  }
  void describe_ranges() {
    const int ranges = this->rows.count(), n = this->size;
    const auto starts = this->rows.offsets;
    const auto source = this->in, target = out;
    const auto to = targets = allocate<int>(ranges), items = counts = allocate<int>(ranges);
    const auto sizes = byte_counts = allocate<std::uint32_t>(ranges);
    const auto read = reads = allocate<Address>(ranges), write = writes = allocate<Address>(ranges);
    Kokkos::parallel_for(
        Range(0, ranges), KOKKOS_LAMBDA(std::int64_t r) {
          to(r) = n - starts(r + 1);
          items(r) = starts(r + 1) - starts(r);
          sizes(r) = items(r) * sizeof(T);
          read(r) = {source.data() + starts(r)};
          write(r) = {target.data() + to(r)};
        });
  }
  void poison() override { wipe(out); }
  bool correct() override {
    const auto source = this->in, target = out;
    const auto row = this->rows.row_of, starts = this->rows.offsets, to = targets;
    return holds_for_all(
        this->size, KOKKOS_LAMBDA(std::int64_t i) {
          return target(to(row(i)) + i - starts(row(i))) == source(i);
        });
  }

  void with_kohort() {
    Kohort::batched_copy(this->workspace, this->in, out, this->rows.offsets, targets, counts);
  }
#ifdef KOHORT_BENCH_CUB_3
  void with_cub() {
    BENCH_CUB(DeviceMemcpy::Batched, &reads.data()->item, &writes.data()->item, byte_counts.data(),
              this->rows.count());
  }
#endif

  Vector<T> out;
  Vector<int> targets, counts;
  Vector<std::uint32_t> byte_counts;
  Vector<Address> reads, writes;
};

#ifdef KOHORT_BENCH_SWEEP
const bool registered = [] {
  for (const int length : {5, 1000, 100'000}) {
    auto runs = runs_of<Sums<double>>(rows_of(length));
    runs.push_back({"kokkos", thread_per_row<double>});
    runs.push_back({"kokkos_team_32", team_per_row<double, 32>});
    runs.push_back({"kokkos_team_256", team_per_row<double, 256>});
    add_job("segmented_reduce_rows" + std::to_string(length), 1 << 25, runs, rows_of(length));
  }
  add_named<Keys<int>>("segmented_sort_rows5", 25, rows_of(5));

  Shapes with_ties = lengths();
  with_ties.push_back({"medium_few", Distribution::few, 150});
  with_ties.push_back({"long_sorted", Distribution::sorted, 20'000});
  sweep<Sums, double>("segmented_reduce", lengths());
  sweep<Sums, Record<24>>("segmented_reduce", lengths());
  sweep<Exclusive, std::uint32_t>("segmented_exclusive_scan", lengths());
  sweep<Inclusive, double>("segmented_inclusive_scan", lengths());
  sweep<Keys, int>("segmented_sort", with_ties);
  sweep<Pairs, double, std::uint32_t>("segmented_sort_by_key", lengths());
  sweep<Copies, std::uint8_t>("batched_copy", lengths());
  sweep<Copies, double>("batched_copy", lengths());
  return true;
}();
#endif

}  // namespace Bench::sweep_rows
