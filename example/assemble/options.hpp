// The command line.
#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>

namespace assemble {

struct Options {
  std::optional<std::string> file;
  std::optional<std::int64_t> size;
  int repeat = 5;
  bool json = false;
  bool help = false;
};

struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

extern const char* const usage;

/// Throws `UsageError`. Arguments that start with --kokkos- are left to Kokkos.
Options parse_options(int argc, const char* const* argv);

}  // namespace assemble
