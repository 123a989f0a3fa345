// SPDX-License-Identifier: Apache-2.0
// The setting in which first_errors.cmake compiles the lines of docs/mistakes.md.

#include <Kohort.hpp>

using Exec = Kokkos::DefaultHostExecutionSpace;
using Plan = Kohort::Plan<Exec, Kohort::Load<int>>;

struct ForeignSpace;

struct ForeignExec : Exec {
  using execution_space = ForeignExec;
  using memory_space = ForeignSpace;
};

/// Memory that `Exec` cannot access, as a GPU cannot access a mirror.
struct ForeignSpace : Kokkos::HostSpace {
  using execution_space = ForeignExec;
  using memory_space = ForeignSpace;
  using device_type = Kokkos::Device<ForeignExec, ForeignSpace>;
};

struct Setting {
  Exec exec;
  Kohort::Workspace<Exec>& workspace;
  const Plan::member_type& member;
  Plan::team_type::tile_type<int>& tile;
  Kohort::Span span;
  Kokkos::View<const int*, Exec> counts;
  Kokkos::View<int*, Exec> offsets;
  Kokkos::View<int*, Exec> keys;
  Kokkos::View<int*, ForeignSpace> keys_mirror;
  Kokkos::View<int**, Exec> table;
  Kokkos::View<std::int64_t, Exec> kept;

  void run() const {
    // statements
  }
};
