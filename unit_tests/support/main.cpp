// SPDX-License-Identifier: Apache-2.0
#include <gtest/gtest.h>

#include <Kokkos_Core.hpp>
#include <cstdlib>

#include "limits.hpp"

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  // Enough for the largest host team that is tested, however few cores there are.
  const Kokkos::ScopeGuard kokkos(
      Kokkos::InitializationSettings().set_num_threads(7).set_disable_warnings(true));
#ifdef KOKKOS_ENABLE_CUDA
  // The limits are those of the row that KOHORT_TEST_CARD names, or of the one that Kokkos is for.
  namespace Impl = Kohort::Impl;
  const char* name = std::getenv("KOHORT_TEST_CARD");
  const int row = name == nullptr ? Impl::nvidia_architecture : Impl::architecture_index(name);
  if (name != nullptr && row == 0) Kokkos::abort("KOHORT_TEST_CARD names no NVIDIA card's row");
  if (row == Impl::unknown_architecture) return RUN_ALL_TESTS();
  const Support::LoweredLimits limits(Impl::architectures[row]);
#endif
  return RUN_ALL_TESTS();
}
