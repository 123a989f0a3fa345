// SPDX-License-Identifier: Apache-2.0
#pragma once

// Reordering several Views by one permutation.

#include <Kohort/device/caller.hpp>
#include <Kohort/device/composed/permuter.hpp>
#include <Kohort/device/impl/index_output.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

/// Throws unless each part has a row for every index, and writes nothing that the call reads.
template <class Call, class Order, class... Parts>
void check_parts(const Call& call, const Order& order, std::int64_t least_rows,
                 const Parts&... parts) {
  (require_rows(call, parts.target, order.count), ...);
  (require_rows(call, parts.source, least_rows), ...);
  (call.require_apart(parts.target, order), ...);
  require_parts_apart(call, parts...);
}

template <class Call, class Order, class... Parts>
void device_permute(const Call& call, const Order& order, const Parts&... parts) {
  check_parts(call, order, smaller<std::int64_t>(order.count, 1), parts...);
  const std::int64_t rows = std::min({parts.source.count...});
  call.template make<Permuter<ExecOf<Call>, Parts...>>(parts...).run(
      RowOrder<typename Call::Backend, decltype(order.cursor)>{order.cursor, order.count, rows,
                                                               checked_faults(call)});
  finish_checked(call, [&](const std::string& index) {
    return "item " + index + " of " + order.description() + " is not among the " +
           std::to_string(rows) + " rows of the shortest View";
  });
}

/// The first run writes the inverse. In the second, an index that repeats finds another's entry.
template <class Backend, class Permutation, class Inverse>
struct Invert {
  Permutation permutation;
  Inverse inverse;
  std::int64_t count;
  Faults faults;
  bool is_written = false;

  KOHORT_IMPL_FUNCTION void operator()(std::int64_t i) const {
    const auto place = read<Backend>(permutation, i);
    if (!is_below(place, count)) return faults.record(i);
    const auto at = static_cast<std::int64_t>(place);
    if (!is_written) return write<Backend>(inverse, at, i);
    if (static_cast<std::int64_t>(read<Backend>(inverse, at)) != i) faults.record(i);
  }
};

template <class Call, class Order, class Inverse>
void invert(const Call& call, const Order& order, const Inverse& inverse) {
  Invert<typename Call::Backend, decltype(order.cursor), Inverse> job{
      order.cursor, inverse, order.count, checked_faults(call)};
  each_index(call, "invert", order.count, job);
  job.is_written = true;
  each_index(call, "check", order.count, job);
}

template <class Call, class Order>
void finish_inverted(const Call& call, const Order& order) {
  finish_checked(call, [&](const std::string& index) {
    return "item " + index + " of " + order.description() + " repeats another, or is not below " +
           std::to_string(order.count);
  });
}

template <class Exec, class... Parts>
struct Unpermuter : Permuter<Exec, Parts...> {
  Unpermuter(const Context<Exec>& context, Arena& arena, std::int64_t count, const Parts&... parts)
      : Permuter<Exec, Parts...>(context, arena, parts...),
        inverse{arena.take<std::int64_t>(count), 1} {}
  MemoryCursor<std::int64_t, false> inverse;
};

template <class Call, class Order, class... Parts>
void device_unpermute(const Call& call, const Order& order, const Parts&... parts) {
  check_parts(call, order, order.count, parts...);
  const auto mover = call.template make<Unpermuter<ExecOf<Call>, Parts...>>(order.count, parts...);
  invert(call, order, mover.inverse);
  mover.run(RowOrder<typename Call::Backend, decltype(mover.inverse)>{
      mover.inverse, order.count, order.count, checked_faults(call), nullptr, true});
  finish_inverted(call, order);
}

}  // namespace Impl

/// Gives row i of each View, of any rank and layout, what was its row `permutation(i)`. Any other
/// sequence that can be written may stand for a View, and `std::pair(source, target)` reorders into
/// another and saves a copy. If an index is out of range, nothing changes but such targets: the
/// call throws, or leaves its position, or -1.
/// Temporary memory is one copy of the Views that are reordered in place.
template <Concepts::DeviceCaller Caller, Concepts::Sequence Permutation, class First,
          class... Others>
void permute(Caller&& caller, const Permutation& permutation, const First& view,
             const Others&... others) {
  KOHORT_IMPL_EXPECT_CALLER(permute, Impl::OptionalPosition);
  KOHORT_IMPL_EXPECT_INTEGERS(permute, permutation);
  const auto call = Impl::begin_call("permute", caller);
  const auto order = call.input("permutation", permutation);
  Impl::device_permute(call, order, Impl::reordered(call, order.count, view),
                       Impl::reordered(call, order.count, others)...);
}

