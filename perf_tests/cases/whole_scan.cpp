// SPDX-License-Identifier: Apache-2.0
// Reductions, scans and selections of a whole View.

#include <Kohort/device/by_key.hpp>
#include <Kohort/device/reduce.hpp>
#include <Kohort/device/scan.hpp>
#include <optional>
#include <utility>

#include "peers/copy.hpp"
#include "support/functors.hpp"
#include "support/multi_pass.hpp"
#include "support/whole_data.hpp"
#ifdef KOHORT_BENCH_CUB
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#endif

namespace Bench::whole_scan {

namespace KE = Kokkos::Experimental;
using Word = std::uint32_t;

struct Sums : WholeData {
  explicit Sums(std::int64_t size) : in(generate<Word>(size)) { bytes = 4 * size; }
  void poison() override {
    spoil(total);
    total_on_host.reset();
  }
  bool correct() override {
    const auto items = in;
    return total_on_host.value_or(first_of(total)) ==
           static_cast<Word>(sum_of(
               in.size(), KOKKOS_LAMBDA(std::int64_t i) { return items(i); }));
  }

  Vector<Word> in;
  Vector<Word> total{"total", 1};
  /// For a peer that returns the sum.
  std::optional<Word> total_on_host;
};

/// Each index stands for `Items` items, a grid's width apart, so that several loads are in flight.
template <int Items>
void parallel_reduce(Sums& data) {
  const auto in = data.in;
  const std::int64_t width = in.size() / Items;
  Kokkos::parallel_reduce(
      "sum", Range(0, width),
      KOKKOS_LAMBDA(std::int64_t i, Word & sum) {
        for (int item = 0; item < Items; ++item) sum += in(i + item * width);
      },
      Kokkos::subview(data.total, 0));
}

template <class T>
struct Scans : WholeData {
  explicit Scans(std::int64_t size) : in(generate<T>(size)), out(allocate<T>(size)) {
    bytes = 2 * size * sizeof(T);
  }
  void poison() override { spoil(out); }
  void prepare() override { is_copy = false; }
  bool correct() override {
    const auto items = in;
    const auto sums = out;
    return is_copy ? equal(in, out)
                   : holds_for_all(
                         in.size(), KOKKOS_LAMBDA(std::int64_t i) {
                           return sums(i) == (i == 0 ? T(0) : T(sums(i - 1) + items(i - 1)));
                         });
  }

  Vector<T> in;
  Vector<T> out;
  bool is_copy = false;
};

template <class T>
void parallel_scan(Scans<T>& data) {
  const auto in = data.in;
  const auto out = data.out;
  Kokkos::parallel_scan(
      "scan", Range(0, in.size()), KOKKOS_LAMBDA(std::int64_t i, T & sum, bool is_final) {
        const T item = in(i);
        if (is_final) out(i) = sum;
        sum += item;
      });
}

template <class T>
std::vector<Run<Scans<T>>> scans() {
  using Case = Scans<T>;
  std::vector<Run<Case>> runs{
      {"kohort",
       [](Case& data) { Kohort::exclusive_scan(data.workspace, data.in, data.out, T(0)); }},
#ifdef KOHORT_BENCH_CUB
      {"cub",
       [](Case& data) {
         with_storage(data.storage, [&](void* storage, std::size_t& bytes) {
           cub::DeviceScan::ExclusiveSum(storage, bytes, data.in.data(), data.out.data(),
                                         static_cast<int>(data.in.size()), stream());
         });
       }},
#endif
#ifdef KOHORT_BENCH_VENDOR
      {vendor::name, [](Case& data) { vendor::exclusive_scan(data.storage, data.in, data.out); }},
#endif
      {"kokkos", [](Case& data) { KE::exclusive_scan(Exec(), data.in, data.out, T(0)); }},
      {"kokkos_parallel_scan", parallel_scan<T>}};
#ifdef KOHORT_BENCH_GPU
  if constexpr (std::is_same_v<T, Word>) {
    runs.push_back(
        {"kohort_multi_pass", [](Case& data) { multi_pass::exclusive_scan(data.in, data.out); }});
  }
#endif
  for (const auto& plain : copies<Case>()) runs.push_back(plain);
  return runs;
}

struct Selections : WholeData {
  explicit Selections(std::int64_t size) : in(generate<Word>(size)), out(allocate<Word>(size)) {
    bytes = 6 * size;
  }
  void poison() override {
    spoil(out);
    Kokkos::deep_copy(count, 0);
    kept_on_host = 0;
  }
  bool correct() override {
    const auto expected = allocate<Word>(in.size());
    spoil(expected);
    const auto kept = KE::copy_if(Exec(), in, expected, IsOdd{}) - KE::begin(expected);
    return first_of(count) + kept_on_host == kept && equal(out, expected);
  }

