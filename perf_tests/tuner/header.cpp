// SPDX-License-Identifier: Apache-2.0
#include "header.hpp"

#include <filesystem>
#include <fstream>
#include <iterator>
#include <sstream>
#include <stdexcept>

namespace Tuner {
namespace {

std::string draft_of(const std::string& path) { return path + ".partial"; }

}  // namespace

void require_replaceable(const std::string& path) {
  if (std::filesystem::exists(path)) {
    std::ostringstream text;
    if (std::filesystem::is_regular_file(path)) text << std::ifstream(path).rdbuf();
    if (text.str().find("#define KOHORT_TUNING_FORMAT") == std::string::npos)
      throw std::runtime_error(path + " exists and is no tuning header");
  }
  if (!std::ofstream(draft_of(path))) throw std::runtime_error("cannot write " + path);
  std::filesystem::remove(draft_of(path));
}

void write_header(const std::string& path, const std::string& machine,
                  const std::vector<Setting>& settings) {
  std::ostringstream lines;
  for (const Setting& setting : settings) {
    lines << "#define KOHORT_TUNED_" << setting.name << ' ' << setting.value << '\n';
  }
  std::ofstream file(draft_of(path));
  file << "#pragma once\n\n// Written by Kohort's tuner on " << machine << ".\n\n"
       << "#define KOHORT_TUNING_FORMAT 1\n#define KOHORT_TUNING_NAME Tuned" << std::hex
       << std::hash<std::string>{}(lines.str()) % 0x10000000 << "\n\n"
       << lines.str();
  file.close();
  if (!file) throw std::runtime_error("cannot write " + path);
  std::filesystem::rename(draft_of(path), path);
}

}  // namespace Tuner
