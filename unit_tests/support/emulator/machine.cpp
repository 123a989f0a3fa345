// SPDX-License-Identifier: Apache-2.0
#include "machine.hpp"

#include <algorithm>
#include <memory>
#include <numeric>

#include "team_state.hpp"

namespace Emulator {
namespace {

/// Turns in a row, per resident team, in which waiting lanes see no write.
constexpr int patience = 200;

struct Machine {
  const Grid& grid;
  const Settings& settings;
  const std::function<void(const Place&)>& kernel;
  std::mt19937_64 random;
  TeamState* team = nullptr;
  int thread = -1;
  State stopped_in = State::runnable;
  int idle_turns = 0;
  /// Whether the running team has paused since it last published.
  bool waits = false;
  std::string failure{};
  BulkStores stores{};
};

Machine* machine = nullptr;
std::int64_t atomic_count = 0;
std::int64_t synced_atomic_count = 0;

Lane& current() { return machine->team->lanes[machine->thread]; }

void suspend(State state) {
  machine->stopped_in = state;
  current().fibre->suspend();
}

void lane_main() {
  Fibre::started();
  TeamState& team = *machine->team;
  machine->kernel({team.rank, machine->thread, {team.memory[0].data(), team.memory[1].data()}});
  if (current().copies.under_way()) fail("ended without awaiting its copies");
  machine->stopped_in = State::finished;
  current().fibre->leave();
}

std::unique_ptr<TeamState> start_team(int rank, std::size_t slot) {
  static std::vector<std::unique_ptr<Fibre>> fibres;
  auto team = std::make_unique<TeamState>(machine->grid, machine->settings, rank, machine->random);
  std::size_t next = slot * team->lanes.size();
  while (fibres.size() < next + team->lanes.size()) fibres.push_back(std::make_unique<Fibre>());
  for (Lane& lane : team->lanes) {
    lane.fibre = fibres[next++].get();
    lane.fibre->reset(lane_main);
  }
  return team;
}

/// Runs the team until it ends, publishes, or has only paused lanes left.
void take_turn(TeamState& team) {
  const auto failure = [&](const std::string& cause) {
    return Failure("team " + std::to_string(team.rank) + ", " + cause);
  };
  machine->team = &team;
  int thread = team.take_next();
  if (thread < 0) {
    // In lockstep, a subgroup's lanes take a turn each to pass one pause.
    const int turns = machine->settings.lockstep ? patience + machine->grid.width : patience;
    if (!team.wake_paused() || ++machine->idle_turns > turns * machine->settings.resident_teams) {
      while ((thread = team.take_next()) >= 0) team.lanes[thread].state = State::paused;
      throw failure(team.diagnose());
    }
    thread = team.take_next();
  }
  for (; thread >= 0; thread = team.take_next()) {
    machine->thread = thread;
    current().fibre->resume();
    machine->thread = -1;
    if (machine->failure.empty()) machine->failure = team.stop(thread, machine->stopped_in);
    if (!machine->failure.empty()) {
      throw failure("thread " + std::to_string(thread) + " (lane " +
                    std::to_string(thread % machine->grid.width) + "): " + machine->failure);
    }
    if (machine->stopped_in == State::runnable) return;
  }
  if (team.finished() && !std::all_of(team.memory.begin(), team.memory.end(),
                                      [](const Memory& memory) { return memory.guard_intact(); })) {
    throw failure("a write past the end of scratch");
  }
}

}  // namespace

void run(const Grid& grid, const Settings& settings,
         const std::function<void(const Place&)>& kernel) {
  if (grid.threads < 1 || grid.threads > 1024) {
    throw Failure("a team of " + std::to_string(grid.threads) + " threads");
  }
  Machine state{grid, settings, kernel, std::mt19937_64(settings.seed)};
  const std::unique_ptr<Machine, void (*)(Machine*)> running(machine = &state,
                                                             [](Machine*) { machine = nullptr; });
  atomic_count = synced_atomic_count = 0;

  std::vector<int> ranks(grid.teams);
  std::iota(ranks.begin(), ranks.end(), 0);
  if (settings.order == Order::reverse) std::reverse(ranks.begin(), ranks.end());
  if (settings.order == Order::random) std::shuffle(ranks.begin(), ranks.end(), state.random);

  std::vector<std::unique_ptr<TeamState>> resident(settings.resident_teams);
  auto next_rank = ranks.begin();
  for (std::size_t slot = 0, unfinished = ranks.size(); unfinished != 0;) {
    auto& team = resident[slot];
    if (!team && next_rank != ranks.end()) team = start_team(*next_rank++, slot);
    if (team) take_turn(*team);
    if (team && team->finished()) {
      team.reset();
      --unfinished;
      state.idle_turns = 0;
      state.waits = false;
    }
    if (settings.starve && state.waits) continue;
    slot = (settings.order == Order::random ? state.random() : slot + 1) % resident.size();
  }
  state.stores.finish();
}

std::int64_t atomics_issued() { return atomic_count; }
std::int64_t atomics_after_sync() { return synced_atomic_count; }

bool in_lane() { return machine != nullptr && machine->thread >= 0; }
int width() { return in_lane() && !machine->grid.hides_lanes ? machine->grid.width : 1; }
int lane() { return in_lane() ? machine->thread % width() : 0; }
void barrier() { suspend(State::at_barrier); }

std::uint64_t collective(Collective kind, std::uint64_t mask, std::uint32_t word, int argument) {
  if (width() == 1 && mask == 1 && (kind != Collective::shuffle || argument == 0)) {
    return kind == Collective::match_any ? 1 : word;
  }
  Lane& caller = current();
  caller.kind = kind;
  caller.mask = mask;
  caller.word = word;
  caller.argument = argument;
  suspend(State::in_collective);
  return caller.result;
}

__attribute__((noinline)) std::uint64_t active_lanes() {
  if (width() == 1) return 1;
  current().site = __builtin_return_address(0);
  suspend(State::gathering);
  return current().result;
}

void sync_hidden_lanes() {
  if (const int lanes = machine->grid.width; lanes > 1) {
    current().kind = Collective::sync;
    current().mask = ~std::uint64_t{0} >> (64 - lanes);
    suspend(State::in_collective);
  }
}

void start_copy(void* scratch, const void* source, std::size_t bytes) {
  if (!is_scratch(scratch)) fail("an asynchronous copy to global memory");
  if (is_scratch(source)) fail("an asynchronous copy from scratch");
  current().copies.start(scratch, source, bytes);
}

void await_copies() { current().copies.finish(); }
void before_bulk_store() { machine->team->fenced.fence(); }

void bulk_store(void* destination, const void* scratch, std::size_t bytes) {
  const auto* source = static_cast<const char*>(scratch);
  if (is_scratch(destination)) fail("a bulk store to scratch");
  if (bytes == 0 || bytes % 16 != 0) fail("a bulk store that is not of whole 16-byte accesses");
  if (const char* cause = machine->team->fenced.objection(source, bytes)) fail(cause);
  machine->stores.start(static_cast<char*>(destination), source, bytes);
}

void publish() {
  if (!in_lane()) return;
  machine->waits = false;
  if (machine->settings.resident_teams > 1) suspend(State::runnable);
  machine->idle_turns = 0;
}

void count_atomic() {
  ++atomic_count;
  if (in_lane() && current().mask != 0 && current().kind == Collective::sync) ++synced_atomic_count;
  publish();
}

void pause() {
  machine->waits = true;
  suspend(State::paused);
}

bool is_scratch(const void* address) {
  return in_lane() &&
         (machine->team->memory[0].holds(address) || machine->team->memory[2].holds(address));
}

char* static_storage() { return machine->team->memory[2].data(); }

void fail(const char* cause) {
  if (!in_lane()) throw Failure(cause);
  machine->failure = cause;
  current().fibre->leave();
}

}  // namespace Emulator
