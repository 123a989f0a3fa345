// SPDX-License-Identifier: Apache-2.0
#pragma once

// Reductions and scans over the runs of equal neighbouring keys in a whole View.

#include <Kohort/device/cpu/by_key.hpp>
#include <Kohort/device/gpu/by_key.hpp>
#include <Kohort/device/gpu/run_lengths.hpp>
#include <Kohort/device/impl/mapped.hpp>
#include <Kohort/device/select.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

template <class T, class Call, class Keys, class Values, class Equal, class Op, class Job>
void run_by_key(const Call& call, const Keys& keys, const Values& values, const Equal& equal,
                const Op& op, const Job& job) {
  using Exec = ExecOf<Call>;
  using Key = typename Keys::value_type;
  require_equality<Equal, Key>();
  using Gpu = std::conditional_t<std::is_same_v<Values, OnesCursor<T>> && std::is_arithmetic_v<T>,
                                 GpuRunLengths<Exec, Key, T>, GpuByKey<Exec, Key, T, Op>>;
  call.template make<DispatchFor<Exec, Gpu, CpuByKey<Exec, Key, T, Op>>>(keys.count)
      .run(keys.cursor, values, BeginsRun<BackendFor<Exec>, Equal>{equal}, op, job);
}

template <class Call, class Keys, class Values, class KeysOut, class ValuesOut, class Equal,
          class Op>
auto reduce_runs(const Call& call, const Keys& keys, const Values& values, const KeysOut& keys_out,
                 const ValuesOut& values_out, const Equal& equal, const Op& op) {
  const auto first = call.open_place("output of keys", keys_out, keys.count);
  const auto second = call.open_place("output of values", values_out, keys.count);
  call.require_apart(first, keys, values, second);
  call.require_apart(second, keys, values);
  auto* result = call.template result<std::int64_t>();
  using Job = ReduceRuns<decltype(first.cursor), decltype(second.cursor)>;
  run_by_key<ItemOr<ValuesOut, typename Values::value_type>>(
      call, keys, values.cursor, equal, op, Job{bounded(first), bounded(second), result});
  return call.finish(result, [&](std::int64_t runs) {
    return ends_of(call, first, runs, second, runs, keys, values);
  });
}

template <bool Inclusive, class Call, class Keys, class Values, class Output, class T, class Equal,
          class Op>
auto scan_runs(const Call& call, const Keys& keys, const Values& values, const Output& output,
               const T& initial, const Equal& equal, const Op& op) {
  const auto key_in = call.input("keys", keys);
  const auto in = call.companion("values", values, key_in);
  const auto out = call.place("output", output, in.count);
  call.require_apart(out, key_in);
  call.in_place(out, in);
  auto join = borrowed_callable<T, T>(call, op);
  using Job = ScanRuns<Inclusive, decltype(out.cursor), T, decltype(join)>;
  run_by_key<T>(call, key_in, in.cursor, equal, op, Job{out.cursor, initial, join});
  return call.finish([&] { return iterator_at(output, in.count); });
}

}  // namespace Impl

/// Writes the first key of each run of equal neighbouring keys, and the combination of the run's
/// values in the output's type. Returns the ends of both outputs; with a workspace it leaves the
/// number of runs. `equal` returns bool, and `op` must be associative. No output may overlap an
/// input, and one that proves too short is never overrun.
/// Temporary memory is at most a few percent of the input.
template <Concepts::DeviceCaller Caller, Concepts::Sequence Keys, Concepts::ViewOrIterator Values,
          Concepts::ViewOrIterator KeysOut, Concepts::ViewOrIterator ValuesOut,
          class Equal = EqualTo, class Op = Plus>