  Vector<Word> in;
  Vector<Word> out;
  std::int64_t kept_on_host = 0;
};

/// Works on a fresh copy of the input in `out`.
struct SelectionsInPlace : Selections {
  using Selections::Selections;
  void prepare() override { Kokkos::deep_copy(out, in); }
  bool correct() override {
    const auto found = std::exchange(out, allocate<Word>(in.size()));
    const std::pair<std::int64_t, std::int64_t> kept(0, first_of(count));
    spoil(out);
    Kokkos::deep_copy(Kokkos::subview(out, kept), Kokkos::subview(found, kept));
    return Selections::correct();
  }
};

/// Like Kohort's call, it leaves the count where the data is.
void select_by_scan(Selections& data) {
  const auto in = data.in;
  const auto out = data.out;
  const auto count = data.count;
  const std::int64_t size = in.size();
  Kokkos::parallel_scan(
      "select", Range(0, size), KOKKOS_LAMBDA(std::int64_t i, int& kept, bool is_final) {
        const Word item = in(i);
        const bool keeps = IsOdd{}(item);
        if (is_final && keeps) out(kept) = item;
        kept += keeps;
        if (is_final && i == size - 1) count(0) = kept;
      });
}

/// Keys in runs of 1 to 64: each 65 items are two runs.
struct RunKey {
  KOKKOS_FUNCTION int operator()(std::int64_t i) const {
    const auto first_run = static_cast<std::int64_t>(1 + random_bits(i / 65) % 64);
    return static_cast<int>(i / 65 * 2 + (i % 65 < first_run ? 0 : 1));
  }
};

struct Runs : WholeData {
  explicit Runs(std::int64_t size)
      : keys(generate<int>(size, RunKey{})),
        values(generate<double>(size)),
        runs(RunKey{}(size - 1) + 1),
        keys_out(allocate<int>(runs)),
        sums(allocate<double>(runs)) {
    bytes = 12 * (size + runs);
  }
  void poison() override {
    spoil(keys_out);
    spoil(sums);
    spoil(count);
  }
  bool correct() override {
    const auto key = keys, found = keys_out;
    const auto value = values, rest = sums;
    Kokkos::parallel_for(
        Range(0, keys.size()),
        KOKKOS_LAMBDA(std::int64_t i) { Kokkos::atomic_sub(&rest(key(i)), value(i)); });
    return first_of(count) == runs &&
           holds_for_all(
               runs, KOKKOS_LAMBDA(std::int64_t i) { return found(i) == i && rest(i) == 0; });
  }

