// SPDX-License-Identifier: Apache-2.0
#pragma once

// Differences of neighbours in a whole View, with the signatures of Kokkos::Experimental.

#include <Kohort/device/caller.hpp>
#include <Kohort/device/cpu/adjacent_difference.hpp>
#include <Kohort/device/gpu/adjacent_difference.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

/// Subtracts numbers in a type that is as wide as `Result`, so that unsigned items may fall.
template <class Result>
struct MinusFor {
  template <class T>
  KOHORT_IMPL_FUNCTION auto operator()(const T& a, const T& b) const {
    if constexpr (std::is_arithmetic_v<T> && std::is_arithmetic_v<Result>) {
      using Wide = std::common_type_t<T, Result>;
      return static_cast<Wide>(a) - static_cast<Wide>(b);
    } else {
      return a - b;
    }
  }
};

}  // namespace Impl

/// Sets `out(0)` to `in(0)` and each later `out(i)` to `op(in(i), in(i - 1))`, and returns the end
/// of the output. The output must not overlap the input. Temporary memory is not needed.
template <Concepts::DeviceCaller Caller, Concepts::Sequence In, Concepts::ViewOrIterator Out,
          class Op>
auto adjacent_difference(Caller&& caller, const In& in, const Out& out, const Op& op) {
  KOHORT_IMPL_EXPECT_CALLER(adjacent_difference, void);
  KOHORT_IMPL_EXPECT_INPUT(adjacent_difference, in);
  KOHORT_IMPL_EXPECT_OUTPUT(adjacent_difference, out);
  KOHORT_IMPL_EXPECT_FUNCTION(adjacent_difference, op, Impl::ItemOf<In>, Impl::ItemOf<In>);
  const auto call = Impl::begin_call("adjacent_difference", caller);
  using Exec = Impl::ExecOf<decltype(call)>;
  const auto items = call.template input<true>("input", in);
  using T = typename decltype(items)::value_type;
  const auto differences = call.template place<true>("output", out, items.count);
  call.require_apart(differences, items);
  using Dispatch = Impl::DispatchFor<Exec, Impl::GpuDifferences<Exec>, Impl::CpuDifferences<Exec>>;
  if (items.count != 0)
    call.template make<Dispatch>(items.count)
        .run(items.cursor, differences.cursor, Impl::callable<T, T>(call, op));
  return call.finish([&] { return Impl::iterator_at(out, items.count); });
}

/// The same with `in(i) - in(i - 1)`. Numbers are subtracted in the common type of both Views.
template <Concepts::DeviceCaller Caller, Concepts::Sequence In, Concepts::ViewOrIterator Out>
auto adjacent_difference(Caller&& caller, const In& in, const Out& out) {
  KOHORT_IMPL_EXPECT_OUTPUT(adjacent_difference, out);
  return Kohort::adjacent_difference(caller, in, out, Impl::MinusFor<Impl::ItemOf<Out>>{});
}

/// @overload
template <Concepts::DeviceCaller Caller, Concepts::Iterator Iterator, class... Rest>
auto adjacent_difference(Caller&& caller, Iterator first, Iterator last, const Rest&... rest) {
  return Kohort::adjacent_difference(caller, Impl::between(first, last), rest...);
}

/// @overload
template <Concepts::DeviceCaller Caller, class... Rest>
auto adjacent_difference(const std::string& label, Caller&& caller, const Rest&... rest) {
  return Kohort::adjacent_difference(Impl::labelled(label, caller), rest...);
}

}  // namespace Kohort::inline KOHORT_MODE
