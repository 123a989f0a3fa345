// SPDX-License-Identifier: Apache-2.0
// Cases whose times and faults the test sets for each rank, through the environment.

#include <chrono>
#include <cstdlib>
#include <thread>

#include "support/harness.hpp"

namespace {

int setting(const char* name) {
  const char* text = std::getenv(name);
  return text == nullptr ? 0 : std::atoi(text);
}

struct Pause : Bench::Data {
  explicit Pause(std::int64_t size) {
    if (setting("CASE_THROWS") != 0) throw std::runtime_error("the case has no data");
    bytes = size;
  }
  bool correct() override { return setting("CASE_IS_WRONG") == 0; }
};

void wait(Pause&) {
  std::this_thread::sleep_for(std::chrono::milliseconds(setting("CASE_MILLISECONDS")));
}

[[maybe_unused]] const bool added = [] {
  Bench::add<Pause>("pause", 3, {{"kohort", wait}, {"kokkos", wait}});
  return true;
}();

}  // namespace
