// SPDX-License-Identifier: Apache-2.0
#pragma once

// The command line and the `main` of the short examples.

#include <Kokkos_Core.hpp>
#include <charconv>
#include <cstdio>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace example {

struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Each call takes its arguments away, and `finish` complains of any that are left.
class CommandLine {
 public:
  CommandLine(int argc, char** argv) : m_words(argv + 1, argv + argc) {}

  bool flag(std::string_view name) { return std::erase(m_words, name) != 0; }

  /// The value of `name N`, or else `fallback`.
  int number(const std::string& name, int fallback, int least, int most) {
    const auto found = std::find(m_words.begin(), m_words.end(), name);
    if (found == m_words.end()) return fallback;
    const std::string_view text = found + 1 == m_words.end() ? "" : found[1];
    int value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size() || value < least || value > most) {
      throw UsageError(name + " takes a whole number from " + std::to_string(least) + " to " +
                       std::to_string(most));
    }
    m_words.erase(found, found + 2);
    return value;
  }

  /// The first argument that is no option. Call it after the options.
  std::optional<std::string> file() {
    if (m_words.empty() || m_words[0].starts_with('-')) return {};
    std::string path(m_words[0]);
    m_words.erase(m_words.begin());
    return path;
  }

  void finish() const {
    if (!m_words.empty()) throw UsageError("unexpected argument '" + std::string(m_words[0]) + "'");
  }

 private:
  std::vector<std::string_view> m_words;
};

inline void require(bool condition, const std::string& claim) {
  if (!condition) throw std::runtime_error("check failed: " + claim);
}

/// Runs `body` with Kokkos initialised. Returns 0, or 1 after an error, or 2 after bad usage.
inline int run_main(const char* name, const char* usage, int argc, char** argv,
                    void (*body)(CommandLine&)) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  try {
    CommandLine command_line(argc, argv);
    if (command_line.flag("--help") || command_line.flag("-h")) {
      std::fputs(usage, stdout);
    } else {
      body(command_line);
    }
    return 0;
  } catch (const UsageError& error) {
    std::fprintf(stderr, "%s: %s\n\n%s", name, error.what(), usage);
    return 2;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s: %s\n", name, error.what());
    return 1;
  }
}

}  // namespace example
