// SPDX-License-Identifier: Apache-2.0
#pragma once

// One declaration of a kernel's steps, from which its shape, policy and scratch follow.

#include <Kohort/shape.hpp>
#include <Kohort/team.hpp>
#include <limits>

namespace Kohort::inline KOHORT_MODE {

/// Puts the scratch of a plan's steps at this level. The default is 0.
template <int Level>
struct ScratchLevel : Impl::Option<Impl::LevelKind> {
  static_assert(Level == 0 || Level == 1, "Kohort::ScratchLevel: the level is 0 or 1");
  static constexpr int level = Level;
};

namespace Experimental {

/// Asks a GPU compiler to keep to the registers that let this many teams share a multiprocessor, or
/// as many as it has threads and scratch for.
template <int Teams>
struct ResidentTeams : Impl::Option<Impl::OccupancyKind> {
  static constexpr int teams = Teams;
};

}  // namespace Experimental

namespace Impl {

template <class T>
concept PlanStep = T::item_bytes != 0;

struct NoStep {
  template <class Other>
  static constexpr bool includes = false;
  static constexpr std::size_t item_bytes = 0;
  static constexpr std::size_t alignment = 0;
  template <class Backend, int Threads, int Items>
  static constexpr std::size_t scratch_bytes = 0;
};

template <class T>
using AsStep = std::conditional_t<PlanStep<T>, T, NoStep>;

}  // namespace Impl

/// A kernel's shape, policy and scratch. `Parts` are its steps (such as `Load<double>`) and options
/// (a shape, `ScratchLevel`, `Experimental::ResidentTeams`), in any order. The steps' scratch is
/// overlaid.
template <class Exec, class... Parts>
class Plan {
  static_assert(
      requires { typename Exec::memory_space; }, "Kohort::Plan takes an execution space first");
  static_assert(
      ((Impl::PlanStep<Parts> ||
        Impl::is_option_among<Parts, Impl::ShapeKind, Impl::DeviceShapeKind, Impl::HostShapeKind,
                              Impl::LevelKind, Impl::OccupancyKind>)&&...),
      "Kohort::Plan takes an execution space, then steps such as Kohort::Load<T> and "
      "plan options; put arrangements, methods and hints inside a step");

  using Backend = Impl::BackendFor<Exec>;
  static constexpr std::size_t item_bytes = Impl::largest<1, Impl::AsStep<Parts>::item_bytes...>;
  using ShapeHere =
      Impl::Pick<std::conditional_t<Backend::is_gpu, Impl::DeviceShapeKind, Impl::HostShapeKind>,
                 Impl::Pick<Impl::ShapeKind, Impl::DefaultShape<Backend, item_bytes>, Parts...>,
                 Parts...>;

 public:
  /// The execution space that the plan is for.
  using execution_space = Exec;
  /// Threads in a team.
  static constexpr int threads = ShapeHere::threads;
  /// Items per thread.
  static constexpr int items = ShapeHere::items;
  /// Items per team. It differs between back ends unless the plan names a `Shape`.
  static constexpr int tile_size = ShapeHere::size;

 protected:
  static constexpr int level = Impl::Pick<Impl::LevelKind, ScratchLevel<0>, Parts...>::level;
  static constexpr int vector_length =
      Backend::sees_vector_lanes ? Impl::smaller(ShapeHere::vector_length, Backend::width) : 1;
  static constexpr std::size_t alignment =
      Impl::largest<Impl::widest_access, Impl::AsStep<Parts>::alignment...>;
  static constexpr std::size_t step_bytes =
      Impl::largest<0, Impl::AsStep<Parts>::template scratch_bytes<Backend, threads, items>...>;
  static constexpr Impl::LaunchBounds bounds = Backend::architecture.launch_bounds(
      Impl::Pick<Impl::OccupancyKind, Experimental::ResidentTeams<0>, Parts...>::teams, threads,
      level == 0 ? Impl::scratch_request(step_bytes, alignment) : 0);
  /// Spelt out in `TeamOf`, this would lose its `...` in nvcc 12.2.
  using AllSteps = Impl::Steps<char, Impl::AsStep<Parts>...>;
  template <class Member>
  using TeamOf = Impl::Team<Member, threads, items, Impl::NaturalArrangement<items, item_bytes>,
                            AllSteps, step_bytes, alignment>;

  static int league_size(std::int64_t teams) {
    if (teams < 0 || teams >= std::numeric_limits<int>::max()) {
      throw std::invalid_argument("Kohort::Plan: cannot launch " + std::to_string(teams) +
                                  " teams");
    }
    return static_cast<int>(teams);
  }

 public:
  /// The kernel's `TeamPolicy`.
  using policy_type = typename Backend::template Policy<Exec, bounds.threads, bounds.teams>;
  /// The kernel's argument.
  using member_type = typename policy_type::member_type;
  /// What `team` returns.
  using team_type = TeamOf<member_type>;
  /// A tile of this shape.
  template <class T, class Arrangement = typename team_type::default_arrangement>
  using tile_type = typename team_type::template tile_type<T, Arrangement>;

  /// The bytes per team that a policy of your own must request at `scratch_level`. Host code or any
  /// thread may call it.
  KOHORT_IMPL_FUNCTION static constexpr std::size_t scratch_size(int scratch_level) {
    return scratch_level == level ? Impl::scratch_request(step_bytes, alignment) : 0;
  }

  /// How many tiles `length` items make. Host code or any thread may call it.
  KOHORT_IMPL_FUNCTION static constexpr std::int64_t tiles(std::int64_t length) {
    return Impl::divide_up(length, tile_size);
  }

  /// A policy of `teams` teams, with room for the steps and for the ScratchArrays given.
  /// Throws if the execution space cannot run it.
  template <class... Arrays>
  static policy_type league_policy(const Exec& exec, std::int64_t teams, const Arrays&... arrays) {
    const int league = league_size(teams);
    if (const int most = Backend::max_threads(exec); threads > most) {
      throw std::invalid_argument("Kohort::Plan: the shape has " + std::to_string(threads) +
                                  " threads, but a team on " + Exec::name() + " has at most " +
                                  std::to_string(most) + "; name it as a DeviceShape");
    }
    const policy_type bare(exec, league, threads / vector_length, vector_length);
    return with_scratch(bare, Plan{}, arrays...);
  }

  /// The same with one team for each tile of `length` items.
  template <class... Arrays>
  static policy_type policy(const Exec& exec, std::int64_t length, const Arrays&... arrays) {
    if (length < 0) {
      throw std::invalid_argument("Kohort::Plan: the length is " + std::to_string(length));
    }
    return league_policy(exec, tiles(length), arrays...);
  }

  /// The thread's handle on the team, which takes the plan's scratch. Every thread calls it exactly
  /// once per league rank. Aborts if the team has another size or too little scratch.
  KOHORT_IMPL_FUNCTION static team_type team(const member_type& member) {
    Impl::require_visible_lanes(member);
    if (Backend::thread_count(member) != threads) {
      KOHORT_IMPL_FAIL(
          "Kohort::Plan::team: the shape has {} threads but the team has {} (team size {}); "
          "launch with Plan::policy",
          threads, Backend::thread_count(member), member.team_size());
    }
    return {member, Impl::take_scratch<level>(member, step_bytes, alignment)};
  }
};

}  // namespace Kohort::inline KOHORT_MODE
