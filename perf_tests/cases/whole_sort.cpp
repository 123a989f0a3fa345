// SPDX-License-Identifier: Apache-2.0
// Radix sorts of a whole View.

#include <Kohort/device/sort.hpp>
#include <Kokkos_Sort.hpp>

#include "peers/cpu_sorts.hpp"
#include "support/multi_pass.hpp"
#include "support/whole_sorts.hpp"
#ifdef KOHORT_BENCH_CUB
#include <cub/device/device_radix_sort.cuh>
#endif

namespace Bench::whole_sort {

using Case = Sorts<std::uint32_t, std::uint32_t>;

#ifndef KOHORT_BENCH_GPU
/// On a CPU, Kokkos::sort and sort_by_key run std::sort on one thread. BinSort uses them all. It is
/// told the keys' range, and gets bins of a few keys, which suits keys as even as these.
void bin_sort(Case& data) {
  using Keys = Vector<std::uint32_t>;
  const Kokkos::BinOp1D<Keys> bin_of(static_cast<int>(data.keys.size() / 8), 0, ~std::uint32_t{0});
  Kokkos::BinSort<Keys, Kokkos::BinOp1D<Keys>, Keys::device_type, int> sorter(Exec(), data.keys,
                                                                              bin_of, true);
  sorter.create_permute_vector(Exec());
  sorter.sort(Exec(), data.keys);
  if (data.values.size() != 0) sorter.sort(Exec(), data.values);
}
#endif

const bool registered = [] {
  add<Case>(
      "sort_u32", on_gpu ? 26 : 24,
      {{"kohort", [](Case& data) { Kohort::sort(data.workspace, data.keys); }},
#ifdef KOHORT_BENCH_CUB
       {"cub",
        [](Case& data) {
          data.with_cub_buffers([&](void* storage, std::size_t& bytes, auto& keys, auto&) {
            cub::DeviceRadixSort::SortKeys(storage, bytes, keys, static_cast<int>(data.keys.size()),
                                           0, 32, stream());
          });
        }},
#endif
#ifdef KOHORT_BENCH_VENDOR
       {vendor::name, vendor::sort<Case>},
#endif
#ifdef KOHORT_BENCH_IPS4O
       {"ips4o",
        [](Case& data) { ips4o_sort(data.keys.data(), data.keys.size(), Exec().concurrency()); }},
#endif
#ifdef KOHORT_BENCH_VQSORT
       {"vqsort", [](Case& data) { vqsort(data.keys.data(), data.keys.size()); }},
#endif
#ifdef KOHORT_BENCH_GPU
       {"kohort_multi_pass", [](Case& data) { multi_pass::sort(data.keys); }},
#else
       {"binsort", bin_sort},
#endif
       {"kokkos", [](Case& data) { Kokkos::sort(Exec(), data.keys); }}},
      false);
  add<Case>(
      "sort_by_key_u32", on_gpu ? 26 : 24,
      {{"kohort", [](Case& data) { Kohort::sort_by_key(data.workspace, data.keys, data.values); }},
#ifdef KOHORT_BENCH_CUB
       {"cub",
        [](Case& data) {
          data.with_cub_buffers([&](void* storage, std::size_t& bytes, auto& keys, auto& values) {
            cub::DeviceRadixSort::SortPairs(storage, bytes, keys, values,
                                            static_cast<int>(data.keys.size()), 0, 32, stream());
          });
        }},
#endif
#ifdef KOHORT_BENCH_VENDOR
       {vendor::name, vendor::sort<Case>},
#endif
#ifdef KOHORT_BENCH_GPU
       {"kohort_multi_pass", [](Case& data) { multi_pass::sort_by_key(data.keys, data.values); }},
#else
       {"binsort", bin_sort},
#endif
       {"kokkos",
        [](Case& data) { Kokkos::Experimental::sort_by_key(Exec(), data.keys, data.values); }}},
      true);
  return true;
}();

}  // namespace Bench::whole_sort
