// SPDX-License-Identifier: Apache-2.0
// The sweep's reductions, searches, scans and differences.

#include <Kohort/device/adjacent_difference.hpp>
#include <Kohort/device/find.hpp>
#include <Kohort/device/min_max.hpp>
#include <Kohort/device/scan.hpp>

#include "support/functors.hpp"
#include "support/sweep.hpp"
#ifdef KOHORT_BENCH_CUB_3
#include <cub/device/device_adjacent_difference.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#endif
#ifdef KOHORT_BENCH_CUB_3_6
#include <cub/device/device_find.cuh>
#endif

namespace Bench::sweep_sums {

/// The sums of every `stride`th item, from each of the first on.
template <class T>
Vector<T> strided_sums(const Vector<T>& items, std::int64_t stride) {
  const std::int64_t size = items.size();
  return generate<T>(
      stride, KOKKOS_LAMBDA(std::int64_t first) {
        T sum{};
        for (auto i = first; i < size; i += stride) sum = static_cast<T>(sum + items(i));
        return sum;
      });
}

template <class T>
struct Sum : Input<T> {
  Sum(std::int64_t n, const Shape&) : Input<T>(generate<T>(n, TermAt<T>{})) {}
  void poison() override { wipe(total); }
  bool correct() override { return equal(total, strided_sums(strided_sums(this->in, 8191), 1)); }

  void with_kohort() { Kohort::reduce(this->workspace, Kokkos::subview(total, 0), this->in, T{}); }
#ifdef KOHORT_BENCH_CUB_3
  void with_cub() { BENCH_CUB(DeviceReduce::Sum, this->in.data(), total.data(), this->size); }
#endif

  Vector<T> total = allocate<T>(1);
};

template <class T>
struct SumOfSquares : Input<T> {
  SumOfSquares(std::int64_t n, const Shape&) : Input<T>(generate<T>(n, TermAt<T>{})) {}
  void poison() override { wipe(total); }
  bool correct() override {
    const auto items = this->in;
    const auto square = KOKKOS_LAMBDA(std::int64_t i) { return Square{}(items(i)); };
    return first_of(total) == static_cast<T>(sum_of(this->size, square));
  }

  void with_kohort() {
    Kohort::transform_reduce(this->workspace, Kokkos::subview(total, 0), this->in, T{},
                             Kohort::Plus{}, Square{});
  }
#ifdef KOHORT_BENCH_CUB_3
  void with_cub() {
    BENCH_CUB(DeviceReduce::TransformReduce, this->in.data(), total.data(), this->size,
              cuda::std::plus<>{}, Square{}, T{});
  }
#endif

  Vector<T> total = allocate<T>(1);
};

template <class T>
struct Count : Input<T> {
  Count(std::int64_t n, const Shape& shape) : Input<T>(items_in<T>(shape.distribution, n)) {}
  void poison() override { wipe(this->count); }
  bool correct() override {
    const auto items = this->in;
    const auto passes = KOKKOS_LAMBDA(std::int64_t i) { return IsOdd{}(items(i)); };
    return first_of(this->count) == static_cast<std::int64_t>(sum_of(this->size, passes));
  }

  void with_kohort() { Kohort::count_if(this->workspace, this->result(), this->in, IsOdd{}); }
#ifdef KOHORT_BENCH_CUB_3
  void with_cub() {
    BENCH_CUB(DeviceReduce::TransformReduce, this->in.data(), this->count.data(), this->size,
              cuda::std::plus<>{}, IsOdd{}, 0);
  }
#endif
};

template <class T>
struct AtLeast {
  T limit;

  KOKKOS_FUNCTION bool operator()(const T& item) const { return !(item < limit); }
};

/// Looks for an item in the top quarter of the range. In sorted data that is three quarters of the
/// way along, and in other data near the start.
template <class T>
struct Find : Input<T> {
  Find(std::int64_t n, const Shape& shape) : Input<T>(items_in<T>(shape.distribution, n)) {
    this->bytes = 0;
  }
  void poison() override { wipe(this->count, place); }
  bool correct() override {
    const auto items = this->in;
    const auto test = wanted;
    const std::int64_t at = first_of(this->count);
    return 0 <= at && at <= this->size &&
           holds_for_all(
               this->size,
               KOKKOS_LAMBDA(std::int64_t i) { return i > at || test(items(i)) == (i == at); });
  }

  void with_kohort() { Kohort::find_if(this->workspace, this->result(), this->in, wanted); }
#ifdef KOHORT_BENCH_CUB_3_6
  /// An output as wide as the size saves CUB a launch.
  void with_cub() {
    BENCH_CUB(DeviceFind::FindIf, this->in.data(), place.data(), wanted, this->size);
    this->storage.delivery = [this] { Kokkos::deep_copy(this->count, first_of(place)); };
  }
#endif

