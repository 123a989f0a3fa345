// SPDX-License-Identifier: Apache-2.0
#pragma once

// The emulator dressed as a Kokkos execution space, with a team policy and member.

#include <Kokkos_Core.hpp>

#include "machine.hpp"

namespace Emulator {

template <int Width>
class Space {
 public:
  using execution_space = Space;
  using memory_space = Kokkos::HostSpace;
  using scratch_memory_space = Kokkos::DefaultHostExecutionSpace::scratch_memory_space;

  Space() = default;
  explicit Space(const Settings& settings) : m_settings(settings) {}

  static const char* name() { return "Emulator"; }
  static int concurrency() { return 512; }
  void fence(const std::string& = {}) const {}
  const Settings& settings() const { return m_settings; }

 private:
  Settings m_settings;
};

template <int Width>
class Member {
 public:
  using execution_space = Space<Width>;
  using scratch_memory_space = typename execution_space::scratch_memory_space;

  Member(const Grid& grid, int vector_length, const Place& place)
      : m_grid(grid),
        m_vector_length(vector_length),
        m_place(place),
        m_scratch(place.scratch[0], grid.scratch_bytes[0], place.scratch[1],
                  grid.scratch_bytes[1]) {}

  int league_rank() const { return m_place.team; }
  int league_size() const { return m_grid.teams; }
  int team_rank() const { return m_place.thread / m_vector_length; }
  int team_size() const { return m_grid.threads / m_vector_length; }
  void team_barrier() const { barrier(); }
  const scratch_memory_space& team_scratch(int level) const {
    return m_scratch.set_team_thread_mode(level, 1, 0);
  }

  int thread() const { return m_place.thread; }
  int vector_length() const { return m_vector_length; }

 private:
  Grid m_grid;
  int m_vector_length;
  Place m_place;
  scratch_memory_space m_scratch;
};

template <int Width>
class TeamPolicy {
 public:
  using execution_space = Space<Width>;
  using member_type = Member<Width>;

  TeamPolicy(const Space<Width>& space, int teams, int team_size, int vector_length = 1)
      : m_space(space),
        m_grid{Width, teams, team_size * vector_length, {}},
        m_vector_length(vector_length) {}

  /// CUDA's limits.
  static int scratch_size_max(int level) { return level == 0 ? 40936 : 20 << 20; }
  std::size_t scratch_size(int level, int) const { return m_grid.scratch_bytes.at(level); }
  int league_size() const { return m_grid.teams; }

  TeamPolicy& set_scratch_size(int level, const decltype(Kokkos::PerTeam(0))& per_team) {
    m_grid.scratch_bytes.at(level) = per_team.value;
    return *this;
  }

  template <class Kernel>
  void launch(const Kernel& kernel) const {
    run(m_grid, m_space.settings(),
        [&](const Place& place) { kernel(member_type(m_grid, m_vector_length, place)); });
  }

 private:
  Space<Width> m_space;
  Grid m_grid;
  int m_vector_length;
};

}  // namespace Emulator