  Vector<int> keys;
  Vector<double> values;
  std::int64_t runs;
  Vector<int> keys_out;
  Vector<double> sums;
};

const bool registered = [] {
  add<Sums>("reduce_u32", on_gpu ? 28 : 26,
            {{"kohort",
              [](Sums& data) {
                Kohort::reduce(data.workspace, Kokkos::subview(data.total, 0), data.in);
              }},
#ifdef KOHORT_BENCH_CUB
             {"cub",
              [](Sums& data) {
                with_storage(data.storage, [&](void* storage, std::size_t& bytes) {
                  cub::DeviceReduce::Sum(storage, bytes, data.in.data(), data.total.data(),
                                         static_cast<int>(data.in.size()), stream());
                });
              }},
#endif
#ifdef KOHORT_BENCH_VENDOR
             {vendor::name, [](Sums& data) { vendor::reduce(data.storage, data.in, data.total); }},
#endif
             {"kokkos", [](Sums& data) { data.total_on_host = KE::reduce(Exec(), data.in); }},
             {"kokkos_parallel_reduce", parallel_reduce<1>},
             {"kokkos_parallel_reduce_8", parallel_reduce<8>}});

  using Words = Scans<Word>;
  add<Words>("scan_u32", on_gpu ? 28 : 26, scans<Word>());
  add<Scans<double>>("scan_f64", on_gpu ? 27 : 25, scans<double>());
  add<Words>(
      "scan_small_u32", 14,
      {{"kohort", [](Words& data) { Kohort::exclusive_scan(Exec(), data.in, data.out, Word{0}); }},
       {"kokkos", [](Words& data) { KE::exclusive_scan(Exec(), data.in, data.out, Word{0}); }}});

  add<Selections>("copy_if_half_u32", on_gpu ? 28 : 26,
                  {{"kohort",
                    [](Selections& data) {
                      Kohort::copy_if(data.workspace, data.result(), data.in, data.out, IsOdd{});
                    }},
#ifdef KOHORT_BENCH_CUB
                   {"cub",
                    [](Selections& data) {
                      with_storage(data.storage, [&](void* storage, std::size_t& bytes) {
                        cub::DeviceSelect::If(storage, bytes, data.in.data(), data.out.data(),
                                              data.count.data(), static_cast<int>(data.in.size()),
                                              IsOdd{}, stream());
                      });
                    }},
#endif
#ifdef KOHORT_BENCH_GPU
                   {"kohort_multi_pass",
                    [](Selections& data) { multi_pass::copy_odd(data.in, data.out, data.count); }},
#endif
#ifdef KOHORT_BENCH_VENDOR
                   {vendor::name,
                    [](Selections& data) {
                      vendor::copy_if(data.storage, data.in, data.out, data.count, IsOdd{});
                    }},
#endif
                   {"kokkos_parallel_scan", select_by_scan},
                   {"kokkos", [](Selections& data) {
                      data.kept_on_host =
                          KE::copy_if(Exec(), data.in, data.out, IsOdd{}) - KE::begin(data.out);
                    }}});

#ifdef KOHORT_BENCH_CUB
  using InPlace = SelectionsInPlace;
  add<InPlace>("copy_if_in_place_u32", 28,
               {{"kohort",
                 [](InPlace& data) {
                   Kohort::copy_if(data.workspace, data.result(), data.out, data.out, IsOdd{});
                 }},
                {"kohort_multi_pass",
                 [](InPlace& data) { multi_pass::copy_odd(data.out, data.out, data.count); }},
                {"cub", [](InPlace& data) {
                   with_storage(data.storage, [&](void* storage, std::size_t& bytes) {
                     cub::DeviceSelect::If(storage, bytes, data.out.data(), data.count.data(),
                                           static_cast<int>(data.out.size()), IsOdd{}, stream());
                   });
                 }}});
#endif

  add<Runs>("reduce_by_key_f64", on_gpu ? 26 : 24,
            {
                {"kohort",
                 [](Runs& data) {
                   Kohort::reduce_by_key(data.workspace, data.result(), data.keys, data.values,
                                         data.keys_out, data.sums);
                 }},
#ifdef KOHORT_BENCH_GPU
                {"kohort_multi_pass",
                 [](Runs& data) {
                   multi_pass::reduce_by_key(data.keys, data.values, data.keys_out, data.sums,
                                             data.count);
                 }},
#endif
#ifdef KOHORT_BENCH_CUB
                {"cub",
                 [](Runs& data) {
                   with_storage(data.storage, [&](void* storage, std::size_t& bytes) {
                     cub::DeviceReduce::ReduceByKey(
                         storage, bytes, data.keys.data(), data.keys_out.data(), data.values.data(),
                         data.sums.data(), data.count.data(), cuda::std::plus<>(),
                         static_cast<int>(data.keys.size()), stream());
                   });
                 }},
#endif
#ifdef KOHORT_BENCH_VENDOR
                {vendor::name,
                 [](Runs& data) {
                   vendor::reduce_by_key(data.storage, data.keys, data.values, data.keys_out,
                                         data.sums, data.count);
                 }},
#endif
            });
  return true;
}();

}  // namespace Bench::whole_scan
