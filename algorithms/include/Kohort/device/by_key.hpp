// SPDX-License-Identifier: Apache-2.0
#pragma once

// Reductions and scans over the runs of equal neighbouring keys in a whole View. No output may
// overlap the keys.

#include <Kohort/device/cpu/by_key.hpp>
#include <Kohort/device/gpu/by_key.hpp>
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
  call.template make<EngineFor<Exec, GpuByKey<Exec, Key, T, Op>, CpuByKey<Exec, Key, T, Op>>>(
          keys.count)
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
  run_by_key<ItemOf<ValuesOut>>(call, keys, values.cursor, equal, op,
                                Job{bounded(first), bounded(second), result});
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
  run_by_key<T>(call, key_in, in.cursor, equal, op,
                ScanRuns<Inclusive, decltype(out.cursor), T, Op>{out.cursor, initial, op});
  return call.finish([&] { return iterator_at(output, in.count); });
}

}  // namespace Impl

/// Writes the first key of each run, and the combination of the run's values in the output's type.
/// Returns the ends of both outputs; with a workspace it leaves the number of runs. An output that
/// proves too short is never overrun.
template <Impl::AnyCall Call, Impl::Sequence Keys, Impl::Place Values, Impl::Place KeysOut,
          Impl::Place ValuesOut, class Equal = EqualTo, class Op = Plus>
auto reduce_by_key(const Call& call, const Keys& keys, const Values& values,
                   const KeysOut& keys_out, const ValuesOut& values_out, const Equal& equal = {},
                   const Op& op = {}) {
  const auto in = call.input("keys", keys);
  return Impl::reduce_runs(call, in, call.companion("values", values, in), keys_out, values_out,
                           equal, op);
}

/// The same with each run's length for its value.
template <Impl::AnyCall Call, Impl::Sequence Keys, Impl::Place KeysOut, Impl::Place Lengths,
          class Equal = EqualTo>
auto run_length_encode(const Call& call, const Keys& keys, const KeysOut& keys_out,
                       const Lengths& lengths, const Equal& equal = {}) {
  const auto in = call.input("keys", keys);
  const Impl::Argument<Keys, Impl::OnesCursor<Impl::ItemOf<Lengths>>> ones{"", keys, {}, in.count};
  return Impl::reduce_runs(call, in, ones, keys_out, lengths, equal, Plus{});
}

/// A scan that starts afresh with each run, in the values' type. The output may be the values.
/// Returns its end.
template <Impl::AnyCall Call, Impl::Sequence Keys, Impl::Place Values, Impl::Place Output,
          class Equal = EqualTo, class Op = Plus>
auto inclusive_scan_by_key(const Call& call, const Keys& keys, const Values& values,
                           const Output& output, const Equal& equal = {}, const Op& op = {}) {
  return Impl::scan_runs<true>(call, keys, values, output, Impl::blank<Impl::ItemOf<Values>>(),
                               equal, op);
}

/// Each run starts from `initial`, whose type the sums have.
template <Impl::AnyCall Call, Impl::Sequence Keys, Impl::Place Values, Impl::Place Output, class T,
          class Equal = EqualTo, class Op = Plus>
auto exclusive_scan_by_key(const Call& call, const Keys& keys, const Values& values,
                           const Output& output, T initial, const Equal& equal = {},
                           const Op& op = {}) {
  return Impl::scan_runs<false>(call, keys, values, output, initial, equal, op);
}

KOHORT_IMPL_DEVICE_FORMS(reduce_by_key)
KOHORT_IMPL_DEVICE_FORMS(run_length_encode)
KOHORT_IMPL_DEVICE_FORMS(inclusive_scan_by_key)
KOHORT_IMPL_DEVICE_FORMS(exclusive_scan_by_key)

}  // namespace Kohort::inline KOHORT_MODE
