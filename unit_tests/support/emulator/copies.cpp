// SPDX-License-Identifier: Apache-2.0
#include "copies.hpp"

#include <cstring>

#include "machine.hpp"

namespace Emulator {

void ScratchCopies::start(void* destination, const void* source, std::size_t bytes) {
  std::memset(destination, poison, bytes);
  m_copies.push_back({destination, source, bytes});
}

void ScratchCopies::finish() {
  for (const Copy& copy : m_copies) std::memcpy(copy.destination, copy.source, copy.bytes);
  m_copies.clear();
}

void FencedScratch::fence() {
  if (++m_fences % m_threads != 0) return;
  m_seen.assign(m_scratch, m_scratch + m_bytes);
  m_is_settled = false;
}

const char* FencedScratch::objection(const char* first, std::size_t bytes) const {
  const auto offset =
      reinterpret_cast<std::uintptr_t>(first) - reinterpret_cast<std::uintptr_t>(m_scratch);
  if (offset > m_bytes || bytes > m_bytes - offset) return "a bulk store from outside scratch";
  if (!m_is_settled) return "a bulk store before every thread's fence and then a barrier";
  if (std::memcmp(first, m_seen.data() + offset, bytes) != 0) {
    return "a bulk store of scratch that was written after the fence";
  }
  return nullptr;
}

void BulkStores::start(char* destination, const char* source, std::size_t bytes) {
  m_stores.push_back({destination, {source, source + bytes}});
  std::memset(destination, poison, bytes);
}

void BulkStores::finish() const {
  for (const Store& store : m_stores) {
    std::memcpy(store.destination, store.bytes.data(), store.bytes.size());
  }
}

}  // namespace Emulator
