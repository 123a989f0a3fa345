// SPDX-License-Identifier: Apache-2.0
// The sweep's calls that find each item's interval: histograms, binning and bounds.

#include <Kohort/bins.hpp>
#include <Kohort/device/bin.hpp>
#include <Kohort/device/bounds.hpp>
#include <Kohort/device/histogram.hpp>
#include <bit>

#include "support/sweep.hpp"
#ifdef KOHORT_BENCH_CUB_3
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_radix_sort.cuh>
#endif
#ifdef KOHORT_BENCH_CUB_3_6
#include <cub/device/device_find.cuh>
#endif

namespace Bench::sweep_bins {

/// Samples lie from 0 up to this.
template <class T>
constexpr int limit = std::is_floating_point_v<T> ? 1 : (sizeof(T) == 1 ? 256 : 1 << 24);

template <class T>
struct SampleAt {
  Draw draw;

  KOKKOS_FUNCTION T operator()(std::int64_t i) const {
    if constexpr (std::is_floating_point_v<T>) {
      return item_of<T>(draw(i)) + T{0.5};
    } else {
      return static_cast<T>((draw(i) >> 40U) * limit<T> >> 24U);
    }
  }
};

template <class T>
struct Counting : Input<T> {
  Counting(std::int64_t n, const Shape& shape, int number)
      : Input<T>(generate<T>(n, SampleAt<T>{{shape.distribution, n}})),
        bins(number),
        counts(allocate<int>(number)) {
    this->bytes += bytes_of(counts);
  }
  void poison() override { wipe(counts); }
  std::uint64_t digest_of_counts() const {
    const auto found = counts;
    return sum_of(
        bins, KOKKOS_LAMBDA(std::int64_t bin) { return found(bin) * random_bits(bin); });
  }

  int bins;
  Vector<int> counts;
};

/// CUB rounds a float's bin, so that only a power of two of them gives the same counts.
template <class T>
struct Even : Counting<T> {
  using Level = std::conditional_t<std::is_integral_v<T>, int, T>;

  using Counting<T>::Counting;
  bool correct() override {
    const auto items = this->in;
    const double scale = static_cast<double>(this->bins) / limit<T>;
    const auto of_bin = KOKKOS_LAMBDA(std::int64_t i) {
      return random_bits(static_cast<std::uint64_t>(items(i) * scale));
    };
    return this->digest_of_counts() == sum_of(this->size, of_bin);
  }

  /// Bytes are their own bins. CUB too counts them so, and scales only the 256 counts.
  void with_kohort() {
    if constexpr (sizeof(T) == 1) {
      Kohort::histogram(this->workspace, this->in, this->counts);
    } else {
      Kohort::histogram(this->workspace, this->in, this->counts,
                        Kohort::EvenBins<T>(this->bins, 0, limit<T>));
    }
  }
#ifdef KOHORT_BENCH_CUB_3
  void with_cub() {
    BENCH_CUB(DeviceHistogram::HistogramEven, this->in.data(), this->counts.data(), this->bins + 1,
              Level{0}, Level{limit<T>}, this->size);
  }
#endif
};

/// Edge b is the square of b / bins.
template <class T>
struct Edges : Counting<T> {
  Edges(std::int64_t n, const Shape& shape, int number)
      : Counting<T>(n, shape, number), edges(squares(number)) {}
  static Vector<T> squares(int number) {
    return generate<T>(
        number + 1,
        KOKKOS_LAMBDA(std::int64_t b) { return static_cast<T>(b * b) / (number * number); });
  }
  bool correct() override {
    const auto items = this->in, edge = edges;
    const auto of_bin = KOKKOS_LAMBDA(std::int64_t i) {
      int bin = 0;
      while (edge(bin + 1) <= items(i)) ++bin;
      return random_bits(bin);
    };
    return this->digest_of_counts() == sum_of(this->size, of_bin);
  }

  void with_kohort() {
    Kohort::histogram(this->workspace, this->in, this->counts, Kohort::EdgeBins(edges));
  }
#ifdef KOHORT_BENCH_CUB_3
  void with_cub() {
    BENCH_CUB(DeviceHistogram::HistogramRange, this->in.data(), this->counts.data(), this->bins + 1,
              edges.data(), this->size);
  }
#endif

  Vector<T> edges;
};

/// In place of a number of bins: one for each 32 keys.
constexpr int many = 0;

template <class Key>
struct BinAt {
  Draw draw;
  int bins;

  KOKKOS_FUNCTION Key operator()(std::int64_t i) const {
    return static_cast<Key>((draw(i) >> 32U) * bins >> 32U);
  }
};

template <class Key>
struct Bins : Input<Key> {
  static int bins_for(std::int64_t n, int wanted) {
    return wanted == many ? static_cast<int>(n / 32) : wanted;
  }

  Bins(std::int64_t n, const Shape& shape, int wanted, bool stable)
      : Input<Key>(generate<Key>(n, BinAt<Key>{{shape.distribution, n}, bins_for(n, wanted)})),
        bins(bins_for(n, wanted)),
        is_stable(stable),
        offsets(allocate<int>(bins + 1)),
        order(allocate<int>(n)) {
    this->bytes += bytes_of(offsets, order);
  }
  void poison() override { wipe(offsets, order); }
  bool correct() override {
    const auto key = this->in;
    const auto index = order, start = offsets;
    const bool stable = is_stable, with_offsets = has_offsets;
    const int n = this->size;
    const auto change = KOKKOS_LAMBDA(std::int64_t i) {
      return random_bits(index(i)) - random_bits(i);
    };
    const auto in_order = KOKKOS_LAMBDA(std::int64_t i) {
      const Key bin = key(index(i));
      if (with_offsets && !(start(bin) <= i && i < start(bin + 1))) return false;
      return i == 0 || key(index(i - 1)) < bin ||
             (key(index(i - 1)) == bin && (!stable || index(i - 1) < index(i)));
    };
    const auto rises = KOKKOS_LAMBDA(std::int64_t b) {
      return 0 <= start(b) && start(b) <= start(b + 1) && start(b + 1) <= n;
    };
    return sum_of(n, change) == 0 && holds_for_all(n, in_order) &&
           (!has_offsets || holds_for_all(bins, rises));
  }

