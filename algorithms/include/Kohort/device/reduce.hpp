// SPDX-License-Identifier: Apache-2.0
#pragma once

// Reductions of a whole View, with the signatures of Kokkos::Experimental.

#include <Kohort/device/caller.hpp>
#include <Kohort/device/cpu/reduce.hpp>
#include <Kohort/device/gpu/reduce.hpp>
#include <Kohort/device/impl/terms.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

template <class Call, class A, class B, class Transform, class T, class Op, class Deliver>
void reduce_terms(const Call& call, std::int64_t count, const A& a, const B& b,
                  const Transform& transform, const Partial<T, Op>& initial, const Op& op,
                  const Deliver& deliver) {
  using Exec = ExecOf<Call>;
  using Items = Terms<BackendFor<Exec>, A, B, Transform>;
  using Dispatch = DispatchFor<Exec, GpuReduce<Exec, T, Op, Items>, CpuReduce<Exec, T, Op, Items>>;
  call.template make<Dispatch>(count).run(Items{a, b, transform}, initial, op, deliver);
}

/// `others` is the second input, if there is one. Kokkos takes the sums that cannot move as bytes.
template <class Call, class T, class Op, class Transform, class Items, class... Others>
auto device_reduce(const Call& call, const T& initial, const Op& op, const Transform& transform,
                   const Items& items, const Others&... others) {
  const auto in = call.template input<true>("input", items);
  const auto second = [&] {
    if constexpr (sizeof...(Others) == 0) {
      return NoValues{};
    } else {
      return call.template place<true>("second input", others..., in.count).cursor;
    }
  }();
  auto join = callable<T, T>(call, op);
  if constexpr (moves_as_bytes<T>) {
    T* result = call.template result<T>();
    reduce_terms(call, in.count, in.cursor, second,
                 callable<SeenItem<Call, Items>, SeenItem<Call, Others>...>(call, transform),
                 Partial<T, decltype(join)>(initial), join, DeliverValue<T>{result});
    return call.finish(result, Identity{});
  } else {
    static_assert(Call::waits, "Kohort::reduce: with a workspace, sums must move as bytes");
    const auto first = iterator_at(items, 0);
    return Kokkos::Experimental::transform_reduce(
        call.label("general"), call.exec, first, first + in.count, iterator_at(others, 0)...,
        initial, join, callable<ItemOf<Items>, ItemOf<Others>...>(call, transform));
  }
}

template <class Backend, class Predicate>
struct OneIfPasses {
  static constexpr bool gives_flags = true;
  Predicate predicate;

  template <class T>
  KOHORT_IMPL_FUNCTION int operator()(const T& item) const {
    require_callable<Backend, const Predicate, const T>();
    return predicate(item) ? 1 : 0;
  }
};

}  // namespace Impl

/// Returns the combination of `initial` and all items, in the type of `initial`; with a workspace
/// it leaves that in `result`. Operands keep their order, so `op` need only be associative, and
/// every run gives the same bits. Temporary memory is at most a few percent of the input.
template <Concepts::DeviceCaller Caller, Concepts::Sequence In, class T, class Op = Plus>
auto reduce(Caller&& caller, const In& in, T initial, const Op& op = {}) {
  KOHORT_IMPL_EXPECT_INITIAL(reduce, initial);
  KOHORT_IMPL_EXPECT_CALLER(reduce, T);
  KOHORT_IMPL_EXPECT_INPUT(reduce, in);
  KOHORT_IMPL_EXPECT_FUNCTION(reduce, op, T, T);
  const auto call = Impl::begin_call("reduce", caller);
  return Impl::device_reduce(call, initial, op, Identity{}, in);
}

/// Returns the sum of the items, in their own type.
template <Concepts::DeviceCaller Caller, Concepts::Sequence In>
auto reduce(Caller&& caller, const In& in) {
  KOHORT_IMPL_EXPECT_INPUT(reduce, in);
  return Kohort::reduce(caller, in, Impl::ItemOf<In>{});
}

/// @overload
template <Concepts::DeviceCaller Caller, Concepts::Iterator Iterator, class... Rest>
auto reduce(Caller&& caller, Iterator first, Iterator last, const Rest&... rest) {
  return Kohort::reduce(caller, Impl::between(first, last), rest...);
}

/// @overload
template <Concepts::WorkspaceCaller Caller, Concepts::ResultView Result, class... Rest>
auto reduce(Caller&& workspace, const Result& result, const Rest&... rest) {
  return Kohort::reduce(Impl::with_result(workspace, result), rest...);
}

/// @overload
template <Concepts::DeviceCaller Caller, class... Rest>
auto reduce(const std::string& label, Caller&& caller, const Rest&... rest) {
  return Kohort::reduce(Impl::labelled(label, caller), rest...);
}

