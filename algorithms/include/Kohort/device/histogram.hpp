// SPDX-License-Identifier: Apache-2.0
#pragma once

// Histograms of a whole View. `bin_of(item)` gives an item's bin: by default the item itself, or
// else EvenBins, EdgeBins or any function. `no_bin` is skipped. Any other bin outside the output is
// skipped and reported: the call throws, or leaves the index of the first such item, or -1.

#include <Kohort/device/cpu/histogram.hpp>
#include <Kohort/device/gpu/histogram.hpp>
#include <Kohort/device/impl/forms.hpp>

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
      in.cursor, weights, bin_of, in.count, out.count, Faults(call)};
  const bool is_reported =
      call.template make<EngineFor<Exec, GpuHistogram<Exec, Sum>, CpuHistogram<Exec, Sum>>>(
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

/// Sets `counts(bin)` to the number of items in each bin.
template <Impl::AnyCall Call, Impl::Sequence Items, Impl::AnyView Counts, class BinOf = Identity>
  requires(!Impl::AnyView<BinOf>)
void histogram(const Call& call, const Items& items, const Counts& counts,
               const BinOf& bin_of = {}) {
  static_assert(!std::is_same_v<typename Counts::value_type, float>,
                "Kohort::histogram: a float stops counting at 2^24; count in integers or doubles");
  Impl::device_histogram(call, call.input("input", items), Impl::NoValues{},
                         call.input("counts", counts), bin_of);
}

/// Sets `sums(bin)` to the sum of the weights of the items in each bin, in no set order.
template <Impl::AnyCall Call, Impl::Sequence Items, Impl::Place Weights, Impl::AnyView Sums,
          class BinOf = Identity>
void histogram(const Call& call, const Items& items, const Weights& weights, const Sums& sums,
               const BinOf& bin_of = {}) {
  const auto in = call.input("input", items);
  const auto weight_in = call.companion("weights", weights, in);
  const auto out = call.input("sums", sums);
  call.require_apart(out, weight_in);
  Impl::device_histogram(call, in, weight_in.cursor, out, bin_of);
}

KOHORT_IMPL_DEVICE_FORMS(histogram)

}  // namespace Kohort::inline KOHORT_MODE
