// SPDX-License-Identifier: Apache-2.0
// Sorts within the rows of a View.

#include <Kohort/device/segmented_sort.hpp>
#include <cmath>

#include "support/vector.hpp"
#include "support/whole_sorts.hpp"
#ifdef KOHORT_BENCH_CUB
#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>
#endif
#ifdef KOHORT_BENCH_KOKKOS_KERNELS
#include <KokkosSparse_SortCrs.hpp>
#endif

namespace Bench::whole_rows {

/// From 0 to 10^6: the share of rows with at least L items is 1 / (L + 1).
int power_law_length(std::size_t row) {
  const double share = static_cast<double>(1 + random_bits(row) % (1U << 30U)) / (1U << 30U);
  return static_cast<int>(std::min(1 / share - 1, 1e6));
}

struct Case : Sorts<int, double> {
  /// A length of 0 stands for the power law.
  Case(std::int64_t size, int length) : Sorts(size, true) {
    std::vector<int> starts{0};
    std::vector<int> row_of_item;
    while (starts.back() < size) {
      const int end = starts.back() + (length != 0 ? length : power_law_length(starts.size()));
      starts.push_back(std::min(end, static_cast<int>(size)));
      row_of_item.resize(starts.back(), static_cast<int>(starts.size()));
    }
    offsets = example::uploaded<Exec>("offsets", starts);
    rows = example::uploaded<Exec>("rows", row_of_item);
  }

  Vector<int> offsets;
};

const bool registered = [] {
  for (const int length : {32, 256, 0}) {
    add<Case>("segmented_sort_" + (length != 0 ? std::to_string(length) : "powerlaw"), 25,
              {
                  {"kohort",
                   [](Case& data) {
                     Kohort::segmented_sort_by_key(data.workspace, data.offsets, data.keys,
                                                   data.values);
                   }},
#ifdef KOHORT_BENCH_CUB
                  {"cub",
                   [](Case& data) {
                     data.with_cub_buffers(
                         [&](void* storage, std::size_t& bytes, auto& keys, auto& values) {
                           cub::DeviceSegmentedSort::SortPairs(
                               storage, bytes, keys, values, static_cast<int>(data.keys.size()),
                               static_cast<int>(data.offsets.size() - 1), data.offsets.data(),
                               data.offsets.data() + 1, stream());
                         });
                   }},
                  {"cub_radix",
                   [](Case& data) {
                     data.with_cub_buffers(
                         [&](void* storage, std::size_t& bytes, auto& keys, auto& values) {
                           cub::DeviceSegmentedRadixSort::SortPairs(
                               storage, bytes, keys, values, static_cast<int>(data.keys.size()),
                               static_cast<int>(data.offsets.size() - 1), data.offsets.data(),
                               data.offsets.data() + 1, 0, 32, stream());
                         });
                   }},
#endif
#ifdef KOHORT_BENCH_KOKKOS_KERNELS
                  {"kokkoskernels",
                   [](Case& data) {
                     KokkosSparse::sort_crs_matrix(Exec(), data.offsets, data.keys, data.values);
                   }},
#endif
              },
              length);
  }
  return true;
}();

}  // namespace Bench::whole_rows
