// SPDX-License-Identifier: Apache-2.0
// Histograms and binning of a whole View.

#include <Kohort/device/bin.hpp>
#include <Kohort/device/histogram.hpp>
#include <Kokkos_ScatterView.hpp>
#include <Kokkos_Sort.hpp>

#include "support/whole_data.hpp"
#ifdef KOHORT_BENCH_CUB
#include <cub/device/device_histogram.cuh>
#endif

namespace Bench::whole_bins {

using Word = std::uint32_t;

struct Sample {
  bool skewed;

  KOKKOS_FUNCTION Word operator()(std::int64_t i) const {
    const std::uint64_t bits = random_bits(i);
    return (skewed ? bits & bits >> 8U & bits >> 16U & bits >> 24U : bits) & 0xffU;
  }
};

struct Histograms : WholeData {
  Histograms(std::int64_t size, bool skewed) : samples(generate<Word>(size, Sample{skewed})) {
    bytes = 4 * size;
  }
  void poison() override { spoil(counts); }
  bool correct() override {
    const auto items = samples;
    const auto found = counts;
    return sum_of(
               256, KOKKOS_LAMBDA(std::int64_t bin) { return found(bin) * random_bits(bin); }) ==
           sum_of(
               items.size(), KOKKOS_LAMBDA(std::int64_t i) { return random_bits(items(i)); });
  }

  Vector<Word> samples;
  Vector<int> counts{"counts", 256};
  Kokkos::Experimental::ScatterView<int*, Vector<int>::array_layout, Exec> scatter{counts};
};

void scatter_view(Histograms& data) {
  const auto samples = data.samples;
  Kokkos::deep_copy(Exec(), data.counts, 0);
  data.scatter.reset_except(data.counts);
  const auto scatter = data.scatter;
  // A thread looks up its copy of the bins once for many samples.
  constexpr std::int64_t chunk = on_gpu ? 1 : 4096;
  Kokkos::parallel_for(
      "count", Range(0, samples.size() / chunk), KOKKOS_LAMBDA(std::int64_t part) {
        auto bins = scatter.access();
        for (std::int64_t i = part * chunk; i < (part + 1) * chunk; ++i) bins(samples(i)) += 1;
      });
  Kokkos::Experimental::contribute(data.counts, data.scatter);
}

/// 32 keys a bin, in order, but for a tenth that belong to any bin.
struct NearlySorted {
  std::int64_t bins;

  KOKKOS_FUNCTION int operator()(std::int64_t i) const {
    const std::uint64_t bits = random_bits(i);
    return static_cast<int>(bits % 10 == 0 ? (bits >> 20U) % bins : i / 32);
  }
};

/// BinSort's cheapest operator: the key is the bin.
struct KeyIsBin {
  int bins;

  template <class Keys>
  KOKKOS_FUNCTION int bin(Keys& keys, int i) const {
    return keys(i);
  }
  KOKKOS_FUNCTION int max_bins() const { return bins; }
  template <class Keys, class A, class B>
  KOKKOS_FUNCTION bool operator()(Keys&, A&, B&) const {
    return false;
  }
};

struct Binnings : WholeData {
  explicit Binnings(std::int64_t size)
      : keys(generate<int>(size, NearlySorted{size / 32})),
        offsets(allocate<int>(size / 32 + 1)),
        order(allocate<int>(size)) {
    bytes = 8 * size;
  }
  void poison() override { spoil(order); }
  void prepare() override {
    // BinSort counts on from what its last run left, so each run gets a new one, made untimed.
    sorter = {Exec(), keys, KeyIsBin{static_cast<int>(offsets.size() - 1)}, false};
    used_sorter = false;
  }
  bool correct() override {
    if (used_sorter) Kokkos::deep_copy(order, sorter.get_permute_vector());
    const auto key = keys, index = order, start = offsets;
    const bool with_offsets = !used_sorter;
    const auto size = static_cast<std::int64_t>(keys.size());
    return sum_of(
               size, KOKKOS_LAMBDA(
                         std::int64_t i) { return random_bits(index(i)) - random_bits(i); }) == 0 &&
           holds_for_all(
               size, KOKKOS_LAMBDA(std::int64_t i) {
                 const int bin = key(index(i));
                 return (i == 0 || key(index(i - 1)) <= bin) &&
                        (!with_offsets || (start(bin) <= i && i < start(bin + 1)));
               });
  }

  Vector<int> keys;
  Vector<int> offsets;
  Vector<int> order;
  Kokkos::BinSort<Vector<int>, KeyIsBin, Vector<int>::device_type, int> sorter{Exec(), keys,
                                                                               KeyIsBin{1}, false};
  bool used_sorter = false;
};

const bool registered = [] {
  for (const bool skewed : {false, true}) {
    add<Histograms>(
        skewed ? "histogram_256_skewed" : "histogram_256_uniform", on_gpu ? 28 : 26,
        {{"kohort",
          [](Histograms& data) { Kohort::histogram(data.workspace, data.samples, data.counts); }},
#ifdef KOHORT_BENCH_CUB
         {"cub",
          [](Histograms& data) {
            with_cub_storage(data.storage, [&](void* storage, std::size_t& bytes) {
              cub::DeviceHistogram::HistogramEven(storage, bytes, data.samples.data(),
                                                  data.counts.data(), 257, Word{0}, Word{256},
                                                  static_cast<int>(data.samples.size()), stream());
            });
          }},
#endif
         {"kokkos", scatter_view}},
        skewed);
  }
  add<Binnings>(
      "bin_nearly_sorted", 25,
      {{"kohort",
        [](Binnings& data) { Kohort::bin(data.workspace, data.keys, data.offsets, data.order); }},
       {"kohort_stable",
        [](Binnings& data) {
          Kohort::stable_bin(data.workspace, data.keys, data.offsets, data.order);
        }},
       {"kokkos", [](Binnings& data) {
          data.sorter.create_permute_vector(Exec());
          data.used_sorter = true;
        }}});
  return true;
}();

}  // namespace Bench::whole_bins
