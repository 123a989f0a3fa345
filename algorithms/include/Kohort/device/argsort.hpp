// SPDX-License-Identifier: Apache-2.0
#pragma once

// The order in which a sort would put a sequence.

#include <Kohort/device/impl/index_output.hpp>
#include <Kohort/device/sort.hpp>

namespace Kohort::inline KOHORT_MODE {

/// Sets `order(i)` to the index of the key that `sort` would put at position i, and leaves the keys
/// as they are. Each key is read once. It throws if the type of `order` cannot hold the indices.
/// Temporary memory is at most two copies of the keys and one of the indices, plus 15%.
template <Concepts::DeviceCaller Caller, Concepts::Sequence Keys, Concepts::ViewOrIterator Order,
          class Compare = Less>
void argsort(Caller&& caller, const Keys& keys, const Order& order, const Compare& compare = {}) {
  KOHORT_IMPL_EXPECT_CALLER(argsort, void);
  KOHORT_IMPL_EXPECT_INPUT(argsort, keys);
  KOHORT_IMPL_EXPECT_INDICES(argsort, order);
  KOHORT_IMPL_EXPECT_FUNCTION(argsort, compare, Impl::ItemOf<Keys>, Impl::ItemOf<Keys>);
  const auto call = Impl::begin_call("argsort", caller);
  const auto in = call.input("keys", keys);
  const auto out = call.place("order", order, in.count);
  call.in_place(out, in);
  Impl::require_holds(call, out, in.count - 1);
  using Indices = Impl::CountingCursor<Impl::IndexFor<Order>>;
  Impl::sort_along(call, in.count, in.cursor,
                   Impl::SortColumn<Indices, decltype(out.cursor)>{{}, out.cursor},
                   Impl::callable<Impl::ItemOf<Keys>, Impl::ItemOf<Keys>>(call, compare));
  call.finish();
}

/// @overload
template <Concepts::DeviceCaller Caller, Concepts::Iterator Iterator, class... Rest>
auto argsort(Caller&& caller, Iterator first, Iterator last, const Rest&... rest) {
  return Kohort::argsort(caller, Impl::between(first, last), rest...);
}

/// @overload
template <Concepts::DeviceCaller Caller, class... Rest>
auto argsort(const std::string& label, Caller&& caller, const Rest&... rest) {
  return Kohort::argsort(Impl::labelled(label, caller), rest...);
}

}  // namespace Kohort::inline KOHORT_MODE
