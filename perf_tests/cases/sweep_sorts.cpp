// SPDX-License-Identifier: Apache-2.0
// The sweep's sorts and merges.

#include "support/sweep_sorts.hpp"

#include <Kohort/device/merge.hpp>
#include <Kohort/device/sort.hpp>
#ifdef KOHORT_BENCH_CUB_3
#include <cub/device/device_merge.cuh>
#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>
#endif

namespace Bench::sweep_sorts {

template <class Key>
struct Keys : Sorting<Key> {
  Keys(std::int64_t n, const Shape& shape) : Sorting<Key>(n, shape, false) {}

  void with_kohort() { Kohort::sort(this->workspace, this->keys); }
#ifdef KOHORT_BENCH_CUB_3
  void with_cub() {
    this->with_buffers([&](cub::DoubleBuffer<Key>& both, cub::DoubleBuffer<int>&) {
      BENCH_CUB(DeviceRadixSort::SortKeys, both, this->size, 0, int{8 * sizeof(Key)});
    });
  }
#endif
};

template <class Key, class Value>
struct Pairs : Sorting<Key, Value> {
  Pairs(std::int64_t n, const Shape& shape) : Sorting<Key, Value>(n, shape, true) {}

  void with_kohort() { Kohort::sort_by_key(this->workspace, this->keys, this->values); }
#ifdef KOHORT_BENCH_CUB_3
  void with_cub() {
    this->with_buffers([&](cub::DoubleBuffer<Key>& both, cub::DoubleBuffer<Value>& tags) {
      BENCH_CUB(DeviceRadixSort::SortPairs, both, tags, this->size, 0, int{8 * sizeof(Key)});
    });
  }
#endif
};

/// A comparator that neither library can see into.
template <class Key>
struct Before {
  KOKKOS_FUNCTION bool operator()(const Key& a, const Key& b) const { return a < b; }
};

template <class Key>
struct Compared : Sorting<Key> {
  Compared(std::int64_t n, const Shape& shape) : Sorting<Key>(n, shape, false) {}

  void with_kohort() { Kohort::sort(this->workspace, this->keys, Before<Key>{}); }
#ifdef KOHORT_BENCH_CUB_3
  void with_cub() {
    BENCH_CUB(DeviceMergeSort::StableSortKeys, this->keys.data(), this->size, Before<Key>{});
  }
#endif
};

/// Whether item i of a merge's output comes from its first input. The inputs interleave at random,
/// with one a sixteenth of the whole if skewed; or one follows the other, wholly or nearly.
struct IsInFirst {
  Distribution distribution;
  std::int64_t size;

  KOKKOS_FUNCTION bool operator()(std::int64_t i) const {
    const std::uint64_t bits = random_bits(~i);
    if (distribution == Distribution::skewed) return bits % 16 != 0;
    const bool follows = distribution == Distribution::sorted ||
                         (distribution == Distribution::nearly_sorted && bits / 2 % 10 != 0);
    return follows ? i < size / 2 : bits % 2 == 0;
  }
};

/// Deals sorted keys out to two inputs, so that their merge must give the same keys back.
template <class Key>
struct Merging : WholeData {
  Merging(std::int64_t n, const Shape& shape) : merged(allocate<Key>(n)), out(allocate<Key>(n)) {
    bytes = 2 * bytes_of(out);
    deal(shape.distribution);
  }
  void deal(Distribution distribution) {
    const int n = merged.extent_int(0);
    const Draw rising{Distribution::sorted, n};
    const std::uint64_t kept = ~std::uint64_t{0} << (distribution == Distribution::few ? 60U : 0U);
    const IsInFirst is_in_first{distribution, n};
    const auto all = merged, first = allocate<Key>(n), second = allocate<Key>(n);
    int count = 0;
    Kokkos::parallel_scan(
        Range(0, n),
        KOKKOS_LAMBDA(std::int64_t i, int& rank, bool is_final) {
          if (is_final) {
            all(i) = item_of<Key>(rising(i) & kept);
            (is_in_first(i) ? first(rank) : second(i - rank)) = all(i);
          }
          rank += is_in_first(i) ? 1 : 0;
        },
        count);
    a = Vector<Key>(first, std::pair(0, count));
    b = Vector<Key>(second, std::pair(0, n - count));
  }
  void poison() override { wipe(out); }
  bool correct() override { return equal(out, merged); }

