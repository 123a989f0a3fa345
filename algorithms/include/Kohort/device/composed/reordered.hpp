// SPDX-License-Identifier: Apache-2.0
#pragma once

// The things that `permute` reorders, and the way in which each moves.
//
// A part has a `source` and a `target` argument. Its `route` takes the spare memory for a move in
// place. The route has two legs: `out`, by the permutation, and for a move in place `back`. A leg
// has a `narrow` Move, which may have no columns, and makes any other move in `run`.

#include <Kohort/device/cpu/row_gather.hpp>
#include <Kohort/device/gpu/row_gather.hpp>
#include <Kohort/device/impl/table_argument.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Out, class Back = Out>
struct Legs {
  Out out;
  Back back;
};

template <class T, int Rank>
struct ViewLeg {
  /// Beyond these, a thread for each row would leave gaps in every access.
  static constexpr bool may_be_narrow = Rank <= 2 && sizeof(T) <= widest_access;
  static constexpr int most_narrow_columns = 4;
  using Item = std::conditional_t<may_be_narrow, T, char>;
  ByteLayout<Rank> from;
  ByteLayout<Rank> to;

  bool is_narrow() const {
    return may_be_narrow &&
           (Rank == 1 || to.extent.back() == 1 ||
            (to.extent.back() <= most_narrow_columns && to.stride.front() < to.stride.back()));
  }

  Move<Item> narrow() const {
    if (!is_narrow() || to.items() == 0) return {};
    constexpr auto bytes = static_cast<std::int64_t>(sizeof(T));
    return {
        {reinterpret_cast<const Item*>(from.first), from.stride.front() / bytes,
         from.stride.back() / bytes},
        {reinterpret_cast<Item*>(to.first), to.stride.front() / bytes, to.stride.back() / bytes},
        Rank == 1 ? 1 : static_cast<int>(to.extent.back())};
  }

  template <class Exec, class Order>
  void run([[maybe_unused]] const Context<Exec>& context, [[maybe_unused]] const char* step,
           [[maybe_unused]] const Order& order) const {
    if constexpr (!may_be_narrow || Rank > 1) {
      if (is_narrow() || to.items() == 0) return;
      const RowMove<Rank> move(from, to, sizeof(T));
      constexpr int least = access_dividing(alignof(T));
      if (move.widest_word() == widest_access) {
        run_in_words<widest_access>(context, step, order, move);
      } else if (move.widest_word() >= 4) {
        run_in_words<larger(least, 4)>(context, step, order, move);
      } else {
        run_in_words<least>(context, step, order, move);
      }
    }
  }

 private:
  template <int Bytes, class Exec, class Order>
  static void run_in_words(const Context<Exec>& context, const char* step, const Order& order,
                           const RowMove<Rank>& move) {
    using Gather = DispatchFor<Exec, GpuRowGather<Exec, Order, Rank, Bytes>,
                               CpuRowGather<Exec, Order, Rank, Bytes>>;
    Gather{order, move.in_words_of(Bytes)}.run(context, step);
  }
};

template <class From, class To>
struct ReorderedView {
  using T = typename To::value_type;
  static constexpr int rank = To::rank;
  static_assert(From::rank == rank && rank >= 1 &&
                    std::is_same_v<typename From::non_const_value_type, T> && moves_as_bytes<T>,
                "Kohort::permute takes writable Views, or pairs of Views of one rank and one "
                "trivially copyable type");
  TableArgument<From> source;
  TableArgument<To> target;
  bool in_place;

  Legs<ViewLeg<T, rank>> route(Arena& arena) const {
    const auto from = ByteLayout<rank>::of(source.view, source.count);
    const auto to = ByteLayout<rank>::of(target.view, target.count);
    if (!in_place) return {{from, to}, {}};
    const auto spare = to.packed(arena.take<T>(to.items()), sizeof(T));
    return {{from, spare}, {spare, to}};
  }
};

template <class Backend, class Order, class From, class To>
struct GatherItem {
  Order order;
  From from;
  To to;

  KOHORT_IMPL_FUNCTION void operator()(std::int64_t row) const {
    if (row < order.moving())
      write<Backend>(to, row, read<Backend>(from, order.checked_source_of(row)));
  }
};

template <class From, class To>
struct SequenceLeg {
  using Item = char;
  From from;
  To to;

  static Move<Item> narrow() { return {}; }

  template <class Exec, class Order>
  void run(const Context<Exec>& context, const char* step, const Order& order) const {
    each_index(context, step, order.count,
               GatherItem<BackendFor<Exec>, Order, From, To>{order, from, to});
  }
};

/// `Source` and `Target` are Arguments.
template <class Source, class Target, bool InPlace>
struct ReorderedSequence {
  static constexpr bool in_place = InPlace;
  Source source;
  Target target;

  auto route([[maybe_unused]] Arena& arena) const {
    using From = decltype(Source::cursor);
    using To = decltype(Target::cursor);
    if constexpr (InPlace) {
      using Spare = MemoryCursor<typename From::value_type, false>;
      const Spare spare{arena.take<typename From::value_type>(target.count), 1};
      return Legs<SequenceLeg<From, Spare>, SequenceLeg<Spare, To>>{{source.cursor, spare},
                                                                    {spare, target.cursor}};
    } else {
      return Legs<SequenceLeg<From, To>, ViewLeg<char, 1>>{{source.cursor, target.cursor}, {}};
    }
  }
};

template <class Call, class From, class To>
void require_same_rows(const Call& call, const From& from, const To& to) {
  for (int d = 1; d < static_cast<int>(To::rank); ++d) {
    if (from.extent(d) == to.extent(d)) continue;
    const std::string unit = To::rank == 2 ? " columns" : " in dimension " + std::to_string(d);
    call.template raise<std::length_error>(
        described("source", from) + " has " + std::to_string(from.extent(d)) + unit + ", but " +
        described("View", to) + " has " + std::to_string(to.extent(d)));
  }
}

/// The part that gives up to `count` rows of `to` from `from`.
template <bool InPlace, class Call, class From, class To>
auto reordered(const Call& call, std::int64_t count, const From& from, const To& to) {
  static_assert(
      is_accessible<ExecOf<Call>, From>() && is_accessible<ExecOf<Call>, To>(),
      "Kohort::permute: the execution space cannot access the memory of one of these Views");
  count = smaller(count, capacity(to));
  if constexpr (AnyView<From> && AnyView<To>) {
    const ReorderedView<From, To> part{
        {"source", from, length(from)}, {"View", to, count}, InPlace};
    require_same_rows(call, from, to);
    call.require_outside_workspace(part.source);
    call.require_outside_workspace(part.target);
    return part;
  } else {
    static_assert(!has_const_items<To>, "Kohort::permute: a sequence must be writable");
    auto source = call.input("source", from);
    auto target = call.place("View", to, count);
    return ReorderedSequence<decltype(source), decltype(target), InPlace>{source, target};
  }
}

template <class Call, Sequence Items>
auto reordered(const Call& call, std::int64_t count, const Items& items) {
  return reordered<true>(call, count, items, items);
}

template <class Call, class Pair>
  requires(!Sequence<Pair> && Sequence<std::remove_cvref_t<decltype(Pair::first)>>)
auto reordered(const Call& call, std::int64_t count, const Pair& both) {
  return reordered<false>(call, count, both.first, both.second);
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
