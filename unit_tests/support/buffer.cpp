// SPDX-License-Identifier: Apache-2.0
#include "buffer.hpp"

#include <algorithm>

namespace Support {
namespace {

constexpr std::size_t guard_bytes = 256;
using HostBytes = Kokkos::View<char*, Kokkos::HostSpace, Kokkos::MemoryTraits<Kokkos::Unmanaged>>;

}  // namespace

Bytes::Bytes(const void* contents, std::size_t bytes, std::size_t skew, bool guard_end)
    : m_before(guard_bytes + skew),
      m_bytes(bytes),
      m_total(m_before + bytes + (guard_end ? guard_bytes : 0)),
      m_allocation(static_cast<char*>(MemorySpace().allocate(m_total))) {
  std::vector<char> image(m_total, static_cast<char>(poison_byte));
  if (contents != nullptr)
    std::copy_n(static_cast<const char*>(contents), bytes, image.data() + m_before);
  Kokkos::deep_copy(View<char>(m_allocation, m_total), HostBytes(image.data(), m_total));
}

Bytes::~Bytes() { MemorySpace().deallocate(m_allocation, m_total); }

void Bytes::read(void* contents) const {
  std::vector<char> image(m_total);
  Kokkos::deep_copy(HostBytes(image.data(), m_total), View<char>(m_allocation, m_total));
  const char* first = image.data() + m_before;
  const auto is_poison = [](char byte) { return byte == static_cast<char>(poison_byte); };
  EXPECT_TRUE(std::all_of(first - m_before, first, is_poison)) << "a write before the output";
  EXPECT_TRUE(std::all_of(first + m_bytes, first - m_before + m_total, is_poison))
      << "a write past the output";
  std::copy_n(first, m_bytes, static_cast<char*>(contents));
}

}  // namespace Support
