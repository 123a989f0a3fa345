// SPDX-License-Identifier: Apache-2.0
// Histograms of a whole View.

#include <Kohort/bins.hpp>
#include <Kohort/device/histogram.hpp>

#include "peers/kokkos_histograms.hpp"
#include "support/whole_data.hpp"
#ifdef KOHORT_BENCH_CUB
#include <cub/device/device_histogram.cuh>
#endif

namespace Bench::whole_histogram {

using Word = std::uint32_t;
constexpr int bins = 256;

template <class T>
struct Sample {
  bool skewed;

  KOKKOS_FUNCTION T operator()(std::int64_t i) const {
    const std::uint64_t bits = random_bits(i);
    return static_cast<T>((skewed ? bits & bits >> 8U & bits >> 16U & bits >> 24U : bits) % bins);
  }
};

struct Case : WholeData {
  Case(std::int64_t size, bool skewed)
      : samples(generate<Word>(size, Sample<Word>{skewed})),
        floats(generate<float>(size, Sample<float>{skewed})) {
    bytes = 4 * size;
  }
  void poison() override { spoil(counts); }
  bool correct() override {
    const auto items = samples;
    const auto found = counts;
    return sum_of(
               bins, KOKKOS_LAMBDA(std::int64_t bin) { return found(bin) * random_bits(bin); }) ==
           sum_of(
               items.size(), KOKKOS_LAMBDA(std::int64_t i) { return random_bits(items(i)); });
  }

  Vector<Word> samples;
  /// The same samples.
  Vector<float> floats;
  Vector<int> counts{"counts", bins};
  ScatteredCounts scatter{counts};
};

void direct(Case& data) { Kohort::histogram(data.workspace, data.samples, data.counts); }

template <class T, Vector<T> Case::*Samples>
void even(Case& data) {
  Kohort::histogram(data.workspace, data.*Samples, data.counts, Kohort::EvenBins<T>(bins, 0, bins));
}

#ifdef KOHORT_BENCH_CUB
template <class T, Vector<T> Case::*Samples>
void cub_even(Case& data) {
  const Vector<T>& samples = data.*Samples;
  with_storage(data.storage, [&](void* storage, std::size_t& bytes) {
    cub::DeviceHistogram::HistogramEven(storage, bytes, samples.data(), data.counts.data(),
                                        bins + 1, T{0}, T{bins}, static_cast<int>(samples.size()),
                                        stream());
  });
}
#endif

template <int Width, bool ByQueue = false>
void in_scratch(Case& data) {
  count_in_scratch<bins, Width>(data.samples, data.counts, ByQueue);
}

// The vendors' libraries scale samples to bins, so on a GPU Kohort does too. The Kokkos variants
// never do.
const bool registered = [] {
  std::vector<Run<Case>> runs{
      {on_gpu ? "kohort" : "kohort_even", even<Word, &Case::samples>},
      {on_gpu ? "kohort_direct" : "kohort", direct},
      {"kohort_f32", even<float, &Case::floats>},
#ifdef KOHORT_BENCH_CUB
      {"cub", cub_even<Word, &Case::samples>},
      {"cub_f32", cub_even<float, &Case::floats>},
#endif
#ifdef KOHORT_BENCH_VENDOR
      {vendor::name,
       [](Case& data) { vendor::histogram(data.storage, data.samples, data.counts); }},
#endif
      {"kokkos", [](Case& data) { count_scattered(data.samples, data.scatter, data.counts); }},
      {"kokkos_scratch", in_scratch<1>},
      {"kokkos_scratch_4", in_scratch<4>}};
  if constexpr (!on_gpu) runs.push_back({"kokkos_scratch_4_queue", in_scratch<4, true>});
  add<Case>("histogram_256_uniform", on_gpu ? 28 : 26, runs, false);
  add<Case>("histogram_256_skewed", on_gpu ? 28 : 26, runs, true);
  return true;
}();

}  // namespace Bench::whole_histogram