/// A `reduce` of `transform(item)` for each item. `transform` may be called more than once on an
/// item. Temporary memory is at most a few percent of the input.
template <Concepts::DeviceCaller Caller, Concepts::Sequence In, class T, class Op, class Transform>
  requires(!Concepts::ViewOrIterator<T>)
auto transform_reduce(Caller&& caller, const In& in, T initial, const Op& op,
                      const Transform& transform) {
  KOHORT_IMPL_EXPECT_INITIAL(transform_reduce, initial);
  KOHORT_IMPL_EXPECT_CALLER(transform_reduce, T);
  KOHORT_IMPL_EXPECT_INPUT(transform_reduce, in);
  KOHORT_IMPL_EXPECT_FUNCTION(transform_reduce, op, T, T);
  KOHORT_IMPL_EXPECT_FUNCTION(transform_reduce, transform, Impl::ItemOf<In>);
  const auto call = Impl::begin_call("transform_reduce", caller);
  return Impl::device_reduce(call, initial, op, transform, in);
}

/// A `reduce` of `transform(a(i), b(i))` for each item of `a`: by default, the inner product. `b`
/// must be at least as long.
template <Concepts::DeviceCaller Caller, Concepts::Sequence A, Concepts::ViewOrIterator B, class T,
          class Op = Plus, class Transform = Multiplies>
auto transform_reduce(Caller&& caller, const A& a, const B& b, T initial, const Op& op = {},
                      const Transform& transform = {}) {
  KOHORT_IMPL_EXPECT_INITIAL(transform_reduce, initial);
  KOHORT_IMPL_EXPECT_CALLER(transform_reduce, T);
  KOHORT_IMPL_EXPECT_INPUT(transform_reduce, a);
  KOHORT_IMPL_EXPECT_INPUT(transform_reduce, b);
  KOHORT_IMPL_EXPECT_FUNCTION(transform_reduce, op, T, T);
  KOHORT_IMPL_EXPECT_FUNCTION(transform_reduce, transform, Impl::ItemOf<A>, Impl::ItemOf<B>);
  const auto call = Impl::begin_call("transform_reduce", caller);
  return Impl::device_reduce(call, initial, op, transform, a, b);
}

/// @overload
template <Concepts::DeviceCaller Caller, Concepts::Iterator Iterator, class... Rest>
auto transform_reduce(Caller&& caller, Iterator first, Iterator last, const Rest&... rest) {
  return Kohort::transform_reduce(caller, Impl::between(first, last), rest...);
}

/// @overload
template <Concepts::WorkspaceCaller Caller, Concepts::ResultView Result, class... Rest>
auto transform_reduce(Caller&& workspace, const Result& result, const Rest&... rest) {
  return Kohort::transform_reduce(Impl::with_result(workspace, result), rest...);
}

/// @overload
template <Concepts::DeviceCaller Caller, class... Rest>
auto transform_reduce(const std::string& label, Caller&& caller, const Rest&... rest) {
  return Kohort::transform_reduce(Impl::labelled(label, caller), rest...);
}

/// Returns the number of items that pass `predicate`; with a workspace it leaves that in `result`.
/// Temporary memory is at most a few percent of the input.
template <Concepts::DeviceCaller Caller, Concepts::Sequence In, class Predicate>
auto count_if(Caller&& caller, const In& in, const Predicate& predicate) {
  KOHORT_IMPL_EXPECT_CALLER(count_if, std::int64_t);
  KOHORT_IMPL_EXPECT_INPUT(count_if, in);
  KOHORT_IMPL_EXPECT_FUNCTION(count_if, predicate, Impl::ItemOf<In>);
  const auto call = Impl::begin_call("count_if", caller);
  auto test = Impl::callable<Impl::ItemOf<In>>(call, predicate);
  using One = Impl::OneIfPasses<typename decltype(call)::Backend, decltype(test)>;
  return Impl::device_reduce(call, std::int64_t{0}, Plus{}, One{test}, in);
}

/// @overload
template <Concepts::DeviceCaller Caller, Concepts::Iterator Iterator, class... Rest>
auto count_if(Caller&& caller, Iterator first, Iterator last, const Rest&... rest) {
  return Kohort::count_if(caller, Impl::between(first, last), rest...);
}

/// @overload
template <Concepts::WorkspaceCaller Caller, Concepts::ResultView Result, class... Rest>
auto count_if(Caller&& workspace, const Result& result, const Rest&... rest) {
  return Kohort::count_if(Impl::with_result(workspace, result), rest...);
}

/// @overload
template <Concepts::DeviceCaller Caller, class... Rest>
auto count_if(const std::string& label, Caller&& caller, const Rest&... rest) {
  return Kohort::count_if(Impl::labelled(label, caller), rest...);
}

}  // namespace Kohort::inline KOHORT_MODE
