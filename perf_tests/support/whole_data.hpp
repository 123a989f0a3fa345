// SPDX-License-Identifier: Apache-2.0
#pragma once

// What the cases of whole-View algorithms share.

#include <Kohort/device/workspace.hpp>
#include <utility>

#include "peers/cub.hpp"
#include "peers/vendor.hpp"

namespace Bench {

/// Each library's temporary memory, which grows in the first, untimed, run.
struct WholeData : Data {
  Kohort::Workspace<Exec> workspace;
  PeerStorage storage;
  Vector<std::int64_t> count{"count", 1};

  auto result() const { return Kokkos::subview(count, 0); }
  void collect() override {
    if (const auto deliver = std::exchange(storage.delivery, {})) deliver();
  }
};

/// The sizes of the sweeps, whose cases are named `sizes_ALGORITHM`.
inline std::vector<int> sweep_log2_sizes(int largest) {
  std::vector<int> sizes;
  for (int size = 10; size <= largest; size += 2) sizes.push_back(size);
  return sizes;
}

}  // namespace Bench
