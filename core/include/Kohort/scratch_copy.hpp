// SPDX-License-Identifier: Apache-2.0
#pragma once

// A cooperative copy into scratch.

#include <Kohort/impl/cursor.hpp>
#include <Kohort/scratch.hpp>
#include <Kohort/subgroup.hpp>
#include <Kohort/tile.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

/// This thread's part of a team's copy of `count` items between ranges that do not overlap.
template <class Backend, class Source, class Destination>
KOHORT_IMPL_FUNCTION void copy_share(int thread, int threads, const Source& source,
                                     std::int64_t count, const Destination& destination) {
  using T = typename Source::value_type;
  if constexpr (!Backend::is_gpu) {
    const std::int64_t last = count * (thread + 1) / threads;
    for (std::int64_t i = count * thread / threads; i < last; ++i) {
      write<Backend>(destination, i, read<Backend>(source, i));
    }
  } else {
    std::int64_t done = 0;
    if constexpr (Source::in_memory && Destination::in_memory && moves_as_bytes<T> &&
                  std::is_same_v<T, typename Destination::value_type>) {
      if (source.contiguous() && destination.contiguous() &&
          is_aligned(source.first, widest_access) && is_aligned(destination.first, widest_access)) {
        constexpr int period = widest_access / access_dividing(sizeof(T));
        done = count / period * period;
        const auto accesses = static_cast<std::int64_t>(done * sizeof(T) / widest_access);
        const auto* from = reinterpret_cast<const Access<widest_access>*>(source.first);
        auto* to = reinterpret_cast<Access<widest_access>*>(destination.first);
        for (std::int64_t i = thread; i < accesses; i += threads) {
          Backend::template store<Cache::normal>(to + i,
                                                 Backend::template load<Cache::normal>(from + i));
        }
      }
    }
    for (std::int64_t i = done + thread; i < count; i += threads) {
      write<Backend>(destination, i, read<Backend>(source, i));
    }
  }
}

}  // namespace Impl

/// Copies the items at `span` of a rank-1 View, pointer or iterator to the start of the View
/// `scratch`, converting them. All threads call. The team synchronises before and after. Aborts if
/// the items do not fit.
template <Impl::TeamMember Member, class Source, Impl::AnyView Scratch>
KOHORT_IMPL_FUNCTION void copy_to_scratch(const Member& member, const Source& source,
                                          const Span& span, const Scratch& scratch) {
  using Backend = Impl::BackendOf<Member>;
  if (span.count < 0 || static_cast<std::size_t>(span.count) > scratch.extent(0)) {
    KOHORT_IMPL_FAIL("Kohort::copy_to_scratch: {} items do not fit a View of {}", span.count,
                     static_cast<std::int64_t>(scratch.extent(0)));
  }
  Impl::check_range(source, span.offset, span.count);
  const auto from = Impl::cursor<Backend>(source) + (span.count == 0 ? 0 : span.offset);
  const auto to = Impl::cursor<Backend>(scratch);
  KOHORT_IMPL_CHECK(!Impl::ranges_overlap(from, span.count, to, span.count),
                    "Kohort::copy_to_scratch: the source and the destination overlap");
  Backend::barrier(member);
  Backend::once_per_thread(member, [&] {
    Impl::copy_share<Backend>(Backend::thread_rank(member), Backend::thread_count(member), from,
                              span.count, to);
  });
  Backend::barrier(member);
}

/// The same for a whole View.
template <Impl::TeamMember Member, class Source, Impl::AnyView Scratch>
KOHORT_IMPL_FUNCTION void copy_to_scratch(const Member& member, const Source& source,
                                          const Scratch& scratch) {
  const auto length = static_cast<std::int64_t>(source.extent(0));
  if (length > static_cast<std::int64_t>(scratch.extent(0))) {
    KOHORT_IMPL_FAIL("Kohort::copy_to_scratch: {} items do not fit a View of {}", length,
                     static_cast<std::int64_t>(scratch.extent(0)));
  }
  copy_to_scratch(member, source, Span{0, static_cast<int>(length)}, scratch);
}

}  // namespace Kohort::inline KOHORT_MODE
