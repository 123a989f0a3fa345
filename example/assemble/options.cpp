#include "options.hpp"

#include <string_view>

#include "matrix_market/header.hpp"
#include "matrix_market/numbers.hpp"

namespace assemble {
namespace {

constexpr int max_repeat = 1'000'000;

std::int64_t parse_count(const std::string& option, const std::string& text, std::int64_t most) {
  const std::optional<std::int64_t> count = matrix_market::parse_whole(text);
  if (!count || *count < 1 || *count > most) {
    throw UsageError(option + " needs a whole number from 1 to " + std::to_string(most) +
                     ", not '" + text + "'");
  }
  return *count;
}

}  // namespace

const char* const usage =
    R"(Usage: assemble [FILE.mtx] [--json] [--repeat N] [--size N]

Assembles a sparse matrix and multiplies it by a vector, with Kohort and in plain Kokkos, checks
that the two agree, and prints the time of each stage.

  FILE.mtx    a Matrix Market file; without one, finite-element entries are generated
  --json      print one JSON object instead of the table
  --repeat N  report the median of N runs, after one to warm up (default 5)
  --size N    generate N entries (default 2^24 on a CPU, 2^26 on a GPU)
  --kokkos-*  Kokkos's own options, such as --kokkos-num-threads=4
)";

Options parse_options(int argc, const char* const* argv) {
  Options options;
  for (int i = 1; i < argc; ++i) {
    const std::string argument = argv[i];
    const std::string name = argument.substr(0, argument.find('='));
    const auto value = [&]() -> std::string {
      if (name != argument) return argument.substr(name.size() + 1);
      if (++i == argc) throw UsageError(name + " needs a number");
      return argv[i];
    };
    if (argument == "--json") {
      options.json = true;
    } else if (argument == "--help" || argument == "-h") {
      options.help = true;
    } else if (name == "--repeat") {
      options.repeat = static_cast<int>(parse_count(name, value(), max_repeat));
    } else if (name == "--size") {
      options.size = parse_count(name, value(), matrix_market::max_entries);
    } else if (argument.starts_with("--kokkos-")) {
      continue;
    } else if (argument.starts_with('-')) {
      throw UsageError("unknown option '" + argument + "'");
    } else if (options.file) {
      throw UsageError("one file at a time: got '" + *options.file + "' and '" + argument + "'");
    } else {
      options.file = argument;
    }
  }
  if (options.file && options.size) {
    throw UsageError("--size is for generated entries, and cannot go with a file");
  }
  return options;
}

}  // namespace assemble
