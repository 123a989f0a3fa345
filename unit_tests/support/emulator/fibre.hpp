// SPDX-License-Identifier: Apache-2.0
#pragma once

// A stack of its own for each emulated lane.

#include "context.hpp"

#include <cstddef>

namespace Emulator {

class Fibre {
 public:
  Fibre();
  ~Fibre();
  Fibre(const Fibre&) = delete;
  Fibre& operator=(const Fibre&) = delete;

  /// Makes the next `resume` start `entry` afresh. `entry` must end in `leave`.
  void reset(void (*entry)());
  /// Runs the fibre until it calls `suspend` or `leave`.
  void resume();

  // Called on the fibre.
  static void started();
  void suspend();
  [[noreturn]] void leave();

 private:
  char* m_mapping;
  Context m_context{};
};

}  // namespace Emulator
