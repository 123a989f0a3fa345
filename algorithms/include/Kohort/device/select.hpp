// SPDX-License-Identifier: Apache-2.0
#pragma once

// Stable selections from a whole View, with the signatures of Kokkos::Experimental. They return the
// end of the output, which may be the input; with a workspace they leave the number of items kept.
// An output View that proves too short is never overrun: the call throws, or leaves the number that
// it needed. A predicate may be called more than once on an item.

#include <Kohort/device/cpu/select.hpp>
#include <Kohort/device/gpu/select.hpp>
#include <Kohort/device/impl/forms.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

template <class Call, class Input, class Rule, class Kept, class Rejected>
std::int64_t* device_select(const Call& call, const Input& in, bool in_place, const Rule& rule,
                            const Kept& kept, const Rejected& rejected) {
  using Exec = ExecOf<Call>;
  using T = typename Input::value_type;
  auto* result = call.template result<std::int64_t>();
  call.template make<EngineFor<Exec, GpuSelect<Exec, T>, CpuSelect<Exec, T>>>(
          in.count, in_place, keeps_rejected<Rejected>)
      .run(in.cursor, rule, kept, rejected, result);
  return result;
}

/// Whether a selection must take the care that working in place needs. That also serves iterators
/// that hide their memory, and an output that begins before the input and may run into it.
template <class Call, class Output, class Input>
bool needs_care(const Call& call, const Output& out, const Input& in) {
  return call.in_place(out, in) || out.might_meet(in, in.count);
}

/// The end of an output that needed `count` items.
template <class Call, class Output>
auto end_of(const Call& call, const Output& out, std::int64_t count) {
  call.require_room(out.role, out.items, count);
  return iterator_at(out.items, count);
}

/// The ends of two outputs. Only now can it tell whether iterators ran into each other or the
/// `inputs`.
template <class Call, class First, class Second, class... Inputs>
auto ends_of(const Call& call, First first, std::int64_t first_count, Second second,
             std::int64_t second_count, const Inputs&... inputs) {
  const auto first_end = end_of(call, first, first_count);
  const auto second_end = end_of(call, second, second_count);
  first.count = first_count;
  second.count = second_count;
  call.require_apart(first, second, inputs...);
  call.require_apart(second, inputs...);
  return Kokkos::make_pair(first_end, second_end);
}

template <class Call, class Items, class Output, class Rule>
auto copy_kept(const Call& call, const Items& items, const Output& output, const Rule& rule) {
  const auto in = call.input("input", items);
  const auto out = call.open_place("output", output, in.count);
  return call.finish(
      device_select(call, in, needs_care(call, out, in), rule, bounded(out), Discard{}),
      [&](std::int64_t count) { return end_of(call, out, count); });
}

}  // namespace Impl

template <Impl::AnyCall Call, Impl::Sequence Items, Impl::Place Output, class Predicate>
auto copy_if(const Call& call, const Items& items, const Output& output,
             const Predicate& predicate) {
  return Impl::copy_kept(call, items, output,
                         Impl::Passes<typename Call::Backend, Predicate>{predicate});
}

template <Impl::AnyCall Call, Impl::Sequence Items, class Predicate>
auto remove_if(const Call& call, const Items& items, const Predicate& predicate) {
  return Impl::copy_kept(call, items, items,
                         Impl::Passes<typename Call::Backend, Predicate, false>{predicate});
}

template <Impl::AnyCall Call, Impl::Sequence Items, Impl::Place Output, class Equal = EqualTo>
auto unique_copy(const Call& call, const Items& items, const Output& output,
                 const Equal& equal = {}) {
  return Impl::copy_kept(call, items, output,
                         Impl::BeginsRun<typename Call::Backend, Equal>{equal});
}

template <Impl::AnyCall Call, Impl::Sequence Items, class Equal = EqualTo>
auto unique(const Call& call, const Items& items, const Equal& equal = {}) {
  return Impl::copy_kept(call, items, items, Impl::BeginsRun<typename Call::Backend, Equal>{equal});
}

/// Returns the ends of both outputs; with a workspace it leaves the number that passed.
template <Impl::AnyCall Call, Impl::Sequence Items, Impl::Place Passed, Impl::Place Failed,
          class Predicate>
auto partition_copy(const Call& call, const Items& items, const Passed& passed,
                    const Failed& failed, const Predicate& predicate) {
  const auto in = call.input("input", items);
  const auto first = call.open_place("first output", passed, in.count);
  const auto second = call.open_place("second output", failed, in.count);
  call.require_apart(first, second);
  const bool first_in_place = Impl::needs_care(call, first, in);
  const bool in_place = Impl::needs_care(call, second, in) || first_in_place;
  const auto* result = Impl::device_select(
      call, in, in_place, Impl::Passes<typename Call::Backend, Predicate>{predicate},
      Impl::bounded(first), Impl::bounded(second));
  return call.finish(result, [&](std::int64_t count) {
    return Impl::ends_of(call, first, count, second, in.count - count);
  });
}

KOHORT_IMPL_DEVICE_FORMS(copy_if)
KOHORT_IMPL_DEVICE_FORMS(remove_if)
KOHORT_IMPL_DEVICE_FORMS(unique_copy)
KOHORT_IMPL_DEVICE_FORMS(unique)
KOHORT_IMPL_DEVICE_FORMS(partition_copy)

}  // namespace Kohort::inline KOHORT_MODE
