// SPDX-License-Identifier: Apache-2.0
#pragma once

// The plan of a kernel whose team no user's code sees, and which so needs no TeamPolicy.

#include <Kohort/plan.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// Kokkos has ways to pass a kernel that a user's function makes too large for the launcher.
template <class Member, class Kernel>
struct UnderPolicy {
  Kernel kernel;
  std::size_t scratch_bytes;

  template <class Outer>
  KOHORT_IMPL_FUNCTION void operator()(const Outer& outer) const {
    kernel(Member{outer.league_rank(), outer.league_size(), outer.team_rank(),
                  take_scratch<0>(outer, scratch_bytes, Member::scratch_alignment),
                  Kernel::Plan::scratch_size(0)});
  }
};

/// For a back end that has a `Launcher`. The launch is right by construction, so nothing is
/// checked.
template <class Exec, class... Parts>
class DirectPlan : public Plan<Exec, Parts...> {
  using Base = Plan<Exec, Parts...>;
  using Launcher = typename BackendFor<Exec>::Launcher;

 public:
  static constexpr bool is_direct = true;
  using member_type = typename Launcher::Member;
  using team_type = typename Base::template TeamOf<member_type>;

  KOHORT_IMPL_FUNCTION static team_type team(const member_type& member) {
    char* scratch = member.scratch;
    if constexpr (Base::alignment > member_type::scratch_alignment)
      scratch += (0 - reinterpret_cast<std::uintptr_t>(scratch)) % Base::alignment;
    return {member, scratch};
  }

  template <class Label, class Kernel, class... Arrays>
  static void launch(const Exec& exec, const Label& label, std::int64_t teams, const Kernel& kernel,
                     const Arrays&... arrays) {
    const int league = Base::league_size(teams);
    const std::size_t bytes = (Base::scratch_size(0) + ... + arrays.scratch_size(0));
    if constexpr (sizeof(Kernel) <= Launcher::most_bytes) {
      Launcher::template launch<Base::bounds.threads, Base::bounds.teams>(exec, label, league,
                                                                          bytes, kernel);
    } else {
      typename Base::policy_type policy(exec, league, Base::threads);
      add_scratch(policy, 0, scratch_request(bytes, member_type::scratch_alignment));
      BackendFor<Exec>::launch(label(), policy, UnderPolicy<member_type, Kernel>{kernel, bytes});
    }
  }
};

template <class Backend>
concept HasLauncher = requires {
  typename Backend::Launcher;
};

template <class Exec, class... Parts>
using KernelPlan = std::conditional_t<HasLauncher<BackendFor<Exec>>, DirectPlan<Exec, Parts...>,
                                      Plan<Exec, Parts...>>;

}  // namespace Kohort::inline KOHORT_MODE::Impl
