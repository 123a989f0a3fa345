// SPDX-License-Identifier: Apache-2.0
#pragma once

// One resident team: what its lanes wait for, and which of them runs next.

#include <random>
#include <vector>

#include "copies.hpp"
#include "fibre.hpp"
#include "machine.hpp"

namespace Emulator {

enum class State { runnable, at_barrier, in_collective, gathering, paused, finished };

struct Lane {
  Fibre* fibre = nullptr;
  State state = State::runnable;
  /// Its place in the running order.
  int turn = 0;
  Collective kind = Collective::sync;
  std::uint64_t mask = 0;
  std::uint32_t word = 0;
  int argument = 0;
  const void* site = nullptr;
  std::uint64_t result = 0;
  ScratchCopies copies;
};

/// Poisoned memory that starts `skew` bytes past a wide alignment, with a guard zone behind it.
class Memory {
 public:
  Memory(std::size_t bytes, std::size_t skew);
  char* data() { return m_bytes.data() + m_skew; }
  bool holds(const void* address) const;
  bool guard_intact() const;

 private:
  std::vector<char> m_bytes;
  std::size_t m_skew;
  std::size_t m_size;
};

class TeamState {
 public:
  TeamState(const Grid& grid, const Settings& settings, int rank, std::mt19937_64& random);

  /// Takes the first runnable thread; -1 if there is none.
  int take_next();
  /// Makes paused lanes runnable, and says whether there were any.
  bool wake_paused();
  /// Records that `thread` stops in `state`, and releases the lanes that this completes.
  /// Returns the cause if that is an error.
  std::string stop(int thread, State state);
  bool finished() const { return m_finished == m_grid.threads; }
  /// Why no lane can run.
  std::string diagnose() const;

  int rank;
  std::vector<Lane> lanes;
  /// Scratch at levels 0 and 1, then static storage.
  std::array<Memory, 3> memory;
  FencedScratch fenced;

 private:
  void choose_order();
  void wake(int thread);
  std::string complete_collective(int thread);
  void release_gathered(int first);
  int lanes_from(int first) const;

  const Grid& m_grid;
  const Settings& m_settings;
  std::mt19937_64& m_random;
  std::vector<int> m_thread_of_turn;
  std::array<std::uint64_t, 16> m_runnable_turns{};
  /// Per subgroup.
  std::vector<int> m_runnable;
  std::vector<std::uint64_t> m_in_collective;
  /// In lockstep, the thread that waits and so holds up the others, or -1.
  std::vector<int> m_spinning;
  int m_at_barrier = 0;
  int m_gathering = 0;
  int m_finished = 0;
};

}  // namespace Emulator
