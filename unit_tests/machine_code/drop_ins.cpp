// SPDX-License-Identifier: Apache-2.0
// Drop-ins in kernels without launch bounds, which must still launch with 1,024 threads.

#include <Kohort.hpp>

using Policy = Kokkos::TeamPolicy<>;
using InScratch = Kokkos::View<char*, Kokkos::DefaultExecutionSpace::scratch_memory_space>;

struct IsPositive {
  template <class T>
  KOKKOS_FUNCTION bool operator()(T item) const {
    return item > 0;
  }
};

#define KERNEL(name, call)                                                                        \
  template <class T>                                                                              \
  struct name {                                                                                   \
    T* data;                                                                                      \
    double* more;                                                                                 \
    int count;                                                                                    \
    KOKKOS_FUNCTION void operator()(const Policy::member_type& m) const {                         \
      const std::int64_t first = std::int64_t{3} * count * m.league_rank();                       \
      [[maybe_unused]] const Kokkos::View<T*> a(data + first, count), b(a.data() + count, count), \
          c(b.data() + count, count);                                                             \
      [[maybe_unused]] const Kokkos::View<double*> values(more + first, count);                   \
      call;                                                                                       \
    }                                                                                             \
  };                                                                                              \
  void launch(const name<int>& ints, const name<double>& doubles) {                               \
    Kokkos::parallel_for(Policy(1, Kokkos::AUTO), ints);                                          \
    Kokkos::parallel_for(Policy(1, Kokkos::AUTO), doubles);                                       \
  }

KERNEL(Reduce, b(0) = Kohort::reduce(m, a, T{0}, Kohort::Max{}))
KERNEL(MinMax, const auto found = Kohort::minmax_element(m, a); b(0) = *found.first + *found.second)
KERNEL(Sum, b(0) = Kohort::reproducible_sum(m, a))
KERNEL(Scan, Kohort::inclusive_scan(m, a, b))
KERNEL(MaxScan, Kohort::exclusive_scan(m, a, b, T{0}, Kohort::Max{}))
KERNEL(Partition, Kohort::partition_copy(m, a, b, c, IsPositive{}))
KERNEL(Unique, Kohort::unique_copy(m, a, b))
KERNEL(ByKey, Kohort::reduce_by_key(m, a, values, b, c))
KERNEL(Sort, Kohort::sort_team(m, a))
KERNEL(SortPairs, Kohort::sort_by_key_team(m, a, values))
KERNEL(SortInThread, Kohort::sort_by_key_thread(m, a, values))
KERNEL(Stable, Kohort::stable_sort_team(m, a, b))
KERNEL(StableInScratch, Kohort::stable_sort_team(m, a, InScratch(m.team_scratch(0), 9 * count)))
KERNEL(StablePairs, Kohort::stable_sort_by_key_team(m, a, values, b))
