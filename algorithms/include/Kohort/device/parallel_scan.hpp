// SPDX-License-Identifier: Apache-2.0
#pragma once

// The scan of a loop body, with the signatures of Kokkos::parallel_scan.

#include <Kohort/device/caller.hpp>
#include <Kohort/device/cpu/loop_scan.hpp>
#include <Kohort/device/gpu/loop_scan.hpp>
#include <Kohort/device/impl/index_output.hpp>
#include <Kohort/device/impl/loop_body.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Concepts {

/// The indices of a loop: a Kokkos::RangePolicy, or their number.
template <class T>
concept LoopRange = std::is_convertible_v<T, std::int64_t> || requires(const T& policy) {
  typename T::work_tag;
  policy.space();
  policy.end() - policy.begin();
};

}  // namespace Concepts
namespace Impl {

/// What a count stands for.
template <class Exec>
struct CountedRange {
  using work_tag = void;
  using index_type = std::int64_t;
  Exec exec;
  std::int64_t count;

  const Exec& space() const { return exec; }
  std::int64_t begin() const { return 0; }
  std::int64_t end() const { return count; }
};

template <class Functor>
auto space_of_functor() {
  if constexpr (requires { typename Functor::execution_space; }) {
    return typename Functor::execution_space();
  } else if constexpr (requires { typename Functor::device_type::execution_space; }) {
    return typename Functor::device_type::execution_space();
  } else {
    return Kokkos::DefaultExecutionSpace();
  }
}

template <class Range, class Exec>
auto as_policy(const Range& range, [[maybe_unused]] const Exec& exec) {
  if constexpr (std::is_convertible_v<Range, std::int64_t>) {
    return CountedRange<Exec>{exec, static_cast<std::int64_t>(range)};
  } else {
    return range;
  }
}

template <class... Total>
struct TotalOf {
  using type = void;
};
template <class Total>
struct TotalOf<Total> {
  using type = Total;
};
template <AnyView Total>
struct TotalOf<Total> {
  using type = typename Total::non_const_value_type;
};

template <class Policy, class Functor, class... Total>
using LoopSum = typename decltype(sum_of_loop<Functor, typename Policy::work_tag,
                                              typename TotalOf<Total...>::type>())::type;

/// Kokkos's own scan takes the others.
template <class Exec, class T>
constexpr bool scans_loops_of() {
  if constexpr (std::is_void_v<T> || std::is_array_v<T>) {
    return false;
  } else {
    return !std::is_empty_v<T> && fits_scan<BackendFor<Exec>, T>;
  }
}

template <class Body>
struct EmptyLoopTotal {
  Body body;
  typename Body::value_type* total;

  KOHORT_IMPL_FUNCTION void operator()(std::int64_t) const { *total = body.initial(); }
};

/// `total` may be null.
template <class T, class Call, class Policy, class Functor>
void scan_loop(const Call& call, const Policy& policy, const Functor& functor, T* total) {
  using Exec = ExecOf<Call>;
  using Body = LoopBody<typename Call::Backend, Functor, typename Policy::work_tag,
                        typename Policy::index_type, T>;
  const Body body{functor, policy.begin()};
  const auto count =
      static_cast<std::int64_t>(policy.end()) - static_cast<std::int64_t>(body.first);
  require_count(call, count);
  if (count == 0) {
    each_index(call, "total", total != nullptr ? 1 : 0, EmptyLoopTotal<Body>{body, total});
  } else {
    call.template make<DispatchFor<Exec, GpuLoopScan<Exec, Body>, CpuLoopScan<Exec, Body>>>(count)
        .run(body, total);
  }
}

template <class T, class Call, class Policy, class Functor>
void scan_loop_into(const Call& call, const Policy& policy, const Functor& functor) {
  scan_loop<T>(call, policy, functor, nullptr);
  call.finish();
}

template <class T, class Call, class Policy, class Functor, class Total>
void scan_loop_into(const Call& call, const Policy& policy, const Functor& functor, Total& total) {
  using Plain = std::remove_const_t<Total>;
  if constexpr (AnyView<Plain> && is_accessible<ExecOf<Call>, Plain>()) {
    if (total.data() == nullptr)
      call.template raise<std::invalid_argument>("the View for the total is not allocated");
    scan_loop<T>(call, policy, functor, total.data());
    call.finish();
  } else {
    T* slot = call.template result<T>();
    scan_loop(call, policy, functor, slot);
    if constexpr (AnyView<Plain>) {
      Kokkos::deep_copy(total, call.finish(slot, Identity{}));
    } else {
      total = call.finish(slot, Identity{});
    }
  }
}

}  // namespace Impl

