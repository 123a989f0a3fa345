// SPDX-License-Identifier: Apache-2.0
#pragma once

// A CPU thread's short wait for another.

#include <Kohort/backend/config.hpp>
#include <thread>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Condition>
void spin_until(const Condition& holds) {
  constexpr int busy_tries = 4096;
  for (int tries = 0; !holds();) {
    // The other thread may be waiting for this core.
    tries < busy_tries ? void(++tries) : std::this_thread::yield();
  }
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
