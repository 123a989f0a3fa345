// SPDX-License-Identifier: Apache-2.0
#pragma once

// Grouping items by an integer key, as Kokkos::BinSort does.

#include <Kohort/device/caller.hpp>
#include <Kohort/device/composed/cpu_bin.hpp>
#include <Kohort/device/composed/gpu_bin.hpp>
#include <Kohort/device/impl/index_output.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

/// `BinOf` may be NoValues.
template <bool IsStable, class Call, class Keys, class Offsets, class Permutation, class BinOf>
void device_bin(const Call& call, const Keys& keys, const Offsets& offsets,
                const Permutation& permutation, [[maybe_unused]] const BinOf& bin_of) {
  using Exec = ExecOf<Call>;
  const auto in = call.input("keys", keys);
  call.require_room("offsets", offsets, in.count == 0 ? 1 : 2);
  const auto starts = call.input("offsets", offsets);
  const auto order = call.place("permutation", permutation, in.count);
  static_assert(std::is_integral_v<ItemOf<Offsets>> && decltype(starts.cursor)::in_memory &&
                    std::is_integral_v<ItemOf<Permutation>> && decltype(order.cursor)::in_memory,
                "Kohort::bin writes to Views of integers without the Atomic trait");
  require_holds(call, starts, in.count);
  require_holds(call, order, in.count - 1);
  call.require_apart(starts, in, order);
  call.require_apart(order, in);
  if constexpr (requires { bin_of.bins(); })
    call.require_room("offsets", offsets, bin_of.bins() + 1);

  auto bins = [&] {
    if constexpr (has_values<BinOf>) {
      return mapped<typename Call::Backend>(
          in.cursor, borrowed_callable<typename decltype(in)::value_type>(call, bin_of));
    } else {
      return in.cursor;
    }
  }();
  using Job =
      BinJob<decltype(bins), decltype(starts.cursor), decltype(order.cursor), has_values<BinOf>>;
  const Job job{bins,     starts.cursor,    order.cursor,
                in.count, starts.count - 1, checked_faults(call)};
  if constexpr (BackendFor<Exec>::is_gpu) {
    bin_on_gpu<IsStable>(call, job);
  } else {
    call.template make<CpuBin<Exec, Job, IsStable>>(job.count, job.bins).run(job);
  }
  finish_checked(call, [&](const std::string& index) {
    return "key " + index + " of " + in.description() + " is not among the " +
           std::to_string(job.bins) + " bins of " + starts.description();
  });
}

}  // namespace Impl

/// Lists the indices of the keys that equal b, in no set order, in `permutation` from `offsets(b)`
/// up to `offsets(b + 1)`. So `offsets` has one item more than there are bins. If a key is not a
/// bin, the permutation is not written: the call throws, or leaves the first such index, or -1.
/// Temporary memory is at most one copy of the data plus 15%. With over 256 bins a GPU takes up to
/// 9 bytes and an index for each key instead, unless a workspace's buffer lacks them.
template <Concepts::DeviceCaller Caller, Concepts::Sequence Keys, Concepts::View Offsets,
          Concepts::ViewOrIterator Permutation>
void bin(Caller&& caller, const Keys& keys, const Offsets& offsets,
         const Permutation& permutation) {
  KOHORT_IMPL_EXPECT_CALLER(bin, Impl::OptionalPosition);
  KOHORT_IMPL_EXPECT_INPUT(bin, keys);
  KOHORT_IMPL_EXPECT_OUTPUT(bin, offsets);
  KOHORT_IMPL_EXPECT_OUTPUT(bin, permutation);
  const auto call = Impl::begin_call("bin", caller);
  Impl::device_bin<false>(call, keys, offsets, permutation, Impl::NoValues{});
}

/// A `bin` whose keys are `bin_of(item)`, as in `histogram`. An item whose key is `no_bin` is left
/// out, so the last offset is the number that are listed, and the rest of `permutation` means
/// nothing. `bin_of` is called several times on each item.
template <Concepts::DeviceCaller Caller, Concepts::Sequence In, Concepts::View Offsets,
          Concepts::ViewOrIterator Permutation, class BinOf>
