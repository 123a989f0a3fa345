// SPDX-License-Identifier: Apache-2.0
#pragma once

// Algorithms share one const function among threads, and give it const items. This adapts a
// function that cannot be called so.

#include <Kohort/backend/callable.hpp>
#include <type_traits>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Function, class... Items>
concept HasCall = requires(Function& function, const Items&... items) {
  function.operator()(items...);
};

/// A mutable lambda without captures has a const call too, but through a function pointer, which
/// SYCL refuses.
template <class Function, class... Items>
concept CallableAsConst = is_device_lambda<Function> ||
    (std::is_invocable_v<const Function&, const Items&...> &&
     (HasCall<const Function, Items...> || !HasCall<Function, Items...>));

/// Each call works on its own copy of whichever cannot be const, the function or the items. So
/// threads share no state, and nothing that a call changes lasts.
template <class Backend, class Function, class... Items>
struct CalledOnCopies {
  Function function;

  KOHORT_IMPL_FUNCTION auto operator()(const Items&... items) const {
    if constexpr (std::is_invocable_v<Function&, const Items&...>) {
      require_callable<Backend, Function, const Items...>();
      Function own = function;
      return own(items...);
    } else {
      return with_own(function, items...);
    }
  }

 private:
  KOHORT_IMPL_FUNCTION static auto with_own(Function own, Items... items) {
    if constexpr (std::is_invocable_v<Function&, Items&...>) {
      require_callable<Backend, Function, Items...>();
      return own(items...);
    } else {
      return own(static_cast<Items&&>(items)...);
    }
  }
};

/// A function with a const call on const `Items`: `function` itself, by reference, if it has one.
template <class Backend, class... Items, class Function>
KOHORT_IMPL_FUNCTION decltype(auto) const_callable(const Function& function) {
  if constexpr (CallableAsConst<Function, Items...>) {
    return function;
  } else {
    return CalledOnCopies<Backend, std::decay_t<Function>, Items...>{function};
  }
}

template <class Backend, class Function, class... Items>
using ConstCallable =
    std::decay_t<decltype(const_callable<Backend, Items...>(std::declval<const Function&>()))>;

/// A `const_callable` that is always an object. It stops the build if GPU code could not make the
/// call.
template <class Backend, class... Items, class Function>
KOHORT_IMPL_FUNCTION decltype(auto) checked_callable(const Function& function) {
  if constexpr (std::is_function_v<Function>) {
    return ConstCallable<Backend, Function, Items...>{&function};
  } else {
    require_callable<Backend, const ConstCallable<Backend, Function, Items...>, const Items...>();
    return const_callable<Backend, Items...>(function);
  }
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
