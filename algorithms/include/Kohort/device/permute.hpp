// SPDX-License-Identifier: Apache-2.0
#pragma once

// Reordering several Views by one permutation.

#include <Kohort/device/cpu/gather.hpp>
#include <Kohort/device/gpu/gather.hpp>
#include <Kohort/device/impl/forms.hpp>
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
  static int columns_of(const View& view) {
    return View::rank == 2 ? static_cast<int>(view.extent(View::rank - 1)) : 1;
  }

  template <class Item, class View>
  static Table<Item> table(const View& view) {
    return {view.data(), static_cast<std::int64_t>(view.stride(0)),
            static_cast<std::int64_t>(view.stride(View::rank - 1))};
  }

  /// In place, the rows go to a spare copy with the View's own order of rows and columns.
  Move<T> move(Arena& arena, std::int64_t count) const {
    const int columns = columns_of(to);
    Table<T> target = table<T>(to);
    if (in_place) {
      const bool by_rows = target.column_stride < target.row_stride;
      target = {arena.take<T>(count * columns), by_rows ? columns : 1, by_rows ? 1 : count};
    }
    return {table<const T>(from), target, columns};
  }

  /// Calls `visit(argument)` for each column of one of the Views.
  template <class View, class Visit>
  static void each_column(const char* role, const View& view, std::int64_t rows,
                          const Visit& visit) {
    for (int column = 0; column < columns_of(view); ++column) {
      visit(Argument<View, MemoryCursor<const T, true>>{role, view,
                                                        table<const T>(view).column(column), rows});
    }
  }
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
  static_assert(is_accessible<ExecOf<Call>, std::remove_cvref_t<decltype(part.from)>>() &&
                    is_accessible<ExecOf<Call>, std::remove_cvref_t<decltype(part.to)>>(),
                "Kohort: the execution space cannot access the memory of one of these Views");
  call.require_room("View", part.to, order.count);
  call.require_room("source", part.from, smaller<std::int64_t>(order.count, 1));
  if (part.columns_of(part.from) != part.columns_of(part.to)) {
    call.template raise<std::length_error>(described("source", part.from) + " has " +
                                           std::to_string(part.columns_of(part.from)) +
                                           " columns, but " + described("View", part.to) + " has " +
                                           std::to_string(part.columns_of(part.to)));
  }
  part.each_column("source", part.from, length(part.from),
                   [&](const auto& column) { call.require_outside_workspace(column); });
  part.each_column("View", part.to, order.count, [&](const auto& written) {
    call.require_outside_workspace(written);
    const auto keep_apart = [&](const auto& column) { call.require_apart(written, column); };
    const auto check_against = [&](const auto& other) {
      if (static_cast<const void*>(&other) != &part)
        other.each_column("View", other.to, order.count, keep_apart);
      if (!part.in_place) other.each_column("source", other.from, length(other.from), keep_apart);
    };
    keep_apart(order);
    (check_against(all), ...);
  });
}

template <class Exec, class... Parts>
class Permuter {
  template <class Permutation>
  using Job = GatherJob<BackendFor<Exec>, Permutation, typename Parts::T...>;
  template <class Permutation>
  using Gather =
      EngineFor<Exec, GpuGather<Exec, Job<Permutation>>, CpuGather<Exec, Job<Permutation>>>;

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
template <Impl::AnyCall Call, Impl::Sequence Permutation, class First, class... Rest>
void permute(const Call& call, const Permutation& permutation, const First& first,
             const Rest&... rest) {
  Impl::device_permute(call, call.input("permutation", permutation), Impl::reordered(first),
                       Impl::reordered(rest)...);
}

KOHORT_IMPL_DEVICE_FORMS(permute)

}  // namespace Kohort::inline KOHORT_MODE
