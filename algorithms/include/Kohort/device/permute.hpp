// SPDX-License-Identifier: Apache-2.0
#pragma once

// Reordering several Views by one permutation.

#include <Kohort/device/caller.hpp>
#include <Kohort/device/cpu/gather.hpp>
#include <Kohort/device/gpu/gather.hpp>
#include <Kohort/device/impl/table_argument.hpp>
#include <tuple>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

/// One of `permute`'s Views, or pairs of Views.
template <class From, class To>
struct Reordered {
  using T = typename To::value_type;
  static_assert(
      From::rank == To::rank && (To::rank == 1 || To::rank == 2) &&
          std::is_same_v<typename From::non_const_value_type, T> && std::is_trivially_copyable_v<T>,
      "Kohort::permute takes writable Views of rank 1 or 2, or pairs of Views of one rank "
      "and one trivially copyable type");
  const From& from;
  const To& to;
  bool in_place;

  template <class View>
  static std::int64_t columns_of(const View& view) {
    return View::rank == 2 ? static_cast<std::int64_t>(view.extent(View::rank - 1)) : 1;
  }

  template <class Item, class View>
  static Table<Item> table(const View& view) {
    return {view.data(), static_cast<std::int64_t>(view.stride(0)),
            static_cast<std::int64_t>(view.stride(View::rank - 1))};
  }

  /// In place, the rows go to a spare copy with the View's own order of rows and columns.
  Move<T> move(Arena& arena, std::int64_t count) const {
    const auto columns = static_cast<int>(columns_of(to));
    Table<T> place = table<T>(to);
    if (in_place) {
      const bool by_rows = place.column_stride < place.row_stride;
      place = {arena.take<T>(count * columns), by_rows ? columns : 1, by_rows ? 1 : count};
    }
    return {table<const T>(from), place, columns};
  }

  TableArgument<From> source() const { return {"source", from, length(from)}; }
  TableArgument<To> target(std::int64_t count) const { return {"View", to, count}; }
};

template <AnyView View>
Reordered<View, View> reordered(const View& view) {
  return {view, view, true};
}

template <class Pair>
  requires(AnyView<std::remove_cvref_t<decltype(Pair::first)>>)
auto reordered(const Pair& views) {
  using From = std::remove_cvref_t<decltype(views.first)>;
  return Reordered<From, std::remove_cvref_t<decltype(views.second)>>{views.first, views.second,
                                                                      false};
}

/// Throws unless the part fits `count` rows, and writes no memory that the call uses otherwise.
template <class Call, class Order, class Part, class... Parts>
void check_part(const Call& call, const Order& order, const Part& part, const Parts&... all) {
  static_assert(
      is_accessible<ExecOf<Call>, std::remove_cvref_t<decltype(part.from)>>() &&
          is_accessible<ExecOf<Call>, std::remove_cvref_t<decltype(part.to)>>(),
      "Kohort::permute: the execution space cannot access the memory of one of these Views");
  call.require_room("View", part.to, order.count);
  call.require_room("source", part.from, smaller<std::int64_t>(order.count, 1));
  if (part.columns_of(part.from) != part.columns_of(part.to)) {
    call.template raise<std::length_error>(described("source", part.from) + " has " +
                                           std::to_string(part.columns_of(part.from)) +
                                           " columns, but " + described("View", part.to) + " has " +
                                           std::to_string(part.columns_of(part.to)));
  }
  if (part.columns_of(part.to) > INT32_MAX) {
    call.template raise<std::length_error>(
        described("View", part.to) + " has " + std::to_string(part.columns_of(part.to)) +
        " columns, but the most is " + std::to_string(INT32_MAX));
  }
  const auto written = part.target(order.count);
  call.require_outside_workspace(part.source());
  call.require_outside_workspace(written);
  call.require_apart(written, order);
  const auto check_against = [&](const auto& other) {
    if (static_cast<const void*>(&other) != &part)
      call.require_apart(written, other.target(order.count));
    if (!part.in_place) call.require_apart(written, other.source());
  };
  (check_against(all), ...);
}

