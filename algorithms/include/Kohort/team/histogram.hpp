// SPDX-License-Identifier: Apache-2.0
#pragma once

// Counting a View's items by a team.

#include <Kohort/team/impl/strategy.hpp>
#include <Kohort/tile/impl/counting.hpp>

namespace Kohort::inline KOHORT_MODE {

/// Sets `counts(bin)` to the number of items for which `bin_of(item)` gives that bin. The counts
/// belong to this team alone, and are fastest in scratch. `no_bin` is skipped, and any other bin
/// outside the View aborts. Needs no scratch.
template <Concepts::TeamCaller Caller, Concepts::Sequence In, Concepts::View Counts,
          class BinOf = Identity>
KOHORT_IMPL_FUNCTION void histogram(const Caller& caller, const In& in, const Counts& counts,
                                    const BinOf& bin_of = {}) {
  KOHORT_IMPL_EXPECT_INPUT(histogram, in);
  KOHORT_IMPL_EXPECT_OUTPUT(histogram, counts);
  KOHORT_IMPL_EXPECT_FUNCTION(histogram, bin_of, Impl::ItemOf<In>);
  using Backend = Impl::CallerBackend<Caller>;
  Impl::require_bins<Counts>();
  Impl::require_team_callable<Caller, BinOf, Impl::ItemOf<In>>();
  const auto source = Impl::team_input(caller, in);
  const auto bins = Impl::team_input(caller, counts);
  Impl::check_apart(source, Impl::length(in), bins, Impl::length(counts));
  Impl::with_strategy<false>(caller, [&](const auto& strategy) KOHORT_IMPL_INLINE_LAMBDA {
    const bool alone = !Backend::is_gpu && strategy.size() == 1;
    strategy.generate(Impl::length(counts), bins, [](std::int64_t) { return 0; });
    strategy.for_each(Impl::length(in), [&](std::int64_t i) {
      Impl::count_one<Backend>(counts, bin_of(Impl::read<Backend>(source, i)), alone);
    });
  });
}

/// @overload
template <Concepts::TeamCaller Caller, Concepts::Iterator Iterator, class... Rest>
KOHORT_IMPL_FUNCTION auto histogram(const Caller& caller, Iterator first, Iterator last,
                                    const Rest&... rest) {
  return Kohort::histogram(caller, Impl::range(first, last), rest...);
}

}  // namespace Kohort::inline KOHORT_MODE
