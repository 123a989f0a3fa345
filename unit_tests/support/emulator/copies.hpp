// SPDX-License-Identifier: Apache-2.0
#pragma once

// Asynchronous copies. The hardware may write at any moment while one is under way, so here its
// destination is poisoned when it starts, and gets its bytes at the last moment allowed.

#include <cstddef>
#include <vector>

namespace Emulator {

/// One lane's copies to scratch.
class ScratchCopies {
 public:
  void start(void* destination, const void* source, std::size_t bytes);
  void finish();
  bool under_way() const { return !m_copies.empty(); }

 private:
  struct Copy {
    void* destination;
    const void* source;
    std::size_t bytes;
  };
  std::vector<Copy> m_copies;
};

/// A team's level-0 scratch as bulk stores see it: as it was when all threads had last fenced.
class FencedScratch {
 public:
  FencedScratch(const char* scratch, std::size_t bytes, int threads)
      : m_scratch(scratch), m_bytes(bytes), m_threads(threads) {}

  void fence();
  void after_barrier() { m_is_settled = m_fences != 0 && m_fences % m_threads == 0; }
  /// Why a bulk store may not read these bytes now; null if it may.
  const char* objection(const char* first, std::size_t bytes) const;

 private:
  const char* m_scratch;
  std::size_t m_bytes;
  int m_threads;
  int m_fences = 0;
  bool m_is_settled = false;
  std::vector<char> m_seen;
};

/// One launch's stores from scratch, which only later kernels may read.
class BulkStores {
 public:
  void start(char* destination, const char* source, std::size_t bytes);
  void finish() const;

 private:
  struct Store {
    char* destination;
    std::vector<char> bytes;
  };
  std::vector<Store> m_stores;
};

}  // namespace Emulator
