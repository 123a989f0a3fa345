// SPDX-License-Identifier: Apache-2.0
// The sweep's selections: by a predicate, by rank, and one for each run of equal keys.

#include <Kohort/device/by_key.hpp>
#include <Kohort/device/select.hpp>
#include <Kohort/device/top_k.hpp>

#include "support/sweep.hpp"
#ifdef KOHORT_BENCH_CUB_3
#include <cub/device/device_partition.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#endif
#ifdef KOHORT_BENCH_CUB_3_6
#include <cub/device/device_topk.cuh>
#endif

namespace Bench::sweep_selections {

/// Passes the lower half of the range, or the upper.
template <class T, bool Lower = true>
struct InHalf {
  T middle = item_of<T>(std::uint64_t{1} << 63U);

  KOKKOS_FUNCTION bool operator()(const T& item) const { return (item < middle) == Lower; }
};

/// The items of one half of the range, in order.
template <class T>
Vector<T> half_of(const Vector<T>& items, bool lower) {
  const auto kept = allocate<T>(items.size());
  const InHalf<T> is_low;
  int count = 0;
  Kokkos::parallel_scan(
      Range(0, items.size()),
      KOKKOS_LAMBDA(std::int64_t i, int& rank, bool is_final) {
        if (is_low(items(i)) != lower) return;
        if (is_final) kept(rank) = items(i);
        ++rank;
      },
      count);
  return Vector<T>(kept, std::pair(0, count));
}

template <class T>
struct Selection : Input<T> {
  Selection(std::int64_t n, const Shape& shape)
      : Input<T>(items_in<T>(shape.distribution, n)),
        out(allocate<T>(n)),
        expected(half_of(this->in, true)) {
    this->bytes += bytes_of(expected);
  }
  void poison() override { wipe(out, this->count); }
  bool correct() override {
    return first_of(this->count) == expected.extent_int(0) && equal(expected, out);
  }

  Vector<T> out, expected;
  InHalf<T> is_low;
};

template <class T>
struct CopyIf : Selection<T> {
  using Selection<T>::Selection;

  void with_kohort() {
    Kohort::copy_if(this->workspace, this->result(), this->in, this->out, this->is_low);
  }
#ifdef KOHORT_BENCH_CUB_3
  void with_cub() {
    BENCH_CUB(DeviceSelect::If, this->in.data(), this->out.data(), this->count.data(), this->size,
              this->is_low);
  }
#endif
};

template <class T>
struct RemoveIf : Selection<T> {
  using Selection<T>::Selection;
  void prepare() override { Kokkos::deep_copy(this->out, this->in); }

  void with_kohort() { Kohort::remove_if(this->workspace, this->result(), this->out, is_high); }
#ifdef KOHORT_BENCH_CUB_3
  void with_cub() {
    BENCH_CUB(DeviceSelect::If, this->out.data(), this->count.data(), this->size, this->is_low);
  }
#endif

  InHalf<T, false> is_high;
};

template <class T>
struct Partition : Selection<T> {
  Partition(std::int64_t n, const Shape& shape) : Selection<T>(n, shape), rest(allocate<T>(n)) {
    this->bytes = 2 * bytes_of(rest);
  }
  void poison() override { wipe(this->out, rest, this->count); }
  bool correct() override {
    return Selection<T>::correct() && equal(half_of(this->in, false), rest);
  }

  void with_kohort() {
    Kohort::partition_copy(this->workspace, this->result(), this->in, this->out, rest,
                           this->is_low);
  }
#ifdef KOHORT_BENCH_CUB_3
  /// CUB's fastest form writes the rest backwards from the end of its one output.
  void with_cub() {
    BENCH_CUB(DevicePartition::If, this->in.data(), this->out.data(), this->count.data(),
              this->size, this->is_low);
    this->storage.delivery = [this] { turn_rest(); };
  }
  void turn_rest() {
    const auto both = this->out;
    fill(
        rest, KOKKOS_LAMBDA(std::int64_t i) { return both(both.size() - 1 - i); });
  }
#endif

