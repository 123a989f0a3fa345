// SPDX-License-Identifier: Apache-2.0
#pragma once

// The ways to call a whole-View algorithm. The overloads that take a label, a View for the result
// or two iterators fold them into one argument each, and end in the main form, which begins a Call.

#include <Kohort/common/const_callable.hpp>
#include <Kohort/device/impl/call.hpp>

namespace Kohort::inline KOHORT_MODE {

template <class Exec>
class Workspace;

namespace Impl {

template <class T>
inline constexpr bool is_workspace = false;
template <class Exec>
inline constexpr bool is_workspace<Workspace<Exec>> = true;
template <class Exec>
inline constexpr bool is_workspace<const Workspace<Exec>> = true;

/// A `Runner`, which is an execution space or a workspace, with the call's label and the View for
/// its result. `Result` is void where there is none.
template <class Runner, class Result = void>
struct Request {
  Runner& runner;
  const std::string* label;
  const Result* result;
};

template <class Caller>
struct CallerParts {
  using Runner = Caller;
  using Result = void;
};
template <class R, class View>
struct CallerParts<Request<R, View>> {
  using Runner = R;
  using Result = View;
};

template <class Caller>
using RunnerOf = typename CallerParts<std::remove_reference_t<Caller>>::Runner;
template <class Caller>
using ResultOf = typename CallerParts<std::remove_reference_t<Caller>>::Result;

template <class Runner>
Request<Runner> as_request(Runner& runner) {
  return {runner, nullptr, nullptr};
}

template <class Runner, class Result>
Request<Runner, Result> as_request(Request<Runner, Result>& request) {
  return request;
}

template <class Runner>
Request<Runner> labelled(const std::string& label, Runner& runner) {
  return {runner, &label, nullptr};
}

template <class Caller, class Result>
Request<RunnerOf<Caller>, Result> with_result(Caller& caller, const Result& result) {
  const auto request = Impl::as_request(caller);
  return {request.runner, request.label, &result};
}

/// `Call::input` throws if it runs backwards.
template <class Iterator>
IteratorRange<Iterator> between(const Iterator& first, const Iterator& last) {
  return {first, static_cast<std::int64_t>(last - first)};
}

/// Kernels keep copies of their functions, so a function's name becomes a pointer.
template <class T>
std::conditional_t<std::is_function_v<T>, T*, const T&> as_object(const T& argument) {
  return argument;
}

/// The items that a drop-in's kernels see of an input.
template <class Call, class Items>
using SeenItem = typename decltype(std::declval<const Call&>().template place<true>(
    "", std::declval<const Items&>(), 0))::value_type;

/// A user's function as kernels keep it, with a const call on const `Items`.
template <class... Items, class Call, class Function>
auto callable(const Call&, const Function& function) {
  using Backend = typename Call::Backend;
  auto plain = const_callable<Backend, Unwrapped<Items>...>(as_object(function));
  if constexpr ((is_item_ref<Items> || ...)) {
    return Unwrapping<Backend, decltype(plain), Items...>{plain};
  } else {
    return plain;
  }
}

/// A `callable` for CPU loops that copy theirs for each piece. `function` must outlive the call.
template <class... Items, class Call, class Function>
auto borrowed_callable(const Call& call, const Function& function) {
  if constexpr (!Call::Backend::is_gpu && std::is_class_v<Function> &&
                !std::is_trivially_copyable_v<Function> &&
                CallableAsConst<Function, Unwrapped<Items>...>) {
    return callable<Items...>(call, Borrowed<Function>{&function});
  } else {
    return callable<Items...>(call, function);
  }
}

/// The Call of the algorithm `name`, in the caller's workspace or else in pooled storage.
template <class Caller>
auto begin_call(const char* name, Caller& caller) {
  using Runner = std::remove_const_t<RunnerOf<Caller>>;
  const auto request = Impl::as_request(caller);
  auto& runner = request.runner;
  if constexpr (!is_workspace<Runner>) {
    using Pool = StoragePool<typename Runner::memory_space>;
    return Call<Runner, Returned>(runner, name, request.label, Pool::take(runner));
  } else if constexpr (std::is_void_v<ResultOf<Caller>>) {
    return Call<ExecOf<Runner>, NoResult>(runner.space(), name, request.label,
                                          runner.impl_storage(), {});
  } else {
    return Call<ExecOf<Runner>, typename ResultOf<Caller>::value_type*>(
        runner.space(), name, request.label, runner.impl_storage(), request.result->data());
  }
}

template <class Caller, class Items>
  requires(Kokkos::is_execution_space_v<RunnerOf<Caller>> || is_workspace<RunnerOf<Caller>>)
inline constexpr bool can_reach<Caller, Items> = is_accessible<RunnerOf<Caller>, Items>();

/// The result of an algorithm that may report a bad position, and aborts if it has no View for it.
struct OptionalPosition;

/// Whether a call has the View that it needs for a result of type `T`, which may be void.
template <class Caller, class T>
constexpr bool suits_result() {
  constexpr bool is_optional = std::is_same_v<T, OptionalPosition>;
  if constexpr (std::is_void_v<ResultOf<Caller>>) {
    return is_optional || std::is_void_v<T> || !is_workspace<RunnerOf<Caller>>;
  } else {
    return std::is_same_v<typename ResultOf<Caller>::value_type,
                          std::conditional_t<is_optional, std::int64_t, T>>;
  }
}

}  // namespace Impl
}  // namespace Kohort::inline KOHORT_MODE

/// As the checks of common/expect.hpp, for an algorithm whose result has type `T`.
#define KOHORT_IMPL_EXPECT_CALLER(name, T)                                               \
  KOHORT_IMPL_EXPECT(                                                                    \
      (Impl::suits_result<Caller, T>()), name, result,                                   \
      "follows the workspace: a rank-0 View of std::int64_t, or of a reduction's type"); \
  KOHORT_IMPL_EXPECT((Impl::can_reach<Caller, Impl::ResultOf<Caller>>), name, result,    \
                     "is in memory that the execution space cannot access")
