// SPDX-License-Identifier: Apache-2.0
#pragma once

// A copy by a team, with the signatures of Kokkos::Experimental. All threads call, get
// the end of the output, and see the results. The output must not overlap the input.

#include <Kohort/impl/engine.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

/// Two steps that overlap save a short row the set-up of a vector loop.
template <std::size_t Step>
KOHORT_FUNCTION bool try_two_steps(char* to, const char* from, std::size_t bytes) {
  if (bytes < Step || bytes > 2 * Step) return false;
  copy_bytes(to, from, Step);
  copy_bytes(to + bytes - Step, from + bytes - Step, Step);
  return true;
}

/// One CPU thread's copy.
template <class Backend, class Source, class Destination>
KOHORT_FUNCTION void copy_alone(std::int64_t count, const Source& source,
                                const Destination& destination) {
  using T = typename Source::value_type;
  claim_if_short(destination, count);
  if constexpr (Holds<Source, T> && Holds<Destination, T> && std::is_trivially_copyable_v<T>) {
    if (source.contiguous() && destination.contiguous()) {
      const auto* from = reinterpret_cast<const char*>(source.first);
      auto* to = reinterpret_cast<char*>(destination.first);
      const std::size_t bytes = count * sizeof(T);
      if (KOHORT_RARELY(bytes >= short_output_bytes)) return copy_bytes(to, from, bytes);
      if (try_two_steps<32>(to, from, bytes) || try_two_steps<64>(to, from, bytes)) return;
    }
  }
  for (std::int64_t i = 0; i < count; ++i) write<Backend>(destination, i, read<Backend>(source, i));
}

}  // namespace Impl

template <Impl::TeamCaller Caller, Impl::Sequence Items, Impl::Place Output>
KOHORT_FUNCTION auto copy(const Caller& caller, const Items& items, const Output& output) {
  using Backend = Impl::CallerBackend<Caller>;
  return Impl::team_fill(caller, items, output,
                         [](const auto& engine, std::int64_t count, const auto source,
                            const auto destination) KOHORT_INLINE_LAMBDA {
                           if (!Backend::is_gpu && engine.size() == 1)
                             return Impl::copy_alone<Backend>(count, source, destination);
                           engine.generate(count, destination, [&](std::int64_t i) {
                             return Impl::read<Backend>(source, i);
                           });
                         });
}

KOHORT_IMPL_TEAM_ITERATOR_FORM(copy)

}  // namespace Kohort::inline KOHORT_MODE
