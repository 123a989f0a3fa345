// SPDX-License-Identifier: Apache-2.0
#pragma once

// Stable selections from a whole View, with the signatures of Kokkos::Experimental.

#include <Kohort/device/caller.hpp>
#include <Kohort/device/cpu/select.hpp>
#include <Kohort/device/gpu/select.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

template <class Exec, class T>
using SelectDispatch = DispatchFor<Exec, GpuSelect<Exec, T>, CpuSelect<Exec, T>>;

template <class Call, class Input, class Rule, class Kept, class Rejected>
std::int64_t* device_select(const Call& call, const Input& in, bool in_place, const Rule& rule,
                            const Kept& kept, const Rejected& rejected) {
  using Exec = ExecOf<Call>;
  using T = typename Input::value_type;
  auto* result = call.template result<std::int64_t>();
  const auto dispatch = call.template make<SelectDispatch<Exec, T>>(
      in.count, in_place && !is_item_ref<T>, keeps_rejected<Rejected>);
  if constexpr (is_item_ref<T>) {
    if (in_place) {
      const Snapshot<Exec, Unwrapped<T>> copy(call, in.cursor, in.count);
      dispatch.run(copy.cursor(), rule, kept, rejected, result);
      return result;
    }
  }
  dispatch.run(in.cursor, rule, kept, rejected, result);
  return result;
}

/// The rule that keeps the items of type `T` on which `predicate` gives `Wanted`.
template <class T, bool Wanted = true, class Call, class Predicate>
auto passes(const Call& call, const Predicate& predicate) {
  const auto test = borrowed_callable<T>(call, predicate);
  return Passes<typename Call::Backend, std::remove_const_t<decltype(test)>, Wanted>{test};
}

template <class T, class Call, class Equal>
auto begins_run(const Call& call, const Equal& equal) {
  const auto test = borrowed_callable<T, T>(call, equal);
  return BeginsRun<typename Call::Backend, std::remove_const_t<decltype(test)>>{test};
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
  const auto in = call.template input<true>("input", items);
  const auto out = call.template open_place<true>("output", output, in.count);
  return call.finish(
      device_select(call, in, needs_care(call, out, in), rule, bounded(out), Discard{}),
      [&](std::int64_t count) { return end_of(call, out, count); });
}

}  // namespace Impl

/// Copies the items that pass `predicate`, in order, and returns the end of the output; with a
/// workspace it leaves their number. `out` may be `in`. A View that proves too short is never
/// overrun: the call throws, or leaves the number that it needed. `predicate` may be called more
/// than once on an item. Temporary memory is at most a few percent of the input. In place, or
/// with iterators that might share memory, a CPU adds 256 KiB a thread, and a GPU whose teams never
/// wait adds a copy of the input.
template <Concepts::DeviceCaller Caller, Concepts::Sequence In, Concepts::ViewOrIterator Out,
          class Predicate>
auto copy_if(Caller&& caller, const In& in, const Out& out, const Predicate& predicate) {
  KOHORT_IMPL_EXPECT_CALLER(copy_if, std::int64_t);
  KOHORT_IMPL_EXPECT_INPUT(copy_if, in);
  KOHORT_IMPL_EXPECT_OUTPUT(copy_if, out);
  KOHORT_IMPL_EXPECT_FUNCTION(copy_if, predicate, Impl::ItemOf<In>);
  const auto call = Impl::begin_call("copy_if", caller);
  return Impl::copy_kept(call, in, out,
                         Impl::passes<Impl::SeenItem<decltype(call), In>>(call, predicate));
}

/// @overload
template <Concepts::DeviceCaller Caller, Concepts::Iterator Iterator, class... Rest>
auto copy_if(Caller&& caller, Iterator first, Iterator last, const Rest&... rest) {
  return Kohort::copy_if(caller, Impl::between(first, last), rest...);
}

/// @overload
template <Concepts::WorkspaceCaller Caller, Concepts::ResultView Result, class... Rest>
auto copy_if(Caller&& workspace, const Result& result, const Rest&... rest) {
  return Kohort::copy_if(Impl::with_result(workspace, result), rest...);
}

