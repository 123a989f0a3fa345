// SPDX-License-Identifier: Apache-2.0
#pragma once

// The emulator dressed as a Kokkos execution space, with a team policy and member.

#include <Kohort/backend/architecture.hpp>
#include <Kokkos_Core.hpp>
#include <cstdlib>

#include "machine.hpp"

namespace Emulator {

using Kohort::Impl::Architecture;
using Kohort::Impl::architecture_index;
using Kohort::Impl::architectures;

inline constexpr int default_row = architecture_index("sm_90");

/// Kernels are built for a row of the table of architectures, and run on that card or another.
/// Width 1 stands for the portable back end on a GPU: vector lanes run, but are hidden from Kohort.
template <int Width, int Row = default_row>
class Space {
 public:
  static constexpr int width = Width;
  static constexpr int row = Row;
  static constexpr bool hides_lanes = Width == 1;
  static constexpr Architecture architecture = architectures[Row];
  using execution_space = Space;
  using memory_space = Kokkos::HostSpace;
  using scratch_memory_space = Kokkos::DefaultHostExecutionSpace::scratch_memory_space;

  Space() = default;
  explicit Space(const Settings& settings, int card = Row) : m_settings(settings), m_card(card) {}

  static const char* name() { return "Emulator"; }
  int concurrency() const { return m_settings.concurrency; }
  void fence(const std::string& = {}) const {}
  const Settings& settings() const { return m_settings; }
  const Architecture& card() const { return architectures[m_card]; }

 private:
  Settings m_settings;
  int m_card = Row;
};

template <class Exec>
class Member {
 public:
  using execution_space = Exec;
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

template <class Exec, int MaxThreads = 0, int MinTeams = 0>
class TeamPolicy {
 public:
  using execution_space = Exec;
  using member_type = Member<Exec>;

  TeamPolicy(const Exec& space, int teams, int team_size, int vector_length = 1)
      : m_space(space),
        m_grid{Exec::hides_lanes ? vector_length : Exec::width,
               teams,
               team_size * vector_length,
               {},
               Exec::hides_lanes},
        m_vector_length(vector_length) {}

  static int scratch_size_max(int level) {
    return level == 0 ? Exec::architecture.team_scratch : 20 << 20;
  }
  std::size_t scratch_size(int level, int) const { return m_grid.scratch_bytes.at(level); }
  int league_size() const { return m_grid.teams; }

  TeamPolicy& set_scratch_size(int level, const decltype(Kokkos::PerTeam(0))& per_team) {
    m_grid.scratch_bytes.at(level) = per_team.value;
    return *this;
  }

  template <class Kernel>
  void launch(const Kernel& kernel, bool starve = false) const {
    require_room();
    Settings settings = m_space.settings();
    settings.starve = settings.starve || starve || m_space.card().may_starve;
    settings.lockstep = settings.lockstep || std::getenv("KOHORT_TEST_LOCKSTEP") != nullptr;
    run(m_grid, settings,
        [&](const Place& place) { kernel(member_type(m_grid, m_vector_length, place)); });
  }

 private:
  /// Kokkos's rule, worked out apart from the table's own functions.
  void require_room() const {
    const Architecture& card = m_space.card();
    const auto scratch = static_cast<int>(m_grid.scratch_bytes[0]);
    const int teams = std::max(MinTeams, 1);
    if (std::max(m_grid.threads, MaxThreads) > card.team_threads ||
        (MaxThreads != 0 && m_grid.threads > MaxThreads) || scratch > card.team_scratch ||
        teams > card.resident_teams || teams * m_grid.threads > card.resident_threads ||
        teams * (scratch + 8 * (m_grid.threads + 3)) > card.resident_scratch) {
      throw Failure(std::string(card.name) + " has no room for " + std::to_string(teams) +
                    " teams of " + std::to_string(m_grid.threads) + " threads and " +
                    std::to_string(scratch) + " bytes");
    }
  }

  Exec m_space;
  Grid m_grid;
  int m_vector_length;
};

/// Nested ranges with the members of Kokkos's own on a GPU.
template <class Index, class Member>
struct ThreadRange {
  using index_type = Index;
  const Member& member;
  const Index start;
  const Index end;
};

template <class Index, class Member>
struct VectorRange {
  using index_type = Index;
  const Member& member;
  const Index start;
  const Index end;
};

}  // namespace Emulator

// With these, a user's code runs on the emulator as it stands.
namespace Kokkos {

template <class Exec, int MaxThreads, int MinTeams, class Kernel>
void parallel_for(const std::string&,
                  const Emulator::TeamPolicy<Exec, MaxThreads, MinTeams>& policy,
                  const Kernel& kernel) {
  policy.launch(kernel);
}

template <class Exec, class Index>
Emulator::ThreadRange<Index, Emulator::Member<Exec>> TeamThreadRange(
    const Emulator::Member<Exec>& member, Index begin, Index end) {
  return {member, begin, end};
}

template <class Exec, class Index>
Emulator::VectorRange<Index, Emulator::Member<Exec>> ThreadVectorRange(
    const Emulator::Member<Exec>& member, Index begin, Index end) {
  return {member, begin, end};
}

template <class Index, class Exec, class Body>
void parallel_for(const Emulator::VectorRange<Index, Emulator::Member<Exec>>& range,
                  const Body& body) {
  const int lanes = range.member.vector_length();
  const int lane = range.member.thread() % lanes;
  for (Index i = range.start; i < range.end; ++i) {
    if (static_cast<int>((i - range.start) % lanes) == lane) body(i);
  }
  if constexpr (Exec::hides_lanes) {
    Emulator::sync_hidden_lanes();
  } else {
    const std::uint64_t mask = ~std::uint64_t{0} >> (64 - lanes) << (Emulator::lane() - lane);
    Emulator::collective(Emulator::Collective::sync, mask, 0);
  }
}

/// An instance that is not const makes this a better match than Kokkos's own.
template <int Width, int Row, class To, class From>
void deep_copy(Emulator::Space<Width, Row>&, To&& to, const From& from) {
  deep_copy(to, from);
}

}  // namespace Kokkos
