// SPDX-License-Identifier: Apache-2.0
#pragma once

// A GPU in software. Each lane is a fibre that runs until it must wait, so one subgroup gets as far
// ahead of the others as the code's barriers allow.

#include <array>
#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>

namespace Emulator {

/// Fills memory that holds nothing yet.
inline constexpr char poison = '\xa5';

enum class Order { forward, reverse, random };

struct Settings {
  /// The order in which lanes run and teams start.
  Order order = Order::forward;
  std::uint64_t seed = 0;
  /// Teams alive at a time. They take turns at every atomic, ordered access and pause.
  int resident_teams = 1;
  /// Whether `active_lanes` cuts the lanes that reach it into random groups.
  bool diverge = false;
  /// Whether a team that waits keeps all others from running.
  bool starve = false;
  /// Whether a lane that waits keeps the rest of its subgroup from running.
  bool lockstep = false;
  /// The threads that the device claims to run at a time, by which algorithms choose their methods.
  int concurrency = 512;
};

struct Grid {
  int width;
  int teams;
  int threads;
  std::array<std::size_t, 2> scratch_bytes;
  /// Whether each lane seems to be a subgroup of its own. Only `sync_hidden_lanes` joins them.
  bool hides_lanes = false;
};

struct Place {
  int team;
  int thread;
  std::array<char*, 2> scratch;
};

/// Names the team, the lane and the cause.
struct Failure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Runs `kernel` in every lane of the grid. Throws Failure.
void run(const Grid& grid, const Settings& settings,
         const std::function<void(const Place&)>& kernel);

/// The atomics that the last `run` issued.
std::int64_t atomics_issued();
/// Of those, the ones whose lane had synchronised with others since it last exchanged a value. The
/// emulator's memory is always in order, so this is how a missing ordering shows.
std::int64_t atomics_after_sync();

// For the running lane.

enum class Collective { sync, shuffle, shuffle_up, ballot, match_any };

bool in_lane();
int width();
int lane();
void barrier();
std::uint64_t collective(Collective kind, std::uint64_t mask, std::uint32_t word, int argument = 0);
/// Gathers the lanes that call from one place in the program.
std::uint64_t active_lanes();
void sync_hidden_lanes();
/// The destination is poison until this lane calls `await_copies`, which it must.
void start_copy(void* scratch, const void* source, std::size_t bytes);
void await_copies();
void before_bulk_store();
/// The destination is poison until the launch ends.
void bulk_store(void* destination, const void* scratch, std::size_t bytes);
/// Precedes a write that other teams may be waiting for.
void publish();
void count_atomic();
/// Lets everything else run, from a loop that waits for another team.
void pause();
bool is_scratch(const void* address);
/// The team's static storage, which like scratch starts poisoned.
char* static_storage();
inline constexpr std::size_t static_storage_bytes = 2048;
/// Abandons the lane's stack, so nothing on it may own memory.
[[noreturn]] void fail(const char* cause);

}  // namespace Emulator
