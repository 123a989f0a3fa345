// SPDX-License-Identifier: Apache-2.0
#include "cpu_sorts.hpp"

#include <map>

#ifdef KOHORT_BENCH_IPS4O
#include <ips4o.hpp>

template <class Key, class Compare>
void Bench::ips4o_sort(Key* keys, std::size_t count, int threads) {
  // A sorter keeps its buffers between runs, as a workspace does. Short inputs get fewer threads.
  if (ips4o::Config<>::numThreadsFor(keys, keys + count, threads) < 2) {
    static auto sorter = ips4o::make_sorter<Key*>(Compare{});
    return sorter(keys, keys + count);
  }
  static std::map<int, decltype(ips4o::parallel::make_sorter<Key*>(threads, Compare{}))> sorters;
  if (sorters.count(threads) == 0)
    sorters.emplace(threads, ips4o::parallel::make_sorter<Key*>(threads, Compare{}));
  sorters.at(threads)(keys, keys + count);
}

template void Bench::ips4o_sort(std::uint32_t*, std::size_t, int);
template void Bench::ips4o_sort(std::int64_t*, std::size_t, int);
template void Bench::ips4o_sort(double*, std::size_t, int);
template void Bench::ips4o_sort<double, Bench::UsersOrder>(double*, std::size_t, int);
#endif

#ifdef KOHORT_BENCH_TBB
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <execution>

template <class Key, class Compare>
void Bench::standard_sort(Key* keys, std::size_t count, int threads) {
  static std::map<int, tbb::task_arena> arenas;
  arenas.try_emplace(threads, threads).first->second.execute([&] {
    std::sort(std::execution::par_unseq, keys, keys + count, Compare{});
  });
}

template void Bench::standard_sort(std::uint32_t*, std::size_t, int);
template void Bench::standard_sort(std::int64_t*, std::size_t, int);
template void Bench::standard_sort(double*, std::size_t, int);
template void Bench::standard_sort<double, Bench::UsersOrder>(double*, std::size_t, int);
#endif

#ifdef KOHORT_BENCH_VQSORT
#include <hwy/contrib/sort/vqsort.h>

template <class Key>
void Bench::vqsort(Key* keys, std::size_t count) {
  thread_local const hwy::Sorter sorter;
  sorter(keys, count, hwy::SortAscending());
}

template void Bench::vqsort(std::uint32_t*, std::size_t);
template void Bench::vqsort(std::int64_t*, std::size_t);
template void Bench::vqsort(double*, std::size_t);
#endif
