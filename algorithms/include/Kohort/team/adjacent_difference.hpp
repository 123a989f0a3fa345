// SPDX-License-Identifier: Apache-2.0
#pragma once

// Differences of neighbours by a team, with the signatures of Kokkos::Experimental. All threads
// call, get the end of the output, and see the results. The output must not overlap the input.

#include <Kohort/impl/engine.hpp>

namespace Kohort::inline KOHORT_MODE {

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

KOHORT_IMPL_TEAM_ITERATOR_FORM(adjacent_difference)

}  // namespace Kohort::inline KOHORT_MODE
