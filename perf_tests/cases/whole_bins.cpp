// SPDX-License-Identifier: Apache-2.0
// Binning of a whole View.

#include <Kohort/device/bin.hpp>
#include <Kokkos_Sort.hpp>

#include "support/whole_data.hpp"

namespace Bench::whole_bins {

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
    // Its outputs are written once, or it alone would pay for their first touch.
    Kokkos::deep_copy(sorter.get_permute_vector(), 0);
    Kokkos::deep_copy(sorter.get_bin_offsets(), 0);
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
