// SPDX-License-Identifier: Apache-2.0
// Times each group's candidates on this machine, and writes the best as a tuning header.

#include <fstream>
#include <map>

#include "../support/gpu.hpp"
#include "header.hpp"
#include "support/command_line.hpp"
#include "sweep.hpp"

namespace Tuner {

constexpr const char* usage = R"(Usage: kohort_tune HEADER [--rounds N] [--smaller N]

Writes the file HEADER, for Kohort's CMake variable KOHORT_TUNING_HEADER.

  --rounds N   timed runs of each candidate (default 15)
  --smaller N  halve the data N times, for a machine with little memory (default 0)
)";

std::string machine_name() {
  std::string name = "an unknown CPU";
  std::ifstream cpus("/proc/cpuinfo");
  for (std::string line; std::getline(cpus, line);) {
    if (line.starts_with("model name")) name = line.substr(line.find(':') + 2);
  }
  name += ", " + std::to_string(Kokkos::DefaultHostExecutionSpace().concurrency()) + " threads";
  const std::string gpu = Bench::default_gpu().name;
  return gpu.empty() ? name : gpu + " and " + name;
}

void tune(example::CommandLine& options) {
  const int rounds = options.number("--rounds", 15, 1, 1000);
  const int smaller = options.number("--smaller", 0, 0, 16);
  const auto path = options.file();
  options.finish();
  if (!path) throw example::UsageError("name the header to write");
  require_replaceable(*path);

  std::map<std::string, std::vector<const Candidate*>> groups;
  for (const Candidate& candidate : candidates()) groups[candidate.group].push_back(&candidate);
  std::vector<Setting> chosen;
  int done = 0;
  for (const auto& [name, group] : groups) {
    const bool on_gpu = name.starts_with("gpu");
    std::printf("[%d/%zu] ", ++done, groups.size());
    const auto timed = sweep(group, (on_gpu ? 28 : 26) - smaller, rounds);
    // The margins are what repeated runs differ by.
    const auto& settings = choose(timed, on_gpu ? 0.02 : 0.05).candidate->settings;
    for (const Setting& setting : settings)
      std::printf("  %s = %ld\n", setting.name.c_str(), setting.value);
    chosen.insert(chosen.end(), settings.begin(), settings.end());
  }
  write_header(*path, machine_name(), chosen);
  std::printf("Wrote %s\n", path->c_str());
}

}  // namespace Tuner

int main(int argc, char** argv) {
  return example::run_main("kohort_tune", Tuner::usage, argc, argv, Tuner::tune);
}