template <class Exec, class... Parts>
class Permuter {
  template <class Permutation>
  using Job = GatherJob<BackendFor<Exec>, Permutation, typename Parts::T...>;
  template <class Permutation>
  using Gather =
      DispatchFor<Exec, GpuGather<Exec, Job<Permutation>>, CpuGather<Exec, Job<Permutation>>>;

 public:
  Permuter(const Context<Exec>& context, Arena& arena, std::int64_t count, const Parts&... parts)
      : m_context(context), m_count(count), m_moves{parts.move(arena, count)...} {}

  template <class Permutation>
  void run(const Permutation& permutation, std::int64_t rows, const Parts&... parts) const {
    const Faults faults(m_context);
    const auto launch = [&](const auto&... moves) {
      Gather<Permutation>{{permutation, {moves...}, m_count, rows, faults}}.run(m_context,
                                                                                "gather");
      if (!(parts.in_place || ...)) return;
      Gather<NoValues>{{{}, {moves.undone(parts.in_place)...}, m_count, rows, faults}}.run(
          m_context, "copy");
    };
    std::apply(launch, m_moves);
  }

 private:
  const Context<Exec>& m_context;
  std::int64_t m_count;
  std::tuple<Move<typename Parts::T>...> m_moves;
};

template <class Call, class Order, class... Parts>
void device_permute(const Call& call, const Order& order, const Parts&... parts) {
  static_assert(std::is_integral_v<typename Order::value_type>,
                "Kohort::permute: a permutation holds integers");
  (check_part(call, order, parts, parts...), ...);
  const std::int64_t rows = std::min({length(parts.from)...});
  call.template make<Permuter<ExecOf<Call>, Parts...>>(order.count, parts...)
      .run(order.cursor, rows, parts...);
  finish_checked(call, [&](const std::string& index) {
    return "item " + index + " of " + order.description() + " is not among the " +
           std::to_string(rows) + " rows of the shortest View";
  });
}

}  // namespace Impl

/// Gives row i of each View, of rank 1 or 2, what was its row `permutation(i)`. In place of a View,
/// `std::pair(source, target)` reorders into another View and saves a copy. If an index is out of
/// range, no View changes but such targets: the call throws, or leaves its position, or -1.
/// Temporary memory is one copy of the Views that are reordered in place.
template <Concepts::DeviceCaller Caller, Concepts::Sequence Permutation, class First,
          class... Others>
void permute(Caller&& caller, const Permutation& permutation, const First& view,
             const Others&... others) {
  KOHORT_IMPL_EXPECT_CALLER(permute, Impl::OptionalPosition);
  KOHORT_IMPL_EXPECT_INPUT(permute, permutation);
  const auto call = Impl::begin_call("permute", caller);
  Impl::device_permute(call, call.input("permutation", permutation), Impl::reordered(view),
                       Impl::reordered(others)...);
}

/// @overload
template <Concepts::DeviceCaller Caller, Concepts::Iterator Iterator, class... Rest>
auto permute(Caller&& caller, Iterator first, Iterator last, const Rest&... rest) {
  return Kohort::permute(caller, Impl::between(first, last), rest...);
}

/// @overload
template <Concepts::WorkspaceCaller Caller, Concepts::ResultView Result, class... Rest>
auto permute(Caller&& workspace, const Result& result, const Rest&... rest) {
  return Kohort::permute(Impl::with_result(workspace, result), rest...);
}

/// @overload
template <Concepts::DeviceCaller Caller, class... Rest>
auto permute(const std::string& label, Caller&& caller, const Rest&... rest) {
  return Kohort::permute(Impl::labelled(label, caller), rest...);
}

}  // namespace Kohort::inline KOHORT_MODE
