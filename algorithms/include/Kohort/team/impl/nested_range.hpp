// SPDX-License-Identifier: Apache-2.0
#pragma once

// Kokkos's nested ranges, known by the functions that make them and by their members.

#include <Kohort/subgroup.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Range>
struct RangeParts {};
template <template <class, class> class Template, class I, TeamMember M>
struct RangeParts<Template<I, M>> {
  using Index = I;
  using Member = M;
};

template <class Range>
using RangeMember = typename RangeParts<Range>::Member;
template <class Range>
using RangeIndex = typename RangeParts<Range>::Index;

template <class Range>
concept OverThreads =
    std::is_same_v<Range,
                   decltype(Kokkos::TeamThreadRange(std::declval<const RangeMember<Range>&>(),
                                                    RangeIndex<Range>(), RangeIndex<Range>()))>;

template <class Range>
concept OverLanes =
    std::is_same_v<Range,
                   decltype(Kokkos::ThreadVectorRange(std::declval<const RangeMember<Range>&>(),
                                                      RangeIndex<Range>(), RangeIndex<Range>()))>;

/// On a CPU, a team's range holds only the calling thread's stretch of the indices.
template <class Range>
concept HoldsOwnStretch = requires {
  Range::increment;
};

/// A GPU's vector range may keep no member. Such a back end asks the hardware for the vector
/// length, and the range itself can stand in.
template <class Range>
KOHORT_IMPL_FUNCTION const auto& member_in(const Range& range) {
  if constexpr (requires { range.member; }) {
    return range.member;
  } else if constexpr (requires { range.thread; }) {
    return range.thread;
  } else {
    return range;
  }
}

// These work modulo 2^64, so that no type of index overflows.

template <class Range>
KOHORT_IMPL_FUNCTION std::int64_t indices_in(const Range& range) {
  const auto count =
      static_cast<std::uint64_t>(range.end) - static_cast<std::uint64_t>(range.start);
  return range.start < range.end ? static_cast<std::int64_t>(count) : 0;
}

template <class Range>
KOHORT_IMPL_FUNCTION RangeIndex<Range> index_at(const Range& range, std::int64_t offset) {
  return static_cast<RangeIndex<Range>>(static_cast<std::uint64_t>(range.start) +
                                        static_cast<std::uint64_t>(offset));
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
