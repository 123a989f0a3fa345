// SPDX-License-Identifier: Apache-2.0
#include "team_state.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <numeric>
#include <sstream>

namespace Emulator {
namespace {

constexpr std::size_t guard_bytes = 64;
constexpr std::size_t alignment = 64;

std::uint64_t bit(int lane) { return std::uint64_t{1} << lane; }

std::string hex(std::uint64_t mask) {
  std::ostringstream text;
  text << "0x" << std::hex << mask;
  return text.str();
}

template <class Visit>
void each_lane(std::uint64_t mask, const Visit& visit) {
  for (; mask != 0; mask &= mask - 1) visit(std::countr_zero(mask));
}

}  // namespace

Memory::Memory(std::size_t bytes, std::size_t skew)
    : m_bytes(alignment + skew + bytes + guard_bytes, poison),
      m_skew((0 - reinterpret_cast<std::uintptr_t>(m_bytes.data())) % alignment + skew),
      m_size(bytes) {}

bool Memory::holds(const void* address) const {
  return reinterpret_cast<std::uintptr_t>(address) -
             reinterpret_cast<std::uintptr_t>(m_bytes.data()) <
         m_bytes.size();
}

bool Memory::guard_intact() const {
  return std::all_of(m_bytes.data() + m_skew + m_size, m_bytes.data() + m_bytes.size(),
                     [](char c) { return c == poison; });
}

TeamState::TeamState(const Grid& grid, const Settings& settings, int team_rank,
                     std::mt19937_64& random)
    : rank(team_rank),
      lanes(grid.threads),
      memory{Memory(grid.scratch_bytes[0], sizeof(double) * (grid.threads % 4)),
             Memory(grid.scratch_bytes[1], sizeof(double)), Memory(static_storage_bytes, 0)},
      fenced(memory[0].data(), grid.scratch_bytes[0], grid.threads),
      m_grid(grid),
      m_settings(settings),
      m_random(random),
      m_runnable((grid.threads + grid.width - 1) / grid.width),
      m_in_collective(m_runnable.size()),
      m_spinning(m_runnable.size(), -1) {
  choose_order();
  for (int thread = 0; thread < grid.threads; ++thread) wake(thread);
}

int TeamState::lanes_from(int first) const {
  return std::min(m_grid.width, m_grid.threads - first);
}

void TeamState::choose_order() {
  const auto ordered = [&](int count) {
    std::vector<int> order(count);
    std::iota(order.begin(), order.end(), 0);
    if (m_settings.order == Order::reverse) std::reverse(order.begin(), order.end());
    if (m_settings.order == Order::random) std::shuffle(order.begin(), order.end(), m_random);
    return order;
  };
  m_thread_of_turn.clear();
  for (const int subgroup : ordered(static_cast<int>(m_runnable.size()))) {
    const int first = subgroup * m_grid.width;
    for (const int lane : ordered(lanes_from(first))) {
      lanes[first + lane].turn = static_cast<int>(m_thread_of_turn.size());
      m_thread_of_turn.push_back(first + lane);
    }
  }
}

void TeamState::wake(int thread) {
  Lane& lane = lanes[thread];
  lane.state = State::runnable;
  m_runnable_turns[lane.turn / 64] |= bit(lane.turn % 64);
  ++m_runnable[thread / m_grid.width];
}

int TeamState::take_next() {
  for (std::size_t i = 0; i < m_runnable_turns.size(); ++i) {
    for (std::uint64_t turns = m_runnable_turns[i]; turns != 0; turns &= turns - 1) {
      const int turn = std::countr_zero(turns);
      const int thread = m_thread_of_turn[i * 64 + turn];
      const int spinning = m_settings.lockstep ? m_spinning[thread / m_grid.width] : -1;
      if (spinning >= 0 && spinning != thread) continue;
      m_runnable_turns[i] &= ~bit(turn);
      return thread;
    }
  }
  return -1;
}

bool TeamState::wake_paused() {
  bool any = false;
  for (int thread = 0; thread < m_grid.threads; ++thread) {
    if (lanes[thread].state != State::paused) continue;
    wake(thread);
    any = true;
  }
  return any;
}

std::string TeamState::stop(int thread, State state) {
  const int subgroup = thread / m_grid.width;
  lanes[thread].state = state;
  --m_runnable[subgroup];
  m_spinning[subgroup] = state == State::paused ? thread : -1;
  std::string error;
  if (state == State::runnable) wake(thread);
  if (state == State::finished) ++m_finished;
  if (state == State::gathering) ++m_gathering;
  if (state == State::in_collective) error = complete_collective(thread);
  if (state == State::at_barrier && ++m_at_barrier == m_grid.threads) {
    m_at_barrier = 0;
    fenced.after_barrier();
    if (m_settings.order == Order::random) choose_order();
    for (int other = 0; other < m_grid.threads; ++other) wake(other);
  }
  if (m_gathering != 0 && m_runnable[subgroup] == 0) release_gathered(subgroup * m_grid.width);
  return error;
}

std::string TeamState::complete_collective(int thread) {
  const int own = thread % m_grid.width;
  const int first = thread - own;
  const Lane& caller = lanes[thread];
  const std::uint64_t mask = caller.mask;
  if ((mask & bit(own)) == 0) return "mask " + hex(mask) + " leaves out its caller";
  if (static_cast<int>(std::bit_width(mask)) > lanes_from(first)) {
    return "mask " + hex(mask) + " names lanes that do not exist";
  }
  const auto source_of = [&](int lane) {
    const int argument = lanes[first + lane].argument;
    if (caller.kind == Collective::shuffle) return argument;
    return lane >= argument ? lane - argument : lane;
  };
  const bool shuffles = caller.kind == Collective::shuffle || caller.kind == Collective::shuffle_up;
  if (const int source = source_of(own);
      shuffles && (source < 0 || source >= m_grid.width || (mask & bit(source)) == 0)) {
    return "shuffle from absent lane " + std::to_string(source) + " under mask " + hex(mask);
  }

  std::uint64_t& waiting = m_in_collective[thread / m_grid.width];
  waiting |= bit(own);
  if ((waiting & mask) != mask) return {};
  bool same_mask = true;
  bool same_kind = true;
  each_lane(mask, [&](int lane) {
    same_mask = same_mask && lanes[first + lane].mask == mask;
    same_kind = same_kind && lanes[first + lane].kind == caller.kind;
  });
  if (!same_mask) return {};  // The others may yet be released by a call of their own.
  if (!same_kind) return "the lanes of mask " + hex(mask) + " make different calls";

  const auto lanes_with = [&](std::uint32_t word) {
    std::uint64_t found = 0;
    each_lane(mask, [&](int lane) { found |= lanes[first + lane].word == word ? bit(lane) : 0; });
    return found;
  };
  const std::uint64_t votes = caller.kind == Collective::ballot ? lanes_with(1) : 0;
  waiting &= ~mask;
  each_lane(mask, [&](int lane) {
    Lane& member = lanes[first + lane];
    member.result = votes;
    if (shuffles) member.result = lanes[first + source_of(lane)].word;
    if (member.kind == Collective::match_any) member.result = lanes_with(member.word);
    wake(first + lane);
  });
  return {};
}

void TeamState::release_gathered(int first) {
  const std::uint64_t ways = m_settings.diverge ? 1 + m_random() % 3 : 1;
  std::map<std::pair<const void*, std::uint64_t>, std::uint64_t> groups;
  for (int lane = 0; lane < lanes_from(first); ++lane) {
    const Lane& member = lanes[first + lane];
    if (member.state == State::gathering) groups[{member.site, m_random() % ways}] |= bit(lane);
  }
  for (const auto& group : groups) {
    each_lane(group.second, [&](int lane) {
      lanes[first + lane].result = group.second;
      --m_gathering;
      wake(first + lane);
    });
  }
}

std::string TeamState::diagnose() const {
  const auto name = [&](int thread) {
    return "thread " + std::to_string(thread) + " (lane " + std::to_string(thread % m_grid.width) +
           ")";
  };
  const auto first_in = [&](State state) {
    const auto found = std::find_if(lanes.begin(), lanes.end(),
                                    [&](const Lane& lane) { return lane.state == state; });
    return found == lanes.end() ? -1 : static_cast<int>(found - lanes.begin());
  };
  if (const int thread = first_in(State::paused); thread >= 0) {
    return name(thread) + ": deadlock, waiting for a write that nothing makes";
  }
  if (const int thread = first_in(State::in_collective); thread >= 0) {
    return name(thread) + ": mask " + hex(lanes[thread].mask) + " does not match its callers";
  }
  return name(first_in(State::finished)) + ": ended without reaching the barrier at which " +
         name(first_in(State::at_barrier)) + " waits";
}

}  // namespace Emulator
