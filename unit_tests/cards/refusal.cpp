// SPDX-License-Identifier: Apache-2.0
// A real GPU that has no room for a kernel says so, as often as it is asked.

#include <Kohort/device/scan.hpp>

#include "support/limits.hpp"
#include "support/whole_views.hpp"

#ifdef KOKKOS_ENABLE_CUDA
namespace {

using namespace Support;

TEST(ThisCard, RefusesWhatItHasNoRoomForAndGoesOn) {
  const Input<int> ones(std::vector<int>(100000, 1));
  const Output<int> sums(100000);
  const auto scan = [&] { Kohort::exclusive_scan(MainSpace(), ones.view(), sums.view(), 0); };
  {
    auto tiny = Kohort::Impl::architectures[0];
    tiny.resident_scratch = 4096;
    const LoweredLimits limits(tiny);
    // Far more often than Kokkos has slots for scratch.
    for (int i = 0; i < 50; ++i) ASSERT_TRUE(throws_with(scan, "this GPU has room for teams of"));
  }
  scan();
  EXPECT_TRUE(same(sums.read(), indices(100000)));
}

}  // namespace
#endif