auto reduce_by_key(Caller&& caller, const Keys& keys, const Values& values, const KeysOut& keys_out,
                   const ValuesOut& values_out, const Equal& equal = {}, const Op& op = {}) {
  KOHORT_IMPL_EXPECT_CALLER(reduce_by_key, std::int64_t);
  KOHORT_IMPL_EXPECT_INPUT(reduce_by_key, keys);
  KOHORT_IMPL_EXPECT_INPUT(reduce_by_key, values);
  KOHORT_IMPL_EXPECT_OUTPUT(reduce_by_key, keys_out);
  KOHORT_IMPL_EXPECT_OUTPUT(reduce_by_key, values_out);
  KOHORT_IMPL_EXPECT_FUNCTION(reduce_by_key, equal, Impl::ItemOf<Keys>, Impl::ItemOf<Keys>);
  using Sum = Impl::ItemOr<ValuesOut, Impl::ItemOf<Values>>;
  KOHORT_IMPL_EXPECT_FUNCTION(reduce_by_key, op, Sum, Sum);
  const auto call = Impl::begin_call("reduce_by_key", caller);
  const auto in = call.input("keys", keys);
  return Impl::reduce_runs(call, in, call.companion("values", values, in), keys_out, values_out,
                           Impl::as_object(equal), Impl::as_object(op));
}

/// @overload
template <Concepts::DeviceCaller Caller, Concepts::Iterator Iterator, class... Rest>
auto reduce_by_key(Caller&& caller, Iterator first, Iterator last, const Rest&... rest) {
  return Kohort::reduce_by_key(caller, Impl::between(first, last), rest...);
}

/// @overload
template <Concepts::WorkspaceCaller Caller, Concepts::ResultView Result, class... Rest>
auto reduce_by_key(Caller&& workspace, const Result& result, const Rest&... rest) {
  return Kohort::reduce_by_key(Impl::with_result(workspace, result), rest...);
}

/// @overload
template <Concepts::DeviceCaller Caller, class... Rest>
auto reduce_by_key(const std::string& label, Caller&& caller, const Rest&... rest) {
  return Kohort::reduce_by_key(Impl::labelled(label, caller), rest...);
}

/// Writes the first key and the length of each run of equal neighbouring keys. Its result, its
/// rules and its temporary memory are those of `reduce_by_key`.
template <Concepts::DeviceCaller Caller, Concepts::Sequence Keys, Concepts::ViewOrIterator KeysOut,
          Concepts::ViewOrIterator Lengths, class Equal = EqualTo>
auto run_length_encode(Caller&& caller, const Keys& keys, const KeysOut& keys_out,
                       const Lengths& lengths, const Equal& equal = {}) {
  KOHORT_IMPL_EXPECT_CALLER(run_length_encode, std::int64_t);
  KOHORT_IMPL_EXPECT_INPUT(run_length_encode, keys);
  KOHORT_IMPL_EXPECT_OUTPUT(run_length_encode, keys_out);
  KOHORT_IMPL_EXPECT_OUTPUT(run_length_encode, lengths);
  KOHORT_IMPL_EXPECT_FUNCTION(run_length_encode, equal, Impl::ItemOf<Keys>, Impl::ItemOf<Keys>);
  const auto call = Impl::begin_call("run_length_encode", caller);
  const auto in = call.input("keys", keys);
  const Impl::Argument<Keys, Impl::OnesCursor<Impl::ItemOr<Lengths, std::int64_t>>> ones{
      "", keys, {}, in.count};
  return Impl::reduce_runs(call, in, ones, keys_out, lengths, Impl::as_object(equal), Plus{});
}

/// @overload
template <Concepts::DeviceCaller Caller, Concepts::Iterator Iterator, class... Rest>
auto run_length_encode(Caller&& caller, Iterator first, Iterator last, const Rest&... rest) {
  return Kohort::run_length_encode(caller, Impl::between(first, last), rest...);
}

/// @overload
template <Concepts::WorkspaceCaller Caller, Concepts::ResultView Result, class... Rest>
auto run_length_encode(Caller&& workspace, const Result& result, const Rest&... rest) {
  return Kohort::run_length_encode(Impl::with_result(workspace, result), rest...);
}

/// @overload
template <Concepts::DeviceCaller Caller, class... Rest>
auto run_length_encode(const std::string& label, Caller&& caller, const Rest&... rest) {
  return Kohort::run_length_encode(Impl::labelled(label, caller), rest...);
}

/// An `inclusive_scan` of the values, in their type, that starts afresh with each run of equal
/// neighbouring keys. Returns the end of the output, which may be the values but must not overlap
/// the keys. Temporary memory is at most a few percent of the input.
template <Concepts::DeviceCaller Caller, Concepts::Sequence Keys, Concepts::ViewOrIterator Values,
          Concepts::ViewOrIterator Out, class Equal = EqualTo, class Op = Plus>
