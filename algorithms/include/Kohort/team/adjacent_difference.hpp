// SPDX-License-Identifier: Apache-2.0
#pragma once

// Differences of neighbours by a team, with the signatures of Kokkos::Experimental.

#include <Kohort/team/impl/strategy.hpp>

namespace Kohort::inline KOHORT_MODE {

/// Sets `out(0)` to `in(0)` and each later `out(i)` to `op(in(i), in(i - 1))`, and returns the end
/// of the output. The output must not overlap the input. Needs no scratch.
template <Concepts::TeamCaller Caller, Concepts::Sequence In, Concepts::ViewOrIterator Out,
          class Op = Minus>
KOHORT_IMPL_FUNCTION auto adjacent_difference(const Caller& caller, const In& in, const Out& out,
                                              const Op& op = {}) {
  KOHORT_IMPL_EXPECT_INPUT(adjacent_difference, in);
  KOHORT_IMPL_EXPECT_OUTPUT(adjacent_difference, out);
  KOHORT_IMPL_EXPECT_FUNCTION(adjacent_difference, op, Impl::ItemOf<In>, Impl::ItemOf<In>);
  using Backend = Impl::CallerBackend<Caller>;
  using Result = Impl::ItemOr<Out, Impl::ItemOf<In>>;
  const auto& difference = Impl::team_callable<Caller, Impl::ItemOf<In>, Impl::ItemOf<In>>(op);
  return Impl::team_generate(caller, in, out, [&](const auto& source, std::int64_t i) {
    const auto item = Impl::read<Backend>(source, i);
    return i == 0 ? static_cast<Result>(item)
                  : static_cast<Result>(difference(item, Impl::read<Backend>(source, i - 1)));
  });
}

/// @overload
template <Concepts::TeamCaller Caller, Concepts::Iterator Iterator, class... Rest>
KOHORT_IMPL_FUNCTION auto adjacent_difference(const Caller& caller, Iterator first, Iterator last,
                                              const Rest&... rest) {
  return Kohort::adjacent_difference(caller, Impl::range(first, last), rest...);
}

}  // namespace Kohort::inline KOHORT_MODE
