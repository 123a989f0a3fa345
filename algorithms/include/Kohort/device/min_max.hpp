// SPDX-License-Identifier: Apache-2.0
#pragma once

// Extreme items of a whole View, with the signatures of Kokkos::Experimental. They return an
// iterator, the end if there are no items; with a workspace they leave the index.

#include <Kohort/device/reduce.hpp>

namespace Kohort::inline KOHORT_MODE {

/// The first smallest item.
template <Impl::AnyCall Call, Impl::Sequence Items, class Compare = Less>
auto min_element(const Call& call, const Items& items, const Compare& compare = {}) {
  using Pick = Impl::PickSmaller<Impl::Guarded<typename Call::Backend, Compare>>;
  const auto in = call.input("input", items);
  auto* result = call.template result<std::int64_t>();
  Impl::reduce_terms(call, in.count, in.cursor, Impl::NoValues{}, Impl::Locate{},
                     Impl::Partial<Located<Impl::ItemOf<Items>, std::int64_t>, Pick>(),
                     Pick{{compare}}, Impl::DeliverPosition{result});
  return call.finish(result, [&](std::int64_t index) { return Impl::iterator_at(items, index); });
}

/// The first largest item.
template <Impl::AnyCall Call, Impl::Sequence Items, class Compare = Less>
auto max_element(const Call& call, const Items& items, const Compare& compare = {}) {
  using Checked = Impl::Guarded<typename Call::Backend, Compare>;
  return Kohort::min_element(call, items, Impl::Reversed<Checked>{{compare}});
}

KOHORT_IMPL_DEVICE_FORMS(min_element)
KOHORT_IMPL_DEVICE_FORMS(max_element)

}  // namespace Kohort::inline KOHORT_MODE