  Vector<T> rest;
};

/// CUB's only form neither sorts the keys nor picks among ties repeatably. Kohort does both.
template <class T>
struct TopK : Input<T> {
  TopK(std::int64_t n, const Shape& shape, int most)
      : Input<T>(items_in<T>(shape.distribution, n)),
        k(std::min(most, this->size / 4)),
        found(allocate<T>(k)) {}
  void poison() override { wipe(found); }

  /// All keys above the least one found are there, and that one no more often than in the input.
  bool correct() override {
    const auto on_host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), found);
    const T least = *std::min_element(on_host.data(), on_host.data() + k);
    return digest_above(found, least) == digest_above(this->in, least) &&
           copies_of(found, least) <= copies_of(this->in, least);
  }
  static std::uint64_t digest_above(const Vector<T>& keys, T least) {
    return sum_of(
        keys.size(),
        KOKKOS_LAMBDA(std::int64_t i) { return least < keys(i) ? digest(keys(i)) : 0; });
  }
  static std::uint64_t copies_of(const Vector<T>& keys, T key) {
    return sum_of(
        keys.size(), KOKKOS_LAMBDA(std::int64_t i) { return keys(i) == key; });
  }

  void with_kohort() { Kohort::top_k(this->workspace, this->in, k, found); }
#ifdef KOHORT_BENCH_CUB_3_6
  void with_cub() {
    namespace Execution = cuda::execution;
    const cuda::std::execution::env settings{
        cuda::stream_ref{stream()}, Execution::require(Execution::determinism::not_guaranteed,
                                                       Execution::output_ordering::unsorted)};
    with_storage(this->storage, [&](void* memory, std::size_t& needed) {
      cub::DeviceTopK::MaxKeys(memory, needed, this->in.data(), found.data(), this->size, k,
                               settings);
    });
  }
#endif

  int k;
  Vector<T> found;
};

/// Neighbouring runs take their keys from opposite halves of the range.
template <class Key>
struct KeyOfRun {
  KOKKOS_FUNCTION Key operator()(std::int64_t run) const {
    return item_of<Key>(static_cast<std::uint64_t>(run) << 63U | random_bits(run) >> 1U);
  }
};

template <class Key>
Vector<Key> keys_of(const Vector<int>& run_of) {
  return generate<Key>(
      run_of.size(), KOKKOS_LAMBDA(std::int64_t i) { return KeyOfRun<Key>{}(run_of(i)); });
}

template <class Key>
struct Runs : Input<Key> {
  Runs(std::int64_t n, const Shape& shape) : Runs(segments_of(n, shape.length, 1)) {}
  explicit Runs(const Segments& segments)
      : Input<Key>(keys_of<Key>(segments.row_of)),
        runs(segments),
        heads(allocate<Key>(runs.count())) {
    this->bytes += bytes_of(heads);
  }
  void poison() override { wipe(heads, this->count); }
  bool correct() override {
    return first_of(this->count) == runs.count() &&
           equal(heads, generate<Key>(runs.count(), KeyOfRun<Key>{}));
  }

  Segments runs;
  Vector<Key> heads;
};

template <class Key>
struct Unique : Runs<Key> {
  using Runs<Key>::Runs;

  void with_kohort() {
    Kohort::unique_copy(this->workspace, this->result(), this->in, this->heads);
  }
#ifdef KOHORT_BENCH_CUB_3
  void with_cub() {
    BENCH_CUB(DeviceSelect::Unique, this->in.data(), this->heads.data(), this->count.data(),
              this->size);
  }
#endif
};

