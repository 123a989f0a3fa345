// What the program prints.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "stage_names.hpp"

namespace assemble {

struct Report {
  std::string backend;
  int concurrency = 0;
  bool is_complex = false;
  int rows = 0;
  int columns = 0;
  std::int64_t entries = 0;  ///< Without the zeros.
  std::int64_t zeros = 0;
  double y_norm = 0;
  std::vector<StageSeconds> kohort_runs;  ///< At least one of each.
  std::vector<StageSeconds> kokkos_runs;
};

void print_table(const Report& report);
void print_json(const Report& report);

}  // namespace assemble
