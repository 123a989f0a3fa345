// SPDX-License-Identifier: Apache-2.0
#pragma once

// Timing a group's candidates, and choosing one.

#include "candidate.hpp"

namespace Tuner {

struct Timed {
  const Candidate* candidate;
  /// The geometric mean over the jobs of each one's median.
  double seconds;
};

/// The candidates take turns, so that a machine's changing load falls on all alike.
std::vector<Timed> sweep(const std::vector<const Candidate*>& group, int log2_size, int rounds);

/// The fastest, if it beats the shipped candidate by more than the share `margin`.
const Timed& choose(const std::vector<Timed>& timed, double margin);

}  // namespace Tuner