  void with_kohort() {
    has_offsets = true;
    if (is_stable) {
      Kohort::stable_bin(this->workspace, this->in, offsets, order);
    } else {
      Kohort::bin(this->workspace, this->in, offsets, order);
    }
  }
#ifdef KOHORT_BENCH_CUB_3
  /// Sorts the indices on the keys' bits alone, and finds no offsets. Only the first, untimed, run
  /// allocates.
  void with_cub() {
    has_offsets = false;
    if (indices.size() == 0) {
      indices = allocate<int>(this->size);
      sorted = allocate<Key>(this->size);
    }
    fill(indices, TagAt<int>{});
    const auto bits = static_cast<int>(std::bit_width(static_cast<unsigned>(bins - 1)));
    BENCH_CUB(DeviceRadixSort::SortPairs, this->in.data(), sorted.data(), indices.data(),
              order.data(), this->size, 0, bits);
  }
#endif

  int bins;
  bool is_stable, has_offsets = false;
  Vector<int> offsets, order, indices;
  Vector<Key> sorted;
};

/// Looks each item up among as many sorted ones.
template <class T, bool Upper>
struct Bounds : Input<T> {
  Bounds(std::int64_t n, const Shape& shape)
      : Input<T>(items_in<T>(shape.distribution, n)),
        sorted(items_in<T>(Distribution::sorted, n + 2)),
        places(allocate<int>(n)) {
    this->bytes += bytes_of(places);
  }
  void poison() override { wipe(places); }
  bool correct() override {
    const auto items = this->in, table = sorted;
    const auto found = places;
    const int length = sorted.extent_int(0);
    return holds_for_all(
        this->size, KOKKOS_LAMBDA(std::int64_t i) {
          const auto precedes = [&](int k) {
            return Upper ? !(items(i) < table(k)) : table(k) < items(i);
          };
          const int at = found(i);
          return 0 <= at && at <= length && (at == 0 || precedes(at - 1)) &&
                 (at == length || !precedes(at));
        });
  }

  void with_kohort() {
    if constexpr (Upper) {
      Kohort::upper_bound(this->workspace, sorted, this->in, places);
    } else {
      Kohort::lower_bound(this->workspace, sorted, this->in, places);
    }
  }
#ifdef KOHORT_BENCH_CUB_3_6
#define BENCH_BOUND(function)                                                           \
  BENCH_CUB(DeviceFind::function, sorted.data(), sorted.extent_int(0), this->in.data(), \
            this->size, places.data(), cuda::std::less<>{})

  void with_cub() {
    if constexpr (Upper) {
      BENCH_BOUND(UpperBound);
    } else {
      BENCH_BOUND(LowerBound);
    }
  }
  void with_cub_sorted() {
    if constexpr (Upper) {
      BENCH_BOUND(UpperBoundSortedValues);
    } else {
      BENCH_BOUND(LowerBoundSortedValues);
    }
  }
  static void add_peers(const Shape& shape, std::vector<Run<Bounds>>& runs) {
    if (shape.distribution == Distribution::sorted)
      runs.push_back({"cub_sorted", [](Bounds& job) { job.with_cub_sorted(); }});
  }
#endif

  Vector<T> sorted;
  Vector<int> places;
};

#ifdef KOHORT_BENCH_SWEEP
const bool registered = [] {
  add_named<Bins<int>>("bin_random_16", 25, {}, 16, false);
  add_named<Bins<int>>("bin_random_4096", 25, {}, 4096, false);
  add_named<Bins<int>>("stable_bin_random_16", 25, {}, 16, true);
  add_named<Bins<int>>("stable_bin_random_1048576", 25, {}, 1 << 20, true);
  add_named<Even<float>>("histogram_even_f32_16", 27, {}, 16);
  add_named<Even<float>>("histogram_even_f32_16384", 27, {}, 16'384);
  add_named<Even<std::uint8_t>>("histogram_u8_256", 27, {}, 256);

  sweep<Even, std::uint8_t>("histogram_256", distributions(), 256);
  sweep<Even, float>("histogram_even_32", distributions(), 32);
  sweep<Even, double>("histogram_even_1000", distributions(), 1000);
  sweep<Even, int>("histogram_even_50000", distributions(), 50'000);
  sweep<Edges, float>("histogram_edges_100", distributions(), 100);
  sweep<Bins, int>("bin_200", distributions(), 200, false);
  sweep<Bins, int>("bin_many", distributions(), many, false);
  sweep<Bins, int>("stable_bin_1000", distributions(), 1000, true);
  sweep<Bins, int>("stable_bin_many", distributions(), many, true);
  add_series<Bounds<int, false>, int>("lower_bound", distributions());
  add_series<Bounds<double, true>, double>("upper_bound", distributions());
  return true;
}();
#endif

}  // namespace Bench::sweep_bins