  AtLeast<T> wanted{item_of<T>(std::uint64_t{3} << 62U)};
  Vector<int> place = allocate<int>(1);
};

/// Whether `at` is the first smallest item, or else the last largest.
template <class T>
bool is_extreme(const Vector<T>& items, std::int64_t at, bool smallest) {
  return 0 <= at && at < items.extent_int(0) &&
         holds_for_all(
             items.size(), KOKKOS_LAMBDA(std::int64_t i) {
               const bool precedes = items(i) == items(at) ? i < at : items(i) < items(at);
               return i == at || precedes != smallest;
             });
}

template <class T>
struct Min : Input<T> {
  Min(std::int64_t n, const Shape& shape) : Input<T>(items_in<T>(shape.distribution, n)) {}
  void poison() override { wipe(this->count); }
  bool correct() override { return is_extreme(this->in, first_of(this->count), true); }

  void with_kohort() { Kohort::min_element(this->workspace, this->result(), this->in); }
#ifdef KOHORT_BENCH_CUB_3
  void with_cub() {
    BENCH_CUB(DeviceReduce::ArgMin, this->in.data(), least.data(), this->count.data(), this->size);
  }
#endif

  Vector<T> least = allocate<T>(1);
};

template <class T>
struct MinMax : Input<T> {
  using Pair = Kokkos::pair<std::int64_t, std::int64_t>;

  MinMax(std::int64_t n, const Shape& shape) : Input<T>(items_in<T>(shape.distribution, n)) {}
  void poison() override { wipe(places); }
  bool correct() override {
    const Pair at = first_of(places);
    return is_extreme(this->in, at.first, true) && is_extreme(this->in, at.second, false);
  }

  void with_kohort() {
    Kohort::minmax_element(this->workspace, Kokkos::subview(places, 0), this->in);
  }
#ifdef KOHORT_BENCH_CUB_3_6
  void with_cub() {
    BENCH_CUB(DeviceReduce::ArgMinLastMax, this->in.data(), ends.data(), &places.data()->first,
              ends.data() + 1, &places.data()->second, this->size);
  }
#endif

  Vector<Pair> places = allocate<Pair>(1);
  Vector<T> ends = allocate<T>(2);
};

/// Terms, and an output of the same length.
template <class T>
struct Mapping : Input<T> {
  Mapping(std::int64_t n, const Shape&)
      : Input<T>(generate<T>(n, TermAt<T>{})), out(allocate<T>(n)) {
    this->bytes *= 2;
  }
  void poison() override { wipe(out); }

  Vector<T> out;
};

template <class T>
struct Exclusive : Mapping<T> {
  using Mapping<T>::Mapping;
  bool correct() override { return is_scan(this->in, this->out, false); }

  void with_kohort() { Kohort::exclusive_scan(this->workspace, this->in, this->out, T{}); }
#ifdef KOHORT_BENCH_CUB_3
  void with_cub() {
    BENCH_CUB(DeviceScan::ExclusiveSum, this->in.data(), this->out.data(), this->size);
  }
#endif
};

template <class T>
struct Inclusive : Mapping<T> {
  using Mapping<T>::Mapping;
  bool correct() override { return is_scan(this->in, this->out, true); }

  void with_kohort() { Kohort::inclusive_scan(this->workspace, this->in, this->out); }
#ifdef KOHORT_BENCH_CUB_3
  void with_cub() {
    BENCH_CUB(DeviceScan::InclusiveSum, this->in.data(), this->out.data(), this->size);
  }
#endif
};

template <class T>
struct Differences : Mapping<T> {
  using Mapping<T>::Mapping;
  bool correct() override { return is_scan(this->out, this->in, true); }

  void with_kohort() { Kohort::adjacent_difference(this->workspace, this->in, this->out); }
#ifdef KOHORT_BENCH_CUB_3
  void with_cub() {
    BENCH_CUB(DeviceAdjacentDifference::SubtractLeftCopy, this->in.data(), this->out.data(),
              this->size, cuda::std::minus<>{});
  }
#endif
};

#ifdef KOHORT_BENCH_SWEEP
const bool registered = [] {
  add_named<Min<double>>("min_element_f64", 22, {});

  const Shapes three{Shape{}, {"sorted", Distribution::sorted}, {"few", Distribution::few}};
  sweep<Sum, std::uint8_t>("reduce", uniform_only());
  sweep<Sum, float>("reduce", uniform_only());
  sweep<Sum, Record<32>>("reduce", uniform_only());
  sweep<SumOfSquares, std::uint32_t>("transform_reduce", uniform_only());
  sweep<Count, std::uint16_t>("count_if", uniform_only());
  sweep<Find, std::uint32_t>("find_if", three);
  sweep<Min, std::int16_t>("min_element", three);
  sweep<Min, double>("min_element", three);
  sweep<MinMax, float>("minmax_element", three);
  sweep<Exclusive, std::uint8_t>("exclusive_scan", uniform_only());
  sweep<Exclusive, std::uint32_t>("exclusive_scan", uniform_only());
  sweep<Inclusive, double>("inclusive_scan", uniform_only());
  sweep<Inclusive, Record<16>>("inclusive_scan", uniform_only());
  sweep<Differences, float>("adjacent_difference", uniform_only());
  return true;
}();
#endif

}  // namespace Bench::sweep_sums
