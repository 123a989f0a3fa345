// SPDX-License-Identifier: Apache-2.0
#include <gtest/gtest.h>

#include <Kokkos_Core.hpp>

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  // Enough for the largest host team that is tested, however few cores there are.
  const Kokkos::ScopeGuard kokkos(
      Kokkos::InitializationSettings().set_num_threads(7).set_disable_warnings(true));
  return RUN_ALL_TESTS();
}