/// @overload
template <Concepts::DeviceCaller Caller, Concepts::Iterator Iterator, class... Rest>
auto permute(Caller&& caller, Iterator first, Iterator last, const Rest&... rest) {
  return Kohort::permute(caller, Impl::between(first, last), rest...);
}

/// @overload
template <Concepts::WorkspaceCaller Caller, Concepts::ResultView Result, class... Rest>
auto permute(Caller&& workspace, const Result& result, const Rest&... rest) {
  return Kohort::permute(Impl::with_result(workspace, result), rest...);
}

/// @overload
template <Concepts::DeviceCaller Caller, class... Rest>
auto permute(const std::string& label, Caller&& caller, const Rest&... rest) {
  return Kohort::permute(Impl::labelled(label, caller), rest...);
}

/// Undoes a `permute`: row `permutation(i)` of each View gets what was its row i. If an index
/// repeats or is not below their number, nothing changes: the call throws, or leaves the position
/// of one such, or -1. Temporary memory is as for `permute`, and 8 bytes for each index.
template <Concepts::DeviceCaller Caller, Concepts::Sequence Permutation, class First,
          class... Others>
void unpermute(Caller&& caller, const Permutation& permutation, const First& view,
               const Others&... others) {
  KOHORT_IMPL_EXPECT_CALLER(unpermute, Impl::OptionalPosition);
  KOHORT_IMPL_EXPECT_INTEGERS(unpermute, permutation);
  const auto call = Impl::begin_call("unpermute", caller);
  const auto order = call.input("permutation", permutation);
  Impl::device_unpermute(call, order, Impl::reordered(call, order.count, view),
                         Impl::reordered(call, order.count, others)...);
}

/// @overload
template <Concepts::DeviceCaller Caller, Concepts::Iterator Iterator, class... Rest>
auto unpermute(Caller&& caller, Iterator first, Iterator last, const Rest&... rest) {
  return Kohort::unpermute(caller, Impl::between(first, last), rest...);
}

/// @overload
template <Concepts::WorkspaceCaller Caller, Concepts::ResultView Result, class... Rest>
auto unpermute(Caller&& workspace, const Result& result, const Rest&... rest) {
  return Kohort::unpermute(Impl::with_result(workspace, result), rest...);
}

/// @overload
template <Concepts::DeviceCaller Caller, class... Rest>
auto unpermute(const std::string& label, Caller&& caller, const Rest&... rest) {
  return Kohort::unpermute(Impl::labelled(label, caller), rest...);
}

/// Sets `inverse(permutation(i))` to i. It reports a bad index as `unpermute` does, and `inverse`
/// is then of no use. Temporary memory is none.
template <Concepts::DeviceCaller Caller, Concepts::Sequence Permutation, Concepts::Sequence Inverse>
void invert_permutation(Caller&& caller, const Permutation& permutation, const Inverse& inverse) {
  KOHORT_IMPL_EXPECT_CALLER(invert_permutation, Impl::OptionalPosition);
  KOHORT_IMPL_EXPECT_INTEGERS(invert_permutation, permutation);
  KOHORT_IMPL_EXPECT_INDICES(invert_permutation, inverse);
  const auto call = Impl::begin_call("invert_permutation", caller);
  const auto order = call.input("permutation", permutation);
  const auto out = call.place("inverse", inverse, order.count);
  call.require_apart(out, order);
  Impl::require_holds(call, out, order.count - 1);
  Impl::invert(call, order, out.cursor);
  Impl::finish_inverted(call, order);
}

/// @overload
template <Concepts::DeviceCaller Caller, Concepts::Iterator Iterator, class... Rest>
auto invert_permutation(Caller&& caller, Iterator first, Iterator last, const Rest&... rest) {
  return Kohort::invert_permutation(caller, Impl::between(first, last), rest...);
}

/// @overload
template <Concepts::WorkspaceCaller Caller, Concepts::ResultView Result, class... Rest>
auto invert_permutation(Caller&& workspace, const Result& result, const Rest&... rest) {
  return Kohort::invert_permutation(Impl::with_result(workspace, result), rest...);
}

/// @overload
template <Concepts::DeviceCaller Caller, class... Rest>
auto invert_permutation(const std::string& label, Caller&& caller, const Rest&... rest) {
  return Kohort::invert_permutation(Impl::labelled(label, caller), rest...);
}

}  // namespace Kohort::inline KOHORT_MODE
