// SPDX-License-Identifier: Apache-2.0
#pragma once

// Searches of a whole View that stop early, with the signatures of Kokkos::Experimental.

#include <Kohort/device/caller.hpp>
#include <Kohort/device/cpu/find.hpp>
#include <Kohort/device/gpu/find.hpp>
#include <Kohort/device/impl/terms.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

/// Calls `deliver` with the index of the first term that is true, or else with `count`.
template <class Call, class A, class B, class Test, class Deliver>
void find_term(const Call& call, std::int64_t count, const A& a, const B& b, const Test& test,
               const Deliver& deliver) {
  using Exec = ExecOf<Call>;
  call.template make<DispatchFor<Exec, GpuFind<Exec>, CpuFind<Exec>>>(count).run(
      Terms<BackendFor<Exec>, A, B, Test>{a, b, test}, deliver);
}

struct DeliverAbsence {
  bool* result;
  std::int64_t count;

  KOHORT_IMPL_FUNCTION void operator()(std::int64_t found) const { *result = found == count; }
};

}  // namespace Impl

/// Returns an iterator to the first item that passes `predicate`, or the end; with a workspace it
/// leaves the index, or the length. It stops soon after that item, but `predicate` may be called on
/// later ones, and more than once on an item. Temporary memory is not needed.
template <Concepts::DeviceCaller Caller, Concepts::Sequence In, class Predicate>
auto find_if(Caller&& caller, const In& in, const Predicate& predicate) {
  KOHORT_IMPL_EXPECT_CALLER(find_if, std::int64_t);
  KOHORT_IMPL_EXPECT_INPUT(find_if, in);
  KOHORT_IMPL_EXPECT_FUNCTION(find_if, predicate, Impl::ItemOf<In>);
  const auto call = Impl::begin_call("find_if", caller);
  const auto items = call.template input<true>("input", in);
  using T = typename decltype(items)::value_type;
  auto* result = call.template result<std::int64_t>();
  Impl::find_term(call, items.count, items.cursor, Impl::NoValues{},
                  Impl::callable<T>(call, predicate), Impl::DeliverValue<std::int64_t>{result});
  return call.finish(result, [&](std::int64_t index) { return Impl::iterator_at(in, index); });
}

/// @overload
template <Concepts::DeviceCaller Caller, Concepts::Iterator Iterator, class... Rest>
auto find_if(Caller&& caller, Iterator first, Iterator last, const Rest&... rest) {
  return Kohort::find_if(caller, Impl::between(first, last), rest...);
}

/// @overload
template <Concepts::WorkspaceCaller Caller, Concepts::ResultView Result, class... Rest>
auto find_if(Caller&& workspace, const Result& result, const Rest&... rest) {
  return Kohort::find_if(Impl::with_result(workspace, result), rest...);
}

/// @overload
template <Concepts::DeviceCaller Caller, class... Rest>
auto find_if(const std::string& label, Caller&& caller, const Rest&... rest) {
  return Kohort::find_if(Impl::labelled(label, caller), rest...);
}

/// Returns whether `compare(in(i), in(i - 1))` holds nowhere; with a workspace it leaves that in a
/// View of `bool`. It stops soon after the first item that is out of order.
/// Temporary memory is not needed.
template <Concepts::DeviceCaller Caller, Concepts::Sequence In, class Compare = Less>
auto is_sorted(Caller&& caller, const In& in, const Compare& compare = {}) {
  KOHORT_IMPL_EXPECT((Impl::suits_result<Caller, bool>()), is_sorted, result,
                     "follows the workspace: a rank-0 View of bool");
  KOHORT_IMPL_EXPECT_CALLER(is_sorted, bool);
  KOHORT_IMPL_EXPECT_INPUT(is_sorted, in);
  KOHORT_IMPL_EXPECT_FUNCTION(is_sorted, compare, Impl::ItemOf<In>, Impl::ItemOf<In>);
  const auto call = Impl::begin_call("is_sorted", caller);
  const auto items = call.template input<true>("input", in);
  using T = typename decltype(items)::value_type;
  const std::int64_t neighbours = Impl::larger<std::int64_t>(items.count - 1, 0);
  auto* result = call.template result<bool>();
  Impl::find_term(call, neighbours, items.cursor + (neighbours == 0 ? 0 : 1), items.cursor,
                  Impl::callable<T, T>(call, compare), Impl::DeliverAbsence{result, neighbours});
  return call.finish(result, Identity{});
}

/// @overload
template <Concepts::DeviceCaller Caller, Concepts::Iterator Iterator, class... Rest>
auto is_sorted(Caller&& caller, Iterator first, Iterator last, const Rest&... rest) {
  return Kohort::is_sorted(caller, Impl::between(first, last), rest...);
}

/// @overload
template <Concepts::WorkspaceCaller Caller, Concepts::ResultView Result, class... Rest>
auto is_sorted(Caller&& workspace, const Result& result, const Rest&... rest) {
  return Kohort::is_sorted(Impl::with_result(workspace, result), rest...);
}

/// @overload
template <Concepts::DeviceCaller Caller, class... Rest>
auto is_sorted(const std::string& label, Caller&& caller, const Rest&... rest) {
  return Kohort::is_sorted(Impl::labelled(label, caller), rest...);
}

}  // namespace Kohort::inline KOHORT_MODE
