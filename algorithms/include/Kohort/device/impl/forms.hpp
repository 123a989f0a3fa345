// SPDX-License-Identifier: Apache-2.0
#pragma once

// The ways to call a whole-View algorithm, all of which end in one overload that takes a Call.

#include <Kohort/device/impl/call.hpp>
#include <Kohort/device/workspace.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class T>
inline constexpr bool is_workspace = false;
template <class Exec>
inline constexpr bool is_workspace<Workspace<Exec>> = true;

template <class T>
concept DeviceCaller =
    Kokkos::is_execution_space_v<std::remove_cvref_t<T>> || is_workspace<std::remove_cvref_t<T>>;

template <class T>
concept ResultView = AnyView<T> && T::rank == 0;

/// Kernels keep copies of their functions, so a function's name becomes a pointer.
template <class T>
std::conditional_t<std::is_function_v<T>, T*, const T&> as_object(const T& argument) {
  return argument;
}

template <class Run, class Call, class... Rest>
auto with_range(const Run& run, const Call& call, const Rest&... rest) {
  if constexpr (std::is_invocable_v<const Run&, const Call&, const Rest&...>) {
    return run(call, rest...);
  } else {
    static_assert(sizeof(Call) == 0, "Kohort: this algorithm has no form with these arguments");
  }
}

template <class Run, class Call, AnyIterator Iterator, class... Rest>
auto with_range(const Run& run, const Call& call, const Iterator& first, const Iterator& last,
                const Rest&... rest) {
  const auto count = static_cast<std::int64_t>(last - first);
  if (count < 0) {
    call.template raise<std::invalid_argument>("the range ends " + std::to_string(-count) +
                                               " items before it begins");
  }
  return with_range(run, call, IteratorRange<Iterator>{first, count}, rest...);
}

template <class Exec, class Result>
Call<Exec, Result> call_in(Workspace<Exec>& workspace, const char* name, const std::string* label,
                           Result result) {
  auto& storage = workspace.impl_storage();
  return {{workspace.space(), storage.zeros(), name, label}, storage, result};
}

template <class Run, class Exec, class... Rest>
  requires(Kokkos::is_execution_space_v<Exec>)
auto dispatch(const Run& run, const char* name, const std::string* label, const Exec& exec,
              const Rest&... rest) {
  using Pool = StoragePool<typename Exec::memory_space>;
  auto loan = Pool::take(exec);
  const Call<Exec, Returned> call({exec, loan.storage->zeros(), name, label}, *loan.storage, {});
  // After an exception the storage may be in use or unclean, so it is freed and not given back.
  if constexpr (std::is_void_v<decltype(with_range(run, call, rest...))>) {
    with_range(run, call, rest...);
    Pool::give_back(std::move(loan));
  } else {
    auto result = with_range(run, call, rest...);
    Pool::give_back(std::move(loan));
    return result;
  }
}

template <class Run, class Exec, class... Rest>
void dispatch(const Run& run, const char* name, const std::string* label,
              Workspace<Exec>& workspace, const Rest&... rest) {
  with_range(run, call_in(workspace, name, label, NoResult{}), rest...);
}

template <class Run, class Exec, ResultView Result, class... Rest>
void dispatch(const Run& run, const char* name, const std::string* label,
              Workspace<Exec>& workspace, const Result& result, const Rest&... rest) {
  static_assert(is_accessible<Exec, Result>(),
                "Kohort: the execution space cannot access the memory of the result View");
  const auto call = call_in(workspace, name, label, result.data());
  if (result.data() == nullptr) {
    call.template raise<std::invalid_argument>("the View for the result is not allocated");
  }
  with_range(run, call, rest...);
}

}  // namespace Kohort::inline KOHORT_MODE::Impl

#define KOHORT_IMPL_DEVICE_FORM(name, label, ...)                                             \
  template <Impl::DeviceCaller Caller, class... Rest>                                         \
  auto name(__VA_ARGS__, const Rest&... rest) {                                               \
    static_assert(!std::is_const_v<std::remove_reference_t<Caller>> ||                        \
                      !Impl::is_workspace<std::remove_cvref_t<Caller>>,                       \
                  "Kohort::" #name " writes to its workspace, which must not be const");      \
    const auto run =                                                                          \
        [](const auto& call,                                                                  \
           const auto&... given) -> decltype(Kohort::name(call, Impl::as_object(given)...)) { \
      return Kohort::name(call, Impl::as_object(given)...);                                   \
    };                                                                                        \
    return Impl::dispatch(run, #name, label, caller, rest...);                                \
  }

/// Adds the overloads that users call: an optional label, then an execution space, or a workspace
/// and a View for any result, then the arguments, of which the first may be two iterators.
#define KOHORT_IMPL_DEVICE_FORMS(name)                    \
  KOHORT_IMPL_DEVICE_FORM(name, nullptr, Caller&& caller) \
  KOHORT_IMPL_DEVICE_FORM(name, &label, const std::string& label, Caller&& caller)
