// SPDX-License-Identifier: Apache-2.0
#include "context.hpp"

namespace Emulator {

#ifdef EMULATOR_OWN_SWITCH

extern "C" void emulator_switch_stack(void** save, void* resume);

// Keeps the six registers that a callee must preserve on the stack that it leaves.
asm(R"(
  .pushsection .text
  .globl emulator_switch_stack
  .type emulator_switch_stack, @function
emulator_switch_stack:
  .irp register, rbx, rbp, r12, r13, r14, r15
  push %\register
  .endr
  mov %rsp, (%rdi)
  mov %rsi, %rsp
  .irp register, r15, r14, r13, r12, rbp, rbx
  pop %\register
  .endr
  ret
  .popsection
)");

void Context::start_at(void (*entry)(), char* stack, std::size_t bytes) {
  // From the top down: no return address for `entry`, `entry` itself, and the six registers.
  auto** top = reinterpret_cast<void**>(stack + bytes);
  top[-1] = nullptr;
  top[-2] = reinterpret_cast<void*>(entry);
  m_stack_pointer = top - 8;
}

void Context::switch_to(Context& other) {
  emulator_switch_stack(&m_stack_pointer, other.m_stack_pointer);
}

#else

void Context::start_at(void (*entry)(), char* stack, std::size_t bytes) {
  getcontext(&m_state);
  m_state.uc_stack = {stack, 0, bytes};
  m_state.uc_link = nullptr;
  makecontext(&m_state, entry, 0);
  // ASan would otherwise forget this stack's red zones at every switch.
  m_state.uc_stack = {};
}

void Context::switch_to(Context& other) { swapcontext(&m_state, &other.m_state); }

#endif

}  // namespace Emulator
