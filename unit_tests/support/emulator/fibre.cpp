// SPDX-License-Identifier: Apache-2.0
#include "fibre.hpp"

#include <sys/mman.h>

#include <cstdint>
#include <cstdlib>
#include <new>

#if defined(__SANITIZE_ADDRESS__)
#define EMULATOR_ASAN
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define EMULATOR_ASAN
#endif
#endif

#ifdef EMULATOR_ASAN
#include <sanitizer/asan_interface.h>
#include <sanitizer/common_interface_defs.h>
#else
#define __sanitizer_start_switch_fiber(save, bottom, size) ((void)(save))   // NOLINT
#define __sanitizer_finish_switch_fiber(save, bottom, size) ((void)(save))  // NOLINT
#define ASAN_UNPOISON_MEMORY_REGION(address, size)
#endif

namespace Emulator {
namespace {

constexpr std::size_t guard_bytes = 65536;
constexpr std::size_t stack_bytes = 262144;

Context scheduler_context;
[[maybe_unused]] const void* scheduler_stack = nullptr;
[[maybe_unused]] std::size_t scheduler_stack_bytes = 0;

}  // namespace

Fibre::Fibre()
    : m_mapping(static_cast<char*>(mmap(nullptr, guard_bytes + stack_bytes, PROT_READ | PROT_WRITE,
                                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0))) {
  if (m_mapping == MAP_FAILED || mprotect(m_mapping, guard_bytes, PROT_NONE) != 0) {  // NOLINT
    throw std::bad_alloc();
  }
}

Fibre::~Fibre() { munmap(m_mapping, guard_bytes + stack_bytes); }

void Fibre::reset(void (*entry)()) {
  ASAN_UNPOISON_MEMORY_REGION(m_mapping + guard_bytes, stack_bytes);
  // Stacks that all began on a page boundary would compete for the same few cache sets.
  const std::size_t stagger = reinterpret_cast<std::uintptr_t>(m_mapping) / guard_bytes % 251 * 64;
  m_context.start_at(entry, m_mapping + guard_bytes, stack_bytes - stagger);
}

void Fibre::resume() {
  void* saved = nullptr;
  __sanitizer_start_switch_fiber(&saved, m_mapping + guard_bytes, stack_bytes);
  scheduler_context.switch_to(m_context);
  __sanitizer_finish_switch_fiber(saved, nullptr, nullptr);
}

void Fibre::started() {
  __sanitizer_finish_switch_fiber(nullptr, &scheduler_stack, &scheduler_stack_bytes);
}

void Fibre::suspend() {
  void* saved = nullptr;
  __sanitizer_start_switch_fiber(&saved, scheduler_stack, scheduler_stack_bytes);
  m_context.switch_to(scheduler_context);
  __sanitizer_finish_switch_fiber(saved, nullptr, nullptr);
}

void Fibre::leave() {
  __sanitizer_start_switch_fiber(nullptr, scheduler_stack, scheduler_stack_bytes);
  m_context.switch_to(scheduler_context);
  std::abort();
}

}  // namespace Emulator