template <class Key>
struct Encode : Runs<Key> {
  Encode(std::int64_t n, const Shape& shape)
      : Runs<Key>(n, shape), counts(allocate<int>(this->runs.count())) {
    this->bytes += bytes_of(counts);
  }
  void poison() override { wipe(this->heads, counts, this->count); }
  bool correct() override {
    const auto found = counts, starts = this->runs.offsets;
    const auto fits = KOKKOS_LAMBDA(std::int64_t r) {
      return found(r) == starts(r + 1) - starts(r);
    };
    return Runs<Key>::correct() && holds_for_all(counts.size(), fits);
  }

  void with_kohort() {
    Kohort::run_length_encode(this->workspace, this->result(), this->in, this->heads, counts);
  }
#ifdef KOHORT_BENCH_CUB_3
  void with_cub() {
    BENCH_CUB(DeviceRunLengthEncode::Encode, this->in.data(), this->heads.data(), counts.data(),
              this->count.data(), this->size);
  }
#endif

  Vector<int> counts;
};

template <class Key, class T>
struct SumsByKey : Runs<Key> {
  SumsByKey(std::int64_t n, const Shape& shape)
      : Runs<Key>(n, shape),
        values(generate<T>(n, TermAt<T>{})),
        expected(row_sums(values, this->runs.offsets)),
        sums(allocate<T>(this->runs.count())) {
    this->bytes += bytes_of(values, sums);
  }
  void poison() override { wipe(this->heads, sums, this->count); }
  bool correct() override { return Runs<Key>::correct() && equal(sums, expected); }

  void with_kohort() {
    Kohort::reduce_by_key(this->workspace, this->result(), this->in, values, this->heads, sums);
  }
#ifdef KOHORT_BENCH_CUB_3
  void with_cub() {
    BENCH_CUB(DeviceReduce::ReduceByKey, this->in.data(), this->heads.data(), values.data(),
              sums.data(), this->count.data(), cuda::std::plus<>{}, this->size);
  }
#endif

  Vector<T> values, expected, sums;
};

template <class Key, class T>
struct ScanByKey : Runs<Key> {
  ScanByKey(std::int64_t n, const Shape& shape)
      : Runs<Key>(n, shape), values(generate<T>(n, TermAt<T>{})), sums(allocate<T>(n)) {
    this->bytes = bytes_of(this->in, values, sums);
  }
  void poison() override { wipe(sums); }
  bool correct() override { return is_scan(values, sums, true, this->runs.row_of); }

  void with_kohort() { Kohort::inclusive_scan_by_key(this->workspace, this->in, values, sums); }
#ifdef KOHORT_BENCH_CUB_3
  void with_cub() {
    BENCH_CUB(DeviceScan::InclusiveSumByKey, this->in.data(), values.data(), sums.data(),
              this->size, cuda::std::equal_to<>{});
  }
#endif

  Vector<T> values, sums;
};

#ifdef KOHORT_BENCH_SWEEP
const bool registered = [] {
  add_named<Encode<int>>("run_length_encode_runs3", 26, rows_of(3));

  const Shapes three{Shape{}, {"skewed", Distribution::skewed}, {"sorted", Distribution::sorted}};
  sweep<CopyIf, std::uint8_t>("copy_if", three);
  sweep<CopyIf, float>("copy_if", distributions());
  sweep<CopyIf, Record<32>>("copy_if", three);
  sweep<RemoveIf, std::uint64_t>("remove_if", three);
  sweep<Partition, int>("partition_copy", three);
  sweep<TopK, float>("top_k_10", distributions(), 10);
  sweep<TopK, std::uint64_t>("top_k_5000", distributions(), 5000);
  sweep<Unique, std::uint16_t>("unique_copy", lengths());
  sweep<Unique, Record<24>>("unique_copy", lengths());
  sweep<Encode, int>("run_length_encode", lengths());
  sweep<SumsByKey, std::uint64_t, float>("reduce_by_key", lengths());
  sweep<ScanByKey, int, double>("inclusive_scan_by_key", lengths());
  return true;
}();
#endif

}  // namespace Bench::sweep_selections
