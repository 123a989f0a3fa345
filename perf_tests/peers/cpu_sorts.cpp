// SPDX-License-Identifier: Apache-2.0
#include "cpu_sorts.hpp"

#ifdef KOHORT_BENCH_IPS4O
#include <ips4o.hpp>

void Bench::ips4o_sort(std::uint32_t* keys, std::size_t count, int threads) {
  // A sorter keeps its buffers between runs, as a workspace does.
  static auto sorter = ips4o::parallel::make_sorter<std::uint32_t*>(threads);
  sorter(keys, keys + count);
}
#endif

#ifdef KOHORT_BENCH_VQSORT
#include <hwy/contrib/sort/vqsort.h>

void Bench::vqsort(std::uint32_t* keys, std::size_t count) {
  static const hwy::Sorter sorter;
  sorter(keys, count, hwy::SortAscending());
}
#endif
