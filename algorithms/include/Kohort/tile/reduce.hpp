// SPDX-License-Identifier: Apache-2.0
#pragma once

// Reductions of a tile. All threads call, and all get the result. Operands keep their order unless
// the operator is commutative, and only then may `reduce` take a Striped tile.

#include <Kohort/located.hpp>
#include <Kohort/reducers.hpp>
#include <Kohort/tile/impl/scan.hpp>

namespace Kohort::inline KOHORT_MODE {

namespace Impl {

/// Whether a reduction may gather every thread's value in scratch. One subgroup then shuffles in
/// place of all, and shuffles are what limits a reduction of small values.
template <class Backend, int Threads, class T>
inline constexpr bool folds_in_scratch = Backend::width > 1 &&
                                         Threads > 2 * Backend::width&& Threads % Backend::width ==
                                             0 &&
                                         sizeof(T) <= 8;

/// Combines one value from every thread, in any order.
template <class Team, class T, class Op>
KOHORT_IMPL_FUNCTION T fold_in_scratch(const Team& team, T value, const Op& op) {
  const auto group = team.subgroup();
  auto* values = reinterpret_cast<T*>(team.impl_scratch());
  team.barrier();
  if (group.id() != 0) values[team.rank()] = value;
  team.barrier();
  if (group.id() == 0) {
    KOHORT_IMPL_UNROLL
    for (int other = 1; other < Team::subgroups; ++other) {
      value = static_cast<T>(op(value, values[other * group.width + group.lane()]));
    }
    value = Kohort::reduce(group, value, op);
    if (group.elect()) values[0] = value;
  }
  team.barrier();
  return values[0];
}

}  // namespace Impl

/// The step for `reduce`; with a Kokkos reducer, `T` is the reducer's value type.
template <class T>
struct Reduce : Impl::Step<T> {
  template <class Backend, int Threads, int Items>
  static constexpr std::size_t scratch_bytes =
      Impl::folds_in_scratch<Backend, Threads, T>
          ? Threads * sizeof(T)
          : Impl::PerSubgroupStep<T>::template scratch_bytes<Backend, Threads, Items>;
};

/// The step for `arg_min` and `arg_max`.
template <class T>
struct ArgReduce : Impl::PerSubgroupStep<T, Located<T>> {};

namespace Impl {

template <class Result, class Team, class Tile, class Op>
KOHORT_IMPL_FUNCTION Partial<Result, Op> reduce_items(const Team& team, const Tile& tile,
                                                      const Op& op) {
  static_assert(has_room<Team, Reduce<Result>>,
                "Kohort::reduce: the plan has no room; add Kohort::Reduce<T> to it");
  require_shape<Team, Tile>();
  using Backend = typename Team::backend_type;
  const auto item = [&](int i) {
    if constexpr (is_joining<Op> && !std::is_integral_v<Result>) {
      const auto own = static_cast<Result>(tile[i]);
      // On a CPU, joining every number costs less than a test of its index.
      constexpr int every = !Backend::is_gpu && has_nans<Result> ? 1 : Tile::layout_type::run;
      return i % every == 0 ? op(op.identity(), own) : own;
    } else {
      return tile[i];
    }
  };
  if constexpr (folds_in_scratch<Backend, Team::threads, Result> && is_commutative<Op, Result> &&
                !Backend::template can_reduce<Result, Op>) {
    if (tile.full()) {
      const auto own = reduce_own<Result>(tile, item, op);
      return Partial<Result, Op>(fold_in_scratch(team, own.value(), op));
    }
  }
  return reduce_tile<Result>(team, tile, item, op);
}

}  // namespace Impl

/// The combination of the valid items, of which there must be at least one.
template <Impl::TeamHandle Team, class T, class Layout, Impl::Combines<T> Op = Plus>
KOHORT_IMPL_FUNCTION T reduce(const Team& team, const Tile<T, Layout>& tile, const Op& op = {}) {
  KOHORT_IMPL_CHECK(tile.count() > 0, "Kohort::reduce: the tile is empty; give an initial value");
  return Impl::reduce_items<T>(team, tile, op).value();
}

/// The combination of `initial` and the valid items, in the tile's type.
template <Impl::TeamHandle Team, class T, class Layout, class Op = Plus>
KOHORT_IMPL_FUNCTION T reduce(const Team& team, const Tile<T, Layout>& tile,
                              const std::type_identity_t<T>& initial, const Op& op = {}) {
  Impl::Partial<T, Op> result(initial);
  result.add(Impl::reduce_items<T>(team, tile, op), op);
  return result.value();
}

/// Reduces with a Kokkos reducer such as `Kokkos::Max<int>(largest)`, where `largest` is each
/// thread's own variable, and also returns the result.
template <Impl::TeamHandle Team, class T, class Layout, class Reducer>
  requires(Kokkos::is_reducer_v<Reducer>)
KOHORT_IMPL_FUNCTION typename Reducer::value_type reduce(const Team& team,
                                                         const Tile<T, Layout>& tile,
                                                         const Reducer& reducer) {
  using Value = typename Reducer::value_type;
  Value result;
  reducer.init(result);
  const auto total =
      Impl::reduce_items<Value>(team, tile, ReducerOperator<const Reducer&>{reducer});
  reducer.reference() = tile.count() > 0 ? total.value() : result;
  return reducer.reference();
}

/// The first smallest valid item and its position; position -1 for an empty tile. Under `Less` and
/// `Greater` NaNs are skipped, and if all are NaN the position is 0.
template <Impl::TeamHandle Team, class T, class Layout, class Compare = Less>
KOHORT_IMPL_FUNCTION Located<T> arg_min(const Team& team, const Tile<T, Layout>& tile,
                                        const Compare& compare = {}) {
  static_assert(
      Impl::has_room<Team, ArgReduce<T>>,
      "Kohort::arg_min and arg_max: the plan has no room; add Kohort::ArgReduce<T> to it");
  Impl::require_shape<Team, Tile<T, Layout>>();
  Impl::require_callable<typename Team::backend_type, const Compare, const T, const T>();
  const auto located = [&](int i) { return Located<T>{tile[i], tile.position(i)}; };
  Located<T> best =
      Impl::reduce_tile<Located<T>>(team, tile, located, Impl::PickSmaller<Compare>{compare})
          .value();
  if (tile.count() == 0) best.position = -1;
  return best;
}

/// As `arg_min`, for the first largest item.
template <Impl::TeamHandle Team, class T, class Layout, class Compare = Less>
KOHORT_IMPL_FUNCTION Located<T> arg_max(const Team& team, const Tile<T, Layout>& tile,
                                        const Compare& compare = {}) {
  Impl::require_callable<typename Team::backend_type, const Compare, const T, const T>();
  return arg_min(team, tile, Impl::Reversed<Compare>{compare});
}

}  // namespace Kohort::inline KOHORT_MODE