  Vector<Key> merged, out, a, b;
};

template <class Key>
struct Merge : Merging<Key> {
  using Merging<Key>::Merging;

  void with_kohort() { Kohort::merge(this->workspace, this->a, this->b, this->out); }
#ifdef KOHORT_BENCH_CUB_3
  void with_cub() {
    BENCH_CUB(DeviceMerge::MergeKeys, this->a.data(), this->a.extent_int(0), this->b.data(),
              this->b.extent_int(0), this->out.data(), cuda::std::less<>{});
  }
#endif
};

/// The values number the first input's keys, and then the second's.
template <class Key, class Value>
struct MergePairs : Merging<Key> {
  MergePairs(std::int64_t n, const Shape& shape)
      : Merging<Key>(n, shape),
        a_values(generate<Value>(this->a.size(), TagAt<Value>{})),
        b_values(tags_from(this->a.size(), this->b.size())),
        values(allocate<Value>(n)) {
    this->bytes += 2 * bytes_of(values);
  }
  static Vector<Value> tags_from(std::int64_t first, std::int64_t n) {
    return generate<Value>(
        n, KOKKOS_LAMBDA(std::int64_t i) { return TagAt<Value>{}(first + i); });
  }
  void poison() override { wipe(this->out, values); }

  /// CUB promises no order among equal keys.
  bool correct() override {
    const auto first = this->a, second = this->b, keys = this->out;
    const auto tags = values;
    const std::int64_t n = keys.size(), split = first.size();
    const auto has_its_key = KOKKOS_LAMBDA(std::int64_t i) {
      const std::int64_t from = TagAt<Value>::index(tags(i), n);
      return from >= 0 && keys(i) == (from < split ? first(from) : second(from - split));
    };
    const auto change = KOKKOS_LAMBDA(std::int64_t i) {
      return digest(tags(i)) - digest(TagAt<Value>{}(i));
    };
    return Merging<Key>::correct() && holds_for_all(n, has_its_key) && sum_of(n, change) == 0;
  }

  void with_kohort() {
    Kohort::merge_by_key(this->workspace, this->a, a_values, this->b, b_values, this->out, values);
  }
#ifdef KOHORT_BENCH_CUB_3
  void with_cub() {
    BENCH_CUB(DeviceMerge::MergePairs, this->a.data(), a_values.data(), this->a.extent_int(0),
              this->b.data(), b_values.data(), this->b.extent_int(0), this->out.data(),
              values.data(), cuda::std::less<>{});
  }
#endif

  Vector<Value> a_values, b_values, values;
};

#ifdef KOHORT_BENCH_SWEEP
const bool registered = [] {
  add_named<Keys<std::uint32_t>>("sort_u32", 13, {});
  add_named<Keys<std::uint64_t>>("sort_u64", 26, {});
  add_named<Keys<double>>("sort_f64", 26, {});
  add_named<Pairs<std::uint64_t, std::uint32_t>>("sort_by_key_u64_u32", 26, {});
  add_named<Merge<int>>("merge_i32", 27, {});

  Shapes with_ties = distributions();
  with_ties.push_back({"ties", Distribution::ties});
  sweep<Keys, std::uint16_t>("sort", distributions());
  sweep<Keys, std::uint32_t>("sort", distributions());
  sweep<Keys, std::uint64_t>("sort", with_ties);
  sweep<Keys, double>("sort", with_ties);
  sweep<Pairs, std::uint64_t, std::uint32_t>("sort_by_key", with_ties);
  sweep<Pairs, float, Record<16>>("sort_by_key", distributions());
  sweep<Compared, int>("sort_comparator", distributions());
  sweep<Compared, Record<32>>("sort_comparator", distributions());
  sweep<Merge, int>("merge", distributions());
  sweep<MergePairs, double, std::uint32_t>("merge_by_key", distributions());
  return true;
}();
#endif

}  // namespace Bench::sweep_sorts
