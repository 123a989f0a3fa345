// SPDX-License-Identifier: Apache-2.0
#pragma once

// Writing a tuning header.

#include "candidate.hpp"

namespace Tuner {

/// Replaces the file at `path` whole or not at all. Throws if it cannot.
void write_header(const std::string& path, const std::string& machine,
                  const std::vector<Setting>& settings);

/// Throws unless `path` can be written, and holds nothing or a tuning header.
void require_replaceable(const std::string& path);

}  // namespace Tuner
