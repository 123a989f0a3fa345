// SPDX-License-Identifier: Apache-2.0
#pragma once

// Under CUDA and HIP, a source file's first launch copies the addresses of Kokkos's atomic locks to
// the device, which breaks a stream's recording. The linker picks the file that launches a given
// kernel, so every file that could do so is listed here, and all copy before a recording.

#include <Kohort/backend/config.hpp>
#include <mutex>
#include <vector>

#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)
// A recording may call into files of any mode.
namespace Kohort::ImplOfAllModes {

/// A file's entry in the list, until its library is unloaded.
class LockAddresses {
 public:
  explicit LockAddresses(void (*copy)()) : m_copy(copy) {
    const std::lock_guard lock(list().mutex);
    list().files.push_back(this);
  }
  LockAddresses(const LockAddresses&) = delete;
  LockAddresses& operator=(const LockAddresses&) = delete;
  ~LockAddresses() {
    const std::lock_guard lock(list().mutex);
    std::erase(list().files, this);
  }

  static void copy_all() {
    const std::lock_guard lock(list().mutex);
    for (const LockAddresses* file : list().files) file->m_copy();
  }

 private:
  struct List {
    std::mutex mutex;
    std::vector<const LockAddresses*> files;
  };
  static List& list() {
    static List all;
    return all;
  }

  void (*m_copy)();
};

#ifdef KOKKOS_ENABLE_CUDA
static const LockAddresses of_this_file(desul::ensure_cuda_lock_arrays_on_device);
#else
static const LockAddresses of_this_file(desul::ensure_hip_lock_arrays_on_device);
#endif

}  // namespace Kohort::ImplOfAllModes
#endif

namespace Kohort::inline KOHORT_MODE::Impl {

/// Each file copies only once.
inline void copy_lock_addresses() {
#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)
  ImplOfAllModes::LockAddresses::copy_all();
#endif
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