/// @overload
template <Concepts::DeviceCaller Caller, class... Rest>
auto copy_if(const std::string& label, Caller&& caller, const Rest&... rest) {
  return Kohort::copy_if(Impl::labelled(label, caller), rest...);
}

/// Moves the items that fail `predicate` to the front, in order, and returns their end; with a
/// workspace it leaves their number. Otherwise it is as a `copy_if` in place.
template <Concepts::DeviceCaller Caller, Concepts::Sequence Items, class Predicate>
auto remove_if(Caller&& caller, const Items& items, const Predicate& predicate) {
  KOHORT_IMPL_EXPECT_CALLER(remove_if, std::int64_t);
  KOHORT_IMPL_EXPECT_OUTPUT(remove_if, items);
  KOHORT_IMPL_EXPECT_FUNCTION(remove_if, predicate, Impl::ItemOf<Items>);
  const auto call = Impl::begin_call("remove_if", caller);
  return Impl::copy_kept(
      call, items, items,
      Impl::passes<Impl::SeenItem<decltype(call), Items>, false>(call, predicate));
}

/// @overload
template <Concepts::DeviceCaller Caller, Concepts::Iterator Iterator, class... Rest>
auto remove_if(Caller&& caller, Iterator first, Iterator last, const Rest&... rest) {
  return Kohort::remove_if(caller, Impl::between(first, last), rest...);
}

/// @overload
template <Concepts::WorkspaceCaller Caller, Concepts::ResultView Result, class... Rest>
auto remove_if(Caller&& workspace, const Result& result, const Rest&... rest) {
  return Kohort::remove_if(Impl::with_result(workspace, result), rest...);
}

/// @overload
template <Concepts::DeviceCaller Caller, class... Rest>
auto remove_if(const std::string& label, Caller&& caller, const Rest&... rest) {
  return Kohort::remove_if(Impl::labelled(label, caller), rest...);
}

/// Copies the first of each run of equal neighbouring items. Its result, its rules and its
/// temporary memory are those of `copy_if`.
template <Concepts::DeviceCaller Caller, Concepts::Sequence In, Concepts::ViewOrIterator Out,
          class Equal = EqualTo>
auto unique_copy(Caller&& caller, const In& in, const Out& out, const Equal& equal = {}) {
  KOHORT_IMPL_EXPECT_CALLER(unique_copy, std::int64_t);
  KOHORT_IMPL_EXPECT_INPUT(unique_copy, in);
  KOHORT_IMPL_EXPECT_OUTPUT(unique_copy, out);
  KOHORT_IMPL_EXPECT_FUNCTION(unique_copy, equal, Impl::ItemOf<In>, Impl::ItemOf<In>);
  const auto call = Impl::begin_call("unique_copy", caller);
  return Impl::copy_kept(call, in, out,
                         Impl::begins_run<Impl::SeenItem<decltype(call), In>>(call, equal));
}

/// @overload
template <Concepts::DeviceCaller Caller, Concepts::Iterator Iterator, class... Rest>
auto unique_copy(Caller&& caller, Iterator first, Iterator last, const Rest&... rest) {
  return Kohort::unique_copy(caller, Impl::between(first, last), rest...);
}

/// @overload
template <Concepts::WorkspaceCaller Caller, Concepts::ResultView Result, class... Rest>
auto unique_copy(Caller&& workspace, const Result& result, const Rest&... rest) {
  return Kohort::unique_copy(Impl::with_result(workspace, result), rest...);
}

/// @overload
template <Concepts::DeviceCaller Caller, class... Rest>
auto unique_copy(const std::string& label, Caller&& caller, const Rest&... rest) {
  return Kohort::unique_copy(Impl::labelled(label, caller), rest...);
}

