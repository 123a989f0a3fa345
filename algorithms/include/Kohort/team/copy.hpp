// SPDX-License-Identifier: Apache-2.0
#pragma once

// A copy by a team, with the signatures of Kokkos::Experimental.

#include <Kohort/team/impl/strategy.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

/// Two steps that overlap save a short row the set-up of a vector loop.
template <std::size_t Step>
KOHORT_IMPL_FUNCTION bool try_two_steps(char* to, const char* from, std::size_t bytes) {
  if (bytes < Step || bytes > 2 * Step) return false;
  copy_bytes(to, from, Step);
  copy_bytes(to + bytes - Step, from + bytes - Step, Step);
  return true;
}

/// One CPU thread's copy.
template <class Backend, class Source, class Destination>
KOHORT_IMPL_FUNCTION void copy_alone(std::int64_t count, const Source& source,
                                     const Destination& destination) {
  using T = typename Source::value_type;
  claim_if_short(destination, count);
  if constexpr (Holds<Source, T> && Holds<Destination, T> && moves_as_bytes<T>) {
    if (source.contiguous() && destination.contiguous()) {
      const auto* from = reinterpret_cast<const char*>(source.first);
      auto* to = reinterpret_cast<char*>(destination.first);
      const std::size_t bytes = count * sizeof(T);
      if (KOHORT_IMPL_RARELY(bytes >= short_output_bytes)) return copy_bytes(to, from, bytes);
      if (try_two_steps<32>(to, from, bytes) || try_two_steps<64>(to, from, bytes)) return;
    }
  }
  for (std::int64_t i = 0; i < count; ++i) write<Backend>(destination, i, read<Backend>(source, i));
}

}  // namespace Impl

/// Copies the items, and returns the end of the output, which must not overlap the input. Needs no
/// scratch.
template <Concepts::TeamCaller Caller, Concepts::Sequence In, Concepts::ViewOrIterator Out>
KOHORT_IMPL_FUNCTION auto copy(const Caller& caller, const In& in, const Out& out) {
  KOHORT_IMPL_EXPECT_INPUT(copy, in);
  KOHORT_IMPL_EXPECT_OUTPUT(copy, out);
  using Backend = Impl::CallerBackend<Caller>;
  return Impl::team_fill(caller, in, out,
                         [](const auto& strategy, std::int64_t count, const auto source,
                            const auto destination) KOHORT_IMPL_INLINE_LAMBDA {
                           if (!Backend::is_gpu && strategy.size() == 1)
                             return Impl::copy_alone<Backend>(count, source, destination);
                           strategy.generate(count, destination, [&](std::int64_t i) {
                             return Impl::read<Backend>(source, i);
                           });
                         });
}

/// @overload
template <Concepts::TeamCaller Caller, Concepts::Iterator Iterator, class... Rest>
KOHORT_IMPL_FUNCTION auto copy(const Caller& caller, Iterator first, Iterator last,
                               const Rest&... rest) {
  return Kohort::copy(caller, Impl::range(first, last), rest...);
}

}  // namespace Kohort::inline KOHORT_MODE
