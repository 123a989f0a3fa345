// Counts numbers by their remainder, and scans the counts: one call in a kernel, one from the host.
#include <Kohort.hpp>
#include <cstdio>

int count_with_remainder_below_two(int limit) {
  const Kokkos::View<int*> counts("counts", 3);
  Kokkos::parallel_for(
      "count", limit, KOKKOS_LAMBDA(int i) { Kohort::atomic_add(&counts(i % 3), 1); });
  Kohort::exclusive_scan(Kokkos::DefaultExecutionSpace(), counts, counts, 0);
  return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), counts)(2);
}

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const int found = count_with_remainder_below_two(1000);
  std::printf("%s: %d\n", Kokkos::DefaultExecutionSpace::name(), found);
  return found == 667 ? 0 : 1;
}
