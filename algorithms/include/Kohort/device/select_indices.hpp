// SPDX-License-Identifier: Apache-2.0
#pragma once

// Listing the indices that pass a test.

#include <Kohort/device/impl/index_output.hpp>
#include <Kohort/device/impl/mapped.hpp>
#include <Kohort/device/launch/copy_items.hpp>
#include <Kohort/device/select.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

/// Passes the index after the last item of each run.
template <class Backend, class Keys, class Equal>
struct EndsRun {
  Keys keys;
  BeginsRun<Backend, Equal> begins;
  std::int64_t count;

  KOHORT_IMPL_FUNCTION bool operator()(std::int64_t end) const {
    return end == count || begins(keys, end, false);
  }
};

template <class Index>
struct CountedFrom {
  using value_type = Index;
  CountingCursor<Index> cursor;
  std::int64_t count;
};

}  // namespace Impl

/// Lists, in rising order, each i below `count` for which `predicate(i)` holds. Returns their
/// number, or leaves it with a workspace. A View that proves too short is never overrun: the call
/// throws, or leaves the number that it needed. `predicate` may be called more than once for an
/// index, and must not read `indices`. Temporary memory is under a bit for each index.
template <Concepts::DeviceCaller Caller, class Predicate, Concepts::ViewOrIterator Indices>
auto select_indices(Caller&& caller, std::int64_t count, const Predicate& predicate,
                    const Indices& indices) {
  KOHORT_IMPL_EXPECT_CALLER(select_indices, std::int64_t);
  KOHORT_IMPL_EXPECT_INDICES(select_indices, indices);
  using Index = Impl::IndexFor<Indices>;
  KOHORT_IMPL_EXPECT_FUNCTION(select_indices, predicate, Index);
  const auto call = Impl::begin_call("select_indices", caller);
  Impl::require_count(call, count);
  const auto out = call.open_place("indices", indices, count);
  Impl::require_holds(call, out, count - 1);
  const auto* result = Impl::device_select(call, Impl::CountedFrom<Index>{{}, count}, false,
                                           Impl::passes<Index>(call, predicate), Impl::bounded(out),
                                           Impl::Discard{});
  return call.finish(result, [&](std::int64_t found) {
    call.require_room(out.role, indices, found);
    return found;
  });
}

/// @overload
template <Concepts::WorkspaceCaller Caller, Concepts::ResultView Result, class... Rest>
auto select_indices(Caller&& workspace, const Result& result, const Rest&... rest) {
  return Kohort::select_indices(Impl::with_result(workspace, result), rest...);
}

/// @overload
template <Concepts::DeviceCaller Caller, class... Rest>
auto select_indices(const std::string& label, Caller&& caller, const Rest&... rest) {
  return Kohort::select_indices(Impl::labelled(label, caller), rest...);
}

/// Finds the runs of equal neighbouring keys: run r is the keys from `offsets(r)` up to
/// `offsets(r + 1)`. Returns the number of runs, or leaves it with a workspace; one offset more is
/// written. A View that proves too short is treated as in `select_indices`.
/// Temporary memory is under a bit for each key.
template <Concepts::DeviceCaller Caller, Concepts::Sequence Keys, Concepts::ViewOrIterator Offsets,
          class Equal = EqualTo>
auto run_offsets(Caller&& caller, const Keys& keys, const Offsets& offsets,
                 const Equal& equal = {}) {
  KOHORT_IMPL_EXPECT_CALLER(run_offsets, std::int64_t);
  KOHORT_IMPL_EXPECT_INPUT(run_offsets, keys);
  KOHORT_IMPL_EXPECT_INDICES(run_offsets, offsets);
  using Key = Impl::ItemOf<Keys>;
  KOHORT_IMPL_EXPECT_FUNCTION(run_offsets, equal, Key, Key);
  const auto call = Impl::begin_call("run_offsets", caller);
  using Backend = typename decltype(call)::Backend;
  using Index = Impl::IndexFor<Offsets>;
  const auto in = call.input("keys", keys);
  call.require_room("offsets", offsets, 1);
  const auto out = call.open_place("offsets", offsets, in.count + 1);
  call.require_apart(out, in);
  Impl::require_holds(call, out, in.count);
  auto same = Impl::borrowed_callable<Key, Key>(call, equal);
  using Ends = Impl::EndsRun<Backend, decltype(in.cursor), decltype(same)>;
  const auto* result = Impl::device_select(
      call, Impl::CountedFrom<Index>{{{}, 1}, in.count}, false,
      Impl::Passes<Backend, Ends>{{in.cursor, {same}, in.count}},
      Impl::Bounded<decltype(out.cursor)>{out.cursor + 1, Impl::capacity(offsets) - 1},
      Impl::Discard{});
  Impl::copy_items(call, "first", 1, Impl::CountingCursor<Index>{}, out.cursor);
  return call.finish(result, [&](std::int64_t runs) {
    call.require_room(out.role, offsets, runs + 1);
    return runs;
  });
}

/// @overload
template <Concepts::DeviceCaller Caller, Concepts::Iterator Iterator, class... Rest>
auto run_offsets(Caller&& caller, Iterator first, Iterator last, const Rest&... rest) {
  return Kohort::run_offsets(caller, Impl::between(first, last), rest...);
}

/// @overload
template <Concepts::WorkspaceCaller Caller, Concepts::ResultView Result, class... Rest>
auto run_offsets(Caller&& workspace, const Result& result, const Rest&... rest) {
  return Kohort::run_offsets(Impl::with_result(workspace, result), rest...);
}

/// @overload
template <Concepts::DeviceCaller Caller, class... Rest>
auto run_offsets(const std::string& label, Caller&& caller, const Rest&... rest) {
  return Kohort::run_offsets(Impl::labelled(label, caller), rest...);
}

}  // namespace Kohort::inline KOHORT_MODE
