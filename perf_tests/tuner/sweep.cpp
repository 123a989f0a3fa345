// SPDX-License-Identifier: Apache-2.0
#include "sweep.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace Tuner {

std::vector<Timed> sweep(const std::vector<const Candidate*>& group, int log2_size, int rounds) {
  std::vector<std::vector<Job>> jobs;
  std::vector<std::vector<std::vector<double>>> times;
  for (const Candidate* candidate : group) {
    jobs.push_back(candidate->make_jobs(log2_size));
    times.emplace_back(jobs.back().size());
  }
  std::printf("%s: %zu candidates, %d rounds ", group[0]->group.c_str(), group.size(), rounds);
  // Round 0 warms up.
  for (int round = 0; round <= rounds; ++round) {
    for (std::size_t i = 0; i < group.size(); ++i) {
      for (std::size_t job = 0; job < jobs[i].size(); ++job) {
        const double seconds = jobs[i][job]();
        if (round != 0) times[i][job].push_back(seconds);
      }
    }
    std::putchar(round == rounds ? '\n' : '.');
    std::fflush(stdout);
  }

  std::vector<Timed> timed;
  for (std::size_t i = 0; i < group.size(); ++i) {
    double logarithms = 0;
    std::printf(" ");
    for (const Setting& setting : group[i]->settings)
      std::printf(" %s %-7ld", setting.name.substr(setting.name.rfind('_') + 1).c_str(),
                  setting.value);
    for (auto& runs : times[i]) {
      std::sort(runs.begin(), runs.end());
      std::printf(" %8.3f", runs[runs.size() / 2] * 1e3);
      logarithms += std::log(runs[runs.size() / 2]);
    }
    timed.push_back({group[i], std::exp(logarithms / static_cast<double>(times[i].size()))});
    std::printf(" ms, mean %.3f%s\n", timed.back().seconds * 1e3,
                group[i]->is_shipped ? " (shipped)" : "");
  }
  return timed;
}

const Timed& choose(const std::vector<Timed>& timed, double margin) {
  const auto cost = [&](const Timed& one) {
    return one.seconds * (one.candidate->is_shipped ? 1 - margin : 1);
  };
  return *std::min_element(timed.begin(), timed.end(),
                           [&](const Timed& a, const Timed& b) { return cost(a) < cost(b); });
}

}  // namespace Tuner