void bin(Caller&& caller, const In& in, const Offsets& offsets, const Permutation& permutation,
         const BinOf& bin_of) {
  KOHORT_IMPL_EXPECT_CALLER(bin, Impl::OptionalPosition);
  KOHORT_IMPL_EXPECT_INPUT(bin, in);
  KOHORT_IMPL_EXPECT_OUTPUT(bin, offsets);
  KOHORT_IMPL_EXPECT_OUTPUT(bin, permutation);
  KOHORT_IMPL_EXPECT_FUNCTION(bin, bin_of, Impl::ItemOf<In>);
  const auto call = Impl::begin_call("bin", caller);
  Impl::device_bin<false>(call, in, offsets, permutation,
                          Impl::callable<Impl::ItemOf<In>>(call, bin_of));
}

/// @overload
template <Concepts::DeviceCaller Caller, Concepts::Iterator Iterator, class... Rest>
auto bin(Caller&& caller, Iterator first, Iterator last, const Rest&... rest) {
  return Kohort::bin(caller, Impl::between(first, last), rest...);
}

/// @overload
template <Concepts::WorkspaceCaller Caller, Concepts::ResultView Result, class... Rest>
auto bin(Caller&& workspace, const Result& result, const Rest&... rest) {
  return Kohort::bin(Impl::with_result(workspace, result), rest...);
}

/// @overload
template <Concepts::DeviceCaller Caller, class... Rest>
auto bin(const std::string& label, Caller&& caller, const Rest&... rest) {
  return Kohort::bin(Impl::labelled(label, caller), rest...);
}

/// A `bin` that lists each bin's indices in rising order. Temporary memory is as for `bin`.
template <Concepts::DeviceCaller Caller, Concepts::Sequence Keys, Concepts::View Offsets,
          Concepts::ViewOrIterator Permutation>
void stable_bin(Caller&& caller, const Keys& keys, const Offsets& offsets,
                const Permutation& permutation) {
  KOHORT_IMPL_EXPECT_CALLER(stable_bin, Impl::OptionalPosition);
  KOHORT_IMPL_EXPECT_INPUT(stable_bin, keys);
  KOHORT_IMPL_EXPECT_OUTPUT(stable_bin, offsets);
  KOHORT_IMPL_EXPECT_OUTPUT(stable_bin, permutation);
  const auto call = Impl::begin_call("stable_bin", caller);
  Impl::device_bin<true>(call, keys, offsets, permutation, Impl::NoValues{});
}

/// A `stable_bin` whose keys are `bin_of(item)`. An item whose key is `no_bin` is left out.
template <Concepts::DeviceCaller Caller, Concepts::Sequence In, Concepts::View Offsets,
          Concepts::ViewOrIterator Permutation, class BinOf>
void stable_bin(Caller&& caller, const In& in, const Offsets& offsets,
                const Permutation& permutation, const BinOf& bin_of) {
  KOHORT_IMPL_EXPECT_CALLER(stable_bin, Impl::OptionalPosition);
  KOHORT_IMPL_EXPECT_INPUT(stable_bin, in);
  KOHORT_IMPL_EXPECT_OUTPUT(stable_bin, offsets);
  KOHORT_IMPL_EXPECT_OUTPUT(stable_bin, permutation);
  KOHORT_IMPL_EXPECT_FUNCTION(stable_bin, bin_of, Impl::ItemOf<In>);
  const auto call = Impl::begin_call("stable_bin", caller);
  Impl::device_bin<true>(call, in, offsets, permutation,
                         Impl::callable<Impl::ItemOf<In>>(call, bin_of));
}

/// @overload
template <Concepts::DeviceCaller Caller, Concepts::Iterator Iterator, class... Rest>
auto stable_bin(Caller&& caller, Iterator first, Iterator last, const Rest&... rest) {
  return Kohort::stable_bin(caller, Impl::between(first, last), rest...);
}

/// @overload
template <Concepts::WorkspaceCaller Caller, Concepts::ResultView Result, class... Rest>
auto stable_bin(Caller&& workspace, const Result& result, const Rest&... rest) {
  return Kohort::stable_bin(Impl::with_result(workspace, result), rest...);
}

/// @overload
template <Concepts::DeviceCaller Caller, class... Rest>
auto stable_bin(const std::string& label, Caller&& caller, const Rest&... rest) {
  return Kohort::stable_bin(Impl::labelled(label, caller), rest...);
}

}  // namespace Kohort::inline KOHORT_MODE
