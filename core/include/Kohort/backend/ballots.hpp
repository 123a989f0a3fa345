// SPDX-License-Identifier: Apache-2.0
#pragma once

// Matches made of ballots, for hardware that has no instruction for them.

#include <Kohort/backend/config.hpp>
#include <Kokkos_BitManipulation.hpp>
#include <cstdint>

namespace Kohort::inline KOHORT_MODE::Impl {

/// The lanes of `mask` whose `flag` is the caller's.
template <class Backend>
KOHORT_IMPL_FUNCTION typename Backend::Mask lanes_with_flag(typename Backend::Mask mask,
                                                            bool flag) {
  const auto flagged = Backend::ballot(mask, flag);
  return flag ? flagged : mask & ~flagged;
}

/// The bits in which `word` differs from that of the mask's first lane.
template <class Backend>
KOHORT_IMPL_FUNCTION std::uint32_t unlike_first(typename Backend::Mask mask, std::uint32_t word) {
  return word ^ Backend::shuffle(mask, word, Kokkos::Experimental::countr_zero_builtin(mask));
}

/// Takes a ballot for each bit up to the highest in which any lanes differ.
template <class Backend>
KOHORT_IMPL_FUNCTION typename Backend::Mask match_by_ballots(typename Backend::Mask mask,
                                                             std::uint32_t word) {
  constexpr unsigned bits_at_a_time = 4;
  auto peers = mask;
  KOHORT_IMPL_NO_UNROLL
  for (std::uint32_t rest = unlike_first<Backend>(mask, word);
       Backend::ballot(mask, rest != 0) != 0; rest >>= bits_at_a_time) {
    KOHORT_IMPL_UNROLL
    for (unsigned bit = 0; bit < bits_at_a_time; ++bit)
      peers &= lanes_with_flag<Backend>(mask, (rest >> bit & 1U) != 0);
  }
  return peers;
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
