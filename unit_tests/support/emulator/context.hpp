// SPDX-License-Identifier: Apache-2.0
#pragma once

// Switching between stacks. swapcontext makes a system call each time, which would be most of the
// emulator's work, so x86-64 has a switch of its own.

#include <cstddef>

#if defined(__x86_64__) && defined(__ELF__)
#define EMULATOR_OWN_SWITCH
#else
#include <ucontext.h>
#endif

namespace Emulator {

class Context {
 public:
  /// The next switch to this context calls `entry`, which must not return.
  void start_at(void (*entry)(), char* stack, std::size_t bytes);
  /// Saves the running code here, and goes on with `other`.
  void switch_to(Context& other);

 private:
#ifdef EMULATOR_OWN_SWITCH
  void* m_stack_pointer = nullptr;
#else
  ucontext_t m_state{};
#endif
};

}  // namespace Emulator
