// SPDX-License-Identifier: Apache-2.0
// nvcc would otherwise drop the call, and the kernel would give wrong sums.

#include <Kohort/team/scan.hpp>
#include <functional>

void scan(Kokkos::View<int*> items) {
  using Policy = Kokkos::TeamPolicy<>;
  Kokkos::parallel_for(
      Policy(1, Kokkos::AUTO), KOKKOS_LAMBDA(const Policy::member_type& member) {
        // error: kohort_needs_a_function_callable_on_the_device
        Kohort::inclusive_scan(member, items, items, std::plus<int>());
      });
}
