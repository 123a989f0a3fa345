#include <Kohort.hpp>
#include <cstdio>

int sum_of_threes(int count) {
  const Kokkos::View<int*> threes("threes", count);
  const Kokkos::View<int> total("total");
  Kokkos::deep_copy(threes, 3);
  Kokkos::parallel_for(
      "sum", count,
      KOKKOS_LAMBDA(int i) { Kohort::atomic_add(&total(), Kohort::ldg(&threes(i))); });
  int result = 0;
  Kokkos::deep_copy(result, total);
  return result;
}

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const int sum = sum_of_threes(1000);
  std::printf("sum %d\n", sum);
  return sum == 3000 ? 0 : 1;
}
