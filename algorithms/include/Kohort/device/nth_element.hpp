// SPDX-License-Identifier: Apache-2.0
#pragma once

// Putting one key of a whole View in its sorted place.

#include <Kohort/device/cpu/radix_select.hpp>
#include <Kohort/device/gpu/radix_select.hpp>
#include <Kohort/device/sort.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

/// A radix select into a spare copy, and the way back.
template <class Exec, class Order, class Key>
class RadixNthElement {
  using Spare = Pairs<MemoryCursor<Key, false>, NoValues>;

 public:
  RadixNthElement(const Context<Exec>& context, Arena& arena, std::int64_t count, std::int64_t nth)
      : m_context(context),
        m_count(count),
        m_select(context, arena, count, nth + 1),
        m_spare(take_spare<Spare>(arena, count)) {}

  template <class Keys>
  void run(const Keys& keys) const {
    m_select.run(pairs(keys, NoValues{}), m_spare, m_count);
    copy_items(m_context, "copy", m_count, m_spare.keys, keys);
  }

 private:
  const Context<Exec>& m_context;
  std::int64_t m_count;
  DispatchFor<Exec, GpuRadixSelect<Exec, Order, Key>, CpuRadixSelect<Exec, Order, Key>> m_select;
  Spare m_spare;
};

template <class Call, class Keys, class Compare>
void device_nth_element(const Call& call, const Keys& keys, std::int64_t nth,
                        [[maybe_unused]] const Compare& compare) {
  using Exec = ExecOf<Call>;
  using Key = ItemOf<Keys>;
  // A range that runs backwards is reported below, as an input.
  const std::int64_t count = length(keys);
  if (count >= 0 && (nth < 0 || nth > count)) {
    call.template raise<std::out_of_range>("position " + std::to_string(nth) + " is outside " +
                                           described("keys", keys) + " of length " +
                                           std::to_string(count));
  }
  if (nth == count && count >= 0) return call.finish();
  if constexpr (has_radix_order<Key, Compare>) {
    const auto in = call.input("keys", keys);
    call.template make<RadixNthElement<Exec, RadixOrderOf<Compare>, Key>>(count, nth)
        .run(in.cursor);
    call.finish();
  } else {
    device_sort(call, keys, NoValues{}, compare);
  }
}

}  // namespace Impl

/// Reorders the keys so that `keys(nth)` is what `sort` would put there, no earlier key sorts after
/// it, and no later key before it. If `nth` is the length, nothing changes. Integers, floats and
/// doubles under Less or Greater get a radix select, and anything else is sorted.
/// Temporary memory is at most one copy of the keys plus 15%.
template <Concepts::DeviceCaller Caller, Concepts::Sequence Keys, class Compare = Less>
void nth_element(Caller&& caller, const Keys& keys, std::int64_t nth, const Compare& compare = {}) {
  KOHORT_IMPL_EXPECT_CALLER(nth_element, void);
  KOHORT_IMPL_EXPECT_OUTPUT(nth_element, keys);
  KOHORT_IMPL_EXPECT_FUNCTION(nth_element, compare, Impl::ItemOf<Keys>, Impl::ItemOf<Keys>);
  const auto call = Impl::begin_call("nth_element", caller);
  Impl::device_nth_element(call, keys, nth, Impl::as_object(compare));
}

/// The same with three iterators, as in the standard library.
template <Concepts::DeviceCaller Caller, Concepts::Iterator Iterator, class Compare = Less>
void nth_element(Caller&& caller, Iterator first, Iterator nth, Iterator last,
                 const Compare& compare = {}) {
  Kohort::nth_element(caller, Impl::between(first, last), static_cast<std::int64_t>(nth - first),
                      compare);
}

/// @overload
template <Concepts::DeviceCaller Caller, class... Rest>
auto nth_element(const std::string& label, Caller&& caller, const Rest&... rest) {
  return Kohort::nth_element(Impl::labelled(label, caller), rest...);
}

}  // namespace Kohort::inline KOHORT_MODE