/// Moves the first of each run of equal neighbouring items to the front, in order, and returns
/// their end; with a workspace it leaves their number. Otherwise it is as a `copy_if` in place.
template <Concepts::DeviceCaller Caller, Concepts::Sequence Items, class Equal = EqualTo>
auto unique(Caller&& caller, const Items& items, const Equal& equal = {}) {
  KOHORT_IMPL_EXPECT_CALLER(unique, std::int64_t);
  KOHORT_IMPL_EXPECT_OUTPUT(unique, items);
  KOHORT_IMPL_EXPECT_FUNCTION(unique, equal, Impl::ItemOf<Items>, Impl::ItemOf<Items>);
  const auto call = Impl::begin_call("unique", caller);
  return Impl::copy_kept(call, items, items,
                         Impl::begins_run<Impl::SeenItem<decltype(call), Items>>(call, equal));
}

/// @overload
template <Concepts::DeviceCaller Caller, Concepts::Iterator Iterator, class... Rest>
auto unique(Caller&& caller, Iterator first, Iterator last, const Rest&... rest) {
  return Kohort::unique(caller, Impl::between(first, last), rest...);
}

/// @overload
template <Concepts::WorkspaceCaller Caller, Concepts::ResultView Result, class... Rest>
auto unique(Caller&& workspace, const Result& result, const Rest&... rest) {
  return Kohort::unique(Impl::with_result(workspace, result), rest...);
}

/// @overload
template <Concepts::DeviceCaller Caller, class... Rest>
auto unique(const std::string& label, Caller&& caller, const Rest&... rest) {
  return Kohort::unique(Impl::labelled(label, caller), rest...);
}

/// Copies the items that pass `predicate` to `passed`, and the others to `failed`, in order.
/// Returns the ends of both outputs; with a workspace it leaves the number that passed. The outputs
/// must not overlap each other, and each has the rules and the temporary memory of `copy_if`'s.
template <Concepts::DeviceCaller Caller, Concepts::Sequence In, Concepts::ViewOrIterator Passed,
          Concepts::ViewOrIterator Failed, class Predicate>
auto partition_copy(Caller&& caller, const In& in, const Passed& passed, const Failed& failed,
                    const Predicate& predicate) {
  KOHORT_IMPL_EXPECT_CALLER(partition_copy, std::int64_t);
  KOHORT_IMPL_EXPECT_INPUT(partition_copy, in);
  KOHORT_IMPL_EXPECT_OUTPUT(partition_copy, passed);
  KOHORT_IMPL_EXPECT_OUTPUT(partition_copy, failed);
  KOHORT_IMPL_EXPECT_FUNCTION(partition_copy, predicate, Impl::ItemOf<In>);
  const auto call = Impl::begin_call("partition_copy", caller);
  const auto items = call.template input<true>("input", in);
  const auto first = call.template open_place<true>("first output", passed, items.count);
  const auto second = call.template open_place<true>("second output", failed, items.count);
  call.require_apart(first, second);
  const bool first_in_place = Impl::needs_care(call, first, items);
  const bool in_place = Impl::needs_care(call, second, items) || first_in_place;
  const auto* result = Impl::device_select(
      call, items, in_place, Impl::passes<Impl::SeenItem<decltype(call), In>>(call, predicate),
      Impl::bounded(first), Impl::bounded(second));
  return call.finish(result, [&](std::int64_t count) {
    return Impl::ends_of(call, first, count, second, items.count - count);
  });
}

/// @overload
template <Concepts::DeviceCaller Caller, Concepts::Iterator Iterator, class... Rest>
auto partition_copy(Caller&& caller, Iterator first, Iterator last, const Rest&... rest) {
  return Kohort::partition_copy(caller, Impl::between(first, last), rest...);
}

/// @overload
template <Concepts::WorkspaceCaller Caller, Concepts::ResultView Result, class... Rest>
auto partition_copy(Caller&& workspace, const Result& result, const Rest&... rest) {
  return Kohort::partition_copy(Impl::with_result(workspace, result), rest...);
}

/// @overload
template <Concepts::DeviceCaller Caller, class... Rest>
auto partition_copy(const std::string& label, Caller&& caller, const Rest&... rest) {
  return Kohort::partition_copy(Impl::labelled(label, caller), rest...);
}

}  // namespace Kohort::inline KOHORT_MODE
