// SPDX-License-Identifier: Apache-2.0
#pragma once

// Inputs and outputs that lie in no single View.

#include <Kohort/common/lazy.hpp>
#include <Kohort/concepts.hpp>
#include <stdexcept>
#include <string>

namespace Kohort::inline KOHORT_MODE {

/// What `indexed`, `transformed`, `gathered` and `zip` return. It holds copies of their Views and
/// functions, and works out an item each time that one is read. An algorithm that returns an end
/// in it gives an iterator whose `index()` is the position.
template <class Access>
struct LazySequence : Impl::IteratorRange<Impl::LazyIterator<Access>> {
  /// The type of an item.
  using value_type = typename Access::value_type;

  /// The number of items.
  KOHORT_IMPL_FUNCTION std::int64_t size() const { return this->count; }
  /// Item `index`, for code that can access the memory behind it.
  KOHORT_IMPL_FUNCTION decltype(auto) operator()(std::int64_t index) const {
    return this->first[index];
  }
  /// An iterator at the first item.
  KOHORT_IMPL_FUNCTION auto begin() const { return this->first; }
  /// An iterator after the last item.
  KOHORT_IMPL_FUNCTION auto end() const { return this->first + this->count; }
};

namespace Impl {

template <class Access>
KOHORT_IMPL_FUNCTION LazySequence<Access> lazy(const Access& access, std::int64_t count) {
  return {{{access, 0}, count}};
}

[[noreturn]] inline void raise_unequal_parts(std::int64_t one, std::int64_t other) {
  throw std::length_error("Kohort::zip: its parts differ in length: " + std::to_string(one) +
                          " and " + std::to_string(other));
}

template <class Part>
KOHORT_IMPL_FUNCTION void agree_on_length(std::int64_t& count, [[maybe_unused]] const Part& part) {
  if constexpr (Sequence<Part>) {
    if (count >= 0 && count != length(part)) {
      KOKKOS_IF_ON_HOST((raise_unequal_parts(count, length(part));))
      KOKKOS_IF_ON_DEVICE((KOHORT_IMPL_FAIL("Kohort::zip: its parts differ in length: {} and {}",
                                            count, length(part));))
    }
    count = length(part);
  }
}

}  // namespace Impl

/// The sequence of `function(i)` for each i below `count`. The function may be called more than
/// once for an index, and must give the same each time. If it returns a reference, the sequence can
/// be written too.
template <class Function>
KOHORT_IMPL_FUNCTION auto indexed(std::int64_t count, const Function& function) {
  KOHORT_IMPL_EXPECT_FUNCTION(indexed, function, std::int64_t);
  return Impl::lazy(Impl::Indexed<std::decay_t<Function>>{function}, count);
}

/// The sequence of `function(item)` for each of the items. The function may be called more than
/// once on an item. If it returns a reference into the item, the sequence can be written too.
template <Concepts::Sequence Items, class Function>
KOHORT_IMPL_FUNCTION auto transformed(const Items& items, const Function& function) {
  KOHORT_IMPL_EXPECT_RANK(transformed, items);
  KOHORT_IMPL_EXPECT_FUNCTION(transformed, function, Impl::ItemOf<Items>);
  return Impl::lazy(Impl::Transformed<Items, std::decay_t<Function>>{items, function},
                    Impl::length(items));
}

/// The sequence of `items(indices(i))`. As an output it scatters, and then no index may repeat. A
/// whole-View call first reads the indices once to check them. For one that is out of range it
/// throws before it writes anything; with a workspace it aborts.
template <Concepts::Sequence Items, Concepts::Sequence Indices>
KOHORT_IMPL_FUNCTION auto gathered(const Items& items, const Indices& indices) {
  KOHORT_IMPL_EXPECT_RANK(gathered, items);
  KOHORT_IMPL_EXPECT_RANK(gathered, indices);
  KOHORT_IMPL_EXPECT(std::is_integral_v<Impl::ItemOf<Indices>>, gathered, indices,
                     "must hold integers");
  return Impl::lazy(Impl::Gathered<Items, Indices>{items, indices}, Impl::length(indices));
}

/// The sequence whose item i is the `Tuple` of the parts' items i. It can be written if all parts
/// can. Parts that differ in length throw std::length_error, or abort in a GPU kernel. A part may
/// be an iterator, a `sink` or `discard`; if all are, so is the result.
template <Concepts::ViewOrIterator... Parts>
KOHORT_IMPL_FUNCTION auto zip(const Parts&... parts) {
  KOHORT_IMPL_EXPECT((Impl::HasOneRank<Parts> && ...), zip, parts,
                     "must be Views of rank 1; pass subviews");
  using Access = Impl::Zipped<std::index_sequence_for<Parts...>, Parts...>;
  if constexpr ((Impl::Sequence<Parts> || ...)) {
    std::int64_t count = -1;
    (Impl::agree_on_length(count, parts), ...);
    return Impl::lazy(Access{{parts...}}, count);
  } else {
    return Impl::LazyIterator<Access>{{{parts...}}, 0};
  }
}

/// An output without a length, which calls `function(i, item)` in place of writing item i. Calls
/// come from many threads, in any order, once for each position.
template <class Function>
KOHORT_IMPL_FUNCTION auto sink(const Function& function) {
  return Impl::LazyIterator<Impl::Written<std::decay_t<Function>>>{{{function}}, 0};
}

/// An output that keeps nothing.
inline constexpr Impl::LazyIterator<Impl::Written<Impl::Ignore>> discard{{{{}}}, 0};

}  // namespace Kohort::inline KOHORT_MODE
