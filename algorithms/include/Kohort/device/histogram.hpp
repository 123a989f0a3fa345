// SPDX-License-Identifier: Apache-2.0
#pragma once

// Histograms of a whole View.

#include <Kohort/device/caller.hpp>
#include <Kohort/device/cpu/histogram.hpp>
#include <Kohort/device/gpu/histogram.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

template <class Call, class Input, class Weights, class Output, class BinOf>
void device_histogram(const Call& call, const Input& in, const Weights& weights, const Output& out,
                      const BinOf& bin_of) {
  using Exec = ExecOf<Call>;
  using Sum = typename Output::value_type;
  static_assert(decltype(out.cursor)::in_memory,
                "Kohort::histogram counts into a writable View without the Atomic trait");
  if constexpr (requires { bin_of.bins(); }) call.require_room(out.role, out.items, bin_of.bins());
  call.require_apart(out, in);
  const Samples<BackendFor<Exec>, decltype(in.cursor), Weights, BinOf> samples{
      in.cursor, weights, bin_of, in.count, out.count, checked_faults(call)};
  const bool is_reported =
      call.template make<DispatchFor<Exec, GpuHistogram<Exec, Sum>, CpuHistogram<Exec, Sum>>>(
              in.count, out.count)
          .run(samples, out.cursor, fault_report(call));
  finish_checked(
      call,
      [&](const std::string& index) {
        return "the bin of item " + index + " of " + in.description() + " is not among the " +
               std::to_string(out.count) + " of " + out.description();
      },
      is_reported);
}

}  // namespace Impl

/// Sets `counts(bin)` to the number of items in each bin. `bin_of(item)` gives an item's bin: by
/// default the item itself, or else EvenBins, EdgeBins or any function. `no_bin` is skipped. Any
/// other bin outside `counts` is skipped and reported: the call throws, or leaves the index of the
/// first such item, or -1. A GPU needs no temporary memory, and a CPU at most bins for each thread.
template <Concepts::DeviceCaller Caller, Concepts::Sequence In, Concepts::View Counts,
          class BinOf = Identity>
  requires(!Concepts::View<BinOf>)
void histogram(Caller&& caller, const In& in, const Counts& counts, const BinOf& bin_of = {}) {
  KOHORT_IMPL_EXPECT_CALLER(histogram, Impl::OptionalPosition);
  KOHORT_IMPL_EXPECT_INPUT(histogram, in);
  KOHORT_IMPL_EXPECT_OUTPUT(histogram, counts);
  KOHORT_IMPL_EXPECT_FUNCTION(histogram, bin_of, Impl::ItemOf<In>);
  static_assert(
      !std::is_same_v<typename Counts::value_type, float>,
      "Kohort::histogram: a float stops counting at 2^24; give 'counts' integers or doubles");
  const auto call = Impl::begin_call("histogram", caller);
  Impl::device_histogram(call, call.input("input", in), Impl::NoValues{},
                         call.input("counts", counts), Impl::as_object(bin_of));
}

/// Sets `sums(bin)` to the sum of the weights of the items in each bin, in no set order. There is
/// one weight for each item.
template <Concepts::DeviceCaller Caller, Concepts::Sequence In, Concepts::ViewOrIterator Weights,
          Concepts::View Sums, class BinOf = Identity>
void histogram(Caller&& caller, const In& in, const Weights& weights, const Sums& sums,
               const BinOf& bin_of = {}) {
  KOHORT_IMPL_EXPECT_CALLER(histogram, Impl::OptionalPosition);
  KOHORT_IMPL_EXPECT_INPUT(histogram, in);
  KOHORT_IMPL_EXPECT_INPUT(histogram, weights);
  KOHORT_IMPL_EXPECT_OUTPUT(histogram, sums);
  KOHORT_IMPL_EXPECT_FUNCTION(histogram, bin_of, Impl::ItemOf<In>);
  const auto call = Impl::begin_call("histogram", caller);
  const auto items = call.input("input", in);
  const auto weight_in = call.companion("weights", weights, items);
  const auto out = call.input("sums", sums);
  call.require_apart(out, weight_in);
  Impl::device_histogram(call, items, weight_in.cursor, out, Impl::as_object(bin_of));
}

/// @overload
template <Concepts::DeviceCaller Caller, Concepts::Iterator Iterator, class... Rest>
auto histogram(Caller&& caller, Iterator first, Iterator last, const Rest&... rest) {
  return Kohort::histogram(caller, Impl::between(first, last), rest...);
}

/// @overload
template <Concepts::WorkspaceCaller Caller, Concepts::ResultView Result, class... Rest>
auto histogram(Caller&& workspace, const Result& result, const Rest&... rest) {
  return Kohort::histogram(Impl::with_result(workspace, result), rest...);
}

/// @overload
template <Concepts::DeviceCaller Caller, class... Rest>
auto histogram(const std::string& label, Caller&& caller, const Rest&... rest) {
  return Kohort::histogram(Impl::labelled(label, caller), rest...);
}

}  // namespace Kohort::inline KOHORT_MODE
