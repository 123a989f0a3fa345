// SPDX-License-Identifier: Apache-2.0
#pragma once

// The checks with which a public function begins, so that the first error of a wrong call names the
// function and the argument. They are macros because a static_assert's message must be a literal.

#include <Kohort/common/sequence.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// The View behind a View, an iterator or a range, or void.
template <class Items>
struct ViewBehind : ViewOfIterator<Items> {};
template <AnyView View>
struct ViewBehind<View> {
  using type = View;
};
template <class Iterator>
struct ViewBehind<IteratorRange<Iterator>> : ViewOfIterator<Iterator> {};
template <ChunkedView View>
struct ViewBehind<View> {
  using type = View;
};

template <class Items>
concept HasOneRank = !AnyView<Items> || Items::rank == 1;

template <class Items>
inline constexpr bool has_const_items = std::is_const_v<std::remove_pointer_t<Items>>;
template <class Items>
  requires(AnyView<typename ViewOfIterator<Items>::type> || AnyView<Items> || ChunkedView<Items>)
inline constexpr bool has_const_items<Items> =
    std::is_const_v<typename ViewBehind<Items>::type::value_type>;
template <class Iterator>
inline constexpr bool has_const_items<IteratorRange<Iterator>> = has_const_items<Iterator>;
template <class Access>
inline constexpr bool has_const_items<LazyIterator<Access>> = !Access::is_writable;
template <class Access>
inline constexpr bool has_const_items<LazySequence<Access>> = !Access::is_writable;

/// The whole-View callers specialise this. A team may use scratch, and is taken on trust.
template <class Caller, class Items>
inline constexpr bool can_reach = true;

template <class T>
concept LooksLikeFunction = std::is_empty_v<T> || std::is_function_v<std::remove_pointer_t<T>>;

/// In host code, nvcc's stand-in for a `__device__` lambda has no const call.
template <class Function, class... Items>
concept Takes = std::is_invocable_v<const Function&, const Items&...> ||
    std::is_invocable_v<Function&, Items&...> || std::is_invocable_v<Function&, Items...>;

/// A parameter of an overload that is there only to name a mistake. Since it takes its argument by
/// a conversion, any overload that can do the work is preferred, a user's own included.
struct GivenItems {
  template <class T>
    requires(Sequence<T> || AnyIterator<T>)
  GivenItems(const T&);
};

/// False, but not before a template is instantiated.
template <class...>
inline constexpr bool never = false;

}  // namespace Kohort::inline KOHORT_MODE::Impl

#define KOHORT_IMPL_TYPE_OF(argument) std::remove_cvref_t<decltype(argument)>

#define KOHORT_IMPL_EXPECT(condition, name, argument, fault) \
  static_assert(condition, "Kohort::" #name ": '" #argument "' " fault)

#define KOHORT_IMPL_EXPECT_RANK(name, argument)                                       \
  KOHORT_IMPL_EXPECT(Impl::HasOneRank<KOHORT_IMPL_TYPE_OF(argument)>, name, argument, \
                     "must be a View of rank 1; pass a subview")

/// The function's first template parameter must be named `Caller`.
#define KOHORT_IMPL_EXPECT_INPUT(name, argument)                                               \
  KOHORT_IMPL_EXPECT_RANK(name, argument);                                                     \
  KOHORT_IMPL_EXPECT((Impl::can_reach<Caller, KOHORT_IMPL_TYPE_OF(argument)>), name, argument, \
                     "is in memory that the execution space cannot access")

#define KOHORT_IMPL_EXPECT_OUTPUT(name, argument)                                           \
  KOHORT_IMPL_EXPECT_INPUT(name, argument);                                                 \
  KOHORT_IMPL_EXPECT(!Impl::has_const_items<KOHORT_IMPL_TYPE_OF(argument)>, name, argument, \
                     "is written, so its items must not be const")

#define KOHORT_IMPL_EXPECT_INITIAL(name, argument)                                 \
  KOHORT_IMPL_EXPECT(!Impl::LooksLikeFunction<decltype(argument)>, name, argument, \
                     "must be a value, but an operator stands in its place")

/// The types of the items that the function is given follow the argument.
#define KOHORT_IMPL_EXPECT_FUNCTION(name, argument, ...)                                        \
  KOHORT_IMPL_EXPECT((Impl::Takes<KOHORT_IMPL_TYPE_OF(argument), __VA_ARGS__>), name, argument, \
                     "must be a function that can be called on these items")
