// SPDX-License-Identifier: Apache-2.0
#pragma once

// Item-by-item writes by a team, with the signatures of Kokkos::Experimental. All threads call, get
// the end of the output, and see the results. The output must not overlap the input.

#include <Kohort/impl/engine.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

template <class Backend>
struct SameItem {
  template <class Source>
  KOHORT_FUNCTION auto operator()(const Source& source, std::int64_t i) const {
    return read<Backend>(source, i);
  }
};

/// Leaves one CPU thread's long copy to the C library, which knows the widest moves. False if it
/// cannot.
template <class Source, class Destination>
KOHORT_FUNCTION bool try_copy_bytes([[maybe_unused]] std::int64_t count,
                                    [[maybe_unused]] const Source& source,
                                    [[maybe_unused]] const Destination& destination) {
  using T = typename Source::value_type;
  if constexpr (Holds<Source, T> && Holds<Destination, T> && std::is_trivially_copyable_v<T>) {
    if (count * sizeof(T) < 8192 || !source.contiguous() || !destination.contiguous()) return false;
    copy_bytes(destination.first, source.first, count * sizeof(T));
    return true;
  } else {
    return false;
  }
}

/// Writes `function(source, i)` for each item i.
template <class Caller, class Items, class Output, class Function>
KOHORT_FUNCTION auto team_generate(const Caller& caller, const Items& items, const Output& output,
                                   const Function& function) {
  const std::int64_t count = length(items);
  const auto source = team_input(caller, items);
  const auto destination = team_place(caller, output, count);
  check_apart(source, count, destination, count);
  on_engine<false>(caller, [&](const auto& engine) KOHORT_INLINE_LAMBDA {
    using Backend = CallerBackend<Caller>;
    if constexpr (!Backend::is_gpu && std::is_same_v<Function, SameItem<Backend>>) {
      if (engine.size() == 1) {
        if (try_copy_bytes(count, source, destination)) return;
        // Not unrolled, which would cost a short row more than it gains.
        for (std::int64_t i = 0; i < count; ++i)
          write<Backend>(destination, i, read<Backend>(source, i));
        return;
      }
    }
    engine.generate(count, destination, [&](std::int64_t i) { return function(source, i); });
  });
  return iterator_at(output, count);
}

}  // namespace Impl

template <Impl::TeamCaller Caller, Impl::Sequence Items, Impl::Place Output>
KOHORT_FUNCTION auto copy(const Caller& caller, const Items& items, const Output& output) {
  return Impl::team_generate(caller, items, output, Impl::SameItem<Impl::CallerBackend<Caller>>{});
}

template <Impl::TeamCaller Caller, Impl::Sequence Items, Impl::Place Output, class Op = Minus>
KOHORT_FUNCTION auto adjacent_difference(const Caller& caller, const Items& items,
                                         const Output& output, const Op& op = {}) {
  using Backend = Impl::CallerBackend<Caller>;
  using Result = Impl::ItemOf<Output>;
  Impl::require_team_callable<Caller, Op, Impl::ItemOf<Items>, Impl::ItemOf<Items>>();
  return Impl::team_generate(caller, items, output, [&](const auto& source, std::int64_t i) {
    const auto item = Impl::read<Backend>(source, i);
    return i == 0 ? static_cast<Result>(item)
                  : static_cast<Result>(op(item, Impl::read<Backend>(source, i - 1)));
  });
}

KOHORT_IMPL_TEAM_ITERATOR_FORM(copy)
KOHORT_IMPL_TEAM_ITERATOR_FORM(adjacent_difference)

}  // namespace Kohort::inline KOHORT_MODE
