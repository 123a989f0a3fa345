// SPDX-License-Identifier: Apache-2.0
#pragma once

// A candidate is one group's probe, compiled with one choice of the group's settings.

#include <functional>
#include <string>
#include <vector>

namespace Tuner {

struct Setting {
  std::string name;
  long value;

  bool operator==(const Setting&) const = default;
};

/// Runs once, and returns its seconds. Throws if the result is wrong.
using Job = std::function<double()>;

struct Candidate {
  std::string group;
  std::vector<Setting> settings;
  /// Whether these are the settings that Kohort ships.
  bool is_shipped;
  std::function<std::vector<Job>(int log2_size)> make_jobs;
};

inline std::vector<Candidate>& candidates() {
  static std::vector<Candidate> all;
  return all;
}

}  // namespace Tuner
