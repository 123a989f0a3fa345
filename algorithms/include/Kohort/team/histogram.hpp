// SPDX-License-Identifier: Apache-2.0
#pragma once

// Counting a View's items by a team.

#include <Kohort/impl/counting.hpp>
#include <Kohort/impl/engine.hpp>

namespace Kohort::inline KOHORT_MODE {

/// Sets `counts(bin)` to the number of items for which `bin_of(item)` gives that bin. The counts
/// belong to this team alone, and are fastest in scratch. All threads call, and see the results.
/// `no_bin` is skipped, and any other bin outside the View aborts.
template <Impl::TeamCaller Caller, Impl::Sequence Items, Impl::AnyView Counts,
          class BinOf = Identity>
KOHORT_FUNCTION void histogram(const Caller& caller, const Items& items, const Counts& counts,
                               const BinOf& bin_of = {}) {
  using Backend = Impl::CallerBackend<Caller>;
  Impl::require_bins<Counts>();
  Impl::require_team_callable<Caller, BinOf, Impl::ItemOf<Items>>();
  const auto source = Impl::team_input(caller, items);
  const auto bins = Impl::team_input(caller, counts);
  Impl::check_apart(source, Impl::length(items), bins, Impl::length(counts));
  Impl::on_engine<false>(caller, [&](const auto& engine) KOHORT_INLINE_LAMBDA {
    const bool alone = !Backend::is_gpu && engine.size() == 1;
    engine.generate(Impl::length(counts), bins, [](std::int64_t) { return 0; });
    engine.for_each(Impl::length(items), [&](std::int64_t i) {
      Impl::count_one<Backend>(counts, bin_of(Impl::read<Backend>(source, i)), alone);
    });
  });
}

KOHORT_IMPL_TEAM_ITERATOR_FORM(histogram)

}  // namespace Kohort::inline KOHORT_MODE
