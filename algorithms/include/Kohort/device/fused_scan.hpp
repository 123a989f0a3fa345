// SPDX-License-Identifier: Apache-2.0
#pragma once

// Launching a kernel of your own that scans across all its tiles.

#include <Kohort/device/caller.hpp>
#include <Kohort/device/impl/index_output.hpp>
#include <Kohort/device/tile_prefix.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

/// A body runs only once on a tile, so where no team may wait, one team takes all tiles in turn.
template <class UsersPlan, class T, class Op, class Body>
struct FusedKernel {
  using Plan = UsersPlan;
  using Exec = typename Plan::execution_space;
  using Prefix = RunningPrefix<Exec, T, Op>;
  using Pass = PrefixPass<Exec, T, Op>;
  Pass pass;
  std::int64_t count;
  Body body;

  KOHORT_IMPL_FUNCTION void operator()(const typename Plan::member_type& member) const {
    require_callable<BackendFor<Exec>, const Op, const T, const T>();
    require_callable<BackendFor<Exec>, const Body, const typename Plan::team_type, const Span,
                     Prefix>();
    if constexpr (is_multi_pass<BackendFor<Exec>>) {
      // Each copy of the member deals out the scratch afresh.
      for (std::int64_t i = 0; i < pass.tiles; ++i) take_tile(typename Plan::member_type(member));
    } else {
      take_tile(member);
    }
  }

  KOHORT_IMPL_FUNCTION void take_tile(const typename Plan::member_type& member) const {
    const auto team = Plan::team(member);
    Prefix::impl_run(team, pass, [&](std::int64_t tile, Prefix& prefix) KOHORT_IMPL_INLINE_LAMBDA {
      const Span span = team.span(count, tile);
      body(team, span, prefix);
    });
  }
};

template <class T>
struct Assign {
  T* place;
  T value;
  KOHORT_IMPL_FUNCTION void operator()(std::int64_t) const { *place = value; }
};

template <class Plan, class Call, class T, class Op, class Body, class... Arrays>
auto fused_scan(const Call& call, std::int64_t count, const T& initial, const Op& op,
                const Body& body, const Arrays&... arrays) {
  require_count(call, count);
  if (count / Plan::tile_size >= INT32_MAX - 1) {
    call.template raise<std::length_error>(std::to_string(count) + " items make too many tiles");
  }
  T* result = nullptr;
  if constexpr (Call::has_result) result = call.template result<T>();
  const std::int64_t tiles = Plan::tiles(count);
  using Kernel = FusedKernel<Plan, T, Op, Body>;
  if (tiles == 0) {
    each_index(call, "total", result != nullptr ? 1 : 0, Assign<T>{result, initial});
  } else if constexpr (Call::Backend::is_gpu) {
    const auto tile_prefix = call.template make<decltype(Kernel::Pass::tile_prefix)>(tiles, true);
    tile_prefix.launch_in(call, "tiles", is_multi_pass<typename Call::Backend> ? 1 : tiles,
                          Kernel{{tile_prefix, tiles, initial, op, result}, count, body},
                          arrays...);
  } else {
    CpuTilePrefix<T, Op> tile_prefix{Partial<T, Op>(initial)};
    Call::Backend::launch(call.label("tiles"), Plan::league_policy(call.exec, tiles, arrays...),
                          Kernel{{&tile_prefix, tiles, initial, op, result}, count, body});
  }
  return call.finish(result, Identity{});
}

}  // namespace Impl

/// Runs `body(team, span, prefix)` once for each tile of `count` items, in one kernel of the shape
/// of `Plan`. Through its `RunningPrefix` the body learns the combination, by `op`, of `initial`
/// and all earlier tiles. Returns that of all tiles; with a workspace it leaves that in `result`,
/// if given.
///
/// `Plan` lists `TilePrefix<T>` and the body's other steps. Teams take tiles in the order in which
/// they start, so the body uses `span`, never the league rank. `arrays` are the ScratchArrays that
/// it uses. `op` need only be associative, and sums are grouped alike in every run. On a GPU a
/// workspace holds a few words for each tile. Where no team may wait for another, as with
/// `KOHORT_FORCE_MULTI_PASS`, one team takes all tiles, which is far slower.
template <class Plan, Concepts::DeviceCaller Caller, class T, class Op, class Body, class... Arrays>
auto fused_scan(Caller&& caller, std::int64_t count, const T& initial, const Op& op,
                const Body& body, const Arrays&... arrays) {
  using Exec = typename Plan::execution_space;
  using Team = typename Plan::team_type;
  using Result = std::conditional_t<std::is_void_v<Impl::ResultOf<Caller>>, void, T>;
  KOHORT_IMPL_EXPECT_INITIAL(fused_scan, initial);
  KOHORT_IMPL_EXPECT_CALLER(fused_scan, Result);
  KOHORT_IMPL_EXPECT_FUNCTION(fused_scan, op, T, T);
  KOHORT_IMPL_EXPECT((std::is_same_v<Impl::ExecOf<Impl::RunnerOf<Caller>>, Exec>), fused_scan,
                     caller, "must have the plan's execution space");
  KOHORT_IMPL_EXPECT(
      (Impl::has_room<Team, TilePrefix<T>>), fused_scan, Plan,
      "has no room; add Kohort::TilePrefix<T> to it, with the type of the initial value");
  KOHORT_IMPL_EXPECT(Plan::threads >= Impl::BackendFor<Exec>::width, fused_scan, Plan,
                     "needs a shape of at least one whole subgroup");
  KOHORT_IMPL_EXPECT(
      (std::is_invocable_v<const Body&, const Team&, const Span&, RunningPrefix<Exec, T, Op>&>),
      fused_scan, body,
      "must take (const Plan::team_type&, Kohort::Span, Kohort::RunningPrefix<Exec, T, Op>&)");
  return Impl::fused_scan<Plan>(Impl::begin_call("fused_scan", caller), count, initial, op, body,
                                arrays...);
}

/// @overload
template <class Plan, Concepts::WorkspaceCaller Caller, Concepts::ResultView Result, class... Rest>
auto fused_scan(Caller&& workspace, const Result& result, const Rest&... rest) {
  return Kohort::fused_scan<Plan>(Impl::with_result(workspace, result), rest...);
}

/// @overload
template <class Plan, Concepts::DeviceCaller Caller, class... Rest>
auto fused_scan(const std::string& label, Caller&& caller, const Rest&... rest) {
  return Kohort::fused_scan<Plan>(Impl::labelled(label, caller), rest...);
}

}  // namespace Kohort::inline KOHORT_MODE