/// Runs the loop of `Kokkos::parallel_scan` in one pass. Each index gets exactly one call
/// `body(i, sum, true)`, in which `sum` begins as the combination of what all earlier indices add,
/// and any number of calls `body(i, sum, false)`. Work tags, `init` and `join` count as in Kokkos.
/// `total` is a variable or a rank-0 View, and may be left out. The call always waits for its work.
/// Sums that are arrays, do not move as bytes, or have over 256 bytes on a GPU go to Kokkos's scan.
/// Temporary memory is at most a few percent of a sum for each index.
template <Concepts::LoopRange Range, class Body, class... Total>
  requires(sizeof...(Total) <= 1)
void parallel_scan(const std::string& label, const Range& range, const Body& body,
                   Total&&... total) {
  const auto policy = Impl::as_policy(range, Impl::space_of_functor<Body>());
  const auto& exec = policy.space();
  using T =
      Impl::LoopSum<std::remove_cvref_t<decltype(policy)>, Body, std::remove_cvref_t<Total>...>;
  if constexpr (Impl::scans_loops_of<std::remove_cvref_t<decltype(exec)>, T>()) {
    auto caller = Impl::labelled(label, exec);
    if (label.empty()) caller.label = nullptr;
    Impl::scan_loop_into<T>(Impl::begin_call("parallel_scan", caller), policy, body, total...);
  } else {
    Kokkos::parallel_scan(label, range, body, total...);
  }
}

/// @overload
template <Concepts::LoopRange Range, class Body, class... Total>
  requires(sizeof...(Total) <= 1)
void parallel_scan(const Range& range, const Body& body, Total&&... total) {
  Kohort::parallel_scan(std::string(), range, body, total...);
}

/// The same on an execution space instance, or in a workspace, whose instance takes the place of
/// the policy's. With a workspace the call does not wait, and `total` is a rank-0 View that the
/// device can access.
template <Concepts::DeviceCaller Caller, Concepts::LoopRange Range, class Body, class... Total>
  requires(sizeof...(Total) <= 1)
void parallel_scan(Caller&& caller, const Range& range, const Body& body, Total&&... total) {
  using Exec = Impl::ExecOf<Impl::RunnerOf<Caller>>;
  using Policy = std::remove_cvref_t<decltype(Impl::as_policy(range, std::declval<Exec>()))>;
  using T = Impl::LoopSum<Policy, Body, std::remove_cvref_t<Total>...>;
  KOHORT_IMPL_EXPECT((Impl::scans_loops_of<Exec, T>()), parallel_scan, body,
                     "must take (index, T& sum, bool final), with a small T that moves as bytes");
  KOHORT_IMPL_EXPECT((!Concepts::WorkspaceCaller<Caller> ||
                      ((Concepts::ResultView<std::remove_cvref_t<Total>> &&
                        Impl::is_accessible<Exec, std::remove_cvref_t<Total>>()) &&
                       ...)),
                     parallel_scan, total,
                     "must, with a workspace, be a rank-0 View that the device can access");
  const auto call = Impl::begin_call("parallel_scan", caller);
  Impl::scan_loop_into<T>(call, Impl::as_policy(range, call.exec), body, total...);
}

/// @overload
template <Concepts::DeviceCaller Caller, class... Rest>
void parallel_scan(const std::string& label, Caller&& caller, Rest&&... rest) {
  Kohort::parallel_scan(Impl::labelled(label, caller), rest...);
}

}  // namespace Kohort::inline KOHORT_MODE