auto inclusive_scan_by_key(Caller&& caller, const Keys& keys, const Values& values, const Out& out,
                           const Equal& equal = {}, const Op& op = {}) {
  KOHORT_IMPL_EXPECT_CALLER(inclusive_scan_by_key, void);
  KOHORT_IMPL_EXPECT_INPUT(inclusive_scan_by_key, keys);
  KOHORT_IMPL_EXPECT_INPUT(inclusive_scan_by_key, values);
  KOHORT_IMPL_EXPECT_OUTPUT(inclusive_scan_by_key, out);
  KOHORT_IMPL_EXPECT_FUNCTION(inclusive_scan_by_key, equal, Impl::ItemOf<Keys>, Impl::ItemOf<Keys>);
  KOHORT_IMPL_EXPECT_FUNCTION(inclusive_scan_by_key, op, Impl::ItemOf<Values>,
                              Impl::ItemOf<Values>);
  const auto call = Impl::begin_call("inclusive_scan_by_key", caller);
  return Impl::scan_runs<true>(call, keys, values, out, Impl::blank<Impl::ItemOf<Values>>(),
                               Impl::as_object(equal), Impl::as_object(op));
}

/// @overload
template <Concepts::DeviceCaller Caller, Concepts::Iterator Iterator, class... Rest>
auto inclusive_scan_by_key(Caller&& caller, Iterator first, Iterator last, const Rest&... rest) {
  return Kohort::inclusive_scan_by_key(caller, Impl::between(first, last), rest...);
}

/// @overload
template <Concepts::DeviceCaller Caller, class... Rest>
auto inclusive_scan_by_key(const std::string& label, Caller&& caller, const Rest&... rest) {
  return Kohort::inclusive_scan_by_key(Impl::labelled(label, caller), rest...);
}

/// An `exclusive_scan` of the values, in the type of `initial`, that starts from it with each run
/// of equal neighbouring keys. Returns the end of the output, which may be the values but must not
/// overlap the keys. Temporary memory is at most a few percent of the input.
template <Concepts::DeviceCaller Caller, Concepts::Sequence Keys, Concepts::ViewOrIterator Values,
          Concepts::ViewOrIterator Out, class T, class Equal = EqualTo, class Op = Plus>
auto exclusive_scan_by_key(Caller&& caller, const Keys& keys, const Values& values, const Out& out,
                           T initial, const Equal& equal = {}, const Op& op = {}) {
  KOHORT_IMPL_EXPECT_CALLER(exclusive_scan_by_key, void);
  KOHORT_IMPL_EXPECT_INPUT(exclusive_scan_by_key, keys);
  KOHORT_IMPL_EXPECT_INPUT(exclusive_scan_by_key, values);
  KOHORT_IMPL_EXPECT_OUTPUT(exclusive_scan_by_key, out);
  KOHORT_IMPL_EXPECT_INITIAL(exclusive_scan_by_key, initial);
  KOHORT_IMPL_EXPECT_FUNCTION(exclusive_scan_by_key, equal, Impl::ItemOf<Keys>, Impl::ItemOf<Keys>);
  KOHORT_IMPL_EXPECT_FUNCTION(exclusive_scan_by_key, op, T, T);
  const auto call = Impl::begin_call("exclusive_scan_by_key", caller);
  return Impl::scan_runs<false>(call, keys, values, out, initial, Impl::as_object(equal),
                                Impl::as_object(op));
}

/// @overload
template <Concepts::DeviceCaller Caller, Concepts::Iterator Iterator, class... Rest>
auto exclusive_scan_by_key(Caller&& caller, Iterator first, Iterator last, const Rest&... rest) {
  return Kohort::exclusive_scan_by_key(caller, Impl::between(first, last), rest...);
}

/// @overload
template <Concepts::DeviceCaller Caller, class... Rest>
auto exclusive_scan_by_key(const std::string& label, Caller&& caller, const Rest&... rest) {
  return Kohort::exclusive_scan_by_key(Impl::labelled(label, caller), rest...);
}

}  // namespace Kohort::inline KOHORT_MODE
