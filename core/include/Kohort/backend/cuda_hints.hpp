// SPDX-License-Identifier: Apache-2.0
#pragma once

// Loads and stores with cache hints on CUDA. Clang lacks most of nvcc's functions for them.

#include <Kohort/backend/access.hpp>

#ifdef __CUDA_ARCH__
namespace Kohort::inline KOHORT_MODE::Impl {

// `access` takes the instruction's suffix, its registers, its address and the operands.
#define KOHORT_IMPL_BY_SIZE(access, hint, constraint)                                            \
  if constexpr (Bytes == 1) {                                                                    \
    access(hint ".u8", "%0", "%1", constraint(parts[0]));                                        \
  } else if constexpr (Bytes == 2) {                                                             \
    access(hint ".u16", "%0", "%1", constraint(parts[0]));                                       \
  } else if constexpr (Bytes == 4) {                                                             \
    access(hint ".u32", "%0", "%1", constraint(parts[0]));                                       \
  } else if constexpr (Bytes == 8) {                                                             \
    access(hint ".v2.u32", "{%0, %1}", "%2", constraint(parts[0]), constraint(parts[1]));        \
  } else {                                                                                       \
    access(hint ".v4.u32", "{%0, %1, %2, %3}", "%4", constraint(parts[0]), constraint(parts[1]), \
           constraint(parts[2]), constraint(parts[3]));                                          \
  }
#define KOHORT_IMPL_LOAD(form, registers, at, ...)          \
  asm volatile("ld.global" form " " registers ", [" at "];" \
               : __VA_ARGS__                                \
               : "l"(address)                               \
               : "memor"                                    \
                 "y")
#define KOHORT_IMPL_STORE(form, registers, at, ...)         \
  asm volatile("st.global" form " [" at "], " registers ";" \
               :                                            \
               : __VA_ARGS__, "l"(address)                  \
               : "memory")

template <Cache Hint, int Bytes>
KOHORT_IMPL_FUNCTION Access<Bytes> hinted_load(const Access<Bytes>* address) {
  Access<Bytes> access;
  if constexpr (Hint == Cache::read_only) {
    using Builtin =
        std::conditional_t<Bytes == 16, uint4,
                           std::conditional_t<Bytes == 8, uint2, typename Access<Bytes>::Part>>;
    const Builtin bits = __ldg(reinterpret_cast<const Builtin*>(address));
    memcpy(&access, &bits, Bytes);
  } else {
    std::uint32_t parts[(Bytes + 3) / 4];
    if constexpr (Hint == Cache::streaming) {
      KOHORT_IMPL_BY_SIZE(KOHORT_IMPL_LOAD, ".cs", "=r")
    } else {
      KOHORT_IMPL_BY_SIZE(KOHORT_IMPL_LOAD, ".cg", "=r")
    }
    memcpy(&access, parts, Bytes);
  }
  return access;
}

template <Cache Hint, int Bytes>
KOHORT_IMPL_FUNCTION void hinted_store(Access<Bytes>* address, const Access<Bytes>& access) {
  std::uint32_t parts[(Bytes + 3) / 4] = {};
  memcpy(parts, &access, Bytes);
  if constexpr (Hint == Cache::streaming) {
    KOHORT_IMPL_BY_SIZE(KOHORT_IMPL_STORE, ".cs", "r")
  } else {
    KOHORT_IMPL_BY_SIZE(KOHORT_IMPL_STORE, ".cg", "r")
  }
}

#undef KOHORT_IMPL_BY_SIZE
#undef KOHORT_IMPL_LOAD
#undef KOHORT_IMPL_STORE

}  // namespace Kohort::inline KOHORT_MODE::Impl
#endif
